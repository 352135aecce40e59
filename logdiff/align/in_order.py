"""Match two lists of entries in order, and put each gap where a reader expects it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import not_

from logdiff.align import sequence
from logdiff.align.entry import Entry, link


def match_in_order(olds: Sequence[Entry], news: Sequence[Entry]) -> bool:
    """Link the entries that the two have in common. False if a bound on work made the result coarser."""
    old_keys, new_keys = [entry.key for entry in olds], [entry.key for entry in news]
    if old_keys == new_keys:
        for old, new in zip(olds, news, strict=True):
            link(old, new)
        return True
    pairs, exact = sequence.common(old_keys, new_keys)
    old_gaps, new_gaps = bytearray(b"\1") * len(olds), bytearray(b"\1") * len(news)
    for i, j in pairs:
        old_gaps[i] = new_gaps[j] = 0
    if pairs and len(pairs) < max(len(olds), len(news)):
        _slide(olds, old_gaps, new_gaps)
        _slide(news, new_gaps, old_gaps)
    for old, new in zip(compress(olds, map(not_, old_gaps)), compress(news, map(not_, new_gaps)), strict=True):
        link(old, new)
    return exact


def _slide(entries: Sequence[Entry], gaps: bytearray, other_gaps: bytearray) -> None:
    """Where lines repeat, a gap can lie in several places. Join gaps that can touch, and pick the best place."""
    facing = set(_matches_before_each_gap(other_gaps))
    position = matched = 0
    while (start := gaps.find(1, position)) >= 0:
        matched += start - position
        end = _end_of_gap(gaps, start)
        while start and entries[start - 1].key == entries[end - 1].key:
            gaps[start - 1], gaps[end - 1] = 1, 0
            start, end, matched = gaps.rfind(0, 0, start - 1) + 1, end - 1, matched - 1
        places = [(start, matched)]
        while end < len(gaps) and entries[start].key == entries[end].key:
            gaps[start], gaps[end] = 0, 1
            grown = _end_of_gap(gaps, end)
            if grown > end + 1:
                places.clear()
            start, end, matched = start + 1, grown, matched + 1
            places.append((start, matched))
        length = end - start
        best, _ = max(
            places, key=lambda place: (place[1] in facing, *_is_boundary(entries, place[0], length), place[0])
        )
        gaps[start:end] = bytes(length)
        gaps[best : best + length] = b"\1" * length
        position = end
        if len(places) > 1000:  # one line, repeated: sliding each later gap through it would be quadratic
            return


def _is_boundary(entries: Sequence[Entry], start: int, length: int) -> tuple[int, int, bool]:
    first = entries[start]
    after = entries[start + length] if start + length < len(entries) else first.head
    indent = len(first.text) - len(first.text.lstrip())
    after_blank = start > 0 and first.number > entries[start - 1].number + 1
    return (first.head is first) + (after.head is after), -indent, after_blank


def _end_of_gap(gaps: bytearray, start: int) -> int:
    end = gaps.find(0, start)
    return end if end >= 0 else len(gaps)


def _matches_before_each_gap(gaps: bytearray) -> Iterator[int]:
    position = matched = 0
    while (start := gaps.find(1, position)) >= 0:
        matched += start - position
        yield matched
        position = _end_of_gap(gaps, start)
