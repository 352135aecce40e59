"""The runner's routine comes after what the job itself did."""

import pytest

from logdiff.ci.compare import report_on
from logdiff.ci.gather import gather
from logdiff.config import Config
from logdiff.report import View


def clear(done):
    changes = done.report["changes"]
    flags = [change["likely_noise"] for change in changes]
    assert flags == sorted(flags)
    return "\n".join(line for change in changes if not change["likely_noise"] for line in change["new_text"])


def red_log(github):
    checkout = ["HEAD is now at the commit: fix ERROR in the parser"]
    return github.log("using the slow path", preamble=["WARNING this image is deprecated"], checkout=checkout)


def test_on_github(github, ci):
    github.passed(1)
    done = ci(github.failed(red_log(github)))
    assert len(done.found) == 3
    assert clear(done) == done.found[0]
    assert "slow path" in done.found[0]


def test_across_jobs_and_in_the_rows(github):
    old, new = github.run(1), github.run(0, "failure")
    for name, log in {"a": red_log(github), "b": github.log("no cache today")}.items():
        github.job(old, github.log(), name=name)
        github.job(new, log, "failure", name)
    report = report_on(gather(new, Config()), Config(), View())
    assert [change.likely_noise for change in report.changes] == [False, False, True, True]
    rows = [row for hunk in report.hunks for row in hunk.rows if row.change is not None]
    assert [report.changes[row.change].new for row in rows] == [[row.new.number] for row in rows]
    assert len(rows) == 4


def test_a_finding_is_no_routine_if_any_job_has_it_in_its_own_steps(github, ci):
    old, new = github.run(1), github.run(0, "failure")
    for name, log in {"a": github.log(checkout=["disk is full"]), "b": github.log("disk is full")}.items():
        github.job(old, github.log(), name=name)
        github.job(new, log, "failure", name)
    assert "disk is full" in clear(ci(new))


def test_a_checkout_that_failed_is_no_routine(github, ci):
    github.passed(1)
    assert "disk is full" in clear(ci(github.failed(github.log(checkout=["disk is full", "##[error]git gave up"]))))


def test_on_gitlab(gitlab, ci):
    gitlab.passed()
    own_section = ["section_start:1:restore_cache\r\x1b[0Kmy own cache is cold", "section_end:1:restore_cache\r\x1b[0K"]
    job = gitlab.failed(gitlab.log(*own_section, failed=True, checkout=["WARNING Created fresh repository."]))
    for _ in ("downloaded", "cached"):
        done = ci(job)
        assert "fresh repository" in "".join(done.found[-2:])
        assert "fresh repository" not in clear(done)
        assert "my own cache is cold" in clear(done)
        assert "Job failed" in clear(done)


def test_nothing_is_routine_if_the_script_was_never_reached(gitlab, ci):
    gitlab.passed()
    log = gitlab.log(failed=True, checkout=["fatal: no such ref"], reached=False)
    assert "no such ref" in clear(ci(gitlab.failed(log)))


@pytest.mark.parametrize(("newest_first", "is_found"), [((1, 1, 0), True), ((1, 0, 1), False)])
def test_a_line_that_came_for_good_is_no_occasional_line(github, ci, newest_first, is_found):
    for hours_ago, copies in enumerate(newest_first, 1):
        github.passed(hours_ago, github.log(*["warming the cache"] * copies))
    changes = ci(github.failed(github.log(failed=True))).report["changes"]
    assert any("warming the cache" in line for change in changes for line in change["old_text"]) == is_found
