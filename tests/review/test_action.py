"""Runs the scripts of action.yml as a runner does, but for the two steps that install logdiff."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml


@pytest.fixture
def action(root, tmp_path, github):
    definition = yaml.safe_load((root / "action.yml").read_text())
    (tmp_path / "runner").mkdir()
    (tmp_path / "runner/logdiff").symlink_to(sys.prefix)
    outputs, summary = tmp_path / "outputs", tmp_path / "summary"
    job = {name: value for name, value in os.environ.items() if name != "GITHUB_TOKEN"} | {
        "GITHUB_ACTIONS": "true",
        "GITHUB_BASE_REF": "main",
        "GITHUB_OUTPUT": str(outputs),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(tmp_path / "runner"),
    }

    def run(**inputs):
        inputs = {name.replace("_", "-"): value for name, value in inputs.items()}
        inputs["token"] = os.environ["GITHUB_TOKEN"]
        values = {f"inputs.{n}": inputs.get(n, spec.get("default", "")) for n, spec in definition["inputs"].items()}
        outputs.write_text("")
        summary.write_text("")
        for step in definition["runs"]["steps"][2:]:
            assert "${{" not in step["run"]
            if any(values[name] != wanted for name, wanted in re.findall(r"(\S+) == '(\w+)'", step.get("if", ""))):
                continue
            env = job | {name: values[value.strip("${ }")] for name, value in step.get("env", {}).items()}
            status = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=env).returncode
            given = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
            values |= {f"steps.compare.outputs.{name}": value for name, value in given.items()}
            if status:
                break
        return SimpleNamespace(status=status, summary=summary.read_text(), **given)

    return run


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
