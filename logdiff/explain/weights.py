"""How much each differing line tells. Among errors, one that says what went wrong outweighs its echoes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, compress

from logdiff.explain.finding import Finding, rows_of, sliced
from logdiff.explain.sections import STEP_END
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.message import Layout
from logdiff.mask.table import Rows, Table, scatter
from logdiff.report import Severity

# A weight is an alarm, but for errors, which come in these grades.
FAMILIAR, ECHO, FAILURE, CAUSE = range(severity.TROUBLE, severity.TROUBLE + 4)

_EXIT = re.compile(r"(?i)\bexit(?:ed)?(?: with)?(?: code| status)?:? -?0|non-zero exit|^\S*make\S*: \*\*\* \[")
_TALLY = re.compile(r"(?i)\b0+ (?:\w+ )?(?:fail|error|problem)|\b(?:fail\w*|errors?)[:=] ?0+(?:$|[,)])")
_STOCK_WORDS = re.compile(
    r"(?i)<[A-Z.]+>|##\[\w+\]|Traceback \(most.*|\b(?:err(?:ors?)?|fail\w*|fatal|exception|abort\w*|info|build|tests?"
    r"|compilation|task|job|finished|with|in|an?|the|there|w?[ae]re|some)\b"
)


def severity_of(weight: int) -> Severity:
    return severity.SEVERITIES[max(severity.PLAIN, min(weight, severity.ERROR))]


class Weights:
    def __init__(self, judgement: Judgement, differences: Sequence[Difference]) -> None:
        counted = [d for d in differences if d.verdict.kind != "moved" and not d.verdict.ruling.likely_noise]
        old, new = judgement.old.table, judgement.new.table
        self.old_alarms = _alarms(old, [d.old for d in counted])
        self.new_alarms = _alarms(new, [d.new for d in counted])
        self.new = bytearray(self.new_alarms)
        errors = list(compress(range(len(new)), map(severity.TROUBLE.__le__, self.new_alarms)))
        kinds = list(zip(map(new.group_of.__getitem__, errors), map(self.new_alarms.__getitem__, errors), strict=True))
        grades = {kind: _grade(new.groups[kind[0]].layout, kind[1], old) for kind in set(kinds)}
        scatter(self.new, errors, map(grades.__getitem__, kinds))
        final = {kind for kind in grades if re.match(STEP_END, new.groups[kind[0]].layout.text)}
        self.step_failures = list(compress(errors, map(final.__contains__, kinds)))  # as the CI service reports them

    def weighed(self, finding: Finding) -> Finding:
        finding.weight, finding.lead = max(map(self._heaviest, finding.parts), key=lambda each: each[0])
        return finding

    def _heaviest(self, part: Difference) -> tuple[int, Difference]:
        verdict = part.verdict
        if verdict.kind == "moved":
            return severity.PLAIN, sliced(part, 0, 1)
        each = bytes(map((self.new if part.new else self.old_alarms).__getitem__, rows_of(part)))
        weight = max(each)
        lead = sliced(part, each.index(weight), each.index(weight) + 1)
        if verdict.kind == "removed":
            return severity.WARNING if weight >= severity.TROUBLE else severity.PLAIN, lead
        if verdict.edits:
            before = self.old_alarms[lead.old[0]]
            alarm = severity.alarm_of_edit(before, self.new_alarms[lead.new[0]], verdict.edits)
            # A line that used to report success says only that something failed.
            weight = alarm if alarm < severity.TROUBLE else min(weight, FAILURE if before < severity.TROUBLE else CAUSE)
        return weight, lead


def _alarms(table: Table, rows: Sequence[Rows]) -> bytearray:
    column, found = bytearray(len(table)), severity.alarms(table, list(chain.from_iterable(rows)))
    scatter(column, found, found.values())
    return column


def _grade(layout: Layout, alarm: int, old: Table) -> int:
    text = layout.text
    if _EXIT.search(text) or _TALLY.search(text) or not re.search(r"[^\W\d_]", _STOCK_WORDS.sub("", text)):
        return ECHO
    if layout.message in old.messages:
        return FAMILIAR
    return CAUSE if alarm == severity.ERROR else FAILURE
