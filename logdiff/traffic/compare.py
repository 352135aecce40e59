"""Compare by message, and give the same report as a comparison by line."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain

from logdiff.align import worker
from logdiff.config import Config
from logdiff.explain.changes import shortened
from logdiff.judge import severity
from logdiff.read.log import Log
from logdiff.report import Change, Hunk, Note, Report, Row, View
from logdiff.traffic.examples import Examples
from logdiff.traffic.fields import field_findings
from logdiff.traffic.finding import Across, Finding
from logdiff.traffic.measurements import Drift, drifts
from logdiff.traffic.messages import Traffic
from logdiff.traffic.names import name_pattern
from logdiff.traffic.tally import Census, Tally, census, merged
from logdiff.traffic.templates import generalized

_MOST_NOTES = 10


def compare_by_message(olds: Sequence[Log], news: Sequence[Log], config: Config, view: View) -> Report:
    logs = [*olds, *news]
    names = name_pattern(logs, config)
    counted = worker.each([partial(census, log, config.on_this_machine(), names) for log in logs], logs)
    messages = _across(counted, len(olds))
    traffic = Traffic(messages)
    findings = [*traffic.findings(), *field_findings(messages, traffic.unrest)]
    moved = sorted(drifts(messages), key=lambda drift: drift.before - drift.after)[:_MOST_NOTES]

    wanted = [[drift.old for drift in moved], [drift.new for drift in moved], *([] for _ in news[1:])]
    for finding in findings:
        wanted[0] += finding.old
        wanted[1 + finding.run] += finding.new
    reported = [0, *range(len(olds), len(logs))]
    old, *new = (Examples(logs[n], counted[n].has_secrets, w, config) for n, w in zip(reported, wanted, strict=True))

    worded = [
        (_change(f, old, new[f.run], view.raw)._replace(rerun=news[f.run].name if f.run else None), f) for f in findings
    ]
    worded.sort(key=lambda pair: _rank(*pair))
    hunks = [_hunk(index, *pair, old, new[0], view) for index, pair in enumerate(worded) if not pair[1].run]
    sizes = (
        sum(tally.count > 0 for tally in side) for side in zip(*((m.olds[0], m.news[0]) for m in messages), strict=True)
    )
    remarks = (
        ["Compared {:,} old with {:,} new messages. The lines shown are examples.".format(*sizes)] if worded else []
    )
    return Report(
        counted[0].source,
        counted[len(olds)].source,
        [change for change, _ in worded],
        [_note(drift, new[0]) for drift in moved],
        hunks[: view.rows],
        ["secrets"] * any(each.has_secrets for each in counted) + ["the order of lines", "values that vary"],
        remarks=remarks,
        fail_on=config.fail_on,
        raw=view.raw,
    )


def _across(counted: Sequence[Census], old_runs: int) -> list[Across]:
    wholes = generalized(dict.fromkeys(chain.from_iterable(each.tallies for each in counted)))
    runs, absent = [merged(each.tallies, wholes) for each in counted], Tally()
    rows = {whole: [run.get(whole, absent) for run in runs] for whole in wholes.values()}
    return [Across(whole, tallies[:old_runs], tallies[old_runs:]) for whole, tallies in rows.items()]


def _change(finding: Finding, old: Examples, new: Examples, raw: bool) -> Change:
    side, lines = (new, finding.new) if finding.new else (old, finding.old)
    # A message whose share moved is no error for the status that one of its lines happens to have.
    alarm = (min if finding.kind == "repeated" else max)(map(side.alarm, lines))
    usual = old.alarm(finding.old[0]) if finding.kind == "changed" else severity.PLAIN
    doubt = finding.doubt * (alarm <= usual)
    headline, edits = finding.headline, finding.edits
    if edits and (any(map(old.hid_a_secret, finding.old)) or any(map(new.hid_a_secret, finding.new))):
        headline, edits = "a field has other values", ()
    times = max(finding.counts) if finding.kind in ("added", "removed") else 1
    headline = headline or f"{'new' if finding.new else 'gone'} ({finding.counts[0]:,} → {finding.counts[1]:,})"
    summary = f"{headline}: {side.line(lines[0]).text.strip()}"
    olds, news = (list(map(each.line, sorted(set(some)))) for each, some in ((old, finding.old), (new, finding.new)))
    return Change(
        finding.kind,
        [line.number for line in olds],
        [line.number for line in news],
        severity.SEVERITIES[alarm],
        shortened(summary),
        [line.original if raw else line.text for line in olds],
        [line.original if raw else line.text for line in news],
        edits,
        times,
        accepted=all(map(side.is_accepted, lines)),
        likely_noise=bool(doubt),
        why=doubt,
    )


def _rank(change: Change, finding: Finding) -> tuple[object, ...]:
    return change.rank, -abs(finding.counts[1] - finding.counts[0])


def _hunk(index: int, change: Change, finding: Finding, old: Examples, new: Examples, view: View) -> Hunk:
    before = [old.line(example, view.masks) for example in finding.old]
    after = [new.line(example, view.masks) for example in finding.new]
    if change.kind == "changed":
        remark = finding.headline if change.edits else ""
        return Hunk([Row("changed", before[0], after[0], index, remark, change.edits)], before[0].number - 1)
    fell = not after or (before and "rarer" in finding.headline)
    shown = sorted((before if fell else after)[: finding.variants])
    rows = [Row("removed", line, None, index) if fell else Row("added", None, line, index) for line in shown]
    rows[-1] = rows[-1]._replace(remark=finding.headline)
    return Hunk(rows, shown[0].number - 1 if fell else 0)


def _note(drift: Drift, new: Examples) -> Note:
    summary = shortened(f"{drift}: {new.line(drift.new).text.strip()}")
    lines = [drift.old.number], [drift.new.number]
    return Note(drift.quantile.kind, *lines, drift.before, drift.after, summary, unit=drift.unit)
