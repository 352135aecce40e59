"""The built-in rules, as data, in the order in which they run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from logdiff.mask.library import (
    addresses,
    ci,
    concurrency,
    ids,
    layout,
    measurements,
    places,
    positions,
    processes,
    progress,
    secrets,
    timestamps,
)
from logdiff.mask.rule import Rule


@lru_cache(16)
def built_in_rules(workspaces: tuple[str, ...], home: str, hosts: tuple[str, ...], user: str) -> Sequence[Rule]:
    workspace, home_folder, separator, *names = places.machine_rules(workspaces, home, hosts, user)
    temp_folder, *temporary = places.TEMPORARY
    return [
        *secrets.RULES,
        *ci.RULES,
        workspace,  # before the rules that would mask a part of its name
        temp_folder,
        home_folder,
        separator,
        *ids.RULES,
        *timestamps.RULES,
        *names,
        *positions.RULES,
        *addresses.RULES,
        *measurements.RULES,
        *temporary,
        *processes.RULES,
        *progress.RULES,
        *layout.RULES,
        processes.ECHO_RULE,
        positions.EXCERPT_RULE,
        measurements.TABLE_RULE,
        *concurrency.RULES,
    ]
