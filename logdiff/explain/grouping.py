"""Make findings of differences that lie together: a passage, an event, a block that moved."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import not_, or_

from logdiff.align.side import NONE, Side
from logdiff.explain import counts
from logdiff.explain.failed_step import NEAR
from logdiff.explain.finding import SHOWN_TIMES, Finding, rows_of, sliced, where
from logdiff.explain.grades import FAILED_TEST, FRAME
from logdiff.explain.passages import passages, runs
from logdiff.explain.places import Places
from logdiff.explain.sections import Sections
from logdiff.explain.weights import Weights
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.table import Rows, scatter

OTHER_FRAMES = "the same exception, through other frames"


class Grouping:
    def __init__(self, judgement: Judgement, weights: Weights, places: Places, sections: Sections) -> None:
        self.judgement, self.old, self.new = judgement, judgement.old, judgement.new
        self.weights, self.places, self.sections = weights, places, sections

    def findings(self, differences: Sequence[Difference]) -> list[Finding]:
        """Of clear differences, in the order of the log."""
        ending = list(counts.truncation(self.judgement, differences, self.weights))
        differences = _without(ending, differences)
        one_sided = [d for d in differences if not (d.old and d.new)]
        found = [finding for d in one_sided for finding in counts.repeats(self.judgement, d)]
        in_events: list[Difference] = []  # lines of events that both logs have
        for difference in _without(found, differences):
            if difference.verdict.kind == "moved":
                found += (Finding([sliced(difference, *run)]) for run in runs(self.old, difference.old))
            elif difference.verdict.kind == "changed":
                found += _same_edit(difference, self._long_events, in_events)
            else:
                found += self._blocks(difference, in_events)
        found = [*ending, *map(self.weights.weighed, found), *map(self._event, self._by_event(in_events))]
        return sorted(found, key=lambda finding: self.places.of(finding.parts[0]))

    @cached_property
    def _long_events(self) -> tuple[bytes, bytes]:
        return _in_long_events(self.old), _in_long_events(self.new)

    def _blocks(self, difference: Difference, in_events: list[Difference]) -> Iterator[Finding]:
        """Whole events that were added, or removed, one after another."""
        side, rows = self.new if difference.new else self.old, rows_of(difference)
        starts = bytes(map(side.starts.__getitem__, rows))
        for start, stop in runs(side, rows):
            first = stop if (first := starts.find(1, start, stop)) < 0 else first
            if difference.new and self._is_far_error(rows[start:first]):
                first = start
            if first > start:
                in_events.append(sliced(difference, start, first))
            if first < stop:
                block = sliced(difference, first, stop)
                cuts = passages(side, block.new, self.weights, self.sections) if block.new else [(0, stop - first)]
                yield from (_block(side, sliced(block, *cut)) for cut in cuts)

    def _is_far_error(self, rows: Rows) -> bool:
        """Whether these go on with an event only because it takes in all that is printed after it."""
        is_error = max(map(self.weights.new.__getitem__, rows), default=0) >= FAILED_TEST
        return is_error and rows[0] - self.new.head(rows[0]) > NEAR

    def _by_event(self, parts: Sequence[Difference]) -> list[list[Difference]]:
        changed = {part.old[0]: part.new[0] for part in parts if part.old and part.new}
        events = defaultdict(list)
        for part in sorted(parts, key=self.places.of):
            old = NONE if part.new else self.old.head(part.old[0])
            new = self.new.head(part.new[0]) if part.new else changed.get(old, self.old.partner[old])
            events[old if new == NONE else NONE, new].append(part)
        return list(events.values())

    def _event(self, parts: list[Difference]) -> Finding:
        finding = self.weights.weighed(Finding(parts))
        rows = [(self.old, row) for part in parts for row in part.old]
        rows += ((self.new, row) for part in parts for row in part.new)
        if all(_is_frame(*each) or _is_source_of_frame(*each) for each in rows) and any(_is_frame(*e) for e in rows):
            finding.weight, finding.why = severity.PLAIN - 1, OTHER_FRAMES
        return finding


def _without(findings: Sequence[Finding], differences: Sequence[Difference]) -> list[Difference]:
    """The findings hold only added and removed rows."""
    if not findings:
        return list(differences)
    taken: dict[str, set[int]] = defaultdict(set)
    for part in chain.from_iterable(finding.parts for finding in findings):
        taken[part.verdict.kind].update(rows_of(part))
    left = (
        where(d, map(not_, map(rows.__contains__, rows_of(d)))) if (rows := taken[d.verdict.kind]) else d
        for d in differences
    )
    return list(filter(rows_of, left))


def _same_edit(difference: Difference, long_events: Sequence[bytes], in_events: list[Difference]) -> Iterator[Finding]:
    """The same edit to lines that stand alone is one finding."""
    olds, news = (map(column.__getitem__, rows) for column, rows in zip(long_events, difference[1:], strict=True))
    inside = bytes(map(or_, olds, news)) if any(1 in column for column in long_events) else b""
    if any(inside):
        in_events += (sliced(difference, *line.span()) for line in re.finditer(b"\1", inside))
        difference = where(difference, map(not_, inside))
    if difference.old:
        yield Finding([difference], SHOWN_TIMES, times=len(difference.old))


def _block(side: Side, part: Difference) -> Finding:
    """One message over and over is counted."""
    rows, table = rows_of(part), side.table
    messages = {table.groups[group].layout.message for group in set(map(table.group_of.__getitem__, rows))}
    if len(rows) > SHOWN_TIMES and len(messages) == 1 and all(map(side.starts.__getitem__, rows)):
        return Finding([part], SHOWN_TIMES, times=len(rows))
    return Finding([part])


def _in_long_events(side: Side) -> bytes:
    """For each row, 1 if its event has more than one line."""
    column = bytearray(len(side.table))
    continuing = bytes(map(not_, map(side.starts.__getitem__, side.rows))) if 0 in side.starts else b""
    scatter(column, side.rows, map(or_, continuing, continuing[1:] + b"\0"))
    return bytes(column)


def _is_frame(side: Side, row: int) -> bool:
    return bool(FRAME.match(side.table.layout(row).text))


def _is_source_of_frame(side: Side, row: int) -> bool:
    above, text = (side.table.layout(each).text for each in (max(0, row - 1), row))
    return text.startswith("    ") and above.lstrip().startswith('File "')
