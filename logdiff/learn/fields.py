"""Learn which fields vary, and how far; and which are fixed although a rule takes them for noise."""

from __future__ import annotations

import re
import string
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, count
from math import exp, inf, log
from statistics import median

from logdiff.judge.fields import unnamed_column
from logdiff.judge.lessons import Range, Variation
from logdiff.learn.openings import LIST
from logdiff.mask import quantities
from logdiff.mask.masking import AMOUNTS, TIMES, distance
from logdiff.mask.message import Field, Message, Span, decode
from logdiff.mask.moments import DAY, NEAR, moment
from logdiff.mask.randomness import looks_random
from logdiff.mask.table import Group, Revision, Table, gathered
from logdiff.mask.vocabulary import CODE_NAME, FAILURE_COUNT, is_http_status

VARIES = "reruns"  # the rule of a value that is masked because it varies

# A further run often lands outside what a few runs showed, but rarely by more than this many times their spread.
_SPREADS = 6
_WIDEST = log(4)  # and a wide spread says little of what lies beyond it
_STEADY_SLACK = 1.2
_FEW_WORDS = 8


def learn_fields(runs: Sequence[Table], own_rules: Collection[str]) -> dict[Field, Variation]:
    """What a user's `own_rules` mask stays masked."""
    found: dict[Field, Variation] = {}
    for message in dict.fromkeys(chain.from_iterable(run.messages for run in runs)):
        having = [run for run in runs if message in run.messages]
        keys = [sorted(chain.from_iterable(group.keys for group in run.messages[message])) for run in having]
        differs = len(having) < len(runs) or any(each != keys[0] for each in keys)
        found |= _Study(message, having, len(runs)).variations(differs, own_rules)
    return found | dict(_pooled(found))


def flaky_outcomes(runs: Sequence[Table], fields: Mapping[Field, Variation]) -> frozenset[Field]:
    """The codes, and counts of failures, that show trouble in some runs and none in others. That is no noise."""

    def is_flaky(field: Field, seen: Sequence[str]) -> bool:
        before, after = field.message.pieces[field.slot] + " ", " " + field.message.pieces[field.slot + 1].lstrip()
        is_status = all(map(is_http_status, seen)) and (CODE_NAME.search(before) or "200" in seen)
        if not (is_status or CODE_NAME.search(before) or FAILURE_COUNT.search(f"{before}0{after}")):
            return False
        values = (set(run.values_of(field)) for run in runs if field.message in run.messages)
        return len({any(value >= b"4" if is_status else value != b"0" for value in each) for each in values}) > 1

    return frozenset(field for field, variation in fields.items() if is_flaky(field, variation.seen))


def _pooled(found: Mapping[Field, Variation]) -> Iterator[tuple[Field, Variation]]:
    """A column of numbers that varies under several messages has the range of them all."""
    fields = [field for field, variation in found.items() if variation.bounds and len(set(variation.seen)) > 1]
    for column, indexes in gathered(map(unnamed_column, fields), count()).items():
        ranges = [found[fields[index]].bounds or Range(0, 0) for index in indexes]
        bounds = Range(min(each.low for each in ranges), max(each.high for each in ranges))
        yield from ((fields[index], found[fields[index]]._replace(bounds=bounds)) for index in indexes if column)


def with_lessons(table: Table, fields: Mapping[Field, Sequence[Variation]]) -> Table:
    """Masks the values that a variation allows, and shows the ones that none does."""

    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            variations = fields.get(Field(group.layout.message, slot), ())
            if variations and not variations[0].by_row and not variations[0].is_set:
                values = group.column(span)
                views = {value: _view(span, decode(value).strip(), variations) for value in set(values)}
                yield slot, list(map(views.__getitem__, values))

    return table.revised(study) if fields else table


def _view(span: Span, value: str, variations: Sequence[Variation]) -> Span:
    first = variations[0]
    if span.kind == "time" and first.fixed:
        return span.kept("kept") if _is_another_date(value, first.seen[0]) else span
    if first.fixed and not (first.alphabet or first.bounds or first.choices):
        return span.kept("kept") if value in first.fixed else span
    if not any(variation.allows(value) for variation in variations):
        return span.kept("kept")
    return (
        span._replace(note="")
        if span.placeholder
        else Span(span.start, span.end, "noise", VARIES, _placeholder(span, value))
    )


def _placeholder(span: Span, value: str) -> str:
    """One that the same field's masked values have, so that it is still one message."""
    if span.kind not in AMOUNTS:
        return "<VAR>"
    return {"duration": "<DURATION>", "clock-duration": "<DURATION>", "rate": "<RATE>"}.get(span.rule, "<NUM>")


def _is_another_date(value: str, fixed: str) -> bool:
    """Quick reruns share the present by accident, and then the new run has the present too."""
    now, was, present = moment(value), moment(fixed), moment(str(int(time.time())))
    return bool(now and was and present and abs(now.since(was)) > 30 * DAY and abs(now.since(present)) > 2 * DAY)


class _Study:
    """One message in the runs that have it."""

    def __init__(self, message: Message, runs: Sequence[Table], all_runs: int) -> None:
        self.message, self.runs = message, runs
        self.everywhere = len(runs) == all_runs
        self.layouts = [group.layout for run in runs for group in run.messages[message]]
        self.rows = [run.rows_of(message) for run in runs]
        self.is_steady = self.everywhere and len(set(map(len, self.rows))) == 1

    def variations(self, differs: bool, own_rules: Collection[str]) -> dict[Field, Variation]:
        found, compared = {}, {}
        for slot in range(len(self.message.pieces) - 1):
            spans = [layout.values[slot] for layout in self.layouts]
            masked = sum(bool(span.placeholder) for span in spans)
            if masked and spans[0].rule in own_rules:
                continue
            if masked or spans[0].kind in ("random", "label", "amount"):
                variation = self._of_masked(slot, spans, masked == len(spans))
            elif differs and spans[0].kind != "kept" and not self._follows_the_clock(slot):
                compared[slot] = self._values(slot)
                variation = self._of_shown(slot, compared[slot])
            else:
                variation = None
            if variation:
                found[slot] = variation
        steady = {slot: values for slot, values in compared.items() if slot not in found}
        found |= self._dealt_out(steady)
        keys = self._line_keys({slot: values for slot, values in steady.items() if slot not in found})
        for slot in found.keys() & compared.keys():
            found[slot] = self._line_by_line(found[slot], compared[slot], keys)
        return {Field(self.message, slot): variation for slot, variation in found.items()}

    def _values(self, slot: int) -> list[list[str]]:
        return [decode(b"\n".join(run.values_of(Field(self.message, slot)))).split("\n") for run in self.runs]

    def _before(self, slot: int) -> str:
        return self.layouts[0].before(self.layouts[0].values[slot])

    def _follows_the_clock(self, slot: int) -> bool:
        """Then the pair can judge it."""
        if self.layouts[0].values[slot].kind not in TIMES:
            return False
        firsts = [(run, min(rows)) for run, rows in zip(self.runs, self.rows, strict=True)]
        distances = [distance(run, row, run.layout(row).values[slot]) for run, row in firsts]
        known = [each for each in distances if each is not None]
        is_round = self._values(slot)[0][0].rstrip("Z").endswith("00")
        return is_round or (len(known) == len(distances) and max(known) - min(known) <= NEAR)

    def _of_masked(self, slot: int, spans: Sequence[Span], always: bool) -> Variation | None:
        kind = spans[0].kind
        if kind in AMOUNTS and (by_chance := self._round_by_chance(slot, always)):
            return by_chance
        if len(self.runs) < 2 or not self.everywhere or kind not in (*AMOUNTS, "random", "object", "label", "time"):
            return None
        first = [
            run.value(rows[0], run.layout(rows[0]).values[slot]) for run, rows in zip(self.runs, self.rows, strict=True)
        ]
        if kind in (*AMOUNTS, "time") and len(set(first)) > 1:
            return None
        values = self._values(slot)
        fixed = frozenset(values[0]).intersection(*values[1:])
        if kind in AMOUNTS:
            return self._steady_amount(values) if len(self.runs) > 2 and not self._varies(slot) else None
        if kind == "time" and (not spans[0].note or len(fixed) > 1):
            return None
        return Variation((min(fixed),), fixed=fixed) if fixed else None

    def _round_by_chance(self, slot: int, always_masked: bool) -> Variation | None:
        """A measurement that is round, or zero, in one run and not in another."""
        zeros = {
            sum(len(g.rows) for g in run.messages[self.message] if g.layout.values[slot].note) for run in self.runs
        }
        if (always_masked and len(zeros) == 1) or not self._varies(slot):
            return None
        values = tuple(dict.fromkeys(chain.from_iterable(self._values(slot))))
        return Variation(
            values,
            bounds=Range(0 if max(zeros) or any(re.fullmatch(quantities.ZERO, v) for v in values) else 1e-12, inf),
        )

    def _varies(self, slot: int) -> bool:
        first, *others = map(sorted, self._values(slot))
        return any(other != first for other in others)

    def _steady_amount(self, values: Sequence[Sequence[str]]) -> Variation | None:
        """A coarse value repeats by chance, and so does a short time, but not on several lines of each run."""
        amounts = [quantities.amount(value) or 0 for value in values[0]]
        precise = all(len(re.sub(r"^[0.:]+|[0.]+\D*$|\D", "", value)) >= 3 for value in values[0])
        short = any((quantities.seconds(value) or 1) < 1 for value in values[0])
        repeats = len(values[0]) > 1 and len(set(values[0])) == 1 and re.match(r"[1-9]\d", values[0][0])
        if not all(amounts) or not (repeats or (precise and not short)):
            return None
        return Variation((values[0][0],), bounds=Range(min(amounts) / _STEADY_SLACK, max(amounts) * _STEADY_SLACK))

    def _of_shown(self, slot: int, values: Sequence[Sequence[str]]) -> Variation | None:
        bags = list(map(Counter, values))
        if self.layouts[0].values[slot].rule == LIST:
            return Variation((values[0][0],), is_set=True)
        if len(bags) == 1:  # the line is occasional, so this is all that is known of it
            by_chance = all(looks_random(value) or "." in value for value in bags[0]) or len(bags[0]) > 2
            return _variation(values, self._before(slot)) if by_chance else None
        shared = {value for value in bags[0] if all(value in bag for bag in bags)}
        every = set().union(*bags)
        if all(bag == bags[0] for bag in bags) or (shared == every and not self.is_steady):
            return None
        fixed = frozenset(value for value in shared if all(bag[value] == bags[0][value] for bag in bags))
        is_counter = not self.is_steady and all(value.isdigit() for value in every) and _is_a_count(every)
        if is_counter or len(fixed) < 3 or sum(map(bags[0].__getitem__, fixed)) < 0.75 * len(values[0]):
            return _variation(values, self._before(slot))
        rest = [[value for value in each if value not in fixed] for each in values]
        return _variation(rest, self._before(slot))._replace(fixed=fixed) if all(rest) else None

    def _dealt_out(self, steady: dict[int, list[list[str]]]) -> dict[int, Variation]:
        """Fields that have the same values in each run, but not on the same lines. Those with the fewest go first."""
        found: dict[int, Variation] = {}
        left = sorted(steady, key=lambda slot: -len(set(steady[slot][0])))
        while self.is_steady and len(left) > 1:
            bags = [Counter(zip(*(steady[slot][run] for slot in left), strict=True)) for run in range(len(self.runs))]
            if all(bag == bags[0] for bag in bags):
                break
            slot = next((slot for slot in reversed(left) if self._agree_without(slot, left, steady)), left[-1])
            left.remove(slot)
            found[slot] = Variation(tuple(dict.fromkeys(steady[slot][0]))[:3], frozenset(steady[slot][0]))
        return found

    def _agree_without(self, slot: int, slots: Sequence[int], values: dict[int, list[list[str]]]) -> bool:
        bags = [
            Counter(zip(*(values[s][run] for s in slots if s != slot), strict=True)) for run in range(len(self.runs))
        ]
        return all(bag == bags[0] for bag in bags)

    def _line_keys(self, steady: dict[int, list[list[str]]]) -> list[list[int]]:
        """For each run, the indexes of its lines in an order in which they correspond."""
        return [
            sorted(
                range(len(rows)),
                key=list(zip(*(values[run] for values in steady.values()), rows, strict=True)).__getitem__,
            )
            for run, rows in enumerate(self.rows)
        ]

    def _line_by_line(
        self, variation: Variation, values: Sequence[Sequence[str]], order: Sequence[Sequence[int]]
    ) -> Variation:
        """If each line stays near a level of its own, one line's range says nothing of another's."""
        if not variation.bounds or variation.fixed or not self.is_steady or len(order[0]) < 2:
            return variation
        amount = {value: quantities.amount(value) or 0 for value in set(chain.from_iterable(values))}
        series = list(
            zip(
                *([amount[each[index]] for index in indexes] for each, indexes in zip(values, order, strict=True)),
                strict=True,
            )
        )
        spreads = sorted(max(each) - min(each) for each in series)
        if median(spreads) * 4 >= max(amount.values()) - min(amount.values()):
            return variation
        widths = sorted(log(max(each) / min(each)) for each in series if min(each) > 0) or [0]
        usual = widths[(len(widths) - 1) * 3 // 4 if len(widths) >= 5 else (len(widths) - 1) // 2]
        least = spreads[len(spreads) // 4]
        rows = map(self.rows[0].__getitem__, order[0])
        ranges = {each: _widened(min(each), max(each), variation.is_whole, usual, least) for each in set(series)}
        return variation._replace(by_row=dict(zip(rows, map(ranges.__getitem__, series), strict=True)), bounds=None)


def _is_a_count(values: set[str]) -> bool:
    numbers = sorted(map(int, values))
    return numbers[-1] - numbers[0] == len(numbers) - 1 and numbers[0] <= 1


def _variation(values: Sequence[Sequence[str]], before: str) -> Variation:
    every = list(chain.from_iterable(values))
    distinct = frozenset(every)
    firsts = tuple(each[0] for each in values)
    seen = firsts if len(set(firsts)) > 1 else tuple(dict.fromkeys(every))[:3]
    if CODE_NAME.search(before) or (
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
        return Variation(
            (*seen, *list(units.values())[1:]), bounds=_widened(min(known), max(known), is_whole), is_whole=is_whole
        )
    in_one_run = sum(runs == 1 for runs in Counter(chain.from_iterable(map(set, values))).values())
    if (
        in_one_run * 3 <= len(distinct) * 2 - 1
        and not any(map(looks_random, distinct))
        and not re.search(r"\d", "".join(distinct))
    ):
        return Variation(seen, distinct)  # a few words that keep coming back are a choice, and any other word is news
    return Variation(seen, distinct if len(distinct) <= _FEW_WORDS else frozenset(), *_like(distinct))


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


def _widened(low: float, high: float, is_whole: bool, usual_width: float = 0, least_spread: float = 0) -> Range:
    """Never to zero or to the other sign, unless the runs went there too."""
    if high < 0:
        lower, upper = _widened(-high, -low, is_whole, usual_width)
        return Range(-upper, -lower)
    if low <= 0:
        reach = _SPREADS / 2 * max(high - low, least_spread)
        return Range(low - reach if low < 0 else 0, high + reach)
    width = max(log(high / low), usual_width)
    factor = exp(min(_SPREADS * width, max(_WIDEST, 1.5 * width), 100))
    slack = 2 if is_whole and width else 0
    return Range(max(low / factor - slack, min(low, 1) if is_whole else 0), high * factor + slack)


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
    slack = 1 + 2 * (longest - shortest) if shortest < longest else int(digits)
    return frozenset(seen), range(max(1, shortest - slack), longest + slack + 1)
