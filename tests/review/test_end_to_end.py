"""A branch makes TVM's scheduler change: lines shift, `Build errors` appears, and 64 becomes `0 valid`."""

import json
import os
import re
import subprocess

import pytest
import yaml

from logdiff.render import FORMATS

TUNE = """\
import logging, os
from scheduler import task_scheduler
logging.basicConfig(level="INFO", format="%(asctime)s [%(levelname)s] [%(filename)s:%(lineno)d] %(message)s")
with open(os.environ["RUN_COUNTER"], "a") as counter:
    logging.info("Tuning in %s with seed %d", __file__, [4127, 4893, 4501][counter.tell() % 3])
    counter.write(".")
task_scheduler.tune(64)
"""
BEFORE = """\
from logging import info

def tune(samples):
    info('TaskScheduler picks Task #0: "dense"')
    info("Sending %d sample(s) to builder", samples)
    info("Sending %d sample(s) to runner", samples)
"""
AFTER = """\
from logging import info

def build(samples):
    return samples

def tune(samples):
    info('TaskScheduler picks Task #0: "dense"')
    info("Sending %d sample(s) to builder", samples)
    errors = build(samples)
    info("Build errors: %d sample(s)", errors)
    info("Sending %d valid sample(s) to runner", samples - errors)
"""
SOURCE = "scheduler/task_scheduler.py"


@pytest.fixture
def address(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("RUN_COUNTER", str(tmp_path / "runs"))
    head = repo.branch({"tune.py": TUNE, SOURCE: BEFORE}, {SOURCE: AFTER})
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    return f"https://github.com/acme/shop/blob/{head}/{SOURCE}"


@pytest.mark.parametrize("name", FORMATS)
def test_the_two_findings_in_every_format(cli, address, name):
    done = cli("review", "--base", "main", "--format", name, "--width", 300, "--", "python", "tune.py")
    assert done.returncode == 1
    assert "Build errors: 64 sample(s)" in done.out
    assert "0 valid" in done.out
    if name in ("text", "side-by-side", "markdown", "html"):
        assert "2 changes" in done.out
        assert f"{SOURCE}:10" in done.out
        assert f"{SOURCE}:11" in done.out
    if name in ("markdown", "html", "json"):
        assert f"{address}#L10" in done.out
        assert f"{address}#L11" in done.out


def test_exactly_those_findings_are_annotated(cli, address):
    done = cli("review", "--base", "main", "-f", "json", "python", "tune.py", env={"GITHUB_ACTIONS": "true"})
    assert [(change["kind"], change["place"]) for change in json.loads(done.out)["changes"]] == [
        ("added", {"path": SOURCE, "line": 10, "url": f"{address}#L10", "touched": True}),
        ("changed", {"path": SOURCE, "line": 11, "url": f"{address}#L11", "touched": True}),
    ]
    assert [line.split("::")[1].partition(" ")[2] for line in done.err.splitlines() if line.startswith("::")] == [
        f"file={SOURCE},line=10,title=Log output added",
        f"file={SOURCE},line=11,title=Log output changed",
    ]


def test_posted_once_and_then_updated(cli, repo, address, github):
    def review_and_comment():
        assert cli("review", "--base", "main", "--also", "markdown", "report.md", "python tune.py").returncode == 1
        assert cli("comment", "report.md").returncode == 0
        [comment] = github.comments
        return comment["body"]

    assert f"{address}#L10" in review_and_comment()
    repo.commit({SOURCE: AFTER.replace("return samples", "return 3")})
    assert "64 → 61 valid" in review_and_comment()
    assert github.writes == ["POST", "PATCH"]


@pytest.mark.parametrize("merged_results", [False, True])
def test_the_gitlab_recipe_blames_the_branch_for_its_own_commits_only(root, repo, gitlab, merged_results):
    [recipe] = re.findall(r"(?ms)^# \.gitlab-ci\.yml\n(.*?)^```", (root / "docs/pull-requests.md").read_text("utf-8"))
    tune = "print(open('ours').read(), open('theirs').read())"
    repo.branch({"tune.py": tune, "ours": "mode old\n", "theirs": "lease short\n"}, {"ours": "mode new\n"})
    job = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("rev-parse", "main"), "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""}
    if merged_results:
        repo.git("checkout", "-q", "main")
        job["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = repo.commit({"theirs": "lease long\n"})
        repo.git("merge", "-q", "--no-edit", "topic")
    for line in yaml.safe_load(recipe)["logdiff"]["script"][1:]:
        subprocess.run(line, shell=True, env=os.environ | job, check=True)
    assert "logdiff: 1 change" in gitlab.comments[0]["body"]
