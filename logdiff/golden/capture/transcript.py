"""The lines of a test, each with the thread, task or process that wrote it."""

from __future__ import annotations

import json
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from os import getpid
from typing import NamedTuple

from logdiff.golden.capture.spool import Spool


class _Writer(NamedTuple):
    thread: threading.Thread
    task: object


class _Line(NamedTuple):
    writer: _Writer | None  # None if the line came from another process, or straight through a descriptor
    text: str
    record: tuple[str, int] | None = None  # the logger's name and the level


class _ThreadState(threading.local):
    muted = False


class Transcript:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # never taken in a forked child, where its holder may be gone
        self._lines: list[_Line] = []
        self._unfinished: dict[tuple[int, _Writer | None, int], bytearray] = {}  # by process, writer and descriptor
        self._pid = getpid()
        self._own_thread = threading.current_thread()
        self._state = _ThreadState()
        self._from_forks: Spool | None = None
        self._half_read = b""

    @property
    def in_fork(self) -> bool:
        return getpid() != self._pid

    @property
    def is_muted(self) -> bool:
        return self._state.muted

    @contextmanager
    def muted(self) -> Iterator[None]:
        """What this thread prints meanwhile is recorded already, or is not the test's."""
        before, self._state.muted = self._state.muted, True
        try:
            yield
        finally:
            self._state.muted = before

    @contextmanager
    def shared_with_forks(self) -> Iterator[None]:
        self._own_thread = threading.current_thread()
        with closing(Spool()) as self._from_forks:
            try:
                yield
            finally:
                with self.lock:
                    self.collect_from_forks()
                    self._from_forks = None

    def logged(self, text: str, logger: str, level: int) -> None:
        self._add(_Line(_current_writer(), text, (logger, level)))

    def printed(self, descriptor: int, data: bytes, *, anonymous: bool = False) -> None:
        """Print writes a line in pieces, which another thread must not come between."""
        writer = None if anonymous else _current_writer()
        pending = self._unfinished.setdefault((getpid(), writer, descriptor), bytearray())
        pending += data
        if b"\n" in data:
            *lines, pending[:] = pending.split(b"\n")
            for line in lines:
                self._add(_Line(writer, _decode(line)))

    def flushed(self, descriptor: int) -> None:
        """A forked child ends without notice, so it cannot wait for the rest of a line."""
        if self.in_fork and self._unfinished.get((getpid(), _current_writer(), descriptor)):
            self.printed(descriptor, b"\n")

    def collect_from_forks(self) -> None:
        """Call this with the lock held."""
        if self._from_forks:
            *lines, self._half_read = (self._half_read + self._from_forks.read()[0]).split(b"\n")
            self._lines += [_Line(None, *json.loads(line)) for line in lines]

    def text(self, level: int, loggers: Sequence[str] | None) -> str:
        unfinished = [_Line(writer, _decode(data)) for (_, writer, _), data in self._unfinished.copy().items() if data]
        lines = [line for line in [*self._lines, *unfinished] if _is_wanted(line, level, loggers)]
        writers = dict.fromkeys(line.writer for line in lines if line.writer)
        # How many threads of a pool get any work is chance, so even one of them is labelled.
        concurrent = len(writers) > 1 or any(writer.thread is not self._own_thread for writer in writers)
        labels: dict[_Writer | None, str] = {writer: f"[thread-{n}] " for n, writer in enumerate(writers) if concurrent}
        return "".join(f"{labels.get(line.writer, '')}{line.text}\n" for line in lines)

    def clear(self) -> None:
        self._lines.clear()
        self._unfinished.clear()

    def _add(self, line: _Line) -> None:
        if not self.in_fork:
            self._lines.append(line)
        elif self._from_forks:
            self._from_forks.writers[1].write(
                json.dumps([f"[pid {getpid()}] {line.text}", line.record]).encode() + b"\n"
            )


def _current_writer() -> _Writer:
    asyncio = sys.modules.get("asyncio")
    try:
        task = asyncio and asyncio.current_task()
    except RuntimeError:  # no loop is running
        task = None
    return _Writer(threading.current_thread(), task)


def _is_wanted(line: _Line, level: int, loggers: Sequence[str] | None) -> bool:
    if not line.record:
        return True
    name, record_level = line.record
    return record_level >= level and (loggers is None or any(f"{name}.".startswith(f"{logger}.") for logger in loggers))


def _decode(data: bytearray) -> str:
    return data.decode(errors="backslashreplace")
