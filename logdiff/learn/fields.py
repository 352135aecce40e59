"""Learn which fields vary, and how far; and which are fixed although a rule takes them for noise."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from math import inf, log
from statistics import median

from logdiff.judge.lessons import Range, Variation
from logdiff.learn.columns import dealt_across, pooled
from logdiff.learn.openings import LIST
from logdiff.learn.variations import JITTER, STALL, spread_of, variation_of, widened, with_stalls
from logdiff.mask import quantities
from logdiff.mask.masking import AMOUNTS, TIMES, distance
from logdiff.mask.message import Field, Message, Span, decode
from logdiff.mask.moments import NEAR
from logdiff.mask.randomness import looks_random
from logdiff.mask.rule import Kind
from logdiff.mask.table import Group, Table
from logdiff.mask.vocabulary import CODE_NAME, FAILURE_COUNT, is_http_status

_STEADY_SLACK = 1.2


def learn_fields(runs: Sequence[Table], own_rules: Collection[str]) -> dict[Field, Variation]:
    """What a user's `own_rules` mask stays masked."""
    found: dict[Field, Variation] = {}
    for message in dict.fromkeys(chain.from_iterable(run.messages for run in runs)):
        having = [run for run in runs if message in run.messages]
        keys = [sorted(run.keys_of(message)) for run in having]
        differs = len(having) < len(runs) or any(each != keys[0] for each in keys)
        found |= _Study(message, having, len(runs)).variations(differs, own_rules)
    return found | dict(pooled(found)) | dict(dealt_across(runs, found))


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
            is_a_steady_wait = spans[0].kind == "planned" and not self._varies(slot)
            if masked or is_a_steady_wait or spans[0].kind in ("random", "label", "amount"):
                variation = self._of_masked(slot, spans, masked == len(spans))
                if not variation and differs and masked < len(spans):
                    variation = self._of_the_unmasked(slot)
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
            return self._steady_amount(values, kind) if len(self.runs) > 2 and not self._varies(slot) else None
        if kind == "time" and (not spans[0].note or len(fixed) > 1):
            return None
        return Variation((min(fixed),), fixed=fixed) if fixed else None

    def _of_the_unmasked(self, slot: int) -> Variation | None:
        """A rule that masks some values of a field says nothing of the rest."""

        def unmasked(group: Group) -> list[bytes]:
            span = group.layout.values[slot]
            return group.column(span) if span.kind in ("plain", "random", "label") and not span.placeholder else []

        values = [[decode(v) for group in run.messages[self.message] for v in unmasked(group)] for run in self.runs]
        return self._of_shown(slot, values) if all(values) else None

    def _round_by_chance(self, slot: int, always_masked: bool) -> Variation | None:
        """A measurement that is round, or zero, in one run and not in another."""
        zeros = {
            sum(len(g.rows) for g in run.messages[self.message] if g.layout.values[slot].note) for run in self.runs
        }
        if (always_masked and len(zeros) == 1) or not self._varies(slot):
            return None
        if all(layout.values[slot].kind == "setting" for layout in self.layouts):
            return variation_of(self._values(slot), "")
        values = tuple(dict.fromkeys(chain.from_iterable(self._values(slot))))
        return Variation(
            values,
            bounds=Range(0 if max(zeros) or any(re.fullmatch(quantities.ZERO, v) for v in values) else 1e-12, inf),
        )

    def _varies(self, slot: int) -> bool:
        first, *others = map(sorted, self._values(slot))
        return any(other != first for other in others)

    def _steady_amount(self, values: Sequence[Sequence[str]], kind: Kind) -> Variation | None:
        """A coarse value repeats by chance, and so does a short time, unless it is there often or looks chosen."""
        amounts = [quantities.amount(value) or 0 for value in values[0]]
        precise = all(len(re.sub(r"^[0.:]+|[0.]+\D*$|\D", "", value)) >= 3 for value in values[0])
        short = any((quantities.seconds(value) or 1) < 1 for value in values[0])
        repeats = len(values[0]) > 1 and len(set(values[0])) == 1 and re.match(r"[1-9]\d", values[0][0])
        chosen = all(re.match(r"[1-9]\d?[05](?![\d.:])" if kind == "measured" else r"[1-9]\.?\d", v) for v in values[0])
        chosen = chosen or (short and all(map(quantities.is_round, values[0])))
        if not all(amounts) or not (repeats or chosen or (precise and not short)):
            return None
        return Variation((values[0][0],), bounds=Range(min(amounts) / _STEADY_SLACK, max(amounts) * _STEADY_SLACK))

    def _of_shown(self, slot: int, values: Sequence[Sequence[str]]) -> Variation | None:
        bags = list(map(Counter, values))
        if self.layouts[0].values[slot].rule == LIST:
            return Variation((values[0][0],), is_set=True)
        if len(bags) == 1:  # the line is occasional, so this is all that is known of it
            by_chance = all(looks_random(value) or "." in value for value in bags[0]) or len(bags[0]) > 2
            return variation_of(values, self._before(slot)) if by_chance else None
        shared = {value for value in bags[0] if all(value in bag for bag in bags)}
        every = set().union(*bags)
        if all(bag == bags[0] for bag in bags) or (shared == every and not self.is_steady):
            return None
        fixed = frozenset(value for value in shared if all(bag[value] == bags[0][value] for bag in bags))
        is_counter = not self.is_steady and all(value.isdigit() for value in every) and _is_a_count(every)
        is_usual = len(fixed) >= 3 and sum(map(bags[0].__getitem__, fixed)) >= 0.75 * len(values[0])
        if is_counter or not (is_usual or (fixed and all(map(looks_random, fixed)))):
            return variation_of(values, self._before(slot))
        rest = [[value for value in each if value not in fixed] for each in values]
        return variation_of(rest, self._before(slot))._replace(fixed=fixed) if all(rest) else None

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
        ranges = {each: widened(min(each), max(each), variation.is_whole, usual, least) for each in set(series)}
        spread = max(map(spread_of, ranges))
        if len(series) > 2 and usual > JITTER:
            spread *= STALL**0.5
            ranges = {each: with_stalls(bounds, max(each)) for each, bounds in ranges.items()}
        by_row = dict(zip(rows, map(ranges.__getitem__, series), strict=True))
        return variation._replace(by_row=by_row, bounds=None, spread=spread)


def _is_a_count(values: set[str]) -> bool:
    numbers = sorted(map(int, values))
    return numbers[-1] - numbers[0] == len(numbers) - 1 and numbers[0] <= 1
