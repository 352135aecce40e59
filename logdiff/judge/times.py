"""Judge two times by their logs' clocks. None means noise."""

from __future__ import annotations

import time
from datetime import date

from logdiff.judge.value import Value
from logdiff.judge.verdict import A_SETTING, CLEAR, Ruling
from logdiff.mask import quantities
from logdiff.mask.masking import distance
from logdiff.mask.moments import DAY, NEAR, YEAR, Moment, moment

_YEARS_APART = 3
_ROUNDING = 2  # seconds


def judge_times(old: Value, new: Value) -> Ruling | None:
    before, after = moment(old.text), moment(new.text)
    if "clock" in (old.span.kind, new.span.kind):
        return None
    if not before or not after:
        return CLEAR
    if old.span.placeholder and new.span.placeholder:
        both_dated = old.span.note and new.span.note and before.day and after.day
        return _by_years(before.day.year, after.day.year) if both_dated else None  # type: ignore[union-attr]
    moved = after.since(before)
    if moved == 0:
        return None
    if _is_a_span(old) and _is_a_span(new):
        return A_SETTING
    if (_is_a_span(old) and new.span.placeholder) or (_is_a_span(new) and old.span.placeholder):
        return CLEAR if before.is_round or after.is_round else None
    was, now = distance(*old[:3]), distance(*new[:3])
    if was is None or now is None:
        return _without_a_clock(old, new, before, after, has_one=was != now)
    if abs(moved) >= YEAR - DAY and _is_beyond_its_clock(new, after):
        return Ruling(why="the time is data, not the run's clock")
    if new.span.kind == "date" and new.text.isdigit() and before.step == 1 and abs(now) > YEAR:
        # A bare number that far off is a time only if it keeps pace to the second.
        return None if abs(now - was) <= _ROUNDING else CLEAR
    if _follows(before, after, was, now) or all(map(_is_within_run, (old, new), (was, now))):
        return None
    return Ruling(why="it lies at another distance from the log's clock")


def against_stored_time(stored: Value, other: Value) -> Ruling | None:
    """`stored` is a golden file's placeholder."""
    if stored.span.note.startswith("~") and other.span.note.startswith("~"):
        return _by_years(int(stored.span.note[1:]), int(other.span.note[1:]))
    if other.span.placeholder or stored.table.lines.golden == 1:  # format 1 masked every time
        return None
    at, away = moment(other.text), distance(*other[:3])
    is_data = not at or (not _is_within_run(other, away) if away else at.step == DAY or not at.is_round)
    return Ruling(why="it no longer follows the log's clock") if is_data and not _is_a_span(other) else None


def _is_a_span(value: Value) -> bool:
    return not value.span.placeholder and bool(quantities.is_round_span(value.text))


def _without_a_clock(old: Value, new: Value, before: Moment, after: Moment, has_one: bool) -> Ruling | None:
    """A time that is masked on one side may stay on the other by chance: it is round, or only that side has a clock."""
    moved = after.since(before)
    by_chance = before.is_round != after.is_round or (has_one and not before.is_round and abs(moved) < DAY)
    are_times = old.span.kind == new.span.kind == "time" and max(before.step, after.step) < DAY
    if by_chance and are_times and abs(moved) < _YEARS_APART * YEAR:
        return None
    is_an_epoch = new.span.kind == "date" and min(before.step, after.step) == 1
    is_today = after.step == DAY and after.day == date.today()
    if moved > 0 and (is_today or (is_an_epoch and moved < YEAR and moved % 60 and _is_recent(after))):
        return Ruling(True, "it may be the time of the run")
    return Ruling(why="the time is data, not the run's clock")


def _follows(before: Moment, after: Moment, was: float, now: float) -> bool:
    drift = abs(now - was)
    if drift <= NEAR:
        return True
    # A time that is rounded down from the clock moves when the clock passes such a round time.
    step, moved = min(before.step, after.step), after.since(before)
    clock_moved = moved - (now - was)
    passed = (before.seconds - was) // step != (before.seconds - was + clock_moved) // step
    return drift < step + (step == DAY) * 3600 and moved * clock_moved > 0 and (passed or abs(clock_moved) >= step / 2)


def _is_beyond_its_clock(value: Value, at: Moment) -> bool:
    """A clock that names no year cannot account for a move to any but the present one, or the next."""
    clock = value.table.clock(value.row)
    return bool(clock and not clock.has_year and at.day and abs(at.day.year - time.gmtime().tm_year) > 1)


def _is_within_run(value: Value, away: float) -> bool:
    start, clock = value.table.clock(0), value.table.clock(value.row)
    return bool(start and clock and value.span.kind == "time" and -clock.since(start) - NEAR <= away <= NEAR)


def _is_recent(at: Moment) -> bool:
    return not at.day or not at.has_year or 0 <= time.gmtime().tm_year - at.day.year <= _YEARS_APART


def _by_years(before: int, after: int) -> Ruling | None:
    """A time that moved up to the present is that of a run long ago."""
    caught_up = before < after and abs(after - time.gmtime().tm_year) <= 1
    return (
        Ruling(why="the two times are years apart") if abs(after - before) >= _YEARS_APART and not caught_up else None
    )
