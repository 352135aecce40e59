"""Find the measurements whose median or tail moved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from logdiff.traffic import chance
from logdiff.traffic.chance import Share
from logdiff.traffic.finding import Across
from logdiff.traffic.tally import SAMPLE, Amounts, Example


class Quantile(NamedTuple):
    kind: Literal["median", "tail"]
    name: str
    below: float
    least_factor: float


_QUANTILES = (
    Quantile("median", "median", 0.5, 1.5),
    Quantile("tail", "95th percentile", 0.95, 2),
    Quantile("tail", "99th percentile", 0.99, 2),
)


class Drift(NamedTuple):
    quantile: Quantile
    before: float
    after: float
    unit: str
    old: Example
    new: Example

    def __str__(self) -> str:
        return f"{self.quantile.name} {self._spelled(self.before)} → {self._spelled(self.after)}"

    def _spelled(self, size: float) -> str:
        return f"{size * 1000:g} ms" if self.unit == "s" and size < 1 else f"{size:g} {self.unit}".rstrip()


def drifts(messages: Sequence[Across]) -> Iterator[Drift]:
    for _, olds, news in messages:
        for place in sorted(olds[0].amounts.keys() & news[0].amounts.keys()):
            before, after = ([t.amounts[place] for t in side if place in t.amounts] for side in (olds, news))
            units = {unit for amounts in (*before, *after) for unit, _ in amounts}
            moved = (q for q in _QUANTILES if all(_has_moved(q, old, new) for old in before for new in after))
            if len(units) == 1 and (quantile := next(moved, None)):
                sizes = _size_at(quantile, before[0]), _size_at(quantile, after[0])
                yield Drift(quantile, *sizes, units.pop(), olds[0].examples[0][1], news[0].examples[0][1])


def _size_at(quantile: Quantile, amounts: Amounts) -> float:
    ordered, wanted = sorted(amounts), quantile.below * sum(amounts.values())
    reached = accumulate(map(amounts.__getitem__, ordered))
    return next(size for (_, size), lines in zip(ordered, reached, strict=True) if lines >= wanted)


def _has_moved(quantile: Quantile, old: Amounts, new: Amounts) -> bool:
    """A quantile between two humps jumps by chance, so the share of the lines on its far side must have moved too."""
    low, high = sorted((_size_at(quantile, old), _size_at(quantile, new)))
    if high <= 0 or high < quantile.least_factor * low:
        return False
    sides = []
    for amounts in (old, new):
        total = sum(amounts.values())
        above = sum(lines for (_, size), lines in amounts.items() if size > (low + high) / 2)
        read = min(total, 2 * SAMPLE)
        sides.append((Share(read * above / total, read), Share(read * max(0, 1 - above / total), read)))
    return sum(chance.surprise(*pair) for pair in zip(*sides, strict=True)) >= chance.BEYOND_CHANCE
