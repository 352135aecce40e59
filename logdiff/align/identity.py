"""Find lines that read the same once masked, but refer to another object than before."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, compress, count, repeat
from operator import ne
from typing import NamedTuple, TypeAlias

from logdiff.align.sequence import Run
from logdiff.mask.message import Layout, Span, reader, trait
from logdiff.mask.table import Table


@trait
def objects_in(layout: Layout) -> list[Span]:
    return [] if layout.dropped else [span for span in layout.values if span.kind == "object" and span.placeholder]


class Mentions(NamedTuple):
    """Each mention of an object in one log. An object is known by the index of its first mention."""

    rows: array[int]
    objects: array[int]

    @classmethod
    def of_table(cls, table: Table) -> Mentions:
        if not any(map(objects_in, (group.layout for group in table.groups))):
            return cls(array("i"), array("i"))
        values = list(table.cut(lambda layout: reader(objects_in(layout))))
        counts = list(map(len, values))
        rows = range(len(table)) if set(counts) == {1} else chain.from_iterable(map(repeat, count(), counts))
        first: dict[bytes, int] = {}
        return cls(array("i", rows), array("i", map(first.setdefault, chain.from_iterable(values), count())))

    def on(self, first: int, last: int) -> range:
        return range(bisect_left(self.rows, first), bisect_right(self.rows, last))

    def of(self, objects: set[int]) -> Iterable[int]:
        return compress(count(), map(objects.__contains__, self.objects)) if objects else ()


class Mixup(NamedTuple):
    old: int
    new: int
    position: int  # among the line's mentions
    expected: int | None  # the new row that introduces the object that this line used to refer to
    actual: int  # and the one that introduces the object that it refers to now


class _Mapping:
    """From a mention to the one that it is aligned with, or to -1."""

    def __init__(self, runs: Sequence[tuple[range, range]]) -> None:
        self._runs = sorted(runs, key=lambda run: run[0].start)
        self._starts = [here.start for here, _ in self._runs]

    def __getitem__(self, mention: int) -> int:
        at = bisect_right(self._starts, mention) - 1
        return self._runs[at][1][mention - self._starts[at]] if at >= 0 and mention in self._runs[at][0] else -1


class Identity:
    def __init__(self, old: Mentions, new: Mentions, matched: Iterable[Run]) -> None:
        self.old, self.new = old, new
        self._runs: list[tuple[range, range]] = []  # of mentions that are aligned with each other
        waiting = list(matched) if old.rows and new.rows else []
        while waiting:
            i, j, length = waiting.pop()
            here, there = old.on(i, i + length - 1), new.on(j, j + length - 1)
            if len(here) != len(there) and length > 1:  # some value is masked on one side only
                waiting += [Run(i, j, length // 2), Run(i + length // 2, j + length // 2, length - length // 2)]
            elif here and len(here) == len(there):
                self._runs.append((here, there))
        old_suspects, new_suspects = self._suspects()
        forward, backward = _Mapping(self._runs), _Mapping([(there, here) for here, there in self._runs])
        pairs = {(i, forward[i]) for i in old.of(old_suspects)} | {(backward[j], j) for j in new.of(new_suspects)}
        self.pairs = sorted(pair for pair in pairs if min(pair) >= 0)

    def _suspects(self) -> tuple[set[int], set[int]]:
        """Where two mentions are aligned and their objects' first mentions are too, all is well."""
        opposite = _Mapping(self._runs)
        old_suspects, new_suspects = set(), set()
        for here, there in self._runs:
            olds, news = self.old.objects[here.start : here.stop], self.new.objects[there.start : there.stop]
            # An object that was introduced within this run has moved as far as the run has.
            shift = there.start - here.start
            shifted = array("i", list(map(shift.__add__, olds))) if shift else olds
            doubtful = set(compress(count(), map(ne, shifted, news))) if shifted != news else set()
            if min(olds) < here.start:
                doubtful.update(compress(count(), map(here.start.__gt__, olds)))
            for before, after in {(olds[at], news[at]) for at in doubtful}:
                if opposite[before] != after:
                    old_suspects.add(before)
                    new_suspects.add(after)
        return old_suspects, new_suspects

    def by_position(self, is_unordered: Callable[[int, int], bool]) -> list[Mixup]:
        """Let the aligned mentions vote on which object is which, and report those that are outvoted."""
        old, new = self.old, self.new
        counterpart = _one_to_one(Counter((old.objects[i], new.objects[j]) for i, j in self.pairs))
        found: dict[int, Mixup] = {}
        for i, j in self.pairs:
            expected = counterpart.get(old.objects[i])
            line, new_line = old.rows[i], new.rows[j]
            if expected != new.objects[j] and line not in found:
                on_line = Counter(counterpart.get(old.objects[k]) for k in old.on(line, line))
                if on_line != Counter(new.objects[k] for k in new.on(new_line, new_line)) or not is_unordered(
                    line, new_line
                ):
                    found[line] = self._mixup(i, j, expected)
        return list(found.values())

    def by_story(self, old_keys: Sequence[int], new_keys: Sequence[int]) -> list[Mixup]:
        """Where equal lines may come in any order, position proves nothing: compare what is said of each object."""
        old = _stories(self.old, {self.old.objects[i] for i, _ in self.pairs}, old_keys)
        new = _stories(self.new, {self.new.objects[j] for _, j in self.pairs}, new_keys)
        counterpart = _pair_stories(old, new)
        original = {after: before for before, after in counterpart.items()}
        aligned_old, aligned_new = {i for i, _ in self.pairs}, {j for _, j in self.pairs}
        lost, gained = _surplus(old, new, counterpart, aligned_old), _surplus(new, old, original, aligned_new)
        found = {}
        for key, mentions in lost.items():
            for i, j in zip(mentions, gained.get(key, ()), strict=False):
                found[self.new.rows[j]] = self._mixup(i, j, counterpart.get(self.old.objects[i]))
        return list({mixup.old: mixup for mixup in found.values()}.values())

    def _mixup(self, i: int, j: int, expected: int | None) -> Mixup:
        rows = self.new.rows
        position = j - bisect_left(rows, rows[j])
        return Mixup(
            self.old.rows[i],
            rows[j],
            position,
            None if expected is None else rows[expected],
            rows[self.new.objects[j]],
        )


Story: TypeAlias = dict[Hashable, list[int]]  # the mentions of one object, by what their line says


def _stories(mentions: Mentions, objects: set[int], keys: Sequence[int]) -> dict[int, Story]:
    stories: dict[int, Story] = {}
    for i in mentions.of(objects):
        stories.setdefault(mentions.objects[i], {}).setdefault(keys[mentions.rows[i]], []).append(i)
    return stories


def _pair_stories(old: dict[int, Story], new: dict[int, Story]) -> dict[int, int]:
    """Equal stories first, then those that share the rarest lines, then whatever is left."""

    def outline(story: Story) -> Hashable:
        return frozenset((key, len(mentions)) for key, mentions in story.items())

    waiting: dict[Hashable, list[int]] = {}
    for name in reversed(new):
        waiting.setdefault(outline(new[name]), []).append(name)
    paired = {name: same.pop() for name, story in old.items() if (same := waiting.get(outline(story)))}
    old_left, new_left = [name for name in old if name not in paired], sorted(set(new) - set(paired.values()))
    tellers: dict[Hashable, list[int]] = {}
    for name in new_left:
        for key in new[name]:
            tellers.setdefault(key, []).append(name)
    votes: dict[tuple[int, int], float] = {}
    for name in old_left:
        for key in old[name]:
            if len(others := tellers.get(key, [])) <= 64:
                for other in others:
                    votes[name, other] = votes.get((name, other), 0) + 1 / len(others)
    paired |= _one_to_one(votes)
    taken = set(paired.values())
    rest = zip((n for n in old_left if n not in paired), (n for n in new_left if n not in taken), strict=False)
    return paired | dict(rest)


def _surplus(
    stories: dict[int, Story], others: dict[int, Story], counterpart: dict[int, int], aligned: set[int]
) -> dict[Hashable, list[int]]:
    """The mentions that an object has and its counterpart lacks. Those on added or removed lines are told already."""
    found: dict[Hashable, list[int]] = {}
    for name, story in stories.items():
        other = others.get(counterpart.get(name, -1), {})
        for key, mentions in story.items():
            spare: Sequence[int] = [i for i in mentions if i in aligned][len(other.get(key, ())) :]
            found.setdefault(key, []).extend(spare)
    return found


def _one_to_one(votes: dict[tuple[int, int], float] | Counter[tuple[int, int]]) -> dict[int, int]:
    """The pairs with the most votes win; among equals, the earliest."""
    counterpart: dict[int, int] = {}
    taken = set()
    for (old, new), _ in sorted(votes.items(), key=lambda item: -item[1]):
        if old not in counterpart and new not in taken:
            counterpart[old] = new
            taken.add(new)
    return counterpart
