import pytest


def test_a_job_is_compared_with_the_last_three_passing_runs(github, ci):
    runs = {hours: github.passed(hours) for hours in (30, 2, 500, 5, 26, 40)}
    done = ci(job := github.failed())
    assert done.returncode == 1
    assert "ERROR cart total is wrong" in done.found[0]
    assert done.runs == [runs[2], runs[5], runs[26]]
    assert done.report["new"]["name"] == job
    assert done.report["old"]["name"].startswith(runs[2] + "/job/")
    assert done.err.count("test: passed in") == 3


def test_what_varies_among_the_passing_runs_is_noise(github, ci):
    for hours, size in enumerate((731, 748, 725), 1):
        github.passed(hours, github.log(f"the pool holds {size} entries"))
    same = github.job(github.run(0), github.log("the pool holds 740 entries"))
    done = ci(same)
    assert (done.returncode, done.found) == (0, [])


def test_runs_that_are_no_baseline_are_passed_over(github, ci):
    github.passed(1, owner="stranger", event="pull_request")
    github.passed(2, event="pull_request")
    github.passed(3, event="issue_comment")
    github.passed(4, branch="topic")
    github.job(github.run(5), "", "skipped")
    github.job(github.run(6), None)
    github.job(github.run(7), "")
    github.job(github.run(8), github.log(), name="test (other)")
    github.passed(-1)
    wanted = github.passed(900, event="schedule")
    assert ci(github.failed()).runs == [wanted]


def test_later_runs_serve_if_there_is_no_earlier_one(github, ci):
    wanted = github.passed(-5, event="workflow_dispatch")
    assert ci(github.failed()).runs == [wanted]


@pytest.mark.parametrize(
    ("run", "base"),
    [
        ({"event": "pull_request", "branch": "topic", "base": "release"}, "release"),
        ({"event": "pull_request", "branch": "main", "base": "release", "owner": "stranger"}, "release"),
        ({"event": "pull_request", "branch": "topic"}, "main"),
        ({"event": "merge_group", "branch": "gh-readonly-queue/release/pr-7-abc123"}, "release"),
        ({"branch": "topic", "base": "release"}, "release"),
        ({"branch": "release", "base": "topic", "into": "stranger"}, "release"),
        ({"branch": "main", "base": "release"}, "main"),
        ({"branch": "brand-new"}, "main"),
    ],
)
def test_the_base_branch(run, base, github, ci):
    runs = {branch: github.passed(1, branch=branch) for branch in ("main", "release", "topic")}
    assert ci(github.failed(**run)).runs == [runs[base]]


def test_a_token_that_may_not_read_pull_requests_gets_the_default_branch(github, ci):
    wanted = github.passed(1)
    github.scripted["/pulls"] = [(403, {}, {"message": "Resource not accessible by integration"})]
    assert ci(github.failed(event="pull_request", owner="stranger", base="release")).runs == [wanted]


def test_a_given_base_is_the_only_one(github, ci, refusal):
    github.passed(1)
    wanted = github.passed(2, branch="a&b/c")
    assert ci(job := github.failed(), "--base", "a&b/c").runs == [wanted]
    assert "no baseline: there is no passing run of absent" in refusal(job, "--base", "absent")


def test_a_run_gives_one_report_of_its_failed_jobs(github, ci):
    old, new = github.run(1), github.run(0, None)
    for name in ("unit", "e2e", "docs", "lint"):
        github.job(old, github.log(), name=name)
    github.job(new, github.log("ERROR no database", failed=True), "failure", "unit")
    github.job(new, github.log("ERROR no database", failed=True), "timed_out", "e2e")
    github.job(new, github.log("ERROR stopped"), "cancelled", "docs")
    github.job(new, github.log("all tidy"), "success", "lint")
    github.job(new, "", None, "logdiff")
    done = ci(new)
    first = done.report["changes"][0]
    assert (done.returncode, done.runs, done.report["new"]["files"]) == (1, [old], 2)
    assert "no database" in done.found[0]
    assert [first["file"], *(other["file"] for other in first["elsewhere"])] == ["unit", "e2e"]
    assert len(set(github.paths)) == len(github.paths)

    github.job(new, github.log(failed=True), "failure", "novel")
    done = ci(new)
    assert done.returncode == 2
    assert "no database" in done.found[0]
    assert done.report["errors"][0].startswith("novel: no baseline: no job of that name passed")


def test_an_earlier_attempt(github, ci, refusal):
    wanted, run = github.passed(1), github.run(0)
    github.job(run, github.log("ERROR flaky", failed=True), "failure")
    github.job(run, github.log(), attempt=2)
    assert "no job of this run failed" in refusal(run)
    done = ci(f"{run}/attempts/1")
    assert "flaky" in done.found[0]
    assert done.runs == [wanted]


def test_jobs_of_one_name_are_told_apart_by_their_logs(github, ci):
    old, new, name = github.run(1), github.run(0, "failure"), "test (" + "x" * 91 + "..."
    twins = [github.job(old, github.log(f"engine {engine}"), name=name) for engine in ("mysql", "sqlite", "oracle")]
    job = github.job(new, github.log("engine sqlite", failed=True), "failure", name)
    assert ci(job).report["old"]["name"] == twins[1]


def test_what_cannot_be_compared_gives_one_line(github, refusal):
    assert "no baseline: there is no passing run of main" in refusal(job := github.failed())
    github.job(github.run(1), None)
    assert "have expired" in refusal(job)
    run = github.run(0, None)
    assert "the job is still running" in refusal(github.job(run, "", None))
    assert "the run is still running" in refusal(run)
    assert "has no log" in refusal(github.job(run, None, "failure"))
    assert "no such job or run" in refusal(f"{github.site}/actions/runs/999")


def test_a_rate_limit_is_waited_out(github, ci):
    github.passed(1)
    github.scripted["/logs"] = [(429, {"Retry-After": 0}, {})]
    done = ci(github.failed())
    assert done.returncode == 1
    assert "rate limit" in done.err


def test_an_answer_of_another_shape_is_no_crash(github, refusal):
    github.scripted["/jobs/2"] = [(200, {}, {"greeting": "hello"})]
    assert "check the API's address" in refusal(github.failed())


@pytest.mark.parametrize("name", ["text", "side-by-side", "unified", "markdown", "html", "junit"])
def test_every_format(name, github, cli, tmp_path):
    github.passed(1)
    done = cli("ci", github.failed(), "--format", name, "--also", name, "copy")
    assert done.returncode == 1
    assert "cart total is wrong" in done.out
    assert (tmp_path / "copy").read_text() == done.out
