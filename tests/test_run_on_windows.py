"""The steps that `run_command` takes on Windows, with stand-ins for what only Windows has."""

import os
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from logdiff.run import CannotStart, run_command


@pytest.fixture
def jobs(monkeypatch):
    monkeypatch.setattr("logdiff.run.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("subprocess.Popen._handle", 7, raising=False)
    monkeypatch.setitem(sys.modules, "win32job", Mock(error=OSError))
    return sys.modules["win32job"]


def test_a_string_runs_in_gits_shell_and_its_whole_job_is_ended(jobs, write, monkeypatch):
    write("Git/bin/sh", '#!/bin/sh\necho "given $*"\n').chmod(0o755)
    write("Git/cmd/git", "").chmod(0o755)
    monkeypatch.setenv("PATH", os.path.abspath("Git/cmd"))
    assert run_command("a | b", "run").log.content == b"given -c a | b\n[exit status 0]\n"
    jobs.AssignProcessToJobObject.assert_called_once_with(jobs.CreateJobObject(), 7)
    jobs.TerminateJobObject.assert_called_once_with(jobs.CreateJobObject(), 1)


def test_without_a_shell(jobs, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CannotStart, match="install Git for Windows"):
        run_command("a | b", "run")
