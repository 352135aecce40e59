import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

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
