"""Join findings that have one cause, wherever they lie."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import count

from logdiff.explain.finding import SHOWN_TIMES, Finding, rows_of, sliced
from logdiff.explain.grades import CAUSE, ECHO, FAILURE
from logdiff.explain.passages import are_neighbours
from logdiff.explain.weights import Weights
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.table import gathered
from logdiff.report import Edit

_MANY_EDITS = 20  # of one field; so many different ones are one finding
_LONGEST_COMPARED = 100  # lines of a finding
_HASH = re.compile(r"\b((?=\d*[a-f])[0-9a-f]{7})[0-9a-f]*\b")
_SENTENCE = re.compile(r"(?!.*://).*\w \w.*[^:]$")  # that neither points elsewhere nor leads up to something
_LOCATION = re.compile(r"\S*(?:/|:N\b)\S*")


def by_cause(findings: Sequence[Finding], judgement: Judgement, weights: Weights) -> list[Finding]:
    """`findings` are clear, and in the order of the log."""
    findings = _with_last_words(_with_their_details(findings, judgement, weights), judgement, weights)
    findings = _joined_by(partial(_same_lines, judgement), findings)
    findings = _joined_by(partial(_same_field, judgement), findings, _MANY_EDITS)
    return _joined_by(partial(_same_error, judgement, weights), by_value(findings), folds=False)


def by_value(findings: Sequence[Finding]) -> list[Finding]:
    """A version, a hash or an id that changed is one finding, in however many messages it is printed."""
    return _joined_by(_same_values, findings)


def _with_their_details(findings: Sequence[Finding], judgement: Judgement, weights: Weights) -> list[Finding]:
    """A line that turned into a failure belongs with the error that was added beside it."""
    joined: list[Finding] = []
    last = None
    for finding in findings:
        is_error = finding.weight >= ECHO and finding.times == 1 and finding.parts[-1].new and finding.parts[0].new
        if (
            last
            and is_error
            and {last.kind, finding.kind} == {"added", "changed"}
            and are_neighbours(judgement.new, last.parts[-1].new[-1], finding.parts[0].new[0])
        ):
            joined[-1], last = weights.weighed(Finding(last.parts + finding.parts)), None
        else:
            joined.append(finding)
            last = finding if is_error else None
    return joined


def _with_last_words(findings: list[Finding], judgement: Judgement, weights: Weights) -> list[Finding]:
    """If a step failed with no error that says why, its last words are one finding, and the best guess."""
    rows, table = weights.step.quiet_end, judgement.new.table
    last = [f for f in findings if f.kind in ("added", "changed") and f.times == 1 and next(f.new, -1) in rows]
    lines = (
        sliced(part, at, at + 1) for f in last for part in f.parts for at, row in enumerate(part.new) if row in rows
    )
    if not (words := [line for line in lines if weights.new[line.new[0]] != ECHO]):
        return findings
    joined = Finding([part for finding in last for part in finding.parts])
    joined.lead = max(reversed(words), key=lambda line: bool(_SENTENCE.match(table.text(line.new[0]))))
    joined.weight = FAILURE
    return [*(finding for finding in findings if finding not in last), joined]


def _joined_by(
    trait: Callable[[Finding], Hashable], findings: Sequence[Finding], least: int = 2, folds: bool = True
) -> list[Finding]:
    """A finding that has nothing to share is its own trait."""
    joined = []
    for indexes in gathered(map(trait, findings), count()).values():
        group = [findings[index] for index in indexes]
        joined += [_joined(group, folds)] if len(group) >= least else group
    return joined


def _joined(findings: Sequence[Finding], folds: bool) -> Finding:
    """The first stands for all. Findings that differ in more than their values are not folded."""
    first = findings[0]
    shown = times = 0
    for finding in findings:
        shown += finding.shown
        times += finding.times
        if finding.shown < finding.size or (folds and times >= SHOWN_TIMES):
            break
    first.unfolded = shown
    for finding in findings[1:]:
        first.parts += finding.parts
        first.copies += finding.copies
        first.times += finding.times
    return first


def _same_lines(judgement: Judgement, finding: Finding) -> Hashable:
    def gist(part: Difference) -> Hashable:
        verdict = part.verdict
        if verdict.edits:
            return verdict.topic, verdict.edits, verdict.ruling
        table = (judgement.new if part.new else judgement.old).table
        rows = rows_of(part)[:1] if finding.times > 1 else rows_of(part)
        messages = (table.layout(row).message for row in rows[:_LONGEST_COMPARED])
        return verdict.kind, verdict.remark[:2], len(rows), *messages

    return finding.kind, finding.summary, finding.weight, *map(gist, finding.parts)


def _same_field(judgement: Judgement, finding: Finding) -> Hashable:
    verdict, olds, news = finding.parts[0]
    if not verdict.edits or finding.times < len(finding.parts):
        return finding
    messages = judgement.old.table.layout(olds[0]).message, judgement.new.table.layout(news[0]).message
    return messages, verdict.topic, finding.weight


def _same_values(finding: Finding) -> Hashable:
    edits = {edit for part in finding.parts for edit in part.verdict.edits or [Edit("", "")]}
    if not all(_is_distinctive(old) and _is_distinctive(new) for old, new, _ in edits):
        return finding
    return finding.weight, frozenset((_HASH.sub(r"\1", old), _HASH.sub(r"\1", new)) for old, new, _ in edits)


def _is_distinctive(value: str) -> bool:
    """Small and round numbers change alike by chance."""
    return len(value.rstrip("0")) >= 4 and any(map(str.isdigit, value))


def _same_error(judgement: Judgement, weights: Weights, finding: Finding) -> Hashable:
    """The same complaints, though about other files or through other frames."""
    if finding.kind != "added" or finding.weight < CAUSE or not finding.shown == finding.size <= _LONGEST_COMPARED:
        return finding
    causes = (row for row in finding.new if weights.new[row] == finding.weight)
    return frozenset(_LOCATION.sub("", judgement.new.table.text(row)) for row in causes)
