"""Lay the differing lines out among their context."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise, repeat

from logdiff.align.alignment import Alignment
from logdiff.align.entry import Entry
from logdiff.align.sides import Side
from logdiff.explain.findings import describe
from logdiff.explain.items import Item
from logdiff.mask.engine import DROPPED
from logdiff.mask.trace import trace
from logdiff.report import Hunk, Line, Row, View

_LEAST_LINE_BYTES = 160  # what a spare line costs, however short


def make_hunks(alignment: Alignment, items: list[Item], view: View) -> list[Hunk]:
    if not items:
        return []
    old, new = alignment.old, alignment.new
    groups = list(_windows(items, view.context, old.log.log.line_count))
    near = {number for window, _ in groups for number in window}
    if view.spare:
        groups = list(zip(_widened([w for w, _ in groups], view.spare, old), [g for _, g in groups], strict=True))
    old.log.load(number for window, _ in groups for number in window)
    heads = [_head(window, group) for window, group in groups]
    heads = [None if head is before else head for before, head in pairwise([None, *heads])]
    shown = [number for window, _ in groups for number in window if old.log.texts[number] != DROPPED]
    shown += [head.number for head in heads if head]
    # A line that differs is no context, even where the view has no room for it as a change.
    told = {item.old.number for item in items if item.old}
    told.update(
        n for n in shown if (e := old.entry_at.get(n)) and (e.moved or not e.partner) and e not in alignment.excused
    )
    told -= {head.number for head in heads if head} - {n for window, _ in groups for n in window}
    opposite = {number: alignment.opposite(old, number) for number in shown if number not in told}
    old_lines = _lines(old, shown, view)
    new_lines = _lines(new, [*filter(None, opposite.values()), *(item.new.number for item in items if item.new)], view)

    def context(number: int) -> Row:
        return Row("same", old_lines[number], new_lines.get(opposite.get(number) or 0))

    def row(item: Item) -> Row:
        before = old_lines[item.old.number] if item.old else None
        after = new_lines[item.new.number] if item.new else None
        remark = item.remark or describe(item.edits)
        return Row(item.kind, before, after, item.change, remark, item.edits, item.revealed, item.folded)

    dropped = sorted({*old.survey.dropped, *(number for number, text in old.log.texts.items() if text == DROPPED)})
    hunks = []
    for (window, group), head in zip(groups, heads, strict=True):
        placed = [((n, 0), context(n)._replace(folded=n not in near)) for n in window if n in opposite]
        placed += [(item.place, row(item)) for item in group]
        placed.sort(key=lambda each: each[0])
        position = window.start - 1 - bisect_left(dropped, window.start)
        hunks.append(Hunk([row for _, row in placed], position, context(head.number) if head else None))
    return _with_new_blanks(hunks, new) if view.spare else hunks


def _with_new_blanks(hunks: list[Hunk], new: Side) -> list[Hunk]:
    """A blank line that only the new log has is no change, but it is part of the log."""
    held = {row.new.number for hunk in hunks for row in hunk.rows if row.new}

    def with_blanks(row: Row) -> Iterator[Row]:
        yield row
        for number in range(row.new.number + 1, new.log.log.line_count + 1) if row.new else ():
            if number in held or (line := _lines(new, [number], View())[number]).text:
                return
            yield Row("same", None, line, folded=row.folded)

    return [hunk._replace(rows=[each for row in hunk.rows for each in with_blanks(row)]) for hunk in hunks]


def _widened(windows: list[range], spare: int, old: Side) -> list[range]:
    """Each window grown alike, as far as the spare bytes go. They may touch, but stay apart to be cut one by one."""
    log = old.log.log
    lines = sum(map(len, windows)) + spare // max(_LEAST_LINE_BYTES, log.size // max(1, log.line_count))
    borders = [1, *((a.stop + b.start) // 2 for a, b in pairwise(windows)), log.line_count + 1]

    def grown(by: int) -> list[range]:
        bounded = zip(windows, pairwise(borders), strict=True)
        return [range(max(low, w.start - by), min(high, w.stop + by)) for w, (low, high) in bounded]

    return grown(bisect_right(range(log.line_count + 1), lines, key=lambda by: sum(map(len, grown(by)))) - 1)


def _windows(items: list[Item], context: int, line_count: int) -> Iterator[tuple[range, list[Item]]]:
    """The ranges of old lines to show, each with its items. Ranges that touch are joined."""
    start = stop = 0
    group: list[Item] = []
    for item in items:
        line = item.place[0]
        first = max(1, line - context + (item.old is None))
        if group and first > stop:
            yield range(start, stop), group
            group = []
        if not group:
            start = first
        stop = min(line + context, line_count) + 1
        group.append(item)
    yield range(start, stop), group


def _head(window: range, items: list[Item]) -> Entry | None:
    """The first line of the event in which the hunk's first difference lies, if the hunk does not show it."""
    head = items[0].old.head if items[0].old else items[0].entry.head.partner
    return head if head and head.number < window.start else None


def _lines(side: Side, numbers: Iterable[int], view: View) -> dict[int, Line]:
    wanted = sorted(set(numbers))
    side.log.load(wanted)
    texts = map(side.log.texts.__getitem__, wanted)
    masks = trace(side.log, wanted) if view.masks else repeat(())
    return dict(zip(wanted, map(Line, wanted, texts, side.log.originals(wanted), masks), strict=True))
