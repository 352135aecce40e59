"""The built-in rules, as data. Where two find overlapping spans, the earlier one wins."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from logdiff.mask.library import (
    addresses,
    ci,
    concurrency,
    evidence,
    ids,
    layout,
    machine,
    measurements,
    positions,
    processes,
    progress,
    temporary,
    timestamps,
)
from logdiff.mask.rule import Rule


@lru_cache(16)
def built_in_rules(workspaces: tuple[str, ...], home: str, hosts: tuple[str, ...], user: str) -> Sequence[Rule]:
    return [
        *ci.RULES,
        *machine.rules(workspaces, home, hosts, user),
        *progress.RULES,
        *ids.RULES,
        *temporary.NAMES,
        *measurements.STOPWATCHES,
        *timestamps.RULES,
        *positions.RULES,
        *addresses.RULES,
        *measurements.RULES,
        *temporary.RULES,
        *processes.RULES,
        *timestamps.IN_DIGITS,
        ids.TOKEN,
        *layout.RULES,
        *evidence.RULES,
        *concurrency.RULES,
    ]
