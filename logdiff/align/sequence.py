"""Find what two sequences of integers have in common, in bounded time.

Long runs of agreement are taken as they come. Between them, the result is a longest common subsequence while that is
affordable. Past that, the sequences are cut at items that occur once in each and, failing those, walked a window at a
time. Both can miss a match; neither can invent one.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

_EXACT_CELLS = 20_000**2  # a 50 MB table, filled in well under a second
_WINDOW = 4096
_SOLID = 24  # items that must agree in a row before two sequences count as back in step


class Run(NamedTuple):
    old: int
    new: int
    length: int


class Common(NamedTuple):
    old: list[int]  # the indexes of the items in common
    new: list[int]
    exact: bool


def common(old: array[int], new: array[int]) -> Common:
    olds: list[int] = []
    news: list[int] = []
    exact, done_i, done_j = True, 0, 0
    for i, j, length in [*agreeing_runs(old, new), Run(len(old), len(new), 0)]:
        if done_i < i and done_j < j:
            between = _in_gap(old[done_i:i], new[done_j:j], done_i, done_j)
            olds += between.old
            news += between.new
            exact &= between.exact
        done_i, done_j = i + length, j + length
        olds += range(i, done_i)
        news += range(j, done_j)
    return Common(olds, news, exact)


def agreeing_runs(old: array[int], new: array[int]) -> Iterator[Run]:
    i = j = 0
    while True:
        if length := _agreement(old, i, new, j):
            yield Run(i, j, length)
        done_i, done_j = i + length, j + length
        if not (resumed := _resume_near(old, done_i, new, done_j) or _resume_far(old, done_i, new, done_j)):
            return
        i, j = resumed
        while i > done_i and j > done_j and old[i - 1] == new[j - 1]:
            i, j = i - 1, j - 1


def _in_gap(old: Sequence[int], new: Sequence[int], old_start: int, new_start: int) -> Common:
    if not (items := set(old).intersection(new)):
        return Common([], [], True)
    shared = items.__contains__
    old_at, new_at = (
        list(compress(count(old_start), map(shared, old))),
        list(compress(count(new_start), map(shared, new))),
    )
    a, b = list(filter(shared, old)), list(filter(shared, new))
    if a == b:
        return Common(old_at, new_at, True)
    result = Common([], [], len(a) * len(b) <= _EXACT_CELLS)
    for i, j, length in runs(a, b) if result.exact else _between_anchors(a, b):
        result.old.extend(old_at[i : i + length])
        result.new.extend(new_at[j : j + length])
    return result


def runs(old: Sequence[int], new: Sequence[int], old_start: int = 0, new_start: int = 0) -> list[Run]:
    """The exact answer. Time and memory grow with the product of the lengths."""
    from rapidfuzz.distance import LCSseq

    # rapidfuzz compares hashes, so it gets small numbers, whose hashes cannot collide.
    small: dict[int, int] = {}
    a, b = ([small.setdefault(item, len(small)) for item in side] for side in (old, new))
    blocks = LCSseq.editops(a, b).as_matching_blocks()
    return [Run(old_start + block.a, new_start + block.b, block.size) for block in blocks if block.size]


def _between_anchors(old: list[int], new: list[int]) -> Iterator[Run]:
    before, after = singles(old, range(len(old))), singles(new, range(len(new)))
    places = list(map(after.get, before))
    old_at = [i for i, j in zip(before.values(), places, strict=True) if j is not None]
    new_at = [j for j in places if j is not None]
    anchors = [(old_at[index], new_at[index]) for index in increasing(new_at)]
    i = j = 0
    for next_i, next_j in [*anchors, (len(old), len(new))]:
        # Items that occur once and are no anchors are out of order, so only the others can still match.
        shared = set(old[i:next_i]).intersection(new[j:next_j]) if i < next_i and j < next_j else ()
        if not all(item in before and item in after for item in shared):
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


def unbalanced(old: Sequence[int], new: Sequence[int]) -> set[int]:
    """The items that the two do not have equally often."""
    return {item for item, _ in Counter(old).items() ^ Counter(new).items()}


def singles(items: Sequence[int], places: Sequence[int]) -> dict[int, int]:
    """The items that occur once, in their order, each with its place."""
    last = dict(zip(items, places, strict=True))
    if len(last) < len(items):
        for item in {item for item, place in zip(items, places, strict=True) if last[item] != place}:
            del last[item]
    return last


def increasing(values: Sequence[int]) -> list[int]:
    """The indexes of a longest subsequence that increases."""
    tails: list[int] = []
    depths = []
    for value in values:
        depth = bisect_left(tails, value)
        if depth == len(tails):
            tails.append(value)
        else:
            tails[depth] = value
        depths.append(depth)
    chosen, wanted = [], len(tails) - 1
    for index in reversed(range(len(depths))):
        if depths[index] == wanted:
            chosen.append(index)
            wanted -= 1
    return chosen[::-1]


def _agreement(old: array[int], i: int, new: array[int], j: int) -> int:
    """How many keys are equal from here on."""
    length, step, growing = 0, 16, True
    left = min(len(old) - i, len(new) - j)
    while step:
        size = min(step, left - length)
        if size and old[i + length : i + length + size].tobytes() == new[j + length : j + length + size].tobytes():
            length += size
        else:
            growing = False
        step = min(step * 2, 1 << 16) if growing else step // 2
    return length


def _resume_near(old: array[int], i: int, new: array[int], j: int) -> tuple[int, int] | None:
    if min(len(old) - i, len(new) - j) < _SOLID:
        return None
    for window in (128, 2048):
        for run in runs(old[i : i + window], new[j : j + window], i, j):
            if run.length >= _SOLID:
                return run.old, run.new
    return None


def _resume_far(old: array[int], i: int, new: array[int], j: int) -> tuple[int, int] | None:
    """Look for pieces of the old log, taken ever further on, in the rest of the new one."""
    rest = new[j:].tobytes()
    best, skip = None, 0
    while i + skip + _SOLID <= len(old) and (best is None or skip < sum(best) - i - j):
        found = rest.find(old[i + skip : i + skip + _SOLID].tobytes())
        if found >= 0 and not found % 8 and (best is None or skip + found // 8 < sum(best) - i - j):
            best = i + skip, j + found // 8
        skip = skip * 2 + _SOLID
    return best
