"""What chance can explain, when two logs are samples of the same traffic."""

from __future__ import annotations

from collections.abc import Sequence
from math import log
from statistics import median
from typing import NamedTuple

RARE = "so rare that chance could explain it"
BEYOND_CHANCE = 20  # a surprise that one test in 130,000 gives; a comparison makes hundreds
LEAST_FACTOR = 1.5  # in a long log even a slight shift is beyond chance, and no news

_COMMON = 20  # lines of a message, in both logs together
_MEDIAN_SURPRISE = 0.455  # of chi-squared with one degree of freedom
_MOST_UNREST = 10


class Share(NamedTuple):
    """So many lines, out of so many."""

    lines: float
    among: float

    @property
    def rate(self) -> float:
        return self.lines / self.among if self.among else 0

    def __str__(self) -> str:
        return f"{self.rate:.0%}" if self.rate >= 0.095 else f"{float(f'{100 * self.rate:.2g}'):g}%"


def pooled(shares: Sequence[Share]) -> Share:
    return Share(sum(share.lines for share in shares), sum(share.among for share in shares))


def surprise(*shares: Share) -> float:
    """The G statistic of counts that have one rate. It is about 1 for each share after the first."""
    rate = pooled(shares).rate
    return 2 * sum(share.lines * log(share.rate / rate) for share in shares if share.lines)


def factor(old: Share, new: Share) -> float:
    low, high = sorted((old.rate, new.rate))
    return high / low if low else float("inf")


def has_moved(olds: Sequence[Share], news: Sequence[Share], unrest: float = 1) -> bool:
    """The runs of each side set the bar, by how far they differ among themselves."""
    old, new = pooled(olds), pooled(news)
    spread = max(unrest, *(surprise(*side) / max(1, len(side) - 1) for side in (olds, news)))
    lower, higher = (olds, news) if old.rate < new.rate else (news, olds)
    are_apart = max(share.rate for share in lower) < min(share.rate for share in higher)
    return are_apart and factor(old, new) >= LEAST_FACTOR and surprise(old, new) >= BEYOND_CHANCE * spread


def could_be_missed(seen: Share, other_size: float, candidates: int) -> bool:
    """Whether chance could put all the lines on one side, for one of so many candidates."""
    return bool((seen.among / (seen.among + other_size)) ** seen.lines * candidates > 0.01)


def growth(pairs: Sequence[tuple[int, int]]) -> float:
    """How much more traffic a log has than another, by the counts of their messages. A flood of one is no traffic."""
    common = [(old, new) for old, new in pairs if old and new and old + new >= _COMMON]
    if len(common) >= 3:
        usual = median(new / old for old, new in common)
        steady = [(old, new) for old, new in common if not has_moved([Share(old, 1)], [Share(new, usual)])]
        if any(4 * sum(pair[side] for pair in steady) >= sum(pair[side] for pair in pairs) for side in (0, 1)):
            pairs = steady
    return max(1, sum(new for _, new in pairs)) / max(1, sum(old for old, _ in pairs))


def unrest(pairs: Sequence[tuple[Share, Share]]) -> float:
    """How many times more than by chance the usual message moved. Real traffic comes in bursts."""
    usual = [surprise(old, new) for old, new in pairs if old.lines and new.lines and old.lines + new.lines >= _COMMON]
    return min(max(1, median(usual) / _MEDIAN_SURPRISE / 2), _MOST_UNREST) if len(usual) >= 8 else 1
