"""Record what a test logs and prints, in the order in which it happens, without taking it from anyone else."""

from __future__ import annotations

import io
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TextIO

_EVERYTHING = 1  # a level that no program sets, so a change by the test can be told from ours
_FORMATTER = logging.Formatter("%(levelname)s %(name)s: %(message)s")


class _Event(NamedTuple):
    offset: int  # how much child processes had written by then
    writer: int  # 0 for the test's own thread
    text: str
    record: tuple[str, int] | None = None  # the logger's name and the level


class Capture:
    def __init__(self) -> None:
        self._events: list[_Event] = []
        self._unfinished: dict[tuple[int, int], bytes] = {}
        self._writers: dict[object, int] = {threading.current_thread(): 0}
        self._lock = threading.RLock()
        self._pid = os.getpid()
        self._file: io.FileIO | None = None  # takes the place of descriptors 1 and 2
        self._low_level = b""
        self._skipped = 0

    def text(self, level: int, loggers: Sequence[str] | None) -> str:
        """Everything so far. If several threads or tasks wrote, each line says which."""
        with self._lock:
            low_level = self._read_low_level()
            unfinished = [
                _Event(len(low_level), writer, _decode(data)) for (writer, _), data in self._unfinished.items() if data
            ]
            events = [event for event in (*self._events, *unfinished) if _is_wanted(event, level, loggers)]
        labelled = len({event.writer for event in events}) > 1
        pieces, done = [], self._skipped
        for event in events:
            end = max(done, low_level.rfind(b"\n", 0, event.offset) + 1)
            pieces += [_decode(low_level[done:end]), f"[thread-{event.writer}] " * labelled, event.text, "\n"]
            done = end
        return "".join([*pieces, _decode(low_level[done:])])

    def clear(self) -> None:
        with self._lock:
            self._events.clear()
            self._unfinished.clear()
            self._skipped = len(self._read_low_level())

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as undo, tempfile.TemporaryFile("a+b", buffering=0) as file:
            self._file = file
            consoles: list[object] = [sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__]
            for name, descriptor in (("stdout", 1), ("stderr", 2)):
                stream: TextIO = getattr(sys, name)
                stream.flush()
                saved = os.dup(descriptor)
                undo.callback(os.close, saved)
                if descriptor == 1:
                    undo.callback(lambda saved=saved: os.write(saved, self._low_level))  # type: ignore[misc]
                undo.callback(os.dup2, saved, descriptor)
                os.dup2(file.fileno(), descriptor)
                tee = _Tee(self, descriptor, saved if stream in (sys.__stdout__, sys.__stderr__) else stream)
                undo.callback(tee.release)
                _replace(undo, sys, name, io.TextIOWrapper(tee, "utf-8", "backslashreplace", write_through=True))
            self._watch_logging(undo, consoles)
            try:
                yield
            finally:
                self._low_level, self._file = self._read_low_level(), None

    def printed(self, descriptor: int, data: bytes) -> None:
        """Print writes a line in pieces, which another thread must not come between."""
        with self._lock:
            key = self._writer(), descriptor
            *lines, self._unfinished[key] = (self._unfinished.get(key, b"") + data).split(b"\n")
            for line in lines:
                self._add(_decode(line))

    def _watch_logging(self, undo: ExitStack, consoles: list[object]) -> None:
        """Records are taken where loggers pass them on, so neither `propagate` nor a new config can hide them."""
        root, call_handlers, emit = logging.getLogger(), logging.Logger.callHandlers, logging.StreamHandler.emit
        usual_level = root.level

        def record_too(logger: logging.Logger, record: logging.LogRecord) -> None:
            with self._lock:
                self._add(_FORMATTER.format(record), (record.name, record.levelno))
            if logger.getEffectiveLevel() != _EVERYTHING or record.levelno >= usual_level:
                call_handlers(logger, record)

        def emit_once(handler: logging.StreamHandler[Any], record: logging.LogRecord) -> None:
            # Whether a console handler writes where we listen depends on which test happened to create it.
            if handler.stream not in consoles and not isinstance(getattr(handler.stream, "buffer", None), _Tee):
                emit(handler, record)

        _replace(undo, logging.Logger, "callHandlers", record_too)
        _replace(undo, logging.StreamHandler, "emit", emit_once)
        root.setLevel(_EVERYTHING)
        undo.callback(lambda: root.setLevel(usual_level) if root.level == _EVERYTHING else None)

    def _add(self, text: str, record: tuple[str, int] | None = None) -> None:
        if os.getpid() == self._pid:
            offset = os.fstat(self._file.fileno()).st_size if self._file else 0
            self._events.append(_Event(offset, self._writer(), text, record))
        elif not record or record[1] >= logging.INFO:  # a forked child has only the file in common with us
            os.write(1, f"[pid {os.getpid()}] {text}\n".encode(errors="backslashreplace"))

    def _writer(self) -> int:
        asyncio = sys.modules.get("asyncio")
        try:
            task = asyncio and asyncio.current_task()
        except RuntimeError:
            task = None
        return self._writers.setdefault(task or threading.current_thread(), len(self._writers))

    def _read_low_level(self) -> bytes:
        if not self._file:
            return self._low_level
        self._file.seek(0)
        return self._file.readall()


class _Tee(io.RawIOBase):
    """Writes to the capture and to wherever the stream went before. Once released, it is the plain descriptor."""

    name = "<captured>"

    def __init__(self, capture: Capture, descriptor: int, onward: int | TextIO) -> None:
        self._capture: Capture | None = capture
        self._descriptor = descriptor
        self._onward = onward

    def release(self) -> None:
        self._capture, self._onward = None, self._descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        if self._capture:
            self._capture.printed(self._descriptor, bytes(data))
        if isinstance(self._onward, int):
            os.write(self._onward, data)
        else:
            self._onward.write(_decode(bytes(data)))
        return len(data)


def _replace(undo: ExitStack, owner: object, name: str, value: object) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _is_wanted(event: _Event, level: int, loggers: Sequence[str] | None) -> bool:
    if not event.record:
        return True
    name, record_level = event.record
    return record_level >= level and (loggers is None or any(f"{name}.".startswith(f"{logger}.") for logger in loggers))


def _decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
