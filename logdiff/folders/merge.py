"""Make one report of many. A finding that recurs across files becomes one."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from logdiff.config import Config
from logdiff.folders.members import Member
from logdiff.mask import patterns
from logdiff.report import Change, Hunk, Kind, Occurrence, Report, Source, View

_SHOWN_FILES = 3  # of a finding in more files, the rest are folded


class Outcome(NamedTuple):
    file: str
    report: Report | str  # or why there is none


def merge(
    names: tuple[str, str],
    outcomes: Sequence[Outcome],
    alone: tuple[list[Member], list[Member]],
    config: Config,
    view: View,
) -> Report:
    reports = [(file, report) for file, report in outcomes if not isinstance(report, str)]
    errors = [report for _, report in outcomes if isinstance(report, str)]
    errors += [f"{member.path}: {member.problem}" for side in alone for member in side if member.problem]
    groups: dict[Hashable, list[tuple[int, int]]] = {}  # each finding's places, as a report and a change in it
    for number, (_, report) in enumerate(reports):
        for index, change in enumerate(report.changes):
            places = groups.setdefault(_signature(change), [])
            if places and places[-1][0] == number:  # two findings of one file stay two
                places = groups[number, index] = []
            places.append((number, index))
    found = [
        (_joined([(reports[n][0], reports[n][1].changes[i]) for n, i in places]), places) for places in groups.values()
    ]
    found += [(change, []) for change in _one_sided(alone, config)]
    found.sort(key=lambda each: each[0].rank)
    renumbered = {
        place: (index, nth >= _SHOWN_FILES)
        for index, (_, places) in enumerate(found)
        for nth, place in enumerate(places)
    }
    hunks = list(_hunks(reports, renumbered))
    shown = _within(hunks, view.rows)
    remarks = [remark for _, report in reports for remark in report.remarks]
    remarks += ["Some differing lines are not shown. The unified and JSON formats have them all."] * (
        len(shown) < len(hunks)
    )
    return Report(
        _total(names[0], [report.old for _, report in reports]),
        _total(names[1], [report.new for _, report in reports]),
        [change for change, _ in found],
        [note._replace(file=file) for file, report in reports for note in report.notes],
        shown,
        list(dict.fromkeys(kind for _, report in reports for kind in report.ignored)),
        list(dict.fromkeys(lesson for _, report in reports for lesson in report.learned)),
        list(dict.fromkeys(remarks)),
        config.fail_on,
        view.raw,
        errors,
        any(report.is_skimmed for _, report in reports),
    )


def _signature(change: Change) -> Hashable:
    lines = {re.sub(r"\d+", "0", text) for text in (change.new_text or change.old_text)}
    told = change.summary if change.kind in ("repeated", "truncated") else ""
    return change.kind, change.severity, change.accepted, told, tuple(change.edits), frozenset(lines)


def _joined(occurrences: list[tuple[str, Change]]) -> Change:
    (file, first), *rest = occurrences
    elsewhere = [Occurrence(name, change.old, change.new) for name, change in rest]
    return first._replace(file=file, elsewhere=elsewhere, times=sum(change.times for _, change in occurrences))


def _one_sided(alone: tuple[list[Member], list[Member]], config: Config) -> Iterator[Change]:
    for side, members in zip(("old", "new"), alone, strict=True):
        for member in members:
            if not member.problem:
                accepted = any(patterns.matching_lines(rule, [member.name]) for rule in config.accept)
                kind: Kind = "removed" if side == "old" else "added"
                summary = f"only the {side} side has this file"
                yield Change(kind, [], [], "warning", summary, [], [], accepted=accepted, file=member.name)


def _hunks(reports: list[tuple[str, Report]], renumbered: dict[tuple[int, int], tuple[int, bool]]) -> Iterator[Hunk]:
    for number, (file, report) in enumerate(reports):
        for hunk in report.hunks:
            rows = list(hunk.rows)
            for at, row in enumerate(rows):
                if row.change is not None:
                    index, folded = renumbered[number, row.change]
                    rows[at] = row._replace(change=index, folded=row.folded or folded)
            yield hunk._replace(rows=rows, file=file)


def _within(hunks: list[Hunk], rows: int | None) -> list[Hunk]:
    """The hunks that fit in so many differing lines. Those of the top findings come first."""
    if rows is None:
        return hunks
    kept = set()
    differing = [[(row.folded, row.change) for row in hunk.rows if row.change is not None] for hunk in hunks]
    for index in sorted(range(len(hunks)), key=lambda index: min(differing[index], default=(False, 0))):
        if rows > 0:
            kept.add(index)
            rows -= len(differing[index])
    return [hunk for index, hunk in enumerate(hunks) if index in kept]


def _total(name: str, sources: list[Source]) -> Source:
    return Source(
        name, sum(source.lines for source in sources), sum(source.dropped for source in sources), len(sources)
    )
