"""Assemble the report, with an account of what was ignored and learned."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.explain.changes import Wording
from logdiff.explain.finding import Finding
from logdiff.explain.findings import find_findings
from logdiff.explain.hunks import Arrangement
from logdiff.explain.lines import Shown
from logdiff.explain.timing import timing_notes
from logdiff.judge.judgement import Judgement
from logdiff.learn.evidence import Evidence
from logdiff.mask import golden
from logdiff.mask.message import Message
from logdiff.mask.rule import USER
from logdiff.report import Change, Report, Source, View

HOW_TO_SETTLE = "To settle the likely noise, run the old code again and add --baseline RERUN."

_GROUP_LABELS = {
    "ci": "CI markers",
    "positions": "source positions",
    "temporary": "temporary names and ports",
    "machine": "machine paths and names",
    "processes": "process and thread ids",
    "layout": "",
}


def explain(evidence: Evidence, view: View, is_one_file: bool = False) -> Report:
    judgement, old, new = evidence.judgements[0], Shown(evidence.old), Shown(evidence.news[0])
    wording = Wording(judgement, old, new, view.raw)
    findings = find_findings(judgement, evidence.differences[0])
    changes = wording.changes(findings)
    further = list(_in_further_runs(evidence, old, view))
    # Only a further run has the lines of these, so they have no rows, and follow the clear changes that do.
    clear = sum(not change.likely_noise and not change.accepted for change in changes)
    changes[clear:clear] = further
    hunks, left_out = [], 0
    notes = timing_notes(old.table, new.table, judgement.new)
    noted = [line for note in notes for line in note.old] if view.spare else []
    if (findings or noted) and view.rows != 0:
        arrangement = Arrangement(wording, findings)
        items = [
            i._replace(change=i.change + len(further)) if i.change >= clear else i for i in arrangement.items(view.rows)
        ]
        hunks = arrangement.hunks(items, view, noted)
        left_out = sum(map(_unfolded_rows, findings)) - sum(not item.folded for item in items)
    remarks = [*evidence.study.remarks, *_remarks(judgement, is_one_file, left_out)]
    lacks_baselines = len(evidence.study.olds) == 1 and not old.table.lines.golden
    if lacks_baselines and any(change.likely_noise for change in changes):
        remarks.append(HOW_TO_SETTLE)
    return Report(
        _source(old),
        _source(new),
        changes,
        notes,
        hunks,
        _ignored(evidence),
        list(dict.fromkeys(_learned(evidence))),
        remarks,
        judgement.config.fail_on,
        view.raw,
    )


def _in_further_runs(evidence: Evidence, old: Shown, view: View) -> Iterator[Change]:
    for table, judgement, differences in list(
        zip(evidence.news, evidence.judgements, evidence.differences, strict=True)
    )[1:]:
        for change in Wording(judgement, old, Shown(table), view.raw).changes(find_findings(judgement, differences)):
            yield change._replace(rerun=table.lines.name, likely_noise=False)


def _unfolded_rows(finding: Finding) -> int:
    return finding.shown * (2 if finding.kind == "moved" else 1)


def _source(shown: Shown) -> Source:
    table = shown.table
    header = sum(len(group.rows) for group in table.groups if group.layout.dropped == golden.RULE)
    return Source(table.lines.name, table.lines.total, len(shown.dropped) - header + table.lines.overdrawn)


def _ignored(evidence: Evidence) -> list[str]:
    judgement = evidence.judgements[0]
    tables = judgement.old.table, judgement.new.table
    layouts = [group.layout for table in tables for group in table.groups]
    fired = {span.rule for layout in layouts for span in layout.spans if span.placeholder or span.kind == "spelling"}
    fired.update((layout.dropped for layout in layouts), +judgement.excused, +judgement.lines.tolerances.used)
    labels = ["secrets"] * any(table.fired for table in tables)
    labels += (
        rule.name if rule.group == USER else _GROUP_LABELS.get(rule.group, rule.group)
        for rule in judgement.config.rules()
        if rule.name in fired
    )
    labels += ["progress"] * any(table.lines.overdrawn for table in tables)
    labels += ["close numbers"] * bool(judgement.lines.tolerances.used[""])
    labels += ["interleaving"] * (judgement.match.out_of_order and judgement.match.concurrent)
    return list(filter(None, dict.fromkeys(labels)))


def _learned(evidence: Evidence) -> Iterator[str]:
    lessons, table = evidence.study.lessons, evidence.study.olds[0]

    def example(message: Message) -> str:
        rows = table.rows_of(message)
        return (evidence.old.text(min(rows)).strip() if rows else str(message))[:200]

    for (message, _), variation in lessons.fields.items():
        if variation.is_set:
            yield f"{example(message)} (the items come in any order)"
        elif len(set(variation.seen)) > 1:
            yield f"{example(message)} (varies: {variation.examples})"
    for side in (each for judgement in evidence.study.judgements for each in (judgement.old, judgement.new)):
        yield from (
            f"{side.table.text(row).strip()[:200]} (comes and goes)"
            for row in side.unmatched()
            if side.keys[row] in lessons.counts
        )
    yield from (f"{example(message)} (comes in any order)" for message in lessons.shifts)


def _remarks(judgement: Judgement, is_one_file: bool, left_out: int) -> Iterator[str]:
    if is_one_file:
        yield "Both sides are the same file."
    if not judgement.exact:
        yield "The logs differ too much to align exactly, so lines may be reported that only shifted, or not paired."
    if left_out > 0:
        yield f"{left_out:,} more differing lines are not shown. The unified and JSON formats have them all."
