"""Match the lines of threads, and tell the order that counts from the order that does not.

The unit is a stretch: a part of one old thread that is also a part of one new thread. It is the whole thread if threads
keep their work, and a job or two if a pool deals the work out anew. Within a stretch order counts. Between stretches
it is interleaving.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count, repeat

from logdiff.align import sequence
from logdiff.align.in_order import link, match_in_order
from logdiff.align.side import NONE, Side
from logdiff.align.threads import MAIN, ORDERED
from logdiff.mask.table import Rows, gathered, scatter, taken

_SEAM_ROWS = 200
_KEY_BITS = 2**64 - 1


class Stretches:
    def __init__(self, old: Side, new: Side) -> None:
        self.sides = old, new
        self.anchors = _anchors(old, new)
        # For each row, the number of its stretch; 0 if it is in none. Threads without anchors get negative ones.
        self.numbers = [0] * len(old.table), [0] * len(new.table)
        self._number_anchors()
        threads = [gathered(taken(side.threads.of_row, side.rows), side.rows) for side in self.sides]
        whole = [(threads[0].pop(name, []), threads[1].pop(name, [])) for name in (MAIN, ORDERED)]
        loose = [_spread_numbers(*each) for each in zip(threads, self.numbers, strict=True)]
        for number, pair in zip(count(-1, -1), [*whole, *self._pair_threads(*loose)]):
            for numbers, rows in zip(self.numbers, pair, strict=True):
                scatter(numbers, rows, repeat(number))

    def match(self) -> bool:
        """Link the rows that keep their order within a stretch. False if a bound on work made the result coarser."""
        rows, keys = [], []
        for side, numbers in zip(self.sides, self.numbers, strict=True):
            rows.append(sorted([row for row in side.rows if numbers[row]], key=numbers.__getitem__))
            own = side.keys
            keys.append(array("Q", [own[row] ^ (numbers[row] & _KEY_BITS) for row in rows[-1]]))
        return match_in_order(*self.sides, rows[0], rows[1], keys[0], keys[1])

    def displaced(self) -> Iterator[tuple[int, int]]:
        """Link and give the rows that changed places within a stretch, unless a pool may have dealt them anew."""
        old, new = self.sides
        left = [side.unmatched() for side in self.sides]
        if not all(left):
            return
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
        (old, new), (olds, news) = self.sides, self.anchors
        before, after = _visits(old, olds, new, news), _visits(new, news, old, olds)
        old_numbers, new_numbers = self.numbers
        for i, j in zip(olds, news, strict=True):
            old_numbers[i] = new_numbers[j] = before[i] * (len(after) + 1) + after[j]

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
    old_keys, new_keys = old.keys_of(olds), new.keys_of(news)
    first = dict(zip(reversed(new_keys), reversed(news), strict=True))
    if first.keys().isdisjoint(old_keys):
        return [], []
    if len(first) == len(news):
        partners = [first.pop(key, NONE) for key in old_keys]
    else:
        waiting = gathered(reversed(new_keys), reversed(news))
        partners = [copies.pop() if copies else NONE for copies in map(waiting.get, old_keys)]
    return [i for i, j in zip(olds, partners, strict=True) if j != NONE], [j for j in partners if j != NONE]


def _anchors(old: Side, new: Side) -> tuple[list[int], list[int]]:
    """The heads of events that each log has once, and their counterparts. They show where the work went."""
    before, after = (sequence.singles(side.keys_of(side.rows), side.rows) for side in (old, new))
    old_starts, new_starts = old.starts, new.starts
    olds, news = [], []
    for i, j in zip(before.values(), map(after.get, before), strict=True):
        if j is not None and old_starts[i] and new_starts[j]:
            olds.append(i)
            news.append(j)
    return olds, news


def _visits(side: Side, anchors: Rows, other: Side, counterparts: Rows) -> list[int]:
    """For each anchor's row, a number that lasts while its thread's work stays with one thread of the other log."""
    threads = side.threads.of_row
    opposite: list[int | None] = [None] * len(threads)
    scatter(opposite, anchors, taken(other.threads.of_row, counterparts))
    visits = [0] * len(threads)
    host: dict[int, int] = {}
    arrival: dict[int, int] = {}
    for row, (thread, there) in enumerate(zip(threads, opposite, strict=True)):
        if there is not None:
            if host.get(thread) != there:
                host[thread], arrival[thread] = there, row + 1
            visits[row] = arrival[thread]
    return visits


def _spread_numbers(threads: dict[int, list[int]], numbers: list[int]) -> dict[int, Rows]:
    """Give each row the stretch of the anchor before it. Returns the threads that have no anchor."""
    loose: dict[int, Rows] = {}
    for name, rows in threads.items():
        marks = [numbers[row] for row in rows]
        if not (last := next(filter(None, marks), 0)):
            loose[name] = rows
        elif 0 in marks:
            scatter(numbers, rows, [last := mark or last for mark in marks])
    return loose
