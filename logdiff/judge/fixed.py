"""Find the ids, ports and amounts that a rule masked, and that two runs show to be fixed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import ne
from typing import NamedTuple, TypeAlias

from logdiff.mask import golden
from logdiff.mask.masking import AMOUNTS
from logdiff.mask.message import Field, Span
from logdiff.mask.table import Group, Revision, Table

_PORTS, _SERVERS = "ephemeral-port", "the ports of servers"
_OF_A_SERVER = re.compile(r"(?i)://[^/ ]*:$|listen")
_SAMPLE = 100
_LAYOUTS = 4
_MOST, _NEARLY_ALL = 0.6, 0.8
_PRECISE_DIGITS = 3
_LEAST_EQUAL = 4

Values: TypeAlias = Sequence[Sequence[bytes]]  # of one field, in the old log and in the new


class _Amounts(NamedTuple):
    name: Hashable


def fixed_fields(old: Table, new: Table) -> set[Field]:
    """Fields whose masked values the two runs mostly share. Chance did not make those, so the rest count too.

    A field is weighed alone, with those of the same name, and with all that its rule found.
    """
    pools: dict[Hashable, list[Field]] = defaultdict(list)
    values: dict[Field, Values] = {}
    for message in old.messages.keys() & new.messages.keys():
        layouts = [group.layout for table in (old, new) for group in table.messages[message][:_LAYOUTS]]
        for slot, spans in enumerate(zip(*(layout.values for layout in layouts), strict=True)):
            if span := next((span for span in spans if span.may_be_fixed), None):
                field = Field(message, slot)
                values[field] = [table.values_of(field, _SAMPLE) for table in (old, new)]
                for key in _pools_of(field, span):
                    pools[key].append(field)
                if span.rule == _PORTS and _OF_A_SERVER.search(layouts[0].before(spans[0])):
                    pools[_SERVERS].append(field)
    found: set[Field] = set()
    for pool, fields in pools.items():
        if (_are_simulated if isinstance(pool, _Amounts) else partial(_are_shared, pool))([values[f] for f in fields]):
            found.update(field for field in fields if ne(*map(set, values[field])))
    return found


def _pools_of(field: Field, span: Span) -> list[Hashable]:
    name = span.rule, *field.message.pieces[field.slot].split()[-1:]
    if span.kind in AMOUNTS:
        return [_Amounts(name)]
    # Temporary names are known by their looks alone, so a fixed one says nothing of those in other places.
    return [field, name] if span.placeholder == "<TMP>" else [field, name, span.rule]


def _are_shared(pool: Hashable, fields: Sequence[Values]) -> bool:
    before, after = (set(chain.from_iterable(side)) for side in zip(*fields, strict=True))
    least = len(before) / 2 if isinstance(pool, Field) else max(2, _MOST * len(before))
    return len(before & after) >= least or (pool in (_PORTS, _SERVERS) and _are_round(before - after, after - before))


def _are_simulated(fields: Sequence[Values]) -> bool:
    """A stopwatch does not show the same on line after line, unless it is too coarse to show much at all."""
    pairs = {pair for olds, news in fields for pair in zip(olds, news, strict=False)}
    precise = [old == new for old, new in pairs if len(re.sub(rb"^[0.]+|\D", b"", old)) >= _PRECISE_DIGITS]
    return sum(precise) >= max(_LEAST_EQUAL, _NEARLY_ALL * len(precise))


def _are_round(lost: set[bytes], gained: set[bytes]) -> bool:
    """For the only port, or server's port, that differs. A system seldom hands out a multiple of ten both times."""
    return len(lost) == len(gained) == 1 and all(port.endswith(b"0") for port in lost | gained)


def with_fields_kept(table: Table, fields: Collection[Field]) -> Table:
    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            if Field(group.layout.message, slot) in fields and span.rule != golden.RULE:
                yield slot, span.kept("kept")

    return table.revised(study) if fields else table
