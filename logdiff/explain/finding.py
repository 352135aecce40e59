"""Differences that a reader takes as one."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from logdiff.judge import severity
from logdiff.judge.verdict import Difference, Verdict
from logdiff.report import Kind


class Finding:
    def __init__(self, kind: Kind, parts: list[Difference], unfolded: int = sys.maxsize) -> None:
        self.kind = kind
        self.parts = parts
        self.unfolded = unfolded  # how many of its rows are shown; they stand for the rest
        self.lead = only(parts[0], [0])  # its most telling row
        self.alarm = severity.PLAIN
        self.why = ""  # if not that of its lead
        self.summary = ""  # likewise
        self.times = 1
        self.copies: list[int] = []  # matched old rows that belong to it too
        self.accepted = False

    @property
    def is_likely_noise(self) -> bool:
        return self.lead.verdict.ruling.likely_noise

    @property
    def size(self) -> int:
        return sum(max(len(part.old), len(part.new)) for part in self.parts)

    def rows(self) -> Iterator[tuple[Verdict, int | None, int | None]]:
        for verdict, olds, news in self.parts:
            yield from ((verdict, old, new) for old, new in zip_longest(olds, news))


def only(difference: Difference, indexes: Iterable[int]) -> Difference:
    """Some of a difference's rows."""
    indexes = list(indexes)
    return Difference(
        difference.verdict, *(list(map(rows.__getitem__, indexes)) if rows else () for rows in difference[1:])
    )
