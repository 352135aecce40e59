"""Run a command and keep what it printed, with its exit status, as a log."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from logdiff.errors import LogdiffError
from logdiff.read.log import EXIT_STATUS, Log
from logdiff.read.source import read_stream

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2


class Run(NamedTuple):
    log: Log  # standard output and standard error as they came, then a line with the exit status
    status: int
    printed: bool
    seconds: float


class CannotStart(LogdiffError):
    """Its message quotes the command, and so may hold a secret."""

    def __init__(self, message: str, run: Run | None = None) -> None:
        super().__init__(message)
        self.run = run  # of the shell, if that started


class TimedOut(LogdiffError):
    def __init__(self, message: str, log: Log) -> None:
        super().__init__(message)
        self.log = log  # what the command had printed by then


def run_command(
    command: str | Sequence[str],
    name: str,
    *,
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
    timeout: float | None = None,
    encoding: str | None = None,
    cancelled: threading.Event | None = None,
) -> Run:
    """A string runs in `sh`. However the command ends, nothing that it started is left running."""
    started = time.monotonic()
    # A file, unlike a pipe, does not keep us waiting for a child that the command left behind.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                [_shell(), "-c", command] if isinstance(command, str) else command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise CannotStart(f"{name}: the command cannot start: {error}") from error
        with (_as_windows_job if sys.platform == "win32" else _as_process_group)(process):
            while process.returncode is None:
                left = _POLL_SECONDS if timeout is None else started + timeout - time.monotonic()
                if left <= 0:
                    break
                if cancelled and cancelled.is_set():
                    raise LogdiffError(f"{name}: cancelled")
                with suppress(subprocess.TimeoutExpired):
                    process.wait(min(left, _POLL_SECONDS))
            finished = process.returncode is not None
        printed = output.seek(0, os.SEEK_END) > 0
        output.seek(0)
        log = read_stream(output, name, encoding, last_line=f"{EXIT_STATUS}{process.returncode}]")
    if not finished:
        raise TimedOut(f"{name}: the command did not finish within {timeout:g} seconds", log)
    run = Run(log, process.wait(), printed, time.monotonic() - started)
    if isinstance(command, str) and run.status in (126, 127):  # the shell's own codes
        said = log.sample(1, 400).decode().strip().partition("\n")[0]
        if log.size < 400 and ("not found" in said or "denied" in said or "No such file" in said):
            raise CannotStart(f"{name}: the command cannot start: {said}", run)
    return run


def _shell() -> str:
    if sys.platform != "win32":
        return "/bin/sh"
    # Git for Windows has one in its bin folder, but puts only the cmd folder beside that on the PATH.
    git = shutil.which("git")
    beside_git = git and shutil.which("sh", path=os.path.join(os.path.dirname(os.path.dirname(git)), "bin"))
    if not (shell := beside_git or shutil.which("sh")):
        raise OSError("there is no sh to run it in; install Git for Windows")
    return shell


@contextmanager
def _as_process_group(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Afterwards, a command that still runs gets a moment to stop its containers and remove its files."""
    try:
        yield
    finally:
        try:
            with suppress(OSError, subprocess.TimeoutExpired):
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGTERM)
                    process.wait(_GRACE_SECONDS)
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def _as_windows_job(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """A job holds all that the command starts, even after the command itself has ended."""
    import win32job

    job = win32job.CreateJobObject(None, "")
    try:
        with suppress(win32job.error):  # it has ended already
            win32job.AssignProcessToJobObject(job, process._handle)  # type: ignore[attr-defined]
        yield
    finally:
        win32job.TerminateJobObject(job, 1)
        process.kill()
        process.wait()
