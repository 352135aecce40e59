"""Match lines across a change of order, and tell the order that counts from the order that does not.

Among threads, the unit is a stretch: a part of one old thread that is also a part of one new thread. It is the whole
thread if threads keep their work, and a job or two if a pool deals the work out anew. Within a stretch order counts.
Between stretches it is interleaving.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from logdiff.align.entry import Entry, equal_pairs, link, unmatched
from logdiff.align.in_order import match_in_order
from logdiff.align.threads import ORDERED

Thread: TypeAlias = list[Entry]
Stretch: TypeAlias = tuple[list[Entry], list[Entry]]


def match_moves(olds: Sequence[Entry], news: Sequence[Entry]) -> None:
    """In a sequential log, whatever both sides have left over has moved."""
    for old, new in equal_pairs(olds, news):
        link(old, new, moved=True)
    _mark_swaps(olds, news)


def match_in_any_order(olds: Sequence[Entry], news: Sequence[Entry]) -> None:
    ordered = [[entry for entry in side if entry.thread == ORDERED] for side in (olds, news)]
    _unlink(*ordered)
    match_in_order(*ordered)
    match_moves(*ordered)
    _match_the_rest(olds, news)


def match_threads(olds: Sequence[Entry], news: Sequence[Entry]) -> bool:
    """False if a bound on work made the result coarser."""
    _unlink(olds, news)
    anchors = _anchors(olds, news)
    stretches = _stretches(by_thread(olds), by_thread(news), anchors)
    exact = sum(not match_in_order(*stretch) for stretch in stretches) == 0
    spare = [Counter(entry.key for entry in unmatched(side)) for side in (olds, news)]
    # Threads without anchors can end up with the same lines by chance, so a pool of them is judged as a whole.
    loose = {id(stretch) for stretch in stretches if anchors.keys().isdisjoint(stretch[0])}
    loose_pool = any(_trades_lines(stretch, spare) for stretch in stretches if id(stretch) in loose)
    for stretch in stretches:
        if displaced := equal_pairs(*stretch):
            dealt = loose_pool if id(stretch) in loose else _trades_lines(stretch, spare)
            dealt = dealt and stretch[0][0].thread not in (None, ORDERED)
            for old, new in displaced:
                # Output without a header lands under whichever line came before it.
                same_event = old.head is old or old.head.partner is new.head
                if same_event and (old in anchors or not dealt):
                    link(old, new, moved=True)
            _mark_swaps(*stretch)
    _match_the_rest(olds, news)
    return exact


def _match_the_rest(olds: Sequence[Entry], news: Sequence[Entry]) -> None:
    for old, new in equal_pairs(olds, news):
        link(old, new)
    # Of two copies of a line, the one to leave over is the one whose neighbour has no counterpart either.
    for side, other in ((olds, news), (news, olds)):
        for before, entry in pairwise(side):
            if entry.partner is None and before.partner and before.partner.index + 1 < len(other):
                wanted = other[before.partner.index + 1]
                copy = wanted.partner
                if copy and wanted.key == entry.key and not wanted.moved and copy.thread == entry.thread:
                    copy.partner = None
                    link(entry, wanted)


def by_thread(entries: Sequence[Entry]) -> dict[Hashable, Thread]:
    threads: dict[Hashable, Thread] = {}
    for entry in entries:
        threads.setdefault(entry.thread, []).append(entry)
    return threads


def _unlink(*sides: Sequence[Entry]) -> None:
    for side in sides:
        for entry in side:
            entry.partner = None


def _anchors(olds: Sequence[Entry], news: Sequence[Entry]) -> dict[Entry, Entry]:
    """The heads of events that each log has once, each with its counterpart. They show where the work went."""
    once = []
    for side in (olds, news):
        counts = Counter(entry.key for entry in side)
        once.append({entry.key: entry for entry in side if counts[entry.key] == 1 and entry.head is entry})
    pairs = [(old, once[1][key]) for key, old in once[0].items() if key in once[1]]
    return dict(pairs) | {new: old for old, new in pairs}


def _stretches(old: dict[Hashable, Thread], new: dict[Hashable, Thread], anchors: dict[Entry, Entry]) -> list[Stretch]:
    whole = [(old.pop(name), new.pop(name)) for name in (None, ORDERED) if name in old and name in new]
    visit: dict[Entry, int] = {}  # anchors that follow each other into the same thread share a number
    for threads in (old, new):
        for thread in threads.values():
            went_to: object = visit
            for entry in thread:
                if entry in anchors:
                    if anchors[entry].thread != went_to:
                        went_to, number = anchors[entry].thread, len(visit)
                    visit[entry] = number
    found: dict[tuple[int, int], Stretch] = {}
    loose: tuple[dict[Hashable, Thread], dict[Hashable, Thread]] = {}, {}
    for side, threads in enumerate((old, new)):
        for name, thread in threads.items():
            anchor = next((entry for entry in thread if entry in anchors), None)
            if anchor is None:
                loose[side][name] = thread
                continue
            for entry in thread:
                anchor = entry if entry in anchors else anchor
                here, there = visit[anchor], visit.get(anchors[anchor], -1)
                found.setdefault((there, here) if side else (here, there), ([], []))[side].append(entry)
    return [*whole, *found.values(), *_pair_threads(*loose)]


def _pair_threads(old: dict[Hashable, Thread], new: dict[Hashable, Thread]) -> Iterator[Stretch]:
    """Pair the threads that have no anchor: by their lines, then by their name, then by how they start."""
    traits: list[Callable[[Thread], Hashable]] = [
        lambda thread: tuple(entry.key for entry in thread),
        lambda thread: tuple(sorted(entry.key for entry in thread)),
        lambda thread: thread[0].thread,
        lambda thread: thread[0].key,
    ]
    for trait in traits:
        waiting: dict[Hashable, list[Hashable]] = {}
        for name in reversed(new):
            waiting.setdefault(trait(new[name]), []).append(name)
        for name in list(old):
            if candidates := waiting.get(trait(old[name])):
                yield old.pop(name), new.pop(candidates.pop())


def _trades_lines(stretch: Stretch, spare: list[Counter[int]]) -> bool:
    """Whether a line that this stretch lost or gained turns up in another one."""
    old, new = (Counter(entry.key for entry in unmatched(side)) for side in stretch)
    return any(spare[1][key] > new[key] for key in old - new) or any(spare[0][key] > old[key] for key in new - old)


def _mark_swaps(olds: Sequence[Entry], news: Sequence[Entry]) -> None:
    """When two neighbours change places, neither has moved more than the other."""
    if any(entry.moved for entry in olds):
        following = dict(pairwise(news))
        for first, second in pairwise(olds):
            a, b = first.partner, second.partner
            if (first.moved or second.moved) and a and b and following.get(b) is a:
                link(first, a, moved=True)
                link(second, b, moved=True)
