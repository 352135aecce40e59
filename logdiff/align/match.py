"""Decide which old row stands for which new row: by keys in order, then across a change of order."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, count, filterfalse, pairwise, repeat
from operator import ne, sub

from logdiff.align.copies import settle_copies
from logdiff.align.in_order import link, match_in_order
from logdiff.align.sequence import Run, unbalanced
from logdiff.align.side import NONE, Side
from logdiff.align.stretches import Stretches, equal_rows
from logdiff.align.threads import ORDERED
from logdiff.config import Order
from logdiff.mask.table import Rows, scatter, taken

_IN_STEP = 4  # rows that must match in a row to end a place where values may have shifted


class Match:
    def __init__(self, old: Side, new: Side, order: Order, races: bool = False) -> None:
        """`races` says that lines are known to change places."""
        self.old, self.new = old, new
        self.order = order
        self.exact = True
        self.moved: set[int] = set()  # old rows whose new place counts
        self.out_of_order = False
        old_keys, new_keys = old.keys_of(old.rows), new.keys_of(new.rows)
        if old_keys == new_keys:
            link(old, new, old.rows, new.rows)
            return
        interleaved = (
            order == "auto" and self._may_have_threads() and _reordered(old_keys, new_keys) and self.concurrent
        )
        if not interleaved:
            self.exact = match_in_order(old, new, old.rows, new.rows, old_keys, new_keys)
            if not (displaced := self._left_on_both_sides())[0]:
                return
            if not (races or self.concurrent) and self._keep_in_place():
                displaced = self._left_on_both_sides()
        self.out_of_order = True
        if order == "ignore":
            self._match_ordered_lines()
        elif self.concurrent:
            self._match_threads()
        else:
            self._move(*displaced)

    @cached_property
    def concurrent(self) -> bool:
        if self.order == "auto" and self.old.table.lines.golden and self.new.threads.in_turns:
            return False  # a golden file has no clock that could show the same
        return self.order == "ignore" or self.old.threads.concurrent or self.new.threads.concurrent

    def runs(self) -> Iterator[Run]:
        """Matched rows that follow each other on both sides."""
        partner = self.old.partner
        starts = [row for row, (before, other) in enumerate(pairwise([NONE - 2, *partner])) if other != before + 1]
        for start, end in pairwise([*starts, len(partner)]):
            start += partner[start] == NONE
            if start < end:
                yield Run(start, partner[start], end - start)

    def _may_have_threads(self) -> bool:
        return any(span.kind == "thread" for group in self.old.table.groups for span in group.layout.values)

    def _left_on_both_sides(self) -> tuple[list[int], list[int]]:
        return equal_rows(self.old, self.new, self.old.unmatched(), self.new.unmatched())

    def _keep_in_place(self) -> bool:
        """Where both logs have the same messages in the same places, other values are likelier than a move."""
        old, new, kept = self.old, self.new, False
        unequal = unbalanced(old.keys_of(old.rows), new.keys_of(new.rows))
        steady = [run for run in self.runs() if run.length >= _IN_STEP]
        ends = [(0, 0), *((run.old + run.length, run.new + run.length) for run in steady)]
        for (i, j), (stop_i, stop_j, _) in zip(ends, [*steady, Run(len(old.table), len(new.table), 0)], strict=True):
            olds, news = _between(old, i, stop_i), _between(new, j, stop_j)
            if len(olds) != len(news) or any(map(ne, _messages(old, olds), _messages(new, news))):
                continue
            a, b = old.keys_of(olds), new.keys_of(news)
            left = sum(old.partner[row] == NONE for row in olds)
            if Counter(a) != Counter(b) and not unequal.isdisjoint(a + b) and sum(map(ne, a, b)) < 2 * left:
                link(old, new, olds, news)
                kept = True
        return kept

    def _move(self, olds: Rows, news: Rows) -> None:
        link(self.old, self.new, olds, news)
        self.moved.update(olds)
        self._mark_swaps(olds, self.old.rows, self.new.rows)
        settle_copies(self.old, self.new, self.moved, False)

    def _match_ordered_lines(self) -> None:
        old, new = self.old, self.new
        olds, news = ([row for row in side.rows if side.threads.of_row[row] == ORDERED] for side in (old, new))
        for side, other, rows in ((old, new, olds), (new, old, news)):
            scatter(other.partner, filter(NONE.__ne__, map(side.partner.__getitem__, rows)), repeat(NONE))
            scatter(side.partner, rows, repeat(NONE))
        match_in_order(old, new, olds, news, old.keys_of(olds), new.keys_of(news))
        displaced = equal_rows(
            old, new, *([r for r in rows if s.partner[r] == NONE] for s, rows in ((old, olds), (new, news)))
        )
        link(old, new, *displaced)
        self.moved.update(displaced[0])
        self._mark_swaps(displaced[0], olds, news)
        self._match_the_rest()

    def _match_threads(self) -> None:
        for side in (self.old, self.new):
            side.partner[:] = [NONE] * len(side.partner)
        stretches = Stretches(self.old, self.new)
        self.exact = stretches.match()
        if displaced := [row for row, _ in stretches.displaced()]:
            self.moved.update(displaced)
            in_turn = (
                sorted(s.rows, key=n.__getitem__) for s, n in zip(stretches.sides, stretches.numbers, strict=True)
            )
            self._mark_swaps(displaced, *in_turn)
        self._match_the_rest()

    def _match_the_rest(self) -> None:
        link(self.old, self.new, *self._left_on_both_sides())
        settle_copies(self.old, self.new, self.moved, True)

    def _mark_swaps(self, moved: Rows, olds: Rows, news: Rows) -> None:
        """When two neighbouring blocks of one length change places, neither has moved more than the other."""
        if not moved:
            return
        place = [0] * len(self.new.table) + [-2]  # an unmatched row is next to none
        scatter(place, news, count())
        places = taken(place, taken(self.old.partner, olds))
        starts = [0, *compress(count(1), map((1).__ne__, map(sub, places[1:], places))), len(places)]
        longest = 1 if self.concurrent else len(olds)  # among threads, a longer block may be several
        swaps = [
            olds[first:stop]
            for first, second, stop in zip(starts, starts[1:], starts[2:], strict=False)
            if places[first] == places[stop - 1] + 1 and second - first == stop - second <= longest
        ]
        self.moved.update([row for swap in swaps if not self.moved.isdisjoint(swap) for row in swap])


def _reordered(old: Sequence[int], new: Sequence[int]) -> bool:
    """Whether the keys that both have equally often come in another order."""
    unequal = unbalanced(old, new).__contains__
    return any(map(ne, filterfalse(unequal, old), filterfalse(unequal, new)))


def _between(side: Side, start: int, stop: int) -> Rows:
    return side.rows[bisect_left(side.rows, start) : bisect_left(side.rows, stop)]


def _messages(side: Side, rows: Rows) -> Iterable[object]:
    return (side.table.layout(row).message for row in rows)
