"""Notice steps that became much slower. Reruns of the same code easily differ threefold, so the bar is high."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from logdiff.align.side import NONE, Side
from logdiff.mask import quantities
from logdiff.mask.message import Layout, Span, decode
from logdiff.mask.moments import LONG_PAUSE_SECONDS, pauses
from logdiff.mask.table import Table
from logdiff.pcre import compiled
from logdiff.report import Note

_FACTOR = 5
_PRINTED_SECONDS = 2  # the least that a printed duration must grow by
_STAMP_RESOLUTION = 1
_MAX_NOTES = 10
_SHORT = r"^(?:[01]\.\d+ ?s|\d{1,3}(?:\.\d+)? ?[mnu]s)\n"
_FORECAST = re.compile(r"(?i)\b(?:eta|estimated?(?: \w+)?|remaining|left|(?:retry\w*|again|next \w+) (?:in|at))\W*$")
_FORECAST_AFTER = re.compile(rb" (?:remaining|left|to go)\b")


def timing_notes(old: Table, new: Table, side: Side) -> list[Note]:
    """`side` is the new one."""
    printed = list(_printed(old, new, side))
    explained = {line for note in printed for line in note.new}
    notes = printed + [note for note in _gaps(old, new, side) if note.new[-1] not in explained]
    return sorted(notes, key=lambda note: note.old_seconds - note.new_seconds)[:_MAX_NOTES]


def _printed(old: Table, new: Table, side: Side) -> Iterator[Note]:
    noted = set()
    for row, slot, text, now in _long_durations(new):
        before = side.partner[row]
        if before != NONE and row not in noted and old.layout(before).message == new.layout(row).message:
            earlier = old.value(before, old.layout(before).values[slot])
            was = quantities.seconds(earlier)
            if was is not None and now >= max(was * _FACTOR, was + _PRINTED_SECONDS):
                noted.add(row)
                summary = f"{earlier} → {text}: {new.text(row).strip()}"
                yield Note("duration", [old.lines.numbers[before]], [new.lines.numbers[row]], was, now, summary)


def _long_durations(table: Table) -> Iterator[tuple[int, int, str, float]]:
    for group in table.groups:
        for slot, span in enumerate(group.layout.values):
            if _may_be_long(span, group.layout.shape) and not _is_forecast(group.layout, span):
                values = group.column(span)
                rest = set(compiled(_SHORT).sub(b"", b"\n".join([*values, b""])).split(b"\n"))
                long = {v: s for v in rest if (s := quantities.seconds(decode(v))) and s >= _PRINTED_SECONDS}
                for row, value in zip(group.rows, values, strict=True) if long else ():
                    if value in long:
                        yield row, slot, decode(value), long[value]


def _may_be_long(span: Span, shape: bytes) -> bool:
    return span.placeholder == "<DURATION>" and _longest(shape[span.start : span.end]) >= _PRINTED_SECONDS


@lru_cache(1024)
def _longest(shape: bytes) -> float:
    return quantities.seconds(decode(shape).replace("0", "9")) or 0


def _is_forecast(layout: Layout, span: Span) -> bool:
    """Whether the value is a time to come, and none that has passed."""
    return bool(_FORECAST.search(layout.before(span)) or _FORECAST_AFTER.match(layout.shape, span.end))


def _gaps(old: Table, new: Table, side: Side) -> Iterator[Note]:
    clocked, numbers = new.clocked, new.lines.numbers
    for index in pauses(len(clocked), lambda index: new.clock(clocked[index]), LONG_PAUSE_SECONDS):
        rows = clocked[index], clocked[index + 1]
        first, second = (side.partner[row] for row in rows)
        if not NONE < first < second or numbers[rows[1]] - numbers[rows[0]] != rows[1] - rows[0]:
            continue
        if any(_is_forecast(new.layout(row), s) for row in rows for s in new.layout(row).spans if s.kind == "clock"):
            continue
        was, now = _between(old, first, second), _between(new, *rows)
        if (
            was is not None
            and now is not None
            and now >= max((was + _STAMP_RESOLUTION) * _FACTOR, was + LONG_PAUSE_SECONDS)
        ):
            summary = f"{was:.3g}s → {now:.4g}s until: {new.text(rows[1]).strip()}"
            lines = [old.lines.numbers[first], old.lines.numbers[second]], [numbers[row] for row in rows]
            yield Note("gap", *lines, was, now, summary)


def _between(table: Table, first: int, second: int) -> float | None:
    start, end = table.clock(first), table.clock(second)
    if not start or not end or bool(start.day) != bool(end.day) or start.zone != end.zone:
        return None  # two kinds of clock
    return seconds if (seconds := round(end.since(start), 6)) >= 0 else None
