"""How much each differing line tells, and what that makes of the step in which a CI job failed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import chain, compress, count, pairwise

from logdiff.explain.finding import Finding, rows_of, sliced
from logdiff.explain.grades import (
    CAUSE,
    ECHO,
    FAILED_TEST,
    FAILURE,
    FAMILIAR,
    FRAME,
    LISTS_TESTS,
    REASON,
    TALLY,
    graded,
    is_diagnostic,
)
from logdiff.explain.sections import STEP_END, Sections
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.message import Layout
from logdiff.mask.table import Rows, Table, scatter
from logdiff.report import Severity

NEAR = 10  # so many calm lines before, between or after errors belong to them
_LAST_WORDS = 12  # differing lines
_LAST_ROWS = 60  # among which they are looked for


def severity_of(weight: int) -> Severity:
    return severity.SEVERITIES[max(severity.PLAIN, min(weight, severity.ERROR))]


class Weights:
    def __init__(self, judgement: Judgement, differences: Sequence[Difference], sections: Sections) -> None:
        counted = [d for d in differences if d.verdict.kind != "moved" and not d.verdict.ruling.likely_noise]
        self._old, self._new = judgement.old.table, judgement.new.table
        differing = list(chain.from_iterable(d.new for d in counted))
        self.old_alarms = _alarms(self._old, list(chain.from_iterable(d.old for d in counted)))
        self.new_alarms = _alarms(self._new, differing)
        self.new = bytearray(self.new_alarms)
        errors = list(compress(count(), map(severity.TROUBLE.__le__, self.new_alarms)))
        scatter(self.new, errors, graded(self._new, errors, self.new_alarms, self._old))
        self.step_failures = self._like(
            lambda layout: re.search(STEP_END, layout.text), errors
        )  # as the CI service reports them
        self.failed_step = self.last_words = self.quiet_end = range(0)
        self._is_tallied = False
        if self.step_failures:
            self.failed_step = sections.step_up_to(self.step_failures[0])
            survived = (d.new for d in counted if d.old and d.new and self.old_alarms[d.old[0]] >= severity.TROUBLE)
            for row in chain.from_iterable(survived):  # the run that passed had an error there too
                self.new[row] = FAMILIAR if self.new[row] in (FAILURE, CAUSE) else self.new[row]
            self._study_step(sorted(filter(self.failed_step.__contains__, differing)))

    def weighed(self, finding: Finding) -> Finding:
        finding.weight, finding.lead = max(map(self._heaviest, finding.parts), key=lambda each: each[0])
        return finding

    def rank(self, finding: Finding) -> tuple[int, int]:
        """The step that failed comes first: its reports, then what it ended on, and then errors that it survived."""
        weight = min(finding.weight, FAILED_TEST)  # so that the first test to fail comes first
        if finding.weight == FAILED_TEST and {FAILURE, CAUSE}.isdisjoint(map(self.new.__getitem__, finding.new)):
            weight = CAUSE  # it may only name a test whose report comes later
        if weight < severity.WARNING or not finding.lead.new or finding.lead.new[0] not in self.failed_step:
            return 2, -weight
        ends_it = any(map(self.last_words.__contains__, finding.new))
        # A count of failures says that they were told before it.
        is_telling = finding.weight >= FAILED_TEST or (ends_it and weight >= (CAUSE if self._is_tallied else FAILURE))
        return 0 if is_telling else 1, -weight

    def _study_step(self, rows: Rows) -> None:
        """In a step that failed, a linter's line and the first of a list of failures need no alarming word."""
        for heading in self._like(lambda layout: LISTS_TESTS.search(layout.text), rows):
            for row in rows[(after := bisect_right(rows, heading)) : after + 1]:
                self.new[row] = ECHO if self.new[row] == ECHO else max(self.new[row], FAILED_TEST)
        for row in self._like(lambda layout: is_diagnostic(layout, self._old), rows):
            if self.new[row] != severity.WARNING:
                self.new[row] = REASON
        self.last_words = words = self._last_words(rows)
        self._is_tallied = any(self.new[row] == ECHO and TALLY.search(self._new.layout(row).text) for row in words)
        if max(self.new[words.start : words.stop]) <= ECHO and max(map(self.new.__getitem__, rows)) < FAILED_TEST:
            self.quiet_end = words  # no error there says why the step failed

    def _like(self, test: Callable[[Layout], object], rows: Rows) -> list[int]:
        groups = list(map(self._new.group_of.__getitem__, rows))
        alike = {group for group in set(groups) if test(self._new.groups[group].layout)}
        return list(compress(rows, map(alike.__contains__, groups)))

    def _last_words(self, rows: Rows) -> range:
        """The end of the step, from its last few differing lines. Echoes and a stack's frames do not count."""
        end = self.failed_step.stop
        late = [row for row in rows[-_LAST_ROWS:] if row >= end - _LAST_ROWS]
        own = [row for row in late if self.new[row] != ECHO and not FRAME.match(self._new.layout(row).text)]
        after_a_lull = (row for before, row in pairwise(late) if row - before > NEAR and own and row <= own[-1])
        return range(max([*after_a_lull, *own[-_LAST_WORDS:][:1]], default=end - 1), end)

    def _heaviest(self, part: Difference) -> tuple[int, Difference]:
        verdict = part.verdict
        if verdict.kind == "moved":
            return severity.PLAIN, sliced(part, 0, 1)
        each = bytes(map((self.new if part.new else self.old_alarms).__getitem__, rows_of(part)))
        weight = max(each)
        lead = sliced(part, each.index(weight), each.index(weight) + 1)
        if verdict.kind == "removed":
            return severity.WARNING if weight >= severity.TROUBLE else severity.PLAIN, lead
        if verdict.edits and weight < FAILED_TEST:
            before = self.old_alarms[lead.old[0]]
            alarm = severity.alarm_of_edit(before, self.new_alarms[lead.new[0]], verdict.edits)
            # A line that used to report success says only that something failed.
            weight = alarm if alarm < severity.TROUBLE else min(weight, FAILURE if before < severity.TROUBLE else CAUSE)
        return weight, lead


def _alarms(table: Table, rows: Rows) -> bytearray:
    column, found = bytearray(len(table)), severity.alarms(table, rows)
    scatter(column, found, found.values())
    return column
