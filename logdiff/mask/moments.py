"""Read a point in time from any of the forms that the timestamp rules find."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

DAY = 86400
YEAR = 365.25 * DAY
LONG_PAUSE_SECONDS = 20
NEAR = 120  # seconds within which a time counts as following the clock

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_EPOCH_DAY = date(1970, 1, 1).toordinal()
_EPOCH = r"(\d{10})(?:\.(\d+)|(\d{3})(?:\d{3}){0,2})?|\d\.\d+[eE]\+?0?9"
_YEAR_FIRST = r"(?=\d{4}[-/.:年,]|\d{8})(?P<year>\d{4})(?:[-/.:年]|, |)(?P<month>\d\d?)(?:[-/.:月]|, |)(?P<day>\d\d?)"
_DAY_FIRST = r"(?P<day>\d\d?)[ /-](?P<month>[A-Z][a-z]{2})[a-z]*(?:[ /-](?P<year>\d{4}))?"
_MONTH_FIRST = r"(?P<month>[A-Z][a-z]{2})[a-z]* +(?P<day>\d\d?)(?:,? (?P<year>\d{4}))?\b"
_CLOCK = r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,:](\d+))?)?(?: ?([AaPp])[Mm])?"
_CLOCK_AFTER_DATE = (
    r"\D{0,4}(\d\d?)(?:[-._:]|, |)(\d\d?)(?:(?:[-._:]|, |)(\d\d?)(?:[.,_: ]{0,2}(\d+))?)?(?: ?([AaPp])[Mm])?"
)
_ZONE = r"(?:Z|UTC|GMT)(?![+-])|([+-])(\d\d):?(\d\d)?"


class Moment(NamedTuple):
    day: date | None  # in a leap year, if the text names none
    seconds: float  # since midnight
    zone: int | None = None  # seconds ahead of UTC
    has_year: bool = True
    step: int = 1  # the round number of seconds that it is a multiple of

    @property
    def is_round(self) -> bool:
        return self.step >= 900

    def since(self, earlier: Moment) -> float:
        """What one of the two leaves out is taken to be what brings them closest."""
        seconds = self.seconds - earlier.seconds
        if self.zone is not None and earlier.zone is not None:
            seconds -= self.zone - earlier.zone
        if not self.day or not earlier.day:
            return _wrapped(seconds, DAY)
        if self.has_year and earlier.has_year:
            return seconds + (self.day - earlier.day).days * DAY
        days = (self.day.replace(year=2000) - earlier.day.replace(year=2000)).days
        return seconds + _wrapped(days, 366) * DAY


@lru_cache(4096)
def moment(text: str) -> Moment | None:
    try:
        return _parse(text)
    except (ValueError, OverflowError):  # digits in the form of a time that are none
        return None


def pauses(count: int, moment_at: Callable[[int], Moment | None], at_least: float) -> Iterator[int]:
    """The indexes after which a clock jumps. A stretch that took less time cannot hold a pause, and is skipped."""
    stretches = [(0, count - 1)] if count > 1 else []
    while stretches:
        first, last = stretches.pop()
        start, end = moment_at(first), moment_at(last)
        if start and end and end.since(start) >= at_least:
            if first + 1 == last:
                yield first
            else:
                stretches += [((first + last) // 2, last), (first, (first + last) // 2)]


def _parse(text: str) -> Moment | None:
    if epoch := re.fullmatch(_EPOCH, text):
        stamp = float(f"{epoch[1]}.{epoch[2] or epoch[3] or 0}" if epoch[1] else text)
        days, seconds = divmod(stamp, DAY)
        return Moment(date.fromordinal(_EPOCH_DAY + int(days)), seconds, 0, True, _step(seconds))
    if dated := re.match(_YEAR_FIRST, text):
        clock = re.compile(_CLOCK_AFTER_DATE).match(text, dated.end())
    else:
        dated = re.search(_DAY_FIRST, text) or re.search(_MONTH_FIRST, text)
        clock = re.compile(_CLOCK).search(text, dated.end() if dated else 0)
    if not dated and not clock:
        return None
    day, year = None, None
    if dated:
        year = dated["year"] or "".join(re.findall(r" (\d{4})(?: GMT)?$", text))
        month = int(dated["month"]) if dated["month"].isdigit() else _MONTHS.index(dated["month"]) + 1
        day = date(int(year or 2000), month, int(dated["day"]))
    if not clock:
        return Moment(day, 0, None, bool(year), DAY)
    hour, minute, second, fraction, half = clock.groups()
    if int(hour) > 24 or int(minute) > 59:
        return None
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    seconds = hours * 3600 + int(minute) * 60 + float(f"{second or 0}.{fraction or 0}")
    zone = re.compile(_ZONE).search(text, clock.end())
    offset = zone and int(f"{zone[1] or '+'}1") * (int(zone[2] or 0) * 3600 + int(zone[3] or 0) * 60)
    return Moment(day, seconds, offset, bool(year), _step(seconds) if second else 60)


def _step(seconds: float) -> int:
    if int(seconds) == DAY - 1:  # the end of a day is as round as its start
        return DAY
    return next((step for step in (DAY, 3600, 1800, 900, 60) if seconds % step == 0), 1)


def _wrapped(amount: float, period: int) -> float:
    return (amount + period / 2) % period - period / 2
