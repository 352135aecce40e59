"""The old log on the left and the new one on the right. Long lines wrap, so that no change is cut off."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from logdiff.mask.visible import visible
from logdiff.render import Style, prose
from logdiff.render.rows import FileName, pieces_of, shown_rows, with_noise_folded
from logdiff.render.terminal import Piece, columns
from logdiff.report import Line, Report, Row

_SIGNS = {"same": "  ", "added": " +", "removed": "- ", "changed": "-+", "moved": "<>"}


def render(report: Report, style: Style) -> Iterator[str]:
    return prose.framed(report, _diff(report, style), style)


def _diff(report: Report, style: Style) -> Iterator[list[Piece]]:
    digits = len(str(max(report.old.lines, report.new.lines)))
    room = max(10, (style.width - 3) // 2 - digits - 3)
    if report.hunks:
        names = [
            _wrapped([Piece(side.name[-room:], "bold")], room + digits + 3)[0] for side in (report.old, report.new)
        ]
        yield [*names[0], Piece(" │ ", "dim"), *names[1]]
    for rows in shown_rows(with_noise_folded(report)):
        for row in rows:
            yield from _lines(row, report, digits, room)
        yield []


def _lines(row: Row | str, report: Report, digits: int, room: int) -> Iterator[list[Piece]]:
    blank = [Piece(" " * (digits + 3 + room))]
    if isinstance(row, FileName):
        yield [Piece(f"━━ {row}", "bold")]
        return
    if isinstance(row, str):
        left, right = _cell(None, " ", [Piece(f"⋮ {row}", "dim")], digits, room), []
    else:
        old, new = pieces_of(row, report)
        left = _cell(row.old, _SIGNS[row.kind][0], old, digits, room)
        right = _cell(row.new, _SIGNS[row.kind][1], new, digits, room)
        if row.remark:
            (right if new else left).extend(_cell(None, " ", [Piece(row.remark, "remark")], digits, room))
    for a, b in zip_longest(left, right):
        yield [*(a or blank), Piece(" │ ", "dim"), *(b or [])]


def _cell(line: Line | None, sign: str, pieces: list[Piece], digits: int, room: int) -> list[list[Piece]]:
    if not pieces:
        return []
    first, *rest = _wrapped(pieces, room)
    gutter = [Piece(f"{line.number if line else '':>{digits}} ", "dim"), Piece(f"{sign} ", pieces[0].look)]
    return [gutter + first, *([Piece(" " * (digits + 3)), *more] for more in rest)]


def _wrapped(pieces: list[Piece], room: int) -> list[list[Piece]]:
    """Lines of exactly `room` columns."""
    lines: list[list[Piece]] = [[]]
    used = 0
    for piece in pieces:
        text = visible(piece.text).replace("\t", "    ")
        while text:
            length, width = _fit(text, room - used)
            lines[-1].append(Piece(text[:length], piece.look))
            text, used = text[length:], used + width
            if text:
                lines[-1].append(Piece(" " * (room - used)))
                lines.append([])
                used = 0
    lines[-1].append(Piece(" " * (room - used)))
    return lines


def _fit(text: str, room: int) -> tuple[int, int]:
    """How many characters fit, and how many columns they take."""
    if text.isascii():
        return (min(len(text), room),) * 2
    width = 0
    for length, character in enumerate(text):
        if width + columns(character) > room:
            return length, width
        width += columns(character)
    return len(text), width
