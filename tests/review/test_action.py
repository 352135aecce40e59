import os
import subprocess
import sys
from pathlib import Path

import yaml


def test_from_a_command(repo, action, github):
    repo.branch({"data": "mode old\n"}, {"data": "mode new\n"})
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    done = action(setup="mkdir out\ncp data out", command="cat out/data", options="--base-runs=1\n", comment="true")
    assert (done.status, done.changed) == (0, "true")
    assert "old → new" in done.summary
    assert github.comments[0]["body"].endswith(done.summary.strip())
    assert (Path(done.logs) / "new.log").read_text() == "mode new\n[exit status 0]\n"
    assert action(command="false\ncat data").status == 2


def test_a_report_that_the_branchs_config_made_clean_is_posted(repo, action, github):
    repo.branch({"data": "mode old\n"}, {"data": "mode new\n", "logdiff.toml": "[[rule]]\npattern = 'old|new'\n"})
    assert action(base="main", command="cat data", comment="true").changed == "false"
    assert "mode new" in github.comments[0]["body"]


def test_the_command_cannot_write_to_the_jobs_files(repo, action):
    repo.branch({"data": "mode old\n"}, {"data": "mode new\n"})
    writes = 'echo stray=1 >>"$GITHUB_OUTPUT"; echo stray >>"$GITHUB_STEP_SUMMARY"; echo "$GITHUB_OUTPUT"'
    done = action(base="main", setup=writes, command=f"{writes}; cat data")
    assert (done.status, hasattr(done, "stray"), "stray" in done.summary) == (0, False, False)
    assert "1 change" in done.summary


def test_the_launcher_gives_python_its_library_and_the_command_the_jobs(root, repo, write, tmp_path):
    """A stand-in for a Python that starts only if it is told where its library is, and that has logdiff already."""
    python = write(
        "tool cache/bin/python",
        f"""#!/bin/sh
        case $LD_LIBRARY_PATH in "{tmp_path}/tool cache/lib:/job") ;; *) exit 127 ;; esac
        case $3 in
            venv) mkdir -p "$4/bin" && cp "$0" "$4/bin" ;;
            logdiff) exec {sys.executable} "$@" ;;
        esac""",
    )
    python.chmod(0o755)
    repo.branch({}, {})
    job = {"RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": os.devnull, "LD_LIBRARY_PATH": "/job", "PYTHON": python}
    job |= {"LOGDIFF_BASE": "main", "LOGDIFF_COMMAND": "printenv LD_LIBRARY_PATH"}
    steps = {step["id"]: step for step in yaml.safe_load((root / "action.yml").read_text())["runs"]["steps"]}
    for name in ("install", "compare"):
        subprocess.run(["bash", "-eo", "pipefail", "-c", steps[name]["run"]], env=os.environ | job, check=True)
    assert next(tmp_path.glob("logdiff-*/logs/new.log")).read_text().startswith("/job\n")


def test_from_two_logs(action, write, github):
    write("-old", "mode old\n")
    write("new $(log)", "mode new\n")
    done = action(old="-old", new="-old", comment="true", fail_on_change="true")
    assert (done.status, done.changed, github.comments) == (0, "false", [])
    done = action(old="-old", new="new $(log)", fail_on_change="true", summary="false")
    assert (done.status, done.changed, done.summary) == (1, "true", "")
    assert "old → new" in Path(done.report).read_text()
    assert action(old="-old", new="absent").status == action(old="-old").status == 2
