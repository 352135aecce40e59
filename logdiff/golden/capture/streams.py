"""Listen to the streams that stand for standard output and error, by giving each object methods of its own."""

from __future__ import annotations

import io
import sys
from contextlib import ExitStack, suppress
from typing import Any
from unittest.mock import patch

from logdiff.golden.capture.descriptors import Descriptors
from logdiff.golden.capture.transcript import Transcript

# These write during a test, but not for it. Whether a warning is printed depends on the runner and on earlier tests.
_RUNNERS = ("_pytest.", "unittest.runner.", "warnings.", "_py_warnings.")


class Taps(ExitStack):
    def __init__(self, transcript: Transcript, descriptors: Descriptors) -> None:
        super().__init__()
        self._transcript = transcript
        self._descriptors = descriptors
        self._tapped: set[io.IOBase] = set()

    def add(self, stream: object, descriptor: int) -> None:
        """Other objects than real streams end up writing to one, or are a test's own mocks."""
        if not isinstance(stream, io.TextIOBase) or not self._is_new(stream):
            return
        self._tap_text(stream, descriptor)
        if isinstance(stream, io.TextIOWrapper) and self._is_new(stream.buffer):
            if not stream.write_through:  # or a line would reach the buffer late, and in another thread's name
                stream.reconfigure(write_through=True)
                self.callback(_buffer_again, stream)
            stream.flush()
            self._tap_bytes(stream.buffer, descriptor)

    def _is_new(self, stream: Any) -> bool:
        try:
            if stream in self._tapped or stream.closed:
                return False
        except ValueError:  # it was detached from its buffer
            return False
        self._tapped.add(stream)
        self.callback(self._tapped.discard, stream)
        return True

    def _tap_text(self, stream: io.TextIOBase, descriptor: int) -> None:
        transcript, write, flush = self._transcript, stream.write, stream.flush

        def tapped_write(text: str) -> int:
            self._descriptors.catch_up()
            with transcript.muted():
                written = write(text)
            if stream in self._tapped and not transcript.is_muted and not _called_by_runner():
                transcript.printed(descriptor, text.encode(errors="backslashreplace"))
            return written

        def tapped_flush() -> None:
            flush()
            transcript.flushed(descriptor)

        self.enter_context(patch.multiple(stream, write=tapped_write, flush=tapped_flush))

    def _tap_bytes(self, buffer: Any, descriptor: int) -> None:
        """This also hears a `write` that was taken from the text stream before it was tapped."""
        transcript, descriptors, write, fileno = self._transcript, self._descriptors, buffer.write, buffer.fileno
        own = None
        with suppress(OSError):
            own = fileno()

        def tapped_write(data: bytes) -> int:
            descriptors.catch_up()
            if own in (1, 2) and descriptors.is_diverted(own):  # where we would hear it a second time
                descriptors.send_on(own, bytes(memoryview(data)))
                written: int = memoryview(data).nbytes
            else:
                written = write(data)
            if buffer in self._tapped and not transcript.is_muted:
                transcript.printed(descriptor, bytes(data))
            return written

        def tapped_fileno() -> int:
            """A child that is given sys.stdout would otherwise write straight into pytest's file."""
            number: int = fileno()
            return descriptor if buffer in self._tapped and not _called_by_runner() else number

        self.enter_context(patch.multiple(buffer, write=tapped_write, fileno=tapped_fileno))


def _buffer_again(stream: io.TextIOWrapper) -> None:
    with suppress(ValueError):  # the test has closed or detached it
        stream.reconfigure(write_through=False)


def _called_by_runner() -> bool:
    caller = sys._getframe(1).f_back
    while caller and caller.f_globals is globals():
        caller = caller.f_back
    return bool(caller and f"{caller.f_globals.get('__name__')}.".startswith(_RUNNERS))
