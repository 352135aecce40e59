import pytest

CUT_OFF = "\x1b[33;1mJob's log exceeded limit of 4194304 bytes.\nJob execution will continue.\x1b[0;m\n"


def merge_request(source, target, project=5):
    return {"source_branch": source, "target_branch": target, "source_project_id": project}


def test_a_job_is_compared_with_the_last_three_passing_pipelines(gitlab, ci):
    runs = [gitlab.passed() for _ in range(5)]
    job = gitlab.failed()
    gitlab.passed()
    done = ci(job)
    assert done.returncode == 1
    assert "ERROR cart total is wrong" in done.found[0]
    assert done.runs == runs[:1:-1]


def test_pipelines_that_are_no_baseline_are_passed_over(gitlab, ci):
    gitlab.merge_requests.append(merge_request("main", "release"))
    wanted = gitlab.passed()
    gitlab.passed("")
    gitlab.passed("$ make test\n" + CUT_OFF)
    gitlab.passed(ref="refs/merge-requests/1/head")
    gitlab.job(gitlab.run(), gitlab.log(), erased_at="2026-06-14T12:00:00.000Z")
    gitlab.job(gitlab.run(), gitlab.log(failed=True), "failed", allow_failure=True)
    gitlab.job(gitlab.run(), "", "manual")
    assert ci(gitlab.failed()).runs == [wanted]


@pytest.mark.parametrize(
    ("ref", "base"),
    [
        ("refs/merge-requests/1/head", "release"),
        ("refs/merge-requests/9/merge", "main"),
        ("topic", "release"),
        ("release", "release"),
        ("brand-new", "main"),
    ],
)
def test_the_base_branch(ref, base, gitlab, ci):
    gitlab.merge_requests += [merge_request("topic", "release"), merge_request("release", "topic", project=6)]
    runs = {branch: gitlab.passed(ref=branch) for branch in ("main", "release", "topic")}
    assert ci(gitlab.failed(ref=ref)).runs == [runs[base]]


def test_a_child_pipelines_job_is_found_under_the_same_trigger(gitlab, ci):
    old, new = gitlab.run(), gitlab.run("failed")
    passed = {
        part: gitlab.job(gitlab.run(parent=old, trigger=part), gitlab.log()) for part in ("front", "back", "docs")
    }
    child = gitlab.run("failed", parent=new, trigger="back")
    job = gitlab.job(child, gitlab.log(failed=True), "failed")
    assert {ci(url).report["old"]["name"] for url in (job, child, new)} == {passed["back"]}


def test_a_failed_log_that_was_cut_off_is_said_to_be(gitlab, ci):
    gitlab.passed()
    assert any("cut off" in remark for remark in ci(gitlab.failed("$ make test\n" + CUT_OFF)).report["remarks"])


def test_what_cannot_be_compared_gives_one_line(gitlab, refusal, monkeypatch):
    assert "no baseline" in refusal(job := gitlab.failed())
    assert "still running" in refusal(gitlab.job(gitlab.run("running"), "so far\n", "running"))
    assert "has no log" in refusal(gitlab.job(gitlab.run("failed"), "", "failed"))
    assert "the token is wrong" in refusal(job, env={"GITLAB_TOKEN": "stale"})
    monkeypatch.delenv("GITLAB_TOKEN")
    assert "GITLAB_TOKEN is not set" in refusal(job)


def test_the_recipe_in_the_docs_posts_why_the_pipeline_failed(gitlab, gitlab_recipe):
    gitlab.passed()
    run = gitlab.run("running")
    gitlab.job(run, gitlab.log("ERROR cart total is wrong", failed=True), "failed")
    gitlab.scripted["/merge_requests/7/notes"] = [(200, {}, []), (201, {}, {})]
    assert gitlab_recipe("ci.md", CI_PIPELINE_URL=run, CI_PROJECT_ID="5", CI_MERGE_REQUEST_IID="7") == 0
    assert "cart total is wrong" in gitlab.posted[0]["body"]
