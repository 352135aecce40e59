"""Put the page's rows in order, so that each finding, slower step and file has a row to lead to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from logdiff.mask.visible import visible
from logdiff.render.html.pieces import Cutter, NumberedPieces
from logdiff.report import Edit, Hunk, Report, Row


class PageRow(NamedTuple):
    """A row of the diff; or a `file`'s heading or `end`, `absent` lines, or a `notice` in the place of absent lines."""

    kind: str
    change: int | None = None
    folded: int = 0
    lines: int = 1
    old: NumberedPieces | None = None
    new: NumberedPieces | None = None
    remark: str = ""


class File(NamedTuple):
    name: str
    row: int
    clear: int
    likely_noise: int
    slower: int


class Layout:
    def __init__(self, report: Report) -> None:
        self.cutter = Cutter()
        self.rows: list[PageRow] = []
        self.files: list[File] = []  # of a folder
        self.row_of_change: dict[tuple[str, int], int] = {}  # by its file and its index
        self.row_of_note: dict[int, int] = {}
        self._report = report

        hunks: dict[str, list[Hunk]] = defaultdict(list)
        for hunk in report.hunks:
            hunks[hunk.file].append(hunk)
        changes: dict[str, list[int]] = defaultdict(list)
        for index, change in enumerate(report.changes):
            for file in (change.file, *(other.file for other in change.elsewhere)):
                changes[file].append(index)
        for file in dict.fromkeys([*hunks, *changes, *(note.file for note in report.notes)]):
            self._add_file(file, hunks[file], changes[file])

    def _add_file(self, file: str, hunks: list[Hunk], changes: list[int]) -> None:
        start = len(self.rows)
        notes = [index for index, note in enumerate(self._report.notes) if note.file == file]
        if file:
            noise = sum(self._report.changes[index].likely_noise for index in changes)
            self.files.append(File(file, start, len(changes) - noise, noise, len(notes)))
            self._add(PageRow("file", remark=visible(file)))
        last = self._add_hunks(hunks)
        if hunks and not file:  # a folder's report does not say how long each file is
            self._add_absent(self._report.old.lines - last)
        self._locate_changes(file, changes, start)
        self._locate_notes(notes, start)
        if file:
            self._add(PageRow("end", remark=visible(file)))

    def _add_hunks(self, hunks: Iterable[Hunk]) -> int:
        """Gives the number of the last old line."""
        done = 0
        for hunk in hunks:
            numbers = [row.old.number for row in hunk.rows if row.old] or [done]
            self._add_absent(numbers[0] - done - 1)
            for row in hunk.rows:
                self._add(PageRow(row.kind, row.change, int(row.folded), 1, *self.cutter.sides(row), _remark(row)))
            done = max(done, *numbers)
        return done

    def _locate_changes(self, file: str, changes: list[int], start: int) -> None:
        """A change lies at its first row that is not folded, or else at its first."""
        found: dict[int | None, int] = {}
        for at in sorted(range(start, len(self.rows)), key=lambda at: self.rows[at].folded):
            found.setdefault(self.rows[at].change, at)
        for index in changes:
            self.row_of_change[file, index] = found[index] if index in found else self._add(PageRow("notice", index))

    def _locate_notes(self, notes: list[int], start: int) -> None:
        if not notes:
            return
        of_reruns = {index for index, change in enumerate(self._report.changes) if change.rerun}
        rows = enumerate(self.rows[start:], start)
        found = {row.new[0]: at for at, row in rows if row.new and row.change not in of_reruns}
        for index in notes:
            note = self._report.notes[index]
            notice = PageRow("notice", remark=visible(f"new:{note.new[-1]} {note.summary}"))
            self.row_of_note[index] = found[note.new[-1]] if note.new[-1] in found else self._add(notice)

    def _add_absent(self, lines: int) -> None:
        if lines > 0:
            self._add(PageRow("absent", lines=lines))

    def _add(self, row: PageRow) -> int:
        self.rows.append(row)
        return len(self.rows) - 1


def _remark(row: Row) -> str:
    """The row's remark, unless the marked words say as much."""
    return "" if row.edits and not row.revealed and all(map(_is_plain_to_see, row.edits)) else visible(row.remark)


def _is_plain_to_see(edit: Edit) -> bool:
    return not edit.path and (edit.old + edit.new).isascii() and edit.old.strip() != edit.new.strip()
