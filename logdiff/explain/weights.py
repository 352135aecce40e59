"""How much each differing line tells, and so where a finding ranks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, compress, count

from logdiff.explain.failed_step import FailedStep, studied
from logdiff.explain.finding import Finding, rows_of, sliced
from logdiff.explain.grades import CAUSE, FAILED_TEST, FAILURE, FAMILIAR, graded
from logdiff.explain.sections import STEP_END, Sections
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.table import Rows, Table, scatter
from logdiff.report import Severity


def severity_of(weight: int) -> Severity:
    return severity.SEVERITIES[max(severity.PLAIN, min(weight, severity.ERROR))]


class Weights:
    def __init__(self, judgement: Judgement, differences: Sequence[Difference], sections: Sections) -> None:
        counted = [d for d in differences if d.verdict.kind != "moved" and not d.verdict.ruling.likely_noise]
        old, new = judgement.old.table, judgement.new.table
        differing = list(chain.from_iterable(d.new for d in counted))
        self.old_alarms = _alarms(old, list(chain.from_iterable(d.old for d in counted)))
        self.new_alarms = _alarms(new, differing)
        self.new = bytearray(self.new_alarms)
        errors = list(compress(count(), map(severity.TROUBLE.__le__, self.new_alarms)))
        scatter(self.new, errors, graded(new, errors, self.new_alarms, old))
        self.step_failures = new.rows_where(lambda layout: re.search(STEP_END, layout.text), errors)
        self.step = FailedStep()
        if self.step_failures:
            survived = (d.new for d in counted if d.old and d.new and self.old_alarms[d.old[0]] >= severity.TROUBLE)
            for row in chain.from_iterable(survived):  # the run that passed had an error there too
                self.new[row] = FAMILIAR if self.new[row] in (FAILURE, CAUSE) else self.new[row]
            self.step = studied(sections.step_up_to(self.step_failures[0]), differing, self.new, new, old)

    def weighed(self, finding: Finding) -> Finding:
        finding.weight, finding.lead = max(map(self._heaviest, finding.parts), key=lambda each: each[0])
        return finding

    def rank(self, finding: Finding) -> tuple[int, int]:
        """The step that failed comes first: its reports, then what it ended on, and then errors that it survived."""
        weight = min(finding.weight, FAILED_TEST)  # so that the first test to fail comes first
        if finding.weight == FAILED_TEST and {FAILURE, CAUSE}.isdisjoint(map(self.new.__getitem__, finding.new)):
            weight = CAUSE  # it may only name a test whose report comes later
        if weight < severity.WARNING or not finding.lead.new or finding.lead.new[0] not in self.step.rows:
            return 2, -weight
        ends_it = any(map(self.step.last_words.__contains__, finding.new))
        least = CAUSE if self.step.is_tallied else FAILURE
        is_telling = finding.weight >= FAILED_TEST or (ends_it and weight >= least)
        return 0 if is_telling else 1, -weight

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
