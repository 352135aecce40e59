"""Read two logs, set aside the long runs in which they agree, and load the rest for a close look."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from logdiff.align import skim, worker
from logdiff.align.entry import Entry
from logdiff.align.survey import Survey
from logdiff.mask.normalized import NormalizedLog

MANY_LINES = 20_000
_HUGE_LINE_BYTES = 100_000
_WORKER_FROM_BYTES = 4 * 1024**2


class Side:
    """One log, with the lines of it that got a close look."""

    def __init__(self, survey: Survey, solid: Sequence[range]) -> None:
        self.survey = survey
        self.log = survey.log
        self.solid = solid  # indexes into the survey
        self.exact = True  # false if too many lines differed for all to get every rule
        self.entries: list[Entry] = []
        self.entry_at: dict[int, Entry] = {}

    def rest(self) -> Iterator[range]:
        """The line numbers between the solid runs."""
        numbers = self.survey.numbers
        edges = [edge for run in self.solid for edge in (numbers[run.start], numbers[run.stop - 1] + 1)]
        edges = [1, *edges, self.log.log.line_count + 1]
        return map(range, edges[::2], edges[1::2])

    def opposite(self, number: int, other: Side) -> int | None:
        """The line of the other log that says the same as this one."""
        if entry := self.entry_at.get(number):
            return entry.partner.number if entry.partner else None
        index = bisect_left(self.survey.numbers, number)
        run = bisect_right(self.solid, index, key=lambda run: run.start) - 1
        if run < 0 or index not in self.solid[run] or self.survey.numbers[index] != number:
            return None
        return other.survey.numbers[other.solid[run][index - self.solid[run].start]]


def read_sides(old: NormalizedLog, new: NormalizedLog) -> tuple[Side, Side]:
    tracking = {rule.name for log in (old, new) for rule in log.line_rules if rule.tracks == "object"}
    also: set[str] = set()
    while True:
        large = min(old.log.size, new.log.size) >= _WORKER_FROM_BYTES
        surveys = worker.both(partial(Survey, old, also), partial(Survey, new, also), large, ["rapidfuzz"])
        runs = skim.solid_runs(*surveys)
        sides = (
            Side(surveys[0], [range(run.old, run.old + run.length) for run in runs]),
            Side(surveys[1], [range(run.new, run.new + run.length) for run in runs]),
        )
        _load_the_rest(*sides)
        # Identity needs every mention on both sides, also of ids that are too rare for a sample.
        seen = tracking.intersection(name for side in sides for name in side.log.fired + side.survey.fired)
        if not any(seen & survey.skipped for survey in surveys):
            return sides
        also |= seen


def _load_the_rest(old: Side, new: Side) -> None:
    """If the rest is long, the survey's rules come first here too, and only the lines that then differ get all."""
    long = min(sum(map(len, side.rest())) for side in (old, new)) > MANY_LINES
    heavy = long or min(side.log.log.size / max(1, side.log.log.line_count) for side in (old, new)) > _HUGE_LINE_BYTES
    here, there = (
        partial(_loaded, side.log, list(side.rest()), side.survey.skipped if long else ()) for side in (old, new)
    )
    old.log, new.log = worker.both(here, there, heavy)
    if long:
        before, after = Counter(old.log.texts.values()), Counter(new.log.texts.values())
        for side in (old, new):
            differing = (number for number, text in side.log.texts.items() if before[text] != after[text])
            numbers = list(islice(differing, MANY_LINES + 1))
            if len(numbers) <= MANY_LINES:
                side.log.refine(numbers, side.survey.skipped)
            else:
                side.exact = False


def _loaded(log: NormalizedLog, ranges: Sequence[range], skipped: Collection[str]) -> NormalizedLog:
    log.load(chain.from_iterable(ranges), skipped)
    return log
