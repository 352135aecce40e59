"""A nameless file that any process can append to while we read it."""

from __future__ import annotations

import os
import tempfile
from io import FileIO
from os import fstat  # by name, as a test may mock os

_START = b"\0"  # is gone if someone has truncated the file


class Spool:
    def __init__(self) -> None:
        with tempfile.NamedTemporaryFile(prefix="logdiff-") as file:
            self._reader = FileIO(file.name, "r", opener=_open_shared)
            # Each has a position of its own, which shows whether it was written to.
            self.writers = {descriptor: FileIO(file.name, "a", opener=_open_shared) for descriptor in (1, 2)}
        self.writers[1].write(_START)
        self._position = len(_START)

    def read(self) -> tuple[bytes, int]:
        """What is new, and the first of the writers that had a part in it."""
        if fstat(self._reader.fileno()).st_size <= self._position:  # as it is before nearly every line
            return b"", 1
        start = self._reader.seek(self._position)
        data = self._reader.readall()
        self._position += len(data)
        return data, 2 if self.writers[1].tell() <= start < self.writers[2].tell() else 1

    def was_truncated(self) -> bool:
        self._reader.seek(0)
        return self._reader.read(len(_START)) != _START

    def close(self) -> None:
        for file in (self._reader, *self.writers.values()):
            file.close()


def _open_shared(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_TEMPORARY", 0))  # without which Windows refuses a second opening
