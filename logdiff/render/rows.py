"""What the formats for people share: which rows to show, and which words in them to mark."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from logdiff.judge.words import Difference, differences
from logdiff.render import prose
from logdiff.render.terminal import Piece
from logdiff.report import Change, Hunk, Line, Report, Row

_LONG_LINE = 600
_KEPT_AROUND = 120


class FileName(str):
    """Stands before the rows of each file of a folder."""


def shown_rows(report: Report) -> Iterator[list[Row | str]]:
    """Each hunk's rows, with a note in the place of those that are left out."""
    announced = set()
    file = section = ""
    for hunk in report.hunks:
        if all(row.folded or row.change is None for row in hunk.rows):
            continue
        shown = list(_without_folded(report, hunk))
        rows: list[Row | str] = [*([FileName(hunk.file)] if hunk.file != file else []), *_heading(hunk, shown)]
        file = hunk.file
        for index, group in groupby(shown, lambda row: row.change if isinstance(row, Row) else None):
            rows += group
            last = rows[-1]
            if index is not None and index not in announced and isinstance(last, Row):
                # What is said of a whole finding follows its first lines, and does not come between them.
                announced.add(index)
                change = report.changes[index]
                remarks = [last.remark, *_about(change), prose.section(change) * (change.section != section)]
                rows[-1], section = last._replace(remark="; ".join(filter(None, remarks))), change.section
        yield rows


def with_noise_folded(report: Report) -> Report:
    """For formats that list likely noise apart from the diff."""

    def folded(row: Row) -> Row:
        return row._replace(folded=True) if row.change is not None and report.changes[row.change].likely_noise else row

    return report._replace(hunks=[hunk._replace(rows=list(map(folded, hunk.rows))) for hunk in report.hunks])


def text_of(line: Line, report: Report) -> str:
    return line.original if report.raw else line.text


def pieces_of(row: Row, report: Report) -> tuple[list[Piece], list[Piece]]:
    """The old and the new side of a row. A side that the row lacks is empty."""
    if row.kind == "changed" and row.old and row.new:
        revealed = None if report.raw else row.revealed
        old, new = revealed or (text_of(row.old, report), text_of(row.new, report))
        found = changed_words(old, new, row)
        return _marked(old, [d[:2] for d in found], "removed"), _marked(new, [d[2:] for d in found], "added")
    look = "" if row.kind == "same" else row.kind
    old_side, new_side = (
        [Piece(_elided(text_of(line, report), row.kind), look)] if line else [] for line in (row.old, row.new)
    )
    return old_side, new_side


def changed_words(old: str, new: str, row: Row) -> list[Difference]:
    """Where two texts of a changed row differ. Some differ in their noise too, and then only the edits count."""
    found = differences(old, new)
    edited = (
        d
        for d in found
        if any(_overlap(old[d[0] : d[1]], a) and _overlap(new[d[2] : d[3]], b) for a, b, _ in row.edits)
    )
    return list(edited) or found


def _about(change: Change) -> Iterator[str]:
    if change.times > 1:
        yield prose.size(change) + " in all" * (not change.elsewhere)
    if change.accepted:
        yield "accepted"
    if change.kind == "truncated":
        yield change.summary
    yield change.why
    if place := change.place:
        yield f"at {place.path}:{place.line}" + " (touched by this change)" * place.touched


def _heading(hunk: Hunk, shown: list[Row | str]) -> Iterator[Row | str]:
    """It is that of the hunk's first difference, and so of no use if that is folded."""
    if hunk.heading and hunk.heading.old and not next(row for row in hunk.rows if row.change is not None).folded:
        yield hunk.heading
        first = next((row.old.number for row in shown if isinstance(row, Row) and row.old), 0)
        if (between := first - hunk.heading.old.number - 1) > 0:
            yield f"{prose.count(between, 'line')} of the same event"


def _without_folded(report: Report, hunk: Hunk) -> Iterator[Row | str]:
    """A folded row takes its context with it."""
    rows = hunk.rows
    while rows[-1].change is None and rows[-1].old and not rows[-1].old.text:
        rows = rows[:-1]
    marks = bytes(row.change is not None and not row.folded for row in rows)

    def is_shown(at: int) -> bool:
        return not rows[at].folded and marks.find(1, max(0, at - hunk.context), at + hunk.context + 1) >= 0

    start = next(filter(is_shown, range(len(rows))))
    for shown, indexes in groupby(range(start, len(rows)), is_shown):
        run = [rows[at] for at in indexes]
        if shown:
            yield from run
        elif folded := [report.changes[row.change] for row in run if row.change is not None]:
            yield _more(folded)
        elif run[-1] is not rows[-1]:
            yield prose.count(len(run), "line")


def _more(changes: list[Change]) -> str:
    """`changes` has that of each folded row."""
    if all(change.likely_noise for change in changes):
        return f"{prose.count(len(changes), 'line')} of likely noise"
    more = prose.count(len(changes), "more line")
    if all(change.kind in ("truncated", "removed") and change.times == 1 for change in changes):
        return f"{more} that only the old log has"
    return f"{more} with a change that is shown already"


def _overlap(part: str, edit: str) -> bool:
    part, edit = part.strip(), edit.strip().strip('"')
    return part in edit or edit in part


def _marked(text: str, spans: list[tuple[int, int]], look: str) -> list[Piece]:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [Piece(text[done:start], look), Piece(text[start:end], f"{look}-word")]
        done = end
    pieces.append(Piece(text[done:], look))
    if len(text) <= _LONG_LINE:
        return pieces
    return [piece._replace(text=_elided(piece.text, "same" if piece.look == look else look)) for piece in pieces]


def _elided(text: str, kind: str) -> str:
    """Long text without its middle. Text that differs is cut much later than text that does not."""
    keep = _KEPT_AROUND if kind == "same" else 2000
    if len(text) <= 3 * keep:
        return text
    return f"{text[:keep]} …{len(text) - 2 * keep:,} characters… {text[-keep:]}"
