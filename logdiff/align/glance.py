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
from typing import Literal, NamedTuple

from xxhash import xxh3_64_intdigest

from logdiff.align.events import HEADING
from logdiff.mask.moments import LONG_PAUSE_SECONDS, Moment, moment, pauses
from logdiff.pcre import compiled
from logdiff.read.log import Log
from logdiff.redact import SIGN, redact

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
    def __init__(self, log: Log, forms: Sequence[Form], seeks: Literal["secrets", "landmarks", ""] = "") -> None:
        """Landmarks are headings, and the lines around long pauses."""
        self.log = log  # which then knows its lines
        self.keys = array("Q")
        self.landmarks: list[int] = []  # indexes of lines, as all that follows
        self.suspects: list[int] = []  # those with a sign of a secret
        self.mentions, self.origins = array("i"), array("i")  # the line of each id, and of its first mention
        self._first_mentions: dict[int, int] = {}
        suspect_text: list[bytes] = []
        carried = b""
        for first, text in log.blocks():
            self.keys.fromlist(self._keys_of(text, forms, first - 1))
            if seeks == "secrets":
                suspect_text += self._suspects_in(text, first - 1)
            elif seeks:
                self.landmarks += (index for index, _ in _lines_with(HEADING, text, first - 1))
                self.landmarks += _around_pauses(carried, text, first - 1)
                carried = _line_at(text, len(text) - 1)
        self.has_secrets = bool(suspect_text) and redact(lines := b"".join(suspect_text)).text != lines
        self.ids = array("Q", self._first_mentions)
        del self._first_mentions

    def origins_within(self, start: int, stop: int) -> Iterable[int]:
        return self.origins[bisect_right(self.mentions, start - 1) : bisect_right(self.mentions, stop - 1)]

    def _keys_of(self, text: bytes, forms: Sequence[Form], first: int) -> list[int]:
        for form in forms:
            text = compiled(form.pattern).sub(form.placeholder or b"\xff$0\xff", text)
        return list(map(xxh3_64_intdigest, self._without_ids(text, first).split(b"\n")))[:-1]

    def _suspects_in(self, text: bytes, first: int) -> Iterator[bytes]:
        """Each line with a sign of a secret, and the next one, which may open the next block."""
        if self.suspects[-1:] == [first - 1]:
            yield _line_at(text, 0)
        for index, at in _lines_with(SIGN, text, first):
            self.suspects.append(index)
            yield from (_line_at(text, at), _line_at(text, text.find(b"\n", at) + 1))

    def _without_ids(self, text: bytes, first: int) -> bytes:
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


def _lines_with(pattern: str, text: bytes, first: int) -> Iterator[tuple[int, int]]:
    """The index of each, and the place of the match in the text."""
    done = 0
    for match in compiled(f"(?:{pattern}).*").finditer(text):
        first, done = first + text.count(b"\n", done, match.start()), match.start()
        yield first, done


def _line_at(text: bytes, at: int) -> bytes:
    return text[text.rfind(b"\n", 0, at) + 1 : text.find(b"\n", at) + 1]


def _around_pauses(carried: bytes, text: bytes, first: int) -> list[int]:
    start, end = _moment(carried or text), _moment(_line_at(text, len(text) - 1))
    if start and end and end.since(start) < LONG_PAUSE_SECONDS:
        return []
    lines = (carried + text).split(b"\n")
    dated = [index for index, _ in _lines_with(_CLOCK, carried + text, 0)]
    found = pauses(len(dated), lambda index: _moment(lines[dated[index]]), LONG_PAUSE_SECONDS)
    return [first - bool(carried) + dated[index + step] for index in found for step in (0, 1)]


def _moment(line: bytes) -> Moment | None:
    found = compiled(_CLOCK).match(line[:80])
    return moment(found[0].decode()) if found else None
