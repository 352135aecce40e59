"""Match the lines of threads, and tell the order that counts from the order that does not.

The unit is a stretch: a part of one old thread that is also a part of one new thread. It is the whole thread if threads
keep their work, and a job or two if a pool deals the work out anew. Within a stretch order counts. Between stretches
it is interleaving.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, chain, compress, count, repeat
from operator import ne, xor

from logdiff.align import sequence
from logdiff.align.in_order import link, match_in_order
from logdiff.align.side import Side
from logdiff.align.threads import MAIN, ORDERED
from logdiff.mask.table import Rows, gathered, scatter

_SEAM_ROWS = 200
_MIX = 0x9E3779B1  # spreads a stretch's number over a key's bits


class Stretches:
    def __init__(self, old: Side, new: Side) -> None:
        self.sides = old, new
        self.anchors = _anchors(old, new)
        # For each row, the number of its stretch; 0 if it is in none. Threads without anchors get negative ones.
        self.numbers = array("q", bytes(8 * len(old.table))), array("q", bytes(8 * len(new.table)))
        self._number_anchors()
        threads = [gathered(map(side.threads.of_row.__getitem__, side.rows), side.rows) for side in self.sides]
        whole = [(threads[0].pop(name, []), threads[1].pop(name, [])) for name in (MAIN, ORDERED)]
        loose = [_spread_numbers(*each) for each in zip(threads, self.numbers, strict=True)]
        for number, pair in zip(count(-1, -1), [*whole, *self._pair_threads(*loose)]):
            for numbers, rows in zip(self.numbers, pair, strict=True):
                scatter(numbers, rows, repeat(number))

    def match(self) -> bool:
        """Link the rows that keep their order within a stretch. False if a bound on work made the result coarser."""
        rows, keys = [], []
        for side, numbers in zip(self.sides, self.numbers, strict=True):
            rows.append(sorted(filter(numbers.__getitem__, side.rows), key=numbers.__getitem__))
            salts = map((2**64 - 1).__and__, map(_MIX.__mul__, map(numbers.__getitem__, rows[-1])))
            keys.append(array("Q", map(xor, map(side.keys.__getitem__, rows[-1]), salts)))
        return match_in_order(*self.sides, rows[0], rows[1], keys[0], keys[1])

    def displaced(self) -> Iterator[tuple[int, int]]:
        """Link and give the rows that changed places within a stretch, unless a pool may have dealt them anew."""
        old, new = self.sides
        left = [side.unmatched() for side in self.sides]
        spare = [Counter(side.keys_of(rows)) for side, rows in zip(self.sides, left, strict=True)]
        olds, news = (gathered(map(n.__getitem__, rows), rows) for n, rows in zip(self.numbers, left, strict=True))

        def trades_lines(number: int) -> bool:
            """Whether a line that this stretch lost or gained turns up in another one."""
            lost, gained = Counter(old.keys_of(olds.get(number, ()))), Counter(new.keys_of(news.get(number, ())))
            return any(spare[1][k] > gained[k] for k in lost - gained) or any(
                spare[0][k] > lost[k] for k in gained - lost
            )

        anchors = set(self.anchors[0]), set(self.anchors[1])
        # Threads without anchors can end up with the same lines by chance, so a pool of them is judged as a whole.
        loose_pool = any(trades_lines(number) for number in olds.keys() | news.keys() if number < -2)
        for number in olds.keys() & news.keys() - {0}:
            dealt = loose_pool if number < -2 else number > 0 and trades_lines(number)
            for i, j in zip(*equal_rows(old, new, olds[number], news[number]), strict=True):
                # Output without a header lands under whichever line came before it.
                same_event = old.starts[i] or old.partner[old.head(i)] == new.head(j)
                if same_event and (i in anchors[0] or not (dealt or self._is_at_a_seam((i, j), anchors))):
                    link(old, new, [i], [j])
                    yield i, j

    def _is_at_a_seam(self, rows: tuple[int, int], anchors: Sequence[set[int]]) -> bool:
        """Whether its thread goes on with another stretch, on either side. Then the row may be that one's start."""
        for side, numbers, known, row in zip(self.sides, self.numbers, anchors, rows, strict=True):
            threads = side.threads.of_row
            later = range(row + 1, min(len(threads), row + _SEAM_ROWS))
            anchor = next((r for r in later if r in known and threads[r] == threads[row]), row)
            if numbers[anchor] != numbers[row]:
                return True
        return False

    def _number_anchors(self) -> None:
        """Anchors that follow each other in one old thread, and in one new thread, share a number."""
        threads = [
            list(map(s.threads.of_row.__getitem__, rows)) for s, rows in zip(self.sides, self.anchors, strict=True)
        ]
        visits = []
        for side, rows in enumerate(self.anchors):
            order = sorted(sorted(range(len(rows)), key=rows.__getitem__), key=threads[side].__getitem__)
            journeys = list(map(list(map(xor, threads[side], map(_MIX.__mul__, threads[1 - side]))).__getitem__, order))
            visits.append([0] * len(rows))
            scatter(visits[-1], order, accumulate(map(ne, journeys, chain([None], journeys))))
        numbers = list(map(int.__add__, map((len(visits[1]) + 1).__mul__, visits[0]), visits[1]))
        for column, rows in zip(self.numbers, self.anchors, strict=True):
            scatter(column, rows, numbers)

    def _pair_threads(self, old: dict[int, Rows], new: dict[int, Rows]) -> Iterator[tuple[Rows, Rows]]:
        """Pair the threads that have no anchor: by their lines, then by their name, then by how they start."""
        traits: list[Callable[[int, Sequence[int]], Hashable]] = [
            lambda name, keys: tuple(keys),
            lambda name, keys: tuple(sorted(keys)),
            lambda name, keys: name,
            lambda name, keys: keys[0],
        ]
        for trait in traits:
            waiting = gathered((trait(name, self.sides[1].keys_of(new[name])) for name in reversed(new)), reversed(new))
            for name in list(old):
                if candidates := waiting.get(trait(name, self.sides[0].keys_of(old[name]))):
                    yield old.pop(name), new.pop(candidates.pop())


def equal_rows(old: Side, new: Side, olds: Rows, news: Rows) -> tuple[list[int], list[int]]:
    """The rows that have the same key, first with first."""
    last = dict(zip(map(new.keys.__getitem__, news), news, strict=True))
    olds = list(compress(olds, map(last.__contains__, map(old.keys.__getitem__, olds))))
    keys = old.keys_of(olds)
    if len(last) == len(news) and len(set(keys)) == len(keys):
        return olds, list(map(last.__getitem__, keys))
    waiting = gathered(map(new.keys.__getitem__, reversed(news)), reversed(news))
    partners = [copies.pop() if copies else -1 for copies in map(waiting.__getitem__, keys)]
    return list(compress(olds, map((-1).__ne__, partners))), list(filter((-1).__ne__, partners))


def _anchors(old: Side, new: Side) -> tuple[list[int], list[int]]:
    """The heads of events that each log has once, and their counterparts. They show where the work went."""
    once = sequence.singles(old.keys_of(old.rows)) & sequence.singles(new.keys_of(new.rows))
    heads = (
        list(filter(side.starts.__getitem__, compress(side.rows, map(once.__contains__, side.keys_of(side.rows)))))
        for side in (old, new)
    )
    return equal_rows(old, new, *heads)


def _spread_numbers(threads: dict[int, list[int]], numbers: array[int]) -> dict[int, Rows]:
    """Give each row the stretch of the anchor before it. Returns the threads that have no anchor."""
    loose: dict[int, Rows] = {}
    for name, rows in threads.items():
        marks = list(map(numbers.__getitem__, rows))
        if not (last := next(filter(None, marks), 0)):
            loose[name] = rows
        elif 0 in marks:
            scatter(numbers, rows, [last := mark or last for mark in marks])
    return loose
