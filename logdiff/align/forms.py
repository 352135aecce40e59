"""Narrow forms of the commonest rules, whose values no evidence could make count.

Unlike the rules, they see real digits and need no Python code for a match. Lines that are equal once these are masked
are equal under all rules.
"""

from __future__ import annotations

from typing import NamedTuple

from logdiff.mask.vocabulary import MEASURING_WORDS
from logdiff.pcre import MARK

_MASKED = b"\xfe"  # no valid UTF-8 holds it

_OPENING = r'^(?:\[|\{"(?:time|ts|timestamp)": ?"|(?:time|ts)="?)?\K'
_TIME = r"(?!00:00:00)\d\d:\d\d:\d\d(?:[.,]\d{3,9})?(?:Z|[+-]\d\d:\d\d)?(?![\d.,:+-])"
_CLOCKS = {
    "iso-timestamp": rf"{_OPENING}\d{{4}}[-/]\d\d[-/]\d\d[T ]{_TIME}",
    "month-timestamp": rf"{_OPENING}(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec) [ \d]\d {_TIME}",
    "numeric-timestamp": rf"^[IWEF]\K\d{{4}} {_TIME}",
    "time-of-day": rf"{_OPENING}{_TIME}(?![A-Fa-f])",
}
CLOCK = "|".join(_CLOCKS.values())

_LINE = r"\.(?:cc?|cpp|h|go|py|rs|java|[jt]s|rb):\K(?!(?:443|80|2[125]|53|0)(?![\d\]]))\d{1,3}(?![\w:.-])"
_MILLISECONDS = r"\d{1,3}\.\d+ms(?![\w=/-])"
_SHORT_TIME = rf"(?:{_MILLISECONDS}|[01]\.\d+s(?![\w=/-]))"  # too short for a note on a slower step
_HEX = "[0-9a-f]"
_UUID = rf'{_HEX}{{8}}-{_HEX}{{4}}-(?<=[ ="\[](?!0{{8}}).{{14}})(?:{_HEX}{{4}}-){{2}}{_HEX}{{12}}(?![0-9a-fA-F])'


class Form(NamedTuple):
    rule: str
    pattern: str
    placeholder: bytes  # as a golden file has it

    def shortened(self) -> Form:
        return self if MARK in self.placeholder else self._replace(placeholder=_MASKED)


FORMS = (
    *(Form(rule, pattern, b"<TIMESTAMP>") for rule, pattern in _CLOCKS.items()),
    Form("file-line", _LINE, b"N"),
    *(Form("duration", rf'{word}[ =:"]{{1,4}}\K{_SHORT_TIME}', b"<DURATION.N>") for word in MEASURING_WORDS),
    Form("duration", rf" in \K{_MILLISECONDS}", b"<DURATION.N>"),
    Form("duration", rf" \((?<=PASSED \(|PASS \(|OK \(|ok \(|done \()\K{_SHORT_TIME}(?=\))", b"<DURATION.N>"),
    Form("pointer", r"at 0x\K(?!7f{11}|...0{9})[57][0-9a-f]{11}\b", b"<ADDR>"),
    Form("uuid", _UUID, MARK + b"$0" + MARK),
)
