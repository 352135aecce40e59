import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

ROOT = Path(__file__).parent.parent
SCRIPTS = sysconfig.get_path("scripts")


@pytest.fixture(autouse=True)
def _clean_surroundings(tmp_path, monkeypatch):
    """No test sees the project's own config, or the colours and CI service of whoever runs it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", SCRIPTS + os.pathsep + os.environ["PATH"])
    for name in list(os.environ):
        if name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "PAGER") or name.startswith(
            ("GITHUB_", "GITLAB_", "CI_", "GIT_")
        ):
            monkeypatch.delenv(name)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def gitlab_recipe():
    """Runs the script of the GitLab job in a page of the docs, with logdiff installed already."""

    def run(page, **variables):
        text = re.search(r"(?s)# \.gitlab-ci\.yml\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))[1]
        [job] = yaml.safe_load(text).values()
        script = "\n".join(line for line in job["script"] if not line.startswith("pip install"))
        return subprocess.run(["sh", "-ec", script], env=os.environ | variables).returncode

    return run


@pytest.fixture
def tvm():
    return ROOT / "fixtures" / "tvm"


@pytest.fixture
def cli():
    """Runs the installed command."""

    def run(*args, stdin=b"", env=None, **options):
        done = subprocess.run(
            ["logdiff", *map(str, args)],
            input=stdin,
            capture_output=True,
            env=os.environ | (env or {}),
            timeout=120,
            **options,
        )
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        return done

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def changes():
    """Compares two logs, and gives each change as (kind, old lines, new lines), in the order of the logs."""
    import logdiff

    def compare(old, new, **settings):
        old, new = ("\n".join(log) + "\n" if isinstance(log, list) else log for log in (old, new))
        found = logdiff.compare(old, new, **settings).changes
        return sorted(((change.kind, change.old, change.new) for change in found), key=lambda c: (c[2] or c[1], c[1]))

    return compare


@pytest.fixture
def action(root, tmp_path, github):
    """Runs the scripts of action.yml as a runner does, but for the two steps that install logdiff."""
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
        values["inputs.ci && inputs.token || ''"] = values["inputs.ci"] and values["inputs.token"]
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
