"""Assemble the report, with an account of what was ignored."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence

from logdiff.align.alignment import Alignment
from logdiff.align.sides import Side
from logdiff.explain.findings import find_changes
from logdiff.explain.hunks import make_hunks
from logdiff.explain.items import STUDIED_LINES, Item, list_items
from logdiff.explain.timing import timing_notes
from logdiff.mask.engine import DROPPED
from logdiff.mask.rule import LEARNED, USER
from logdiff.report import Report, Source, View

_GROUP_LABELS = {
    "ci": "CI markers",
    "positions": "source positions",
    "temporary": "temporary names and ports",
    "machine": "machine paths and names",
    "processes": "process and thread ids",
    "layout": "",
    "golden": "",
}
_VALUE = re.compile(r"[\w.+/=-]*\d[\w.+/=%-]*")


def explain(alignment: Alignment, view: View, learned: Sequence[str] | None) -> Report:
    items = list_items(alignment)
    changes = find_changes(alignment, items)
    shown = items
    if view.rows is not None and len(items) > view.rows:
        shown = sorted(
            sorted(items, key=lambda item: (item.folded, item.change))[: view.rows], key=lambda item: item.place
        )
    if view.raw:
        old, new = (
            _originals(alignment.old, [c.old for c in changes]),
            _originals(alignment.new, [c.new for c in changes]),
        )
        changes = [change._replace(old_text=a, new_text=b) for change, a, b in zip(changes, old, new, strict=True)]
    return Report(
        _source(alignment.old),
        _source(alignment.new),
        changes,
        timing_notes(alignment),
        make_hunks(alignment, shown, view),
        _ignored(alignment),
        learned or (),
        _remarks(alignment, items, learned is not None) + _left_out(items, shown),
        alignment.config.fail_on,
        view.raw,
    )


def _originals(side: Side, groups: list[list[int]]) -> list[list[str]]:
    numbers = sorted({number for group in groups for number in group})
    original = dict(zip(numbers, side.log.originals(numbers), strict=True))
    return [[original[number] for number in group] for group in groups]


def _source(side: Side) -> Source:
    dropped = {*side.survey.dropped, *(number for number, text in side.log.texts.items() if text == DROPPED)}
    return Source(
        side.log.log.name,
        side.log.log.line_count,
        len(dropped) - bool(side.survey.fired["golden-header"]) + side.log.log.overdrawn,
    )


def _ignored(alignment: Alignment) -> list[str]:
    fired: Counter[str] = Counter(alignment.excused.values()) + alignment.leniency.used
    for side in (alignment.old, alignment.new):
        fired.update({*side.survey.fired, *side.log.fired, *side.log.hidden.values()})
    rules = [rule for rule in (*alignment.old.log.rules, *alignment.new.log.rules) if fired[rule.name]]
    labels = [
        rule.name if rule.group == USER else _GROUP_LABELS.get(rule.group, rule.group)
        for rule in rules
        if rule.origin != LEARNED
    ]
    overdrawn = alignment.old.log.log.overdrawn + alignment.new.log.log.overdrawn
    labels += ["progress"] * bool(overdrawn) + ["close numbers"] * bool(fired[""])
    labels += [f"the order of {alignment.reordered:,} line{'s' * (alignment.reordered > 1)}"] * bool(
        alignment.reordered
    )
    return list(filter(None, dict.fromkeys(labels)))


def _remarks(alignment: Alignment, items: list[Item], has_learned: bool) -> list[str]:
    remarks = []
    old, new = alignment.old.log.log.content, alignment.new.log.log.content
    if alignment.old.log.log.name == alignment.new.log.log.name or (
        isinstance(old, str) and isinstance(new, str) and os.path.samefile(old, new)
    ):
        remarks.append("Both sides are the same file.")
    if not alignment.exact:
        remarks.append(
            "The logs differ too much to align exactly, so lines may be reported "
            "that only shifted or that hold rare noise."
        )
    items = items[:STUDIED_LINES]
    noisy = sum(
        item.kind == "moved" or (bool(item.edits) and all(map(_looks_like_noise, item.edits))) for item in items
    )
    if not has_learned and noisy >= max(8, len(items) * 0.6):
        remarks.append(
            "Much of this looks like noise. Run the old code again and add --baseline RERUN, or see logdiff learn."
        )
    return remarks


def _left_out(items: list[Item], shown: list[Item]) -> list[str]:
    missing = sum(not item.folded for item in items) - sum(not item.folded for item in shown)
    return [f"{missing:,} more differing lines are not shown. The unified and JSON formats have them all."] * bool(
        missing and shown
    )


def _looks_like_noise(edit: tuple[str, str, str]) -> bool:
    return all(_VALUE.fullmatch(text.strip('"')) for text in edit[:2])
