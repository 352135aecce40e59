"""Read the times that masking hides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from logdiff.mask import patterns

_STAMP = re.compile(
    rb"(?m)^[^\n]{0,160}?(?<![\d.])(?:(?:(\d{4})[-/](\d\d)[-/](\d\d)[T _])?(?<!\d)(\d\d"
    rb"|[1-9]):([0-5]\d):([0-6]\d(?:[.,]\d+)?)( ?[AP]M)?"
    rb'|(?:^|(?<=ts":)|(?<=time":)|(?<=ts=))(1\d{9})(\d{3}\b|\.\d+)?)'
)
_PART = re.compile(rb"(\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?) ?([^\d\s,]*)")
_UNITS = (
    (b"mill", 1e-3),
    (b"ms", 1e-3),
    (b"mic", 1e-6),
    (b"m", 60),
    (b"s", 1),
    (b"h", 3600),
    (b"d", 86400),
    (b"n", 1e-9),
)
_DAY = 86400


class Pause(NamedTuple):
    seconds: float
    before: int  # the line whose timestamp starts it
    after: int


@lru_cache(65536)
def duration_seconds(value: bytes) -> float | None:
    """None for a rate, a number without a unit, or a golden file's placeholder."""
    if not value[:1].isdigit() or b"/" in value or re.search(rb"per|[bqrtf]ps|FLOP", value):
        return None
    if b":" in value:
        clock, _, unit = value.partition(b" ")
        parts = clock.split(b":")
        return sum(float(part) * 60**place for place, part in enumerate(reversed(parts))) * (60 if unit == b"h" else 1)
    total = None
    for number, unit in _PART.findall(value):
        if unit and unit not in (b"x", b"%"):
            number = re.sub(rb"^(0|\d(?=,\d\d?$)),", rb"\1.", number).replace(b",", b"")
            total = (total or 0) + float(number) * next((size for name, size in _UNITS if unit.startswith(name)), 1e-6)
    return total


def elapsed(earlier: bytes, later: bytes) -> float | None:
    """The time between two lines' timestamps."""
    first, second = _STAMP.match(earlier), _STAMP.match(later)
    return seconds if first and second and (seconds := _between(first, second)) >= 0 else None


def pauses(text: bytes, first_line: int, at_least: float) -> Iterator[Pause]:
    """Long gaps between consecutive timestamps. A span of text that took less time cannot hold one, and is skipped."""
    if not patterns.occurs(r"\d:\d\d:\d\d|1\d{9}", text):
        return
    start, end = _STAMP.search(text, 0, 16384), _last_stamp(text, 0, len(text))
    spans = [(start, end)] if start and end else []
    counted, line = 0, first_line
    while spans:
        start, end = spans.pop()
        if start.start() >= end.start() or (seconds := _between(start, end)) < at_least:
            continue
        middle = _STAMP.search(text, (start.end() + end.start()) // 2, end.start()) or _STAMP.search(
            text, start.end(), end.start()
        )
        if middle:
            spans += [(middle, end), (start, middle)]
        else:
            line += text.count(b"\n", counted, start.start())
            counted = start.start()
            yield Pause(seconds, line, line + text.count(b"\n", start.start(), end.start()))


def _last_stamp(text: bytes, start: int, end: int) -> re.Match[bytes] | None:
    for reach in (512, 16384):
        if found := list(_STAMP.finditer(text, max(start, end - reach), end)):
            return found[-1]
    return None


def _between(first: re.Match[bytes], second: re.Match[bytes]) -> float:
    if any(bool(first[group]) != bool(second[group]) for group in (1, 8)):
        return 0  # two kinds of clock
    seconds = _seconds(second) - _seconds(first)
    return seconds + _DAY if seconds < -_DAY * 0.9 and not first[1] else seconds


def _seconds(stamp: re.Match[bytes]) -> float:
    year, month, day, hour, minute, second, half, epoch, fraction = stamp.groups()
    if epoch:
        return float(epoch + b"." + (fraction or b"0").lstrip(b"."))
    hours = int(hour) % 12 + 12 * (b"P" in half) if half else int(hour)
    try:
        days = date(int(year), int(month), int(day)).toordinal() if year else 0
    except ValueError:
        days = 0
    return days * _DAY + hours * 3600 + int(minute) * 60 + float(second.replace(b",", b"."))
