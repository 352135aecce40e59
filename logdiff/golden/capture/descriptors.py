"""Take in what child processes and C code write to descriptors 1 and 2, and send it on to where it was going."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import write  # by name, as a test may mock os

from logdiff.golden.capture.spool import Spool
from logdiff.golden.capture.transcript import Transcript


class Descriptors:
    """They lead into files, as a pipe would block a writer that holds the GIL, and kill one that outlives the test."""

    def __init__(self, transcript: Transcript) -> None:
        self.onward: dict[int, int] = {}  # where each would lead without us
        self.erased = False
        self._transcript = transcript
        self._spools: list[Spool] = []
        self._apart = False

    @contextmanager
    def diverted(self) -> Iterator[None]:
        _flush_buffers()
        spool = Spool()
        self._spools, self.onward = [spool], {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
        try:
            for descriptor, writer in spool.writers.items():
                os.dup2(writer.fileno(), descriptor)
            if self._apart:
                self.keep_apart()
            yield
        finally:
            self._restore()

    def keep_apart(self) -> None:
        """Send each one's output on exactly. The price is their order, which only a shared file can keep."""
        self._apart = True
        if len(self._spools) == 1:
            self._spools.append(Spool())
            os.dup2(self._spools[1].writers[2].fileno(), 2)

    def is_diverted(self, descriptor: int) -> bool:
        """Whether it leads to us. A test may well have pointed it elsewhere."""
        return any(os.path.sameopenfile(descriptor, spool.writers[1].fileno()) for spool in self._spools)

    def send_on(self, descriptor: int, data: bytes) -> None:
        while data:
            data = data[write(self.onward.get(descriptor, descriptor), data) :]

    def catch_up(self) -> None:
        """Take in what others have written by now, so that it comes before the test's next line."""
        if self._transcript.in_fork:
            return
        with self._transcript.lock:
            self._transcript.collect_from_forks()
            for spool in self._spools:
                data, descriptor = spool.read()
                if data:
                    self._transcript.printed(descriptor, data, anonymous=True)
                    self.send_on(descriptor, data)

    def flush(self) -> None:
        """Catch up, also with what is still in a buffer."""
        _flush_buffers()
        self.catch_up()
        with self._transcript.lock:
            self.erased |= any(spool.was_truncated() for spool in self._spools)

    def _restore(self) -> None:
        try:
            self.flush()
        finally:
            with self._transcript.lock:
                for descriptor, saved in self.onward.items():
                    os.dup2(saved, descriptor)
                spools, onward, self._spools, self.onward = self._spools, self.onward, [], {}
                for saved in onward.values():
                    os.close(saved)
                for spool in spools:
                    spool.close()


def _flush_buffers() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, ValueError):  # the test has replaced or closed it
            stream.flush()
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
