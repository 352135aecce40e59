"""Of two copies of a line, leave over the one whose neighbour has no counterpart either."""

from __future__ import annotations

from bisect import bisect_left
from itertools import compress

from logdiff.align.side import NONE, Side


def settle_copies(old: Side, new: Side, moved: set[int], by_thread: bool) -> None:
    """A row that is left over takes the counterpart that follows its neighbour's. The copy that had it is next."""
    for side, other in ((old, new), (new, old)):
        left = side.unmatched()
        keys = side.keys_of(left)
        with_copies = set(keys).intersection(other.keys) if left else set()
        waiting = list(compress(left, map(with_copies.__contains__, keys)))
        settled = set()
        for row in waiting:
            before = _next_to(side, row, -1)
            wanted = (
                NONE if before == NONE or side.partner[before] == NONE else _next_to(other, side.partner[before], 1)
            )
            copy = other.partner[wanted] if wanted != NONE and other.keys[wanted] == side.keys[row] else NONE
            if copy == NONE or copy in settled:
                continue
            was, now, neighbour = (copy, row, before) if side is old else (wanted, wanted, side.partner[before])
            if by_thread and (was in moved or side.threads.of_row[copy] != side.threads.of_row[row]):
                continue
            side.partner[copy], side.partner[row], other.partner[wanted] = NONE, wanted, row
            moved.discard(was)
            if neighbour in moved and not by_thread:
                moved.add(now)
            settled.add(row)
            waiting.append(copy)


def _next_to(side: Side, row: int, step: int) -> int:
    index = bisect_left(side.rows, row) + step
    return side.rows[index] if 0 <= index < len(side.rows) else NONE
