"""Lay the differing lines out among their context."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, repeat
from typing import NamedTuple

from logdiff.align.side import NONE
from logdiff.explain.changes import Wording, describe
from logdiff.explain.finding import Finding
from logdiff.explain.places import Places
from logdiff.judge.verdict import Verdict
from logdiff.mask.table import scatter
from logdiff.report import Edit, Hunk, Row, View


class Item(NamedTuple):
    """One differing line or pair of lines. A move makes two: where the line left, and where it arrives."""

    place: tuple[int, int]  # the number of the old line that it is, or follows; then its own, if it is only new
    old: int | None
    new: int | None
    verdict: Verdict
    change: int
    folded: bool


class Arrangement:
    def __init__(self, wording: Wording, findings: Sequence[Finding]) -> None:
        self.wording, self.findings = wording, findings
        self.old, self.new = wording.judgement.old, wording.judgement.new
        self._told = bytearray(len(self.old.table))  # old rows that differ, and so are no context
        self._gone = bytearray(len(self.old.table) + 1)
        parts = [part for finding in findings for part in finding.parts]
        self._places = Places(wording.judgement, parts)
        for verdict, olds, _ in parts:
            scatter(self._told, olds, repeat(1))
            if verdict.kind != "changed":
                scatter(self._gone, olds, repeat(1))

    def items(self, limit: int | None) -> list[Item]:
        """In the order of the old log. If there are too many, the unfolded rows of the top findings come first."""
        every = (
            item
            for folded in (False, True)
            for index, finding in enumerate(self.findings)
            for item in self._items(finding, index, folded)
        )
        return sorted(islice(every, limit), key=lambda item: item.place)

    def hunks(self, items: Sequence[Item], view: View, noted: Iterable[int]) -> list[Hunk]:
        """The old lines in `noted` are held too, whether or not they differ."""
        shown = self.wording.old
        groups = list(_windows(items, view.lines_around, self.old.table.lines.total)) if items else []
        groups += [(range(n, n + 1), []) for n in set(noted) if not any(n in window for window, _ in groups)]
        groups.sort(key=lambda group: (group[0].start, group[0].stop))
        if not groups:
            return []
        near = [window for window, _ in groups]
        lines = self.old.table.lines
        spare = view.spare_lines(len(lines.text), len(lines.numbers))
        wide = _widened(near, spare, lines.total) if view.spare else near
        hunks, last_head = [], None
        for (window, group), whole in zip(groups, wide, strict=True):
            placed = [(item.place, self._row(item, view)) for item in group]
            for row in shown.rows_between(whole.start, whole.stop):
                if not self._told[row] and not self.old.table.layout(row).dropped:
                    context = self._context(row, view)
                    placed.append(((self._number(row), 0), context._replace(folded=self._number(row) not in window)))
            rows = [row for _, row in sorted(placed, key=lambda each: each[0])]
            head = self._head(group[0], whole) if group else None
            heading = None if head is None or head == last_head else self._context(head, view)
            position = whole.start - 1 - bisect_left(shown.dropped, whole.start)
            hunks.append(
                Hunk(self._with_new_blanks(rows) if view.spare else rows, position, heading, context=view.lines_around)
            )
            last_head = head
        return hunks

    def _items(self, finding: Finding, index: int, folded: bool) -> Iterator[Item]:
        rows = islice(finding.rows(), finding.shown, None) if folded else islice(finding.rows(), finding.shown)
        for position, (verdict, old, new) in enumerate(rows):
            if verdict.kind == "moved" and old is not None and new is not None:
                numbers = self._number(old), self.new.table.lines.numbers[new]
                remarks = (f"moved to line {numbers[1]}", f"moved from line {numbers[0]}") if not position else ("", "")
                yield Item((numbers[0], 0), old, None, verdict._replace(remark=remarks[0]), index, folded)
                yield Item(self._place_of_new(new), None, new, verdict._replace(remark=remarks[1]), index, folded)
            elif old is not None:
                yield Item((self._number(old), 0), old, new, verdict, index, folded)
            elif new is not None:
                yield Item(self._place_of_new(new), None, new, verdict, index, folded)

    def _number(self, row: int) -> int:
        return self.old.table.lines.numbers[row]

    def _place_of_new(self, row: int) -> tuple[int, int]:
        """Additions follow the removals that they replace, unless they go on with the event of the line before."""
        after = self._places.before(row)
        goes_on = after != NONE and self._told[after] and self._places.has(self.new.head(row))
        rows = self.old.rows
        while not goes_on and (index := bisect_right(rows, after)) < len(rows) and self._gone[rows[index]]:
            after = self._gone.find(0, rows[index]) - 1
        return 0 if after == NONE else self._number(after), self.new.table.lines.numbers[row]

    def _row(self, item: Item, view: View) -> Row:
        verdict = item.verdict
        old = None if item.old is None else self.wording.old.line(item.old, view.masks)
        new = None if item.new is None else self.wording.new.line(item.new, view.masks)
        edits: Sequence[Edit] = ()
        if item.old is not None and item.new is not None:
            edits = verdict.edits if item.folded else self.wording.edits(verdict, item.old, item.new)
        remark = "" if item.folded else verdict.remark or describe(edits)
        return Row(verdict.kind, old, new, item.change, remark, list(edits), verdict.revealed, item.folded)

    def _context(self, row: int, view: View) -> Row:
        other = self.old.partner[row]
        new = None if other == NONE else self.wording.new.line(other, view.masks)
        return Row("same", self.wording.old.line(row, view.masks), new)

    def _head(self, item: Item, window: range) -> int | None:
        """The first line of the event in which the hunk's first difference lies, if the hunk does not show it."""
        head = self.new.partner[self.new.head(item.new or 0)] if item.old is None else self.old.head(item.old)
        return head if head != NONE and self._number(head) < window.start else None

    def _with_new_blanks(self, rows: Sequence[Row]) -> list[Row]:
        """A blank line of the new log is no change, but it is part of the log. It goes beside one of the old."""
        found: list[Row] = []
        blanks: list[Row] = []
        for row in rows:
            if blanks and row.kind == "same" and row.old and not row.old.text and not row.new:
                found.append(row._replace(new=blanks.pop(0).new))
            else:
                found += [*blanks, row]
                blanks = list(self._blanks_after(row))
        return found + blanks

    def _blanks_after(self, row: Row) -> Iterator[Row]:
        shown = self.wording.new
        for blank in shown.rows_between(row.new.number + 1, shown.table.lines.total + 1) if row.new else ():
            layout = shown.table.layout(blank)
            if not layout.is_silent or layout.dropped:
                break
            yield Row("same", None, shown.line(blank, False), folded=row.folded)


def _windows(items: Sequence[Item], context: int, line_count: int) -> Iterator[tuple[range, list[Item]]]:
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


def _widened(windows: list[range], spare: int, line_count: int) -> list[range]:
    """Each window grown alike, as far as the spare lines go. They may touch, but stay apart to be cut one by one."""
    lines = sum(map(len, windows)) + spare
    borders = [1, *((a.stop + b.start) // 2 for a, b in pairwise(windows)), line_count + 1]

    def grown(by: int) -> list[range]:
        bounded = zip(windows, pairwise(borders), strict=True)
        return [range(max(low, w.start - by), min(high, w.stop + by)) for w, (low, high) in bounded]

    return grown(bisect_right(range(line_count + 1), lines, key=lambda by: sum(map(len, grown(by)))) - 1)
