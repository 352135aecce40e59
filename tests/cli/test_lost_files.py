"""No report replaces a file that logdiff reads, and no rule is lost to a race."""

import os
import subprocess
import tomllib
from pathlib import Path

import pytest

GOLDEN = "# logdiff golden 1\nready\n"


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _project(write):
    for name in ("old/a.log", "new/deep/a.log", "linked.log"):
        write(name, "ready\n")
    for name in ("shared.toml", "strict.toml", "other/logdiff.toml"):
        write(name, 'order = "strict"\n')
    write("golden/a.golden", GOLDEN)
    write("saved-on-windows.txt", GOLDEN.encode("utf-16"))
    os.symlink("shared.toml", "logdiff.toml")
    os.symlink("../linked.log", "new/b.log")


@pytest.mark.parametrize(
    ("command", "what"),
    [
        ("old new -o logdiff.toml", "a config file"),
        ("old new -o shared.toml", "a config file"),
        ("old new -o other/logdiff.toml", "a config file"),
        ("old new --config strict.toml -o ./strict.toml", "a config file"),
        ("learn old/a.log linked.log -o logdiff.toml", "a config file"),
        ("old new -o golden/a.golden", "a golden file"),
        ("old new -o saved-on-windows.txt", "a golden file"),
        ("normalize old/a.log -o golden/a.golden", "a golden file"),
        ("old new -o new/deep/a.log", "one of the logs"),
        ("old new -o linked.log", "one of the logs"),
        ("old old --baseline new -o new/deep/a.log", "one of the logs"),
        ("- old/a.log -o linked.log < linked.log", "one of the logs"),
        ("review --base main --also json logdiff.toml -- true", "a config file"),
        ("review --base main --also json golden/a.golden -- true", "a golden file"),
        ("review --base main --also json report -o ./report -- true", "named for two reports"),
    ],
)
def test_a_report_replaces_no_input(command, what):
    before = snapshot()
    done = subprocess.run(f"logdiff {command}", shell=True, capture_output=True, text=True)
    assert done.returncode == 2
    assert f": is {what}" in done.stderr
    assert snapshot() == before


def test_a_report_replaces_a_report_and_a_golden_file_a_golden_file(cli, write):
    report = write("report.txt", "stale")
    assert cli("old", "old", "-o", report).returncode == 0
    assert report.read_text().startswith("No changes")
    assert cli("normalize", "--golden", write("run.log", "done\n"), "-o", "golden/a.golden").returncode == 0
    assert Path("golden/a.golden").read_text().endswith("\ndone\n")


def test_rules_that_are_learned_at_once_are_all_kept(write):
    words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"]
    runs = [[write(f"{word}{n}.log", f"drew {word}={n}\n") for n in (17, 52, 38)] for word in words]
    learners = [subprocess.Popen(["logdiff", "learn", "--write", *logs]) for logs in runs]
    assert [learner.wait() for learner in learners] == [0] * 6
    rules = tomllib.loads(Path("logdiff.toml").read_text())["rule"]
    assert [word for word in words if word in str(rules)] == words
    assert not list(Path().glob("*.lock"))
