"""One quick pass over a whole log, in which no Python code runs for each line.

It masks only narrow forms of the commonest rules, whose values no evidence could make count. So lines that it finds
equal are equal under all rules.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from operator import sub
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from logdiff.mask.moments import LONG_PAUSE_SECONDS, Moment, moment, pauses
from logdiff.pcre import compiled
from logdiff.read.log import Log

_CLOCK = (
    r'^(?:\[|\{"(?:time|ts|timestamp)": ?")?\K'
    r"\d{4}-\d\d-\d\d[T ](?!00:00:00)\d\d:\d\d:\d\d(?:[.,]\d{3,6}(?!\d))?Z?(?![\d.,+-])"
)
_LINE = r"\.(?:cc?|cpp|h|go|py|rs|java|[jt]s|rb):\K(?!(?:443|80|2[125]|53)(?![\d\]]))\d{1,3}(?![\w:.-])"
_UUID = r"[ =\"\[]\K(?!0{8})[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}(?![0-9a-fA-F])"
_MILLISECONDS = r"\K\d{1,3}\.\d+ms(?![\w=/-])"
_SECONDS = r"\K[01]\.\d+s(?![\w=/-])"


class Form(NamedTuple):
    rule: str
    pattern: str
    placeholder: bytes  # as a golden file has it


FORMS = (
    Form("iso-timestamp", _CLOCK, b"<TIMESTAMP>"),
    Form("file-line", _LINE, b"N"),
    Form("duration", rf'took(?:[ =]|":")(?:{_MILLISECONDS}|{_SECONDS})', b"<DURATION.N>"),
    Form("duration", rf" in {_MILLISECONDS}", b"<DURATION.N>"),
    Form("duration", rf"ED \({_SECONDS}", b"<DURATION.N>"),
    Form("pointer", r"at 0x\K(?!7f{11}|...0{9})[57][0-9a-f]{11}\b", b"<ADDR>"),
    Form("uuid", _UUID, b""),  # stands as how many lines back it was first seen
)


class Glance:
    def __init__(self, log: Log, forms: Sequence[Form], signs: Sequence[str] = (), finds_pauses: bool = False) -> None:
        """`signs` are patterns whose lines to note."""
        self.log = log  # which then knows its lines
        self.keys = array("Q")
        self.with_sign: list[list[int]] = [[] for _ in signs]  # indexes of lines, as all that follows
        self.around_pauses: list[int] = []
        self.mentions, self.origins = array("i"), array("i")  # the line of each id, and of its first mention
        self._first_mentions: dict[int, int] = {}
        carried = b""
        for first, text in log.blocks():
            masked = self._masked(text, forms, first - 1)
            self.keys.fromlist(list(map(xxh3_64_intdigest, masked.split(b"\n")))[:-1])
            for found, sign in zip(self.with_sign, signs, strict=True):
                found += _lines_with(sign, masked, first - 1)
            if finds_pauses:
                self.around_pauses += _around_pauses(carried, text, first - 1)
                carried = text[text.rfind(b"\n", 0, -1) + 1 :]
        self.ids = array("Q", self._first_mentions)
        del self._first_mentions

    def origins_within(self, start: int, stop: int) -> Iterable[int]:
        return self.origins[bisect_right(self.mentions, start - 1) : bisect_right(self.mentions, stop - 1)]

    def _masked(self, text: bytes, forms: Sequence[Form], first: int) -> bytes:
        for form in forms:
            text = compiled(form.pattern).sub(form.placeholder or b"\xff$0\xff", text)
        if b"\xff" not in text:
            return text
        parts = text.split(b"\xff")
        lines = list(accumulate(map(bytes.count, parts[:-1:2], repeat(b"\n")), initial=first))[1:]
        origins = list(map(self._first_mentions.setdefault, map(xxh3_64_intdigest, parts[1::2]), lines))
        self.mentions.fromlist(lines)
        self.origins.fromlist(origins)
        parts[1::2] = map(_Distances().__getitem__, map(sub, lines, origins))
        return b"".join(parts)


class _Distances(dict[int, bytes]):
    def __missing__(self, lines: int) -> bytes:
        return self.setdefault(lines, b"\xff%d" % lines)


def _lines_with(pattern: str, text: bytes, first: int) -> Iterator[int]:
    done = 0
    for match in compiled(f"(?:{pattern}).*").finditer(text):
        first, done = first + text.count(b"\n", done, match.start()), match.start()
        yield first


def _around_pauses(carried: bytes, text: bytes, first: int) -> list[int]:
    start, end = _moment(carried or text), _moment(text[text.rfind(b"\n", 0, -1) + 1 :])
    if start and end and end.since(start) < LONG_PAUSE_SECONDS:
        return []
    lines = (carried + text).split(b"\n")
    dated = list(_lines_with(_CLOCK, carried + text, 0))
    found = pauses(len(dated), lambda index: _moment(lines[dated[index]]), LONG_PAUSE_SECONDS)
    return [first - bool(carried) + dated[index + step] for index in found for step in (0, 1)]


def _moment(line: bytes) -> Moment | None:
    found = compiled(_CLOCK).match(line[:80])
    return moment(found[0].decode()) if found else None
