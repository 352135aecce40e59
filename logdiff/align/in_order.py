"""Match two lists of rows in order, and put each gap where a reader expects it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress, repeat
from operator import not_

from logdiff.align import sequence
from logdiff.align.side import Side
from logdiff.mask.table import Rows, scatter

_LONGEST_SLIDE = 1000  # past it, one line is repeated, and sliding each later gap through it would be quadratic


def link(old: Side, new: Side, olds: Rows, news: Rows) -> None:
    forward, backward = old.partner, new.partner
    for i, j in zip(olds, news, strict=True):
        forward[i], backward[j] = j, i


def match_in_order(old: Side, new: Side, olds: Rows, news: Rows, old_keys: array[int], new_keys: array[int]) -> bool:
    """Link the rows whose keys the two lists have in common. False if a bound on work made the result coarser."""
    if old_keys == new_keys:
        link(old, new, olds, news)
        return True
    found = sequence.common(old_keys, new_keys)
    old_gaps, new_gaps = bytearray(b"\1") * len(olds), bytearray(b"\1") * len(news)
    scatter(old_gaps, found.old, repeat(0))
    scatter(new_gaps, found.new, repeat(0))
    if found.old:
        _slide(old_keys, old_gaps, new_gaps, partial(_is_boundary, old, olds))
        _slide(new_keys, new_gaps, old_gaps, partial(_is_boundary, new, news))
    link(old, new, list(compress(olds, map(not_, old_gaps))), list(compress(news, map(not_, new_gaps))))
    return found.exact


def _slide(
    keys: Sequence[int], gaps: bytearray, other_gaps: bytearray, merit: Callable[[int, int], tuple[int, ...]]
) -> None:
    """Where lines repeat, a gap can lie in several places. Join gaps that can touch, and pick the best place."""
    facing = set(_matches_before_each_gap(other_gaps))
    position = matched = 0
    while (start := gaps.find(1, position)) >= 0:
        matched += start - position
        end = _end_of_gap(gaps, start)
        while start and keys[start - 1] == keys[end - 1]:
            gaps[start - 1], gaps[end - 1] = 1, 0
            start, end, matched = gaps.rfind(0, 0, start - 1) + 1, end - 1, matched - 1
        places = [(start, matched)]
        while end < len(gaps) and keys[start] == keys[end]:
            gaps[start], gaps[end] = 0, 1
            grown = _end_of_gap(gaps, end)
            if grown > end + 1:
                places.clear()
            start, end, matched = start + 1, grown, matched + 1
            places.append((start, matched))
        position, length = end, end - start
        if len(places) > _LONGEST_SLIDE:
            return
        if len(places) > 1:
            best, _ = max(places, key=lambda place: (place[1] in facing, *merit(place[0], length), place[0]))
            gaps[start:end] = bytes(length)
            gaps[best : best + length] = b"\1" * length


def _is_boundary(side: Side, rows: Rows, start: int, length: int) -> tuple[int, ...]:
    first, text = rows[start], side.table.layout(rows[start]).text
    ends_event = start + length == len(rows) or side.starts[rows[start + length]]
    after_blank = start > 0 and first > rows[start - 1] + 1
    return side.starts[first] + ends_event, len(text.lstrip()) - len(text), after_blank


def _end_of_gap(gaps: bytearray, start: int) -> int:
    end = gaps.find(0, start)
    return end if end >= 0 else len(gaps)


def _matches_before_each_gap(gaps: bytearray) -> Iterator[int]:
    position = matched = 0
    while (start := gaps.find(1, position)) >= 0:
        matched += start - position
        yield matched
        position = _end_of_gap(gaps, start)
