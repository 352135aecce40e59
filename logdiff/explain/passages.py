"""Cut lines that follow each other into passages, each about one thing."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress, count, pairwise
from operator import sub

from logdiff.align.side import Side
from logdiff.explain.failed_step import NEAR
from logdiff.explain.grades import FAILURE, FAMILIAR
from logdiff.explain.sections import Sections
from logdiff.explain.weights import Weights
from logdiff.judge import severity
from logdiff.mask.table import Rows


def runs(side: Side, rows: Rows) -> Iterator[tuple[int, int]]:
    """The slices of rows that follow each other, with only blank or dropped lines between."""
    numbers = side.table.lines.numbers
    if numbers[rows[-1]] - numbers[rows[0]] == len(rows) - 1:
        return iter([(0, len(rows))])
    steps = map(sub, map(numbers.__getitem__, rows[1:]), map(numbers.__getitem__, rows))
    breaks = (n for n in compress(count(1), map((1).__ne__, steps)) if not are_neighbours(side, rows[n - 1], rows[n]))
    return pairwise([0, *breaks, len(rows)])


def are_neighbours(side: Side, first: int, second: int) -> bool:
    numbers = side.table.lines.numbers
    none_set_aside = numbers[second] - numbers[first] == second - first
    return none_set_aside and bisect_left(side.rows, second) == bisect_left(side.rows, first) + 1


def passages(side: Side, rows: Rows, weights: Weights, sections: Sections) -> Iterator[tuple[int, int]]:
    """The slices of a run of added rows. Errors stand near the start of theirs."""
    loudness = bytes(map(weights.new.__getitem__, rows))

    def event_start(index: int) -> int:
        """An event also takes in whatever is printed after it, and an error far down in that is none of its own."""
        head = side.head(rows[index])
        ends_a_trace = weights.new[head] >= FAMILIAR and side.table.layout(rows[index] - 1).text[:1].isspace()
        return index if rows[index] - head > NEAR and not ends_a_trace else bisect_left(rows, head)

    def event_end(index: int) -> int:
        following = side.starts.find(1, rows[index] + 1)
        return len(rows) if following < 0 else bisect_left(rows, following)

    cuts = [0]
    for first, last in _loud_stretches(loudness, FAMILIAR if max(loudness) >= FAMILIAR else severity.WARNING):
        heaviest = max(loudness[first : last + 1])
        for index in (first, loudness.index(heaviest, first)) if rows[first] not in weights.step.quiet_end else ():
            if event_start(index) - cuts[-1] > NEAR:
                cuts.append(event_start(index))
        for row in sections.starts(range(rows[first], rows[last] + 1)) if heaviest >= FAILURE else ():
            index = bisect_left(rows, row)
            if max(loudness[cuts[-1] : index], default=0) >= FAILURE:
                cuts.append(index)
        if len(rows) - event_end(last) > NEAR and event_end(last) > cuts[-1]:
            cuts.append(event_end(last))
    borders = weights.step.rows.start, weights.step.quiet_end.start, weights.step.rows.stop
    return pairwise(sorted({*cuts, *(bisect_left(rows, row) for row in borders), len(rows)}))


def _loud_stretches(loudness: bytes, least: int) -> Iterator[tuple[int, int]]:
    """The first and last index of each cluster of rows that weigh at least so much."""
    marks = loudness.translate(bytes(weight >= least for weight in range(256)))
    start = marks.find(1)
    while start >= 0:
        calm = marks.find(bytes(NEAR + 1), start)
        yield start, marks.rfind(1, start, len(marks) if calm < 0 else calm)
        start = marks.find(1, calm) if calm >= 0 else -1
