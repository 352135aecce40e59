"""Find the ids and ports that a rule masked, and that two runs show to be chosen."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from operator import ne

from logdiff.mask.message import Field
from logdiff.mask.table import Group, Revision, Table

_PORTS, _SERVERS = "ephemeral-port", "the ports of servers"
_OF_A_SERVER = re.compile(r"(?i)://[^/ ]*:$|listen")
_SAMPLE = 100
_LAYOUTS = 4
_MOST = 0.6


def fixed_fields(old: Table, new: Table) -> set[Field]:
    """Fields of ids and ports that the two runs mostly share. Chance did not make those, so the rest count too.

    A field is weighed alone, with those of the same name, and with all that its rule found.
    """
    pools: dict[Hashable, list[Field]] = defaultdict(list)
    values: dict[Field, list[set[bytes]]] = {}
    for message in old.messages.keys() & new.messages.keys():
        layouts = [group.layout for table in (old, new) for group in table.messages[message][:_LAYOUTS]]
        for slot, spans in enumerate(zip(*(layout.values for layout in layouts), strict=True)):
            if span := next((span for span in spans if span.may_be_fixed), None):
                field = Field(message, slot)
                values[field] = [set(table.values_of(field, _SAMPLE)) for table in (old, new)]
                for key in (field, (span.rule, *message.pieces[slot].split()[-1:]), span.rule):
                    pools[key].append(field)
                if span.rule == _PORTS and _OF_A_SERVER.search(layouts[0].before(spans[0])):
                    pools[_SERVERS].append(field)
    found: set[Field] = set()
    for pool, fields in pools.items():
        before, after = (set().union(*(values[field][side] for field in fields)) for side in (0, 1))
        least = len(before) / 2 if isinstance(pool, Field) else max(2, _MOST * len(before))
        if len(before & after) >= least or (pool in (_PORTS, _SERVERS) and _are_round(before - after, after - before)):
            found.update(field for field in fields if ne(*values[field]))
    return found


def _are_round(lost: set[bytes], gained: set[bytes]) -> bool:
    """For the only port, or server's port, that differs. A system seldom hands out a multiple of ten both times."""
    return len(lost) == len(gained) == 1 and all(port.endswith(b"0") for port in lost | gained)


def with_fields_kept(table: Table, fields: Collection[Field]) -> Table:
    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            if Field(group.layout.message, slot) in fields:
                yield slot, span.kept("kept")

    return table.revised(study) if fields else table
