"""Read amounts, and tell the ones that a person would choose from the ones that a run would measure."""

from __future__ import annotations

import re

# Not a part of a word, of a hexadecimal number or of a version.
NUMBER = re.compile(r"(?<![\w.])(?:(?<![\w)\]]-)-)?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?(?!\.\d|[A-Za-z]+\d)")

_PART = re.compile(r"(\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?) ?([^\d\s,()]*)")
_STOPWATCH = re.compile(r"\d+(?::\d\d){1,2}(?:\.\d+)?")
_TIME_UNITS = {"mill": 1e-3, "ms": 1e-3, "mic": 1e-6, "m": 60, "s": 1, "h": 3600, "d": 86400, "n": 1e-9}
_IS_TIME = re.compile(r"(?:PT)?[\d.,e+-]+ ?(?:[mnuµμ]?s|[dhmHMS]|(?:mi|nano|sec|hour|hr)[a-z()]*)(?![A-Za-z_/])").match
_LEAST_POWER_OF_TWO = 16

ZERO = r"0(?:\.0+)?(?: ?[^\d\s.,:][^\d\n]*)?"
# Decimals that rounding alone could not turn into a 0.
has_decimals = re.compile(r"(?!0\.(?:0\d{0,2}|0*[0-4])(?!\d)|0\.0+(?!\d))[^.]*\.").match
# A span of time in the form of a time of day, as .NET prints one. Only its value tells the two apart.
is_round_span = re.compile(r"00?:(?!00:00)(?:00:[0-5][05]|[0-5]\d:[03]0)").fullmatch


def number(text: str) -> float | None:
    """The first number in the text."""
    found = _PART.search(text)
    return _float(found[1]) * (-1 if text[0] == "-" else 1) if found else None


def unit(text: str) -> str:
    return re.sub(r"(?<=\d)[eE][-+]?\d+|[-\d.,\s]+", "", text)


def amount(text: str) -> float | None:
    """The size of a value that is one number, with or without a unit, or a duration."""
    if (duration := seconds(text)) is not None:
        return duration
    return number(text) if re.fullmatch(r"-?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?[^\d]{0,24}", text) else None


def are_alike(one: str, other: str) -> bool:
    """Whether two amounts measure the same thing."""
    return unit(one) == unit(other) or (seconds(one) is not None and seconds(other) is not None)


def seconds(text: str) -> float | None:
    """How long a duration is, however it is spelled. None for any other amount."""
    if watch := _STOPWATCH.match(text):
        total = sum(float(part) * 60**place for place, part in enumerate(reversed(watch[0].split(":"))))
        return float(total * (60 if text.endswith("h") else 1))
    if not _IS_TIME(text):
        return None
    parts = _PART.findall(text.partition(" (")[0].lower())
    return sum(_float(digits) * _time_unit(name) for digits, name in parts)


def is_round(text: str) -> bool:
    """Whole seconds or more; milliseconds in fifties or powers of two; other amounts in tens or powers of two."""
    if re.fullmatch(r"\d\.\d[05]0+ ?s\w*", text):  # milliseconds, in another unit
        return bool(number(text))
    if re.search(r"\.0*[1-9]|^0\.", text):
        return False
    duration = seconds(text)
    if duration is None:
        whole = int(min(abs(number(text) or 0), 1e30))
        in_tens = whole % 10 == 0 and len(str(whole).rstrip("0")) <= 3
        return whole > 0 and (whole < 10 or in_tens or is_round_in_binary(whole) or (".00" in text and whole < 10_000))
    millis = round(min(duration, 1e30) * 1000, 6)
    if duration >= 1 and re.search(r"\.\d|m ?\d", text):  # a stopwatch shows .0, or seconds after minutes, often
        return duration % 5 == 0
    return millis % 50 == 0 or (millis >= 4 * _LEAST_POWER_OF_TWO and millis % 1 == 0 and _is_power_of_two(int(millis)))


def could_be_chosen(text: str) -> bool:
    """Round enough for a wait that the line says is planned."""
    return is_round(text) or bool(re.match(r"(?:\d*[05]|\d|\d\d?\.[1-9]0*(?= ?s)|0\.\d50*(?= ?s))(?![\d.])", text))


def is_round_in_binary(whole: int) -> bool:
    """As 768 is, and no odd number of pages."""
    power = whole & -whole
    return _is_power_of_two(whole) or (power >= 64 and whole // power < 32)


def _is_power_of_two(whole: int) -> bool:
    return whole >= _LEAST_POWER_OF_TWO and whole & (whole - 1) == 0


def _time_unit(name: str) -> float:
    return next((size for start, size in _TIME_UNITS.items() if name.startswith(start)), 1e-6)


def _float(digits: str) -> float:
    return float(re.sub(r"^(0|\d(?=,\d\d?$)),", r"\1.", digits).replace(",", ""))
