"""Tell from the values that a field had which others it may have."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import exp, log
from os.path import commonprefix

from logdiff.judge.lessons import Range, Variation
from logdiff.mask import quantities
from logdiff.mask.library.temporary import EPHEMERAL, could_be_handed_out
from logdiff.mask.randomness import looks_random
from logdiff.mask.vocabulary import CODE_NAME, is_http_status

# A further run often lands outside what a few runs showed, but rarely by more than this many times their spread.
_SPREADS = 6
_WIDEST = log(4)  # and a wide spread says little of what lies beyond it
_FEW_WORDS = 8
_PORTS_APART = 1.05
JITTER = log(1.2)  # a spread that suggests a time
STALL = 25
_TO_THE_MICROSECOND = re.compile(r"0\.0\d{5}").fullmatch


def variation_of(values: Sequence[Sequence[str]], before: str) -> Variation:
    every = list(chain.from_iterable(values))
    distinct = frozenset(every)
    firsts = tuple(each[0] for each in values)
    seen = firsts if len(set(firsts)) > 1 else tuple(dict.fromkeys(every))[:3]
    if (CODE_NAME.search(before) and not all(map(looks_random, distinct))) or (
        len(distinct) <= _FEW_WORDS
        and all(map(is_http_status, distinct))
        and len(distinct) < len(every) + ("200" in distinct) + (len({v[0] for v in distinct}) > 1)
    ):
        return Variation(seen, distinct)  # codes are names, and one is not near another
    amounts = [quantities.amount(value) for value in distinct]
    known = [amount for amount in amounts if amount is not None]
    units = {quantities.unit(value): value for value in distinct} if len(known) == len(amounts) else {}
    if units and (len(units) == 1 or not any(map(looks_random, distinct))) and not _are_labels(distinct, values):
        is_whole = not any("." in value for value in distinct) and quantities.seconds(every[0]) is None
        bounds = widened(min(known), max(known), is_whole)
        if all(map(could_be_handed_out, distinct)) and spread_of(known) > _PORTS_APART:
            bounds = Range(min(bounds.low, EPHEMERAL.start), max(bounds.high, EPHEMERAL.stop))
        if all(map(_TO_THE_MICROSECOND, distinct)) and log(spread_of(known)) > JITTER:
            bounds = with_stalls(bounds, max(known))
        return Variation((*seen, *list(units.values())[1:]), bounds=bounds, spread=spread_of(known), is_whole=is_whole)
    in_one_run = sum(runs == 1 for runs in Counter(chain.from_iterable(map(set, values))).values())
    if (
        in_one_run * 3 <= len(distinct) * 2 - 1
        and not any(map(looks_random, distinct))
        and not re.search(r"\d", "".join(distinct))
    ):
        return Variation(seen, distinct)  # a few words that keep coming back are a choice, and any other word is news
    prefix = re.match(r"(?:[A-Za-z]{2,}[-_./])*", commonprefix(list(distinct)) if len(distinct) > 1 else "")
    choices = distinct if len(distinct) <= _FEW_WORDS else frozenset()
    return Variation(seen, choices, *_like(distinct), prefix=prefix[0] if prefix else "")


def _are_labels(distinct: frozenset[str], values: Sequence[Sequence[str]]) -> bool:
    """Numbers that name something are never near each other, or stand on line after line."""
    if not all(value.lstrip("-").isdigit() for value in distinct):
        return False
    numbers = [abs(int(value)) for value in distinct]
    digits = min(len(str(number)) for number in numbers)
    recur = all(len(each) >= 3 * len(set(each)) for each in values) and set(values[0]).isdisjoint(values[-1])
    scattered = max(numbers) > 1.1 * min(numbers) and not all(number % 100 == 0 for number in numbers)
    return (
        (digits >= 3 and recur)
        or (digits >= 7 and scattered)
        or digits >= 13
        or any(re.match(r"0\d", v) for v in distinct)
    )


def widened(low: float, high: float, is_whole: bool, usual_width: float = 0, least_spread: float = 0) -> Range:
    """Never to zero or to the other sign, unless the runs went there too."""
    if high < 0:
        lower, upper = widened(-high, -low, is_whole, usual_width)
        return Range(-upper, -lower)
    if low <= 0:
        reach = _SPREADS / 2 * max(high - low, least_spread)
        return Range(low - reach if low < 0 else 0, high + reach)
    width = max(log(high / low), usual_width)
    factor = exp(min(_SPREADS * width, max(_WIDEST, 1.5 * width), 100))
    slack = 2 if is_whole and width else 0
    return Range(max(low / factor - slack, min(low, 1) if is_whole else 0), high * factor + slack)


def spread_of(amounts: Sequence[float]) -> float:
    sizes = [abs(amount) for amount in amounts if amount]
    return max(sizes) / min(sizes) if sizes else 1


def with_stalls(bounds: Range, longest: float) -> Range:
    """A time that jitters will now and then be far longer, when the machine stalls, as it may have in these runs."""
    return Range(bounds.low / STALL, max(bounds.high, longest * STALL))


def _like(values: frozenset[str]) -> tuple[frozenset[str], range]:
    """The characters and the lengths that tokens like these may have."""
    seen = set("".join(values))
    shortest, longest = min(map(len, values)), max(map(len, values))
    lower, upper, digits = (
        bool(seen.intersection(each)) for each in (string.ascii_lowercase, string.ascii_uppercase, string.digits)
    )
    if digits and lower != upper and {c for c in seen if c.isalnum()} <= set(string.hexdigits + "x"):
        seen.update(string.digits + ("abcdef" if lower else "ABCDEF"))
    else:
        seen.update(string.ascii_lowercase * lower + string.ascii_uppercase * upper)
        seen.update(string.digits * (digits or (lower and upper and shortest >= 6)))
        if lower and upper and shortest >= 11:  # base64 rarely shows both of its signs in a few samples
            seen.update("+/" if seen & set("+/") else "_-")
    if digits and not (lower or upper):  # a counter of the system's, such as a pid, starts again from time to time
        return frozenset(seen), range(min(shortest, 3), longest + 3)
    slack = 1 + max(2 * (longest - shortest), longest // 2) if shortest < longest else int(digits) + longest // 16
    return frozenset(seen), range(max(1, shortest - slack), longest + slack + 1)
