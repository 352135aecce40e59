"""Decide which values one log alone shows to be noise. The others stay, to be judged with the other side in view."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from time import localtime

from logdiff.mask import golden, quantities
from logdiff.mask.library.evidence import ECHO
from logdiff.mask.message import Span, decode
from logdiff.mask.moments import DAY, NEAR, Moment, moment
from logdiff.mask.rule import Kind, Rule
from logdiff.mask.table import Group, Revision, Table
from logdiff.mask.vocabulary import is_http_status
from logdiff.pcre import compiled

ZERO, DECIMAL_ZERO = "=0", "=0.0"
AMOUNTS = ("measured", "amount", "planned", "setting")
TIMES = ("clock", "time", "date")

_STAYS: Mapping[Kind, Callable[[str], object]] = {
    "amount": quantities.is_round,
    "planned": quantities.could_be_chosen,
    "setting": bool,
    "label": lambda text: is_http_status(text) or text.endswith("00"),
}
_LARGE = 5
_ECHO_DIGITS = range(4, 8)


def masked(table: Table, rules: Sequence[Rule]) -> Table:
    """`table` has a placeholder for every value that a rule found."""
    tests = {rule.name: rule.unless for rule in rules if rule.unless}
    table = table.revised(lambda group: _by_value(group, tests))
    # The times that are left in normalized text did not follow the clock that it had.
    has_lost_its_clock = any(b"<TIMESTAMP>" in group.layout.shape for group in table.groups) and not table.clocked
    table = table.revised(partial(_by_clock, table, has_lost_its_clock))
    table = _with_days_of_the_run(table)
    return with_echoes(table) if ECHO.name in (rule.name for rule in rules) else table


def distance(table: Table, row: int, span: Span) -> float | None:
    """How far a time lies from the log's clock, if that can be told."""
    if table.lines.golden:
        found = golden.DISTANCE.match(decode(table.lines.line(row)[span.end :]))
        return int(found[1]) if found else None
    time, clock = moment(table.value(row, span)), table.clock(row)
    if not time or (clock and time.day and not clock.day and time.is_round):
        return None
    if clock:
        seconds = time.since(clock)
        # If only one of the two names its zone, the same moment can look whole hours away.
        in_another_zone = (time.zone is None) != (clock.zone is None) and abs(
            seconds - _local_zone(time, clock)
        ) <= NEAR
        return 0 if in_another_zone else seconds
    # Without a clock, a round span between two times of one line is a lifetime.
    first = next(other for other in table.layout(row).spans if other.kind in TIMES)
    start = moment(table.value(row, first))
    seconds = time.since(start) if start and not start.is_round else 0
    return seconds if seconds > NEAR and seconds % 60 == 0 else None


def _local_zone(time: Moment, clock: Moment) -> float:
    """How far apart the two would look if the one without a zone were in this machine's."""
    zoned = time.zone if clock.zone is None else clock.zone
    return ((zoned or 0) - localtime().tm_gmtoff) * (1 if clock.zone is None else -1)


def _by_value(group: Group, tests: Mapping[str, Callable[[str], object]]) -> Iterator[Revision]:
    for slot, span in enumerate(group.layout.values):
        own, usual = tests.get(span.rule), _STAYS.get(span.kind)
        if span.rule == golden.RULE or not span.placeholder or not (own or usual or span.kind in AMOUNTS):
            continue
        zero = group.layout.shape[span.start : span.end]  # a zero is its own shape
        may_be_zero = span.kind in AMOUNTS and _is_zero(zero)
        values = group.column(span) if own or usual or may_be_zero else []
        views = {zero: _as_zero(span, zero)} if may_be_zero and zero in values else {}
        if usual:
            views |= dict.fromkeys(_passing(usual, values), span.kept())
        if own:
            views |= dict.fromkeys(_passing(own, values), span.kept("plain" if span.kind in TIMES else None))
        if views:
            yield slot, [views.get(value, span) for value in values]


def _passing(test: Callable[[str], object], values: Sequence[bytes]) -> list[bytes]:
    return [value for value in set(values) if _passes(test, value)]


@lru_cache(16384)
def _passes(test: Callable[[str], object], value: bytes) -> bool:
    return bool(test(decode(value)))


@lru_cache(1024)
def _is_zero(value: bytes) -> bool:
    return compiled(quantities.ZERO).fullmatch(value) is not None


def _as_zero(span: Span, value: bytes) -> Span:
    """A time that is printed as 0.00 may well be 0.25 on a busy machine, and a rate may not."""
    return span._replace(note=DECIMAL_ZERO if b"." in value and span.placeholder != "<RATE>" else ZERO)


@lru_cache(16384)
def precision(value: str) -> str:
    """The tag of a measurement that rounding could not turn into a zero: any, or one with decimals too."""
    if not quantities.has_decimals(value):
        return ""
    return ".N+" if (quantities.amount(value) or 0) >= _LARGE else ".N"


def _by_clock(table: Table, has_lost_its_clock: bool, group: Group) -> Iterator[Revision]:
    for slot, span in enumerate(group.layout.values):
        if span.kind in ("time", "date") and span.placeholder:
            yield slot, [_view_of_time(table, row, span, has_lost_its_clock) for row in group.rows]


def _view_of_time(table: Table, row: int, span: Span, has_lost_its_clock: bool) -> Span:
    text = table.value(row, span)
    if span.rule == golden.RULE:
        return span._replace(note=text[text.index("~") : -1])
    time, away = moment(text), distance(table, row, span)
    if not time or (table.lines.golden and away is not None):
        return span.kept()
    if span.placeholder == "<DATE>":
        clock = table.clock(row)
        return span if clock and clock.day and -DAY < time.since(clock._replace(zone=None)) <= 0 else span.kept()
    if away is None:
        stays = (
            has_lost_its_clock or span.kind == "date" or time.is_round or (time.day and not 1971 < time.day.year < 9999)
        )
    else:
        stays = abs(away) > NEAR and not re.match(r"00?:", text)  # a stopwatch starts at zero
    if stays or (quantities.is_round_span(text) and (away is None or abs(away) > NEAR)):
        return span.kept()
    clock = table.clock(row)
    return span._replace(note=f"~{time.day.year}") if time.day and time.has_year and not (clock and clock.day) else span


def _with_days_of_the_run(table: Table) -> Table:
    """Where no clock gives the date, the times that are taken for the run's own do."""
    dates = [
        group for group in table.groups if any(s.kind == "date" and not s.placeholder for s in group.layout.values)
    ]
    if not dates or ((clock := table.clock(0)) and clock.day):
        return table
    spans = ((group, s) for group in table.groups for s in group.layout.values if s.kind == "time" and s.placeholder)
    firsts = (moment(table.value(group.rows[0], span)) for group, span in spans)
    days = {at.day for at in firsts if at and at.day and at.has_year}

    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            if span.kind == "date" and span.rule in ("date", "month-date") and not span.placeholder:
                times = map(moment, map(decode, group.column(span)))
                yield slot, [span._replace(placeholder="<DATE>") if at and at.day in days else span for at in times]

    return table.revised(study) if days else table


def with_echoes(table: Table) -> Table:
    known: set[bytes] = set()
    for group in table.groups:
        for span in group.layout.values:
            if span.placeholder in ("<PID>", "<TID>") and span.end - span.start >= _ECHO_DIGITS.start:
                known.update(map(bytes.strip, group.column(span)))

    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            if span.kind == "plain" and span.end - span.start in _ECHO_DIGITS:
                values = group.column(span)
                if not known.isdisjoint(values):
                    echo = Span(span.start, span.end, "process", ECHO.name, ECHO.placeholder)
                    yield slot, [echo if value in known else span for value in values]

    return table.revised(study) if known else table
