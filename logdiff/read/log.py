"""A log as blocks of whole lines, so that a large one is never held in memory."""

from __future__ import annotations

import io
import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import IO, NamedTuple

from logdiff.errors import LogdiffError
from logdiff.read.terminal import Cleaned, clean

BLOCK_BYTES = 256 * 1024
MAX_LINE_BYTES = 64 * 1024 * 1024
EXIT_STATUS = "[exit status "  # starts the last line of a command that was run for us


class Block(NamedTuple):
    first: int  # the number of its first line
    text: bytes  # whole lines


class Extent(NamedTuple):
    first: int
    offset: int
    size: int


class Log:
    """UTF-8 text held in memory or in a file. Lines are numbered from 1."""

    def __init__(self, name: str, content: bytes | str) -> None:
        """`content` is the text itself, or the path of a file that holds it."""
        self.name = name
        self.content = content
        self.size = len(content) if isinstance(content, bytes) else os.path.getsize(content)
        self.line_count = 0  # known once blocks() has run to the end
        self.overdrawn = 0  # likewise: how many lines lost progress frames
        self._extents: list[Extent] = []
        self._recent: dict[Extent, list[bytes]] = {}

    def blocks(self) -> Iterator[Block]:
        overdrawn = 0
        for first, data in self.raw_blocks():
            cleaned = self._clean(data)
            overdrawn += cleaned.overdrawn
            yield Block(first, cleaned.text)
        self.overdrawn = overdrawn

    def raw_blocks(self) -> Iterator[Block]:
        """The blocks before cleaning, which is enough to look for a word in them."""
        with self._open() as file:
            if self._extents:
                yield from (Block(extent.first, self._read(file, extent)) for extent in self._extents)
                return
            extents, first = [], 1
            while (offset := file.tell()) < self.size:
                data = self._read_whole_lines(file)
                extents.append(Extent(first, offset, len(data)))
                yield Block(first, data)
                first += _count_lines(self._with_line_feeds(data))
            self._extents, self.line_count = extents, first - 1

    def lines(self, numbers: Iterable[int]) -> list[bytes]:
        """The lines with these numbers, which should ascend. blocks() must have run to the end."""
        found: list[bytes] = []
        firsts = [extent.first for extent in self._extents]
        for index, wanted in groupby(numbers, lambda number: bisect_right(firsts, number) - 1):
            extent = self._extents[index]
            lines = self._lines_of(extent)
            found += [lines[number - extent.first][:-1] for number in wanted]
        return found

    def sample(self, pieces: int, size: int) -> bytes:
        """Whole lines from evenly spaced places, the two ends included."""
        found = []
        with self._open() as file:
            for piece in range(pieces):
                file.seek(max(0, self.size - size) * piece // max(1, pieces - 1))
                if b"\n" not in (data := file.read(size)):
                    data = data.replace(b"\r", b"\n")
                whole = data.rpartition(b"\n")[0] if file.tell() < self.size else data
                found.append((whole.partition(b"\n")[2] if piece else whole) or data)
        return clean(b"\n".join(found) + b"\n").text

    def _lines_of(self, extent: Extent) -> list[bytes]:
        if extent not in self._recent:
            if len(self._recent) >= 32:
                del self._recent[next(iter(self._recent))]
            with self._open() as file:
                self._recent[extent] = io.BytesIO(self._clean(self._read(file, extent)).text).readlines()
        return self._recent[extent]

    def _read(self, file: IO[bytes], extent: Extent) -> bytes:
        file.seek(extent.offset)
        if len(data := file.read(extent.size)) < extent.size:
            raise self._shrank()
        return data

    def _read_whole_lines(self, file: IO[bytes]) -> bytes:
        left = self.size - file.tell()  # what a running program appends meanwhile is left out
        data = file.read(min(BLOCK_BYTES, left))
        while len(data) < left and not data.endswith(b"\n"):
            more = file.readline(min(MAX_LINE_BYTES, left - len(data)))
            if not more:
                raise self._shrank()
            data += more
            if len(data) > MAX_LINE_BYTES:
                raise line_too_long(self.name)
        return data

    def _clean(self, data: bytes) -> Cleaned:
        return clean(self._with_line_feeds(data))

    def _with_line_feeds(self, data: bytes) -> bytes:
        if len(data) == self.size and b"\n" not in data:
            data = data.replace(b"\r", b"\n")
        return data if data.endswith(b"\n") else data + b"\n"

    def _open(self) -> IO[bytes]:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else open(self.content, "rb")

    def _shrank(self) -> LogdiffError:
        return LogdiffError(f"{self.name}: the file shrank while it was being read")


def _count_lines(text: bytes) -> int:
    return len(text) - len(text.replace(b"\n", b""))  # twice as quick as `count`, which looks at each byte


def line_too_long(name: str) -> LogdiffError:
    return LogdiffError(f"{name}: has a line longer than {MAX_LINE_BYTES >> 20} MiB")
