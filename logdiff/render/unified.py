"""A unified diff that `patch` can apply to the normalized old log. It holds the changes, and none of the noise."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from logdiff.mask.visible import visible
from logdiff.render import Style
from logdiff.render.rows import text_of
from logdiff.render.terminal import Piece, paint
from logdiff.report import Report, Row, View

_LOOKS = {"-": "removed", "+": "added", " ": ""}


def widen(view: View) -> View:
    return view._replace(rows=None)


def render(report: Report, style: Style) -> Iterator[str]:
    yield from (visible(f"Not compared: {error}") for error in report.errors)
    for change in report.changes:
        if not change.old and not change.new:
            yield visible(f"Only in {(report.new if change.kind == 'added' else report.old).name}: {change.file}")
    file, growth = None, 0
    for hunk in report.hunks:
        if hunk.file != file:
            file, growth = hunk.file, 0
            for sign, side in (("---", report.old), ("+++", report.new)):
                yield paint([Piece(f"{sign} {posixpath.join(side.name, file) if file else side.name}", "bold")], style)
        lines = list(_lines(hunk.rows, report))
        old, new = (sum(sign != other for sign, _ in lines) for other in "+-")
        heading = f" {hunk.heading.old.text[:80]}" if hunk.heading and hunk.heading.old else ""
        header = f"@@ -{_range(hunk.position, old)} +{_range(hunk.position + growth, new)} @@"
        yield paint([Piece(header, "remark"), Piece(heading)], style)
        for sign, text in lines:
            # A program that reads this needs the exact text, control characters and all.
            yield paint([Piece(sign + text, _LOOKS[sign])], style) if style.colour or style.terminal else sign + text
        growth += new - old


def _lines(rows: list[Row], report: Report) -> Iterator[tuple[str, str]]:
    """Within each run of changes, the removed lines come first."""
    added: list[tuple[str, str]] = []
    for row in rows:
        if row.kind == "same":
            yield from added
            added = []
        if row.old:
            yield " " if row.kind == "same" else "-", text_of(row.old, report)
        if row.new and row.kind != "same":
            added.append(("+", row.revealed[1] if row.revealed and not report.raw else text_of(row.new, report)))
    yield from added


def _range(before: int, length: int) -> str:
    return str(before + 1) if length == 1 else f"{before + bool(length)},{length}"
