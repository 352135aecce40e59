"""Group differing lines into findings, and rank them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from logdiff.align.alignment import Alignment
from logdiff.align.entry import Entry
from logdiff.explain import severity
from logdiff.explain.fields import field_edits
from logdiff.explain.items import Item, runs_of_copies
from logdiff.mask import patterns
from logdiff.report import Change, Edit, Kind

_SHOWN_TIMES = 3  # of a change that is made more often, the rest are folded
_SHORT_BLOCK = 10
_FIELD_REPORTS = 500  # deepdiff takes about a millisecond a pair
_VALUE = (r"\b[a-f]*+\d[\da-f]{7,}\b|\d+", "0")  # lines that differ only in numbers and ids are one message


class Finding:
    def __init__(self, kind: Kind, items: list[Item], summary: str = "") -> None:
        self.kind = kind
        self.items = items
        self.summary = summary
        self.times = 1
        self.copies: list[Entry] = []  # matched lines that belong to it too
        self.alarm = max(map(attrgetter("alarm"), items))


def find_changes(alignment: Alignment, items: list[Item]) -> list[Change]:
    """The findings, the most important first. Each item learns the index of its own."""
    for item, shape in zip(items, patterns.replace_in([item.entry.form for item in items], _VALUE), strict=True):
        item.shape = shape
    accepted = _accepted(alignment, items)
    findings = []
    for group in ([item for item in items if item not in accepted], [item for item in items if item in accepted]):
        special = [*_truncation(alignment, group), *_repeats(alignment, group)]
        taken = {item for finding in special for item in finding.items}
        rest = [item for item in group if item not in taken]
        findings += _count_equal([*special, *_moves(rest), *_blocks(_events(rest))])
    findings.sort(key=lambda f: (f.items[0] in accepted, -f.alarm, f.items[0].place))
    for item in [item for f in findings for item in f.items if item.kind == "changed" and not item.folded][
        :_FIELD_REPORTS
    ]:
        _name_fields(alignment, item)
    for index, finding in enumerate(findings):
        for item in finding.items:
            item.change = index
    return [_change(finding, finding.items[0] in accepted) for finding in findings]


def describe(edits: Sequence[Edit], width: int = 60) -> str:
    shown = [f"{edit.path + ': ' if edit.path else ''}{_sides(edit, width)}" for edit in edits[:4]]
    return ", ".join(shown) + (f", and {len(edits) - 4} more" if len(edits) > 4 else "")


def _sides(edit: Edit, width: int) -> str:
    old, new = edit.old.strip(), edit.new.strip()
    if old == new:
        old, new = (text.replace(" ", "·").replace("\t", "⇥") for text in (edit.old, edit.new))
    elif len(old) == len(new) <= 40 and not (old + new).isascii():
        # Letters of different scripts can look the same.
        a, b = next((a, b) for a, b in zip(old, new, strict=True) if a != b)
        if not (a + b).isascii():
            return f"{old} → {new} (U+{ord(a):04X} → U+{ord(b):04X})"
    return f"{_shorten(old, width) or '(nothing)'} → {_shorten(new, width) or '(nothing)'}"


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _accepted(alignment: Alignment, items: list[Item]) -> set[Item]:
    """The items whose new line, or only line, or whose event's first line, matches a pattern in `accept`."""
    texts = (
        [text for item in items for text in (item.entry.text, item.entry.head.text)] if alignment.config.accept else []
    )
    return {items[index // 2] for rule in alignment.config.accept for index in patterns.matching_lines(rule, texts)}


def _truncation(alignment: Alignment, items: list[Item]) -> Iterator[Finding]:
    olds = alignment.old.entries
    if not olds or olds[-1].number != alignment.old.survey.numbers[-1]:
        return
    removed = {item.old: item for item in items if item.kind == "removed"}
    # A command that was run for us has its exit status as its last line, however early it stopped.
    olds = olds[: len(olds) - olds[-1].text.startswith("[exit status ")]
    start = len(olds)
    while start and olds[start - 1] in removed:
        start -= 1
    tail = [removed[entry] for entry in olds[start:]]
    instead = sum(item.kind == "added" and item.place[0] >= tail[-1].place[0] for item in items) if tail else 0
    if len(tail) >= max(3, 2 * instead) or (tail and not alignment.new.survey.numbers):
        for position, item in enumerate(tail):
            item.alarm, item.folded = severity.OUTCOME, position >= 5
        yield Finding("truncated", tail, f"the log stops early: its last {len(tail):,} lines are missing")


def _repeats(alignment: Alignment, items: list[Item]) -> Iterator[Finding]:
    for side, kind in ((alignment.old, "removed"), (alignment.new, "added")):
        spare = {
            item.entry: item
            for item in items
            if item.kind == kind and item.alarm != severity.OUTCOME and re.search(r"\w", item.entry.text)
        }
        for run in runs_of_copies(side, set(spare)):
            extra = [spare[entry] for entry in run if entry in spare]
            counts = (len(run), len(run) - len(extra))
            extra[0].remark = "×{} → ×{}".format(*(counts if kind == "removed" else counts[::-1]))
            for item in extra[1:]:
                item.folded = True
            finding = Finding("repeated", extra, f"{extra[0].remark}: {run[0].text.strip()}")
            finding.copies = [entry if kind == "removed" else entry.partner for entry in run if entry.partner]
            yield finding


def _moves(items: list[Item]) -> Iterator[Finding]:
    arrivals = {item.new: item for item in items if item.kind == "moved" and item.new}
    departures = [item for item in items if item.kind == "moved" and item.old]
    for _, run in groupby(enumerate(departures), lambda each: each[1].entry.index - each[0]):
        left = [item for _, item in run]
        came = [arrivals[item.entry.partner] for item in left if item.entry.partner in arrivals]
        if came:
            left[0].remark, came[0].remark = (
                f"moved to line {came[0].entry.number}",
                f"moved from line {left[0].entry.number}",
            )
        yield Finding("moved", left + came)


def _events(items: list[Item]) -> list[Finding]:
    """One finding for each event that differs."""
    new_head = {item.old: item.new for item in items if item.old and item.new}
    events: dict[Entry, list[Item]] = {}
    for item in items:
        if item.kind != "moved":
            head = item.entry.head
            events.setdefault(head if item.new else head.partner or new_head.get(head, head), []).append(item)
    return [
        Finding(group[0].kind if len({item.kind for item in group}) == 1 else "changed", group)
        for group in events.values()
    ]


def _blocks(findings: list[Finding]) -> Iterator[Finding]:
    """Join events that were added, or removed, one after another. A long block is split where the alarm changes."""
    runs: list[list[Finding]] = []
    for finding in findings:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.kind == finding.kind != "changed"
            and last.items[-1].entry.index + 1 == finding.items[0].entry.index
        ):
            runs[-1].append(finding)
        else:
            runs.append([finding])
    for run in runs:
        if len(run) == 1:
            yield run[0]
            continue
        parts = [list(part) for _, part in groupby(run, lambda finding: severity.SEVERITIES[finding.alarm])]
        for block in [run] if sum(len(finding.items) for finding in run) <= _SHORT_BLOCK else parts:
            if len(block) > _SHOWN_TIMES and len(set(map(_signature, block))) == 1:
                yield from block  # one line over and over is counted instead
            else:
                yield Finding(block[0].kind, [item for finding in block for item in finding.items])


def _count_equal(findings: list[Finding]) -> list[Finding]:
    first: dict[Hashable, Finding] = {}
    for finding in findings:
        kept = first.setdefault(_signature(finding), finding)
        if kept is not finding:
            kept.times += 1
            kept.alarm = max(kept.alarm, finding.alarm)
            kept.items += finding.items
            kept.copies += finding.copies
            for item in finding.items if kept.times > _SHOWN_TIMES else ():
                item.folded = True
    return list(first.values())


def _signature(finding: Finding) -> Hashable:
    return finding.kind, finding.summary, *map(_gist, finding.items)


def _gist(item: Item) -> Hashable:
    if item.edits:
        return item.context, item.alarm, *item.edits
    return item.kind, item.alarm, item.remark[:2], item.shape


def _name_fields(alignment: Alignment, item: Item) -> None:
    if item.old and item.new and not item.revealed:
        old, new = alignment.forms.record(item.old.text), alignment.forms.record(item.new.text)
        if old and new and old.is_json == new.is_json and old.prefix == new.prefix:
            item.edits = field_edits(old, new) or item.edits


def _change(finding: Finding, accepted: bool) -> Change:
    items = finding.items
    olds = sorted([item.old for item in items if item.old] + finding.copies, key=lambda entry: entry.number)
    news = [item.new for item in items if item.new] + [entry.partner for entry in finding.copies if entry.partner]
    news.sort(key=lambda entry: entry.number)
    lead = max(items, key=lambda item: item.alarm)
    detail = describe(lead.edits, 24) or (lead.remark if lead.revealed else "")
    head = lead.entry.head
    return Change(
        finding.kind,
        [entry.number for entry in olds],
        [entry.number for entry in news],
        severity.SEVERITIES[lead.alarm],
        _shorten(finding.summary or (f"{detail} in: " if detail else "") + lead.entry.text.strip(), 300),
        [entry.text for entry in olds],
        [entry.text for entry in news],
        lead.edits,
        finding.times,
        "" if head is lead.entry else head.text,
        accepted,
    )
