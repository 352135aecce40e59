"""Learn across messages: what stands in one place under several of them varies alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from logdiff.judge.fields import unnamed_column
from logdiff.judge.lessons import Range, Variation
from logdiff.mask.message import Field, decode
from logdiff.mask.table import Table, gathered
from logdiff.mask.vocabulary import CODE_NAME, is_http_status

_LUCKY_PER_VARYING = 8


def pooled(found: Mapping[Field, Variation]) -> Iterator[tuple[Field, Variation]]:
    """A column of numbers that varies under several messages has the range of them all."""
    fields = [field for field, variation in found.items() if variation.bounds and len(set(variation.seen)) > 1]
    for indexes in gathered((unnamed_column(field) or _lead(field) for field in fields), count()).values():
        ranges = {fields[index]: found[fields[index]].bounds or Range(0, 0) for index in indexes}
        bounds = Range(min(each.low for each in ranges.values()), max(each.high for each in ranges.values()))
        overlap = max(each.low for each in ranges.values()) <= min(each.high for each in ranges.values())
        if overlap or unnamed_column(fields[indexes[0]]):
            spread = max(found[field].spread for field in ranges)
            yield from ((field, found[field]._replace(bounds=bounds, spread=spread)) for field in ranges)


def dealt_across(runs: Sequence[Table], found: Mapping[Field, Variation]) -> Iterator[tuple[Field, Variation]]:
    """A column with the same values in each run, under other messages: a thread's number, or a job's turn.

    The messages under which it stayed the same were lucky.
    """
    varying = Counter(_lead(field) for field, variation in found.items() if len(set(variation.seen)) > 1)
    slots = {len(lead) - 1 for lead, messages in varying.items() if messages > 1}
    fields = [Field(message, slot) for message in runs[0].messages for slot in slots if slot < len(message.pieces) - 1]
    for lead, indexes in gathered(map(_lead, fields), count()).items():
        if varying[lead] >= max(2, len(indexes) / _LUCKY_PER_VARYING):
            first, *others = ({v for index in indexes for v in run.values_of(fields[index])} for run in runs)
            choices = frozenset(map(decode, first))
            are_codes = CODE_NAME.search(lead[-1] + " ") or all(map(is_http_status, choices))
            if all(other == first for other in others) and not are_codes:
                variation = Variation(tuple(sorted(choices))[:3], choices)
                yield from ((fields[index], variation) for index in indexes)


def _lead(field: Field) -> tuple[str, ...]:
    return field.message.pieces[: field.slot + 1]
