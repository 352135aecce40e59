"""The default format: one column, with both logs' line numbers."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.explain.changes import shortened
from logdiff.render import Style, prose
from logdiff.render.rows import FileName, pieces_of, shown_rows, with_noise_folded
from logdiff.render.terminal import Piece
from logdiff.report import Line, Report, Row


def render(report: Report, style: Style) -> Iterator[str]:
    if style.quiet:
        yield prose.verdict(report)
        return
    yield from prose.framed(report, _diff(report, style), style)


def _diff(report: Report, style: Style) -> Iterator[list[Piece]]:
    width = len(str(max(report.old.lines, report.new.lines)))
    for rows in shown_rows(with_noise_folded(report)):
        for row in rows:
            is_context = isinstance(row, Row) and row.kind == "same"
            for line in _lines(row, report, width):
                yield _within(line, style.width) if is_context and style.terminal else line
        yield []


def _within(line: list[Piece], width: int) -> list[Piece]:
    """Context that wraps would push the changes off the screen."""
    *gutter, (text, look) = line
    return [*gutter, Piece(shortened(text, max(20, width - sum(len(piece.text) for piece in gutter))), look)]


def _lines(row: Row | str, report: Report, width: int) -> Iterator[list[Piece]]:
    margin = " " * (2 * width + 5)
    if isinstance(row, FileName):
        yield [Piece(f"━━ {row}", "bold")]
        return
    if isinstance(row, str):
        yield [Piece(f"{margin}⋮ {row}", "dim")]
        return

    def gutter(sign: str, look: str, old: Line | None, new: Line | None) -> list[Piece]:
        numbers = " ".join(f"{line.number if line else '':>{width}}" for line in (old, new))
        return [Piece(sign, look), Piece(f" {numbers}  ", "dim")]

    old, new = pieces_of(row, report)
    if row.kind == "same":
        yield gutter(" ", "", row.old, row.new) + (new or old)
    else:
        moved = row.kind == "moved"
        if old:
            yield (gutter("<", "moved", row.old, None) if moved else gutter("-", "removed", row.old, None)) + old
        if new:
            yield (gutter(">", "moved", None, row.new) if moved else gutter("+", "added", None, row.new)) + new
    if row.remark:
        yield [Piece(margin + row.remark, "remark")]
