"""Find the ids, ports, amounts and times that a rule masked, and that two runs show to be data."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from logdiff.mask import golden
from logdiff.mask.masking import AMOUNTS
from logdiff.mask.message import Field, Layout, Span, decode
from logdiff.mask.moments import DAY, NEAR, moment
from logdiff.mask.table import Group, Revision, Table

_OF_A_SERVER = re.compile(r"(?i)://[^/ ]*:$|listen")
_NAME = re.compile(r"\w*\W*$")
_SAMPLE = 100
_LAYOUTS = 4
_MOST = 0.6
_TELLING_DIGITS = 5  # after the first of each value
_HOUR = 3600


class _Masked(NamedTuple):
    """A field that both logs have, with its first values in each."""

    field: Field
    layout: Layout
    span: Span
    old: list[bytes]
    new: list[bytes]


def fixed_fields(old: Table, new: Table) -> set[Field]:
    """Chance did not make the values of these fields, so those that differ count."""
    masked = list(_masked_fields(old, new))
    ids = [each for each in masked if each.span.kind in ("object", "random")]
    ports = [each for each in ids if each.span.rule == "ephemeral-port"]
    servers = [each for each in ports if _OF_A_SERVER.search(each.layout.before(each.span))]
    amounts = [each for each in masked if each.span.kind in AMOUNTS]
    times = [each for each in masked if each.span.kind == "time"]
    pools = [
        *([each] for each in ids if _shared([each]) * 2 >= len(set(each.old))),
        *filter(_are_mostly_shared, [*_by_name(ids), *_by_rule(ids), servers]),
        *filter(_are_round, [ports, servers]),
        *filter(_are_simulated, _by_name(amounts + times)),
        _moved_otherwise([] if old.clocked else times),
    ]
    fields = {each.field for pool in pools for each in pool}
    return {field for field in fields if set(old.values_of(field)) != set(new.values_of(field))}


def with_fields_kept(table: Table, fields: Collection[Field]) -> Table:
    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            if Field(group.layout.message, slot) in fields and span.rule != golden.RULE:
                yield slot, span.kept("kept")

    return table.revised(study) if fields else table


def _masked_fields(old: Table, new: Table) -> Iterator[_Masked]:
    for message in old.messages.keys() & new.messages.keys():
        found = {}
        for layout in (group.layout for table in (new, old) for group in table.messages[message][:_LAYOUTS]):
            for slot, span in enumerate(layout.values):
                if span.may_be_fixed or (span.kind == "time" and span.placeholder):
                    found[Field(message, slot)] = layout, span
        for field, (layout, span) in found.items():
            yield _Masked(field, layout, span, old.values_of(field, _SAMPLE), new.values_of(field, _SAMPLE))


def _by_name(fields: Sequence[_Masked]) -> list[list[_Masked]]:
    pools: dict[Hashable, list[_Masked]] = defaultdict(list)
    for each in fields:
        pools[each.span.rule, *_NAME.findall(each.field.message.pieces[each.field.slot][-40:].rstrip())[:1]].append(
            each
        )
    return list(pools.values())


def _by_rule(fields: Sequence[_Masked]) -> list[list[_Masked]]:
    """Temporary names are known by their looks alone, so a fixed one says nothing of those in other places."""
    rules = {each.span.rule for each in fields if each.span.placeholder != "<TMP>"}
    return [[each for each in fields if each.span.rule == rule] for rule in rules]


def _values(pool: Sequence[_Masked]) -> tuple[set[bytes], set[bytes]]:
    return {value for each in pool for value in each.old}, {value for each in pool for value in each.new}


def _shared(pool: Sequence[_Masked]) -> int:
    return len(set.intersection(*_values(pool)))


def _are_mostly_shared(pool: Sequence[_Masked]) -> bool:
    return _shared(pool) >= max(2, _MOST * len(_values(pool)[0]))


def _are_round(ports: Sequence[_Masked]) -> bool:
    """For the only port that differs. A system seldom hands out a multiple of ten both times."""
    before, after = _values(ports)
    return len(before - after) == len(after - before) == 1 and all(port.endswith(b"0") for port in before ^ after)


def _are_simulated(amounts: Sequence[_Masked]) -> bool:
    """A stopwatch does not show the same on line after line, unless it is too coarse to show much at all."""
    pairs = {pair for each in amounts for pair in zip(each.old, each.new, strict=False)}
    digits = [len(re.sub(rb"^[0.:,]+|\D", b"", old)) - 1 for old, new in pairs if old == new]
    return len(digits) >= max(2, _MOST * len(pairs)) and sum(min(n, 3) for n in digits) >= _TELLING_DIGITS


def _moved_otherwise(times: Sequence[_Masked]) -> list[_Masked]:
    """Those that moved by whole hours, as with another zone, or by days, while the run's own times moved otherwise."""
    moves = list(map(_moves, times))
    of_the_run = min((move for each in moves for move in each if move > 0 and move % 60), default=None)
    return [
        field
        for field, each in zip(times, moves, strict=True)
        if each and of_the_run and all(abs(move - of_the_run) > (DAY if move % _HOUR else NEAR) for move in each)
    ]


def _moves(times: _Masked) -> set[float]:
    before, after = (map(moment, map(decode, values)) for values in (times.old, times.new))
    return {new.since(old) for old, new in zip(before, after, strict=False) if old and new and old.day} - {0}
