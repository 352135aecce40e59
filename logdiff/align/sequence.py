"""Find what two sequences of integers have in common, in bounded time.

The result is a longest common subsequence while that is affordable. Past that, the sequences are cut at items that
occur once in each and, failing those, walked a window at a time. Both can miss a match; neither can invent one.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_EXACT_CELLS = 20_000**2  # a 50 MB table, filled in well under a second
_WINDOW = 4096


class Run(NamedTuple):
    old: int
    new: int
    length: int


class Common(NamedTuple):
    pairs: list[tuple[int, int]]
    exact: bool


def common(old: Sequence[int], new: Sequence[int]) -> Common:
    shared = set(old).intersection(new)
    old_at = [index for index, item in enumerate(old) if item in shared]
    new_at = [index for index, item in enumerate(new) if item in shared]
    a, b = [old[index] for index in old_at], [new[index] for index in new_at]
    exact = a == b or len(a) * len(b) <= _EXACT_CELLS
    found = [Run(0, 0, len(a))] if a == b else runs(a, b) if exact else _between_anchors(a, b)
    pairs: list[tuple[int, int]] = []
    for i, j, length in found:
        pairs += zip(old_at[i : i + length], new_at[j : j + length], strict=True)
    return Common(pairs, exact)


def runs(old: Sequence[int], new: Sequence[int], old_start: int = 0, new_start: int = 0) -> list[Run]:
    """The exact answer. Time and memory grow with the product of the lengths."""
    from rapidfuzz.distance import LCSseq

    # rapidfuzz compares hashes, so it gets small numbers, whose hashes cannot collide.
    small: dict[int, int] = {}
    a, b = ([small.setdefault(item, len(small)) for item in side] for side in (old, new))
    blocks = LCSseq.editops(a, b).as_matching_blocks()
    return [Run(old_start + block.a, new_start + block.b, block.size) for block in blocks if block.size]


def _between_anchors(old: list[int], new: list[int]) -> Iterator[Run]:
    once_old, once_new = ({item for item, n in Counter(side).items() if n == 1} for side in (old, new))
    position = {item: j for j, item in enumerate(new) if item in once_new}
    anchors = _increasing([(i, position[item]) for i, item in enumerate(old) if item in once_old and item in position])
    i = j = 0
    for next_i, next_j in [*anchors, (len(old), len(new))]:
        if i < next_i and j < next_j:
            yield from _by_windows(old, new, i, next_i, j, next_j)
        if next_i < len(old):
            yield Run(next_i, next_j, 1)
        i, j = next_i + 1, next_j + 1


def _by_windows(old: list[int], new: list[int], i: int, old_end: int, j: int, new_end: int) -> Iterator[Run]:
    while i < old_end and j < new_end:
        found = runs(old[i : min(i + _WINDOW, old_end)], new[j : min(j + _WINDOW, new_end)], i, j)
        if max(old_end - i, new_end - j) <= _WINDOW:
            yield from found
            return
        # The far half of a window was aligned without seeing what follows it.
        near = [run for run in found if run.old - i + run.new - j < _WINDOW] or found[:1]
        yield from near
        reached = (near[-1].old + near[-1].length, near[-1].new + near[-1].length) if near else (i, j)
        if sum(reached) - i - j < _WINDOW // 8:
            reached = (reached[0] + _WINDOW // 8, reached[1] + _WINDOW // 8)
        i, j = reached


def _increasing(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence whose second items increase too."""
    tails: list[int] = []
    depths = []
    for _, value in pairs:
        depth = bisect_left(tails, value)
        tails[depth : depth + 1] = [value]
        depths.append(depth)
    chosen, wanted = [], len(tails) - 1
    for pair, depth in zip(reversed(pairs), reversed(depths), strict=True):
        if depth == wanted:
            chosen.append(pair)
            wanted -= 1
    return chosen[::-1]
