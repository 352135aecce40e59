import json

import pytest


@pytest.fixture(autouse=True)
def _pull_request(write, monkeypatch, _clean_surroundings):
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/shop")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(write("event.json", json.dumps({"pull_request": {"number": 7}}))))


def test_a_later_job_posts_why_the_others_failed(action, github):
    passing, run = github.passed(1), github.run(0, None)
    github.job(run, github.log("ERROR cart total is wrong", failed=True), "failure")
    github.job(run, github.log(failed=True), "failure", "novel")
    github.job(run, "", None, "why")
    github.scripted["/issues/7/comments"] = [(200, {}, []), (201, {}, {})]
    done = action(ci=run, comment="true")
    assert (done.status, done.changed) == (0, "true")
    assert all(text in done.summary for text in ("cart total is wrong", "novel: no baseline", passing))
    assert github.posted[0]["body"].endswith(done.summary.strip())
    assert action(ci=run, base="absent").status == action(ci=run, command="true").status == 2
