"""Differences that a reader takes as one."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, compress, zip_longest

from logdiff.judge import severity
from logdiff.judge.verdict import Difference, Verdict
from logdiff.mask.table import Rows
from logdiff.report import Kind

SHOWN_TIMES = 3  # of a change that is made more often, the rest are folded


class Finding:
    def __init__(self, parts: list[Difference], unfolded: int = sys.maxsize, times: int = 1) -> None:
        kinds = {part.verdict.kind for part in parts}
        self.kind: Kind = kinds.pop() if len(kinds) == 1 else "changed"
        self.parts = parts
        self.unfolded = unfolded  # how many of its rows are shown; they stand for the rest
        self.times = times
        self.lead = sliced(parts[0], 0, 1)  # its most telling row
        self.weight = severity.PLAIN
        self.why = ""  # if not that of its lead
        self.summary = ""  # likewise
        self.copies: list[int] = []  # matched old rows that belong to it too
        self.accepted = False

    @property
    def is_likely_noise(self) -> bool:
        return self.lead.verdict.ruling.likely_noise

    @property
    def size(self) -> int:
        return sum(max(len(part.old), len(part.new)) for part in self.parts)

    @property
    def shown(self) -> int:
        return min(self.unfolded, self.size)

    @property
    def new(self) -> Iterator[int]:
        return chain.from_iterable(part.new for part in self.parts)

    def rows(self) -> Iterator[tuple[Verdict, int | None, int | None]]:
        for verdict, olds, news in self.parts:
            yield from ((verdict, old, new) for old, new in zip_longest(olds, news))


def rows_of(difference: Difference) -> Rows:
    """Its new rows or, if it has none, its old ones."""
    return difference.new or difference.old


def sliced(difference: Difference, start: int, stop: int) -> Difference:
    return Difference(difference.verdict, difference.old[start:stop], difference.new[start:stop])


def where(difference: Difference, wanted: Iterable[object]) -> Difference:
    """The rows for which `wanted` is true, which may be none."""
    wanted = list(wanted)
    return Difference(difference.verdict, *(list(compress(rows, wanted)) for rows in difference[1:]))
