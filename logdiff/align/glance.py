"""One quick pass over a whole log, in which no Python code runs for each line."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import accumulate, islice, repeat
from operator import sub
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from logdiff.align.events import HEADING
from logdiff.align.forms import CLOCK, Form
from logdiff.mask.moments import LONG_PAUSE_SECONDS, Moment, moment, pauses
from logdiff.pcre import MARK, compiled
from logdiff.read.log import Log
from logdiff.redact import redact
from logdiff.redact.signs import LINES_BELOW, signed_lines


class Task(NamedTuple):
    """What to look for, beside each line's key."""

    secrets: range = range(0)  # in the blocks that start at these offsets
    landmarks: bool = False  # headings, and the lines around long pauses


class Glance:
    def __init__(self, log: Log, forms: Sequence[Form], task: Task) -> None:
        self.log = log  # which then knows its lines
        self.keys = array("Q")
        self.landmarks: list[int] = []  # indexes of lines, as all that follows
        self.suspects: list[int] = []  # those with a sign of a secret
        self.searched = range(0)  # for such signs
        self.mentions, self.origins = array("I"), array("I")  # the line of each id, and of its first mention
        self.ids: dict[int, int] = {}  # the first line of each, by its hash
        suspect_text: list[bytes] = []
        carried, offset = b"", 0
        for number, text in log.blocks():
            first = number - 1
            self.keys.fromlist(self._keys_of(text, forms, first))
            if offset in task.secrets:
                suspect_text += self._suspects_in(text, first)
                self.searched = range(self.searched.start if self.searched else first, len(self.keys))
            if task.landmarks:
                self.landmarks += (index for index, _ in _lines_with(HEADING, text, first))
                self.landmarks += _around_pauses(carried, text, first)
            carried, offset = _line_at(text, len(text) - 1), offset + len(text)
        self._suspect_text = b"".join(suspect_text)

    def has_secrets(self) -> bool:
        return bool(self._suspect_text) and redact(self._suspect_text).text != self._suspect_text

    def __getstate__(self) -> dict[str, object]:
        """Another process needs to know only which ids there are."""
        return vars(self) | {"ids": array("Q", list(self.ids))}

    def origins_within(self, start: int, stop: int) -> Iterable[int]:
        return self.origins[bisect_right(self.mentions, start - 1) : bisect_right(self.mentions, stop - 1)]

    def _keys_of(self, text: bytes, forms: Sequence[Form], first: int) -> list[int]:
        for form in forms:
            text = compiled(form.pattern).sub(form.placeholder, text)
        return list(map(xxh3_64_intdigest, BytesIO(self._without_ids(text, first))))

    def _suspects_in(self, text: bytes, first: int) -> Iterator[bytes]:
        """Each line with a sign of a secret, and the next few, which may open the next block."""
        if self.suspects and self.suspects[-1] + LINES_BELOW >= first:
            yield _lines_from(text, 0)
        done = 0
        for start in signed_lines(text):
            first, done = first + text.count(b"\n", done, start), start
            self.suspects.append(first)
            yield _lines_from(text, start)

    def _without_ids(self, text: bytes, first: int) -> bytes:
        """Each id gives way to how many lines back it was first seen."""
        if MARK not in text:
            return text
        parts = text.split(MARK)
        lines = list(accumulate(map(bytes.count, parts[:-1:2], repeat(ord("\n"))), initial=first))[1:]
        origins = list(map(self.ids.setdefault, map(xxh3_64_intdigest, parts[1::2]), lines))
        self.mentions.fromlist(lines)
        self.origins.fromlist(origins)
        parts[1::2] = map(_Distances().__getitem__, map(sub, lines, origins))
        return b"".join(parts)


class _Distances(dict[int, bytes]):
    def __missing__(self, lines: int) -> bytes:
        return self.setdefault(lines, b"%b%d" % (MARK, lines))


def _lines_with(pattern: str, text: bytes, first: int) -> Iterator[tuple[int, int]]:
    """The index of each, and the place of the match in the text."""
    done = 0
    for match in compiled(f"(?:{pattern}).*").finditer(text):
        first, done = first + text.count(b"\n", done, match.start()), match.start()
        yield first, done


def _line_at(text: bytes, at: int) -> bytes:
    return text[text.rfind(b"\n", 0, at) + 1 : text.find(b"\n", at) + 1]


def _lines_from(text: bytes, start: int) -> bytes:
    lines = BytesIO(text)
    lines.seek(start)
    return b"".join(islice(lines, LINES_BELOW + 1))


def _around_pauses(carried: bytes, text: bytes, first: int) -> list[int]:
    start, end = _moment(carried or text), _moment(_line_at(text, len(text) - 1))
    if start and end and end.since(start) < LONG_PAUSE_SECONDS:
        return []
    lines = (carried + text).split(b"\n")
    dated = [index for index, _ in _lines_with(CLOCK, carried + text, 0)]
    found = pauses(len(dated), lambda index: _moment(lines[dated[index]]), LONG_PAUSE_SECONDS)
    return [first - bool(carried) + dated[index + step] for index in found for step in (0, 1)]


def _moment(line: bytes) -> Moment | None:
    found = compiled(CLOCK).match(line[:80])
    return moment(found[0].decode()) if found else None
