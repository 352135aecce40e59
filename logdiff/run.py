"""Run a command and keep what it printed, with its exit status, as a log."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from logdiff.errors import LogdiffError
from logdiff.read.log import Log
from logdiff.read.source import read_stream

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2


class Run(NamedTuple):
    log: Log  # standard output and standard error as they came, then a line with the exit status
    status: int
    printed: bool
    seconds: float


class CannotStart(LogdiffError):
    pass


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
    """A string runs in the shell. However the command ends, nothing that it started is left running."""
    started = time.monotonic()
    # A file, unlike a pipe, does not keep us waiting for a child that the command left behind.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise CannotStart(f"{name}: the command cannot start: {error}") from error
        try:
            while process.returncode is None:
                left = _POLL_SECONDS if timeout is None else started + timeout - time.monotonic()
                if left <= 0:
                    break
                if cancelled and cancelled.is_set():
                    raise LogdiffError(f"{name}: cancelled")
                with suppress(subprocess.TimeoutExpired):
                    process.wait(min(left, _POLL_SECONDS))
            finished = process.returncode is not None
        finally:
            _stop(process)
        printed = output.seek(0, os.SEEK_END) > 0
        output.seek(0)
        log = read_stream(output, name, encoding, last_line=f"[exit status {process.returncode}]")
    if not finished:
        raise TimedOut(f"{name}: the command did not finish within {timeout:g} seconds", log)
    if isinstance(command, str) and process.returncode in (126, 127):  # the shell's own codes
        said = log.sample(1, 400).decode().strip().partition("\n")[0]
        if log.size < 400 and ("not found" in said or "denied" in said or "No such file" in said):
            raise CannotStart(f"{name}: the command cannot start: {said}")
    return Run(log, process.wait(), printed, time.monotonic() - started)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """A command that still runs gets a moment to stop its containers and remove its files."""
    try:
        with suppress(OSError, subprocess.TimeoutExpired):
            if hasattr(os, "killpg") and process.returncode is None:
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(_GRACE_SECONDS)
    finally:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()
        process.wait()
