"""The diff in fenced blocks, cut to a size so that the most important findings stay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from logdiff.render.markdown_text import code, diff_block, diff_line, size
from logdiff.render.prose import count
from logdiff.render.rows import FileName, pieces_of, shown_rows
from logdiff.report import Report, Row

Layout: TypeAlias = Callable[[Row | str, Report], list[str]]

_ROWS_PER_TURN = 8  # each finding gets this many rows before any gets more
_GAP_BYTES = 40
_BLOCK_BYTES = 40


class Entry(NamedTuple):
    """A row, as the lines that show it."""

    file: str
    hunk: int
    lines: list[str]
    rank: tuple[int, int, int]  # the lowest is the last to be cut


def numbered(row: Row | str, report: Report) -> list[str]:
    """The layout with both sides, and their line numbers."""
    width = len(str(max(report.old.lines, report.new.lines)))

    def line(sign: str, old: int | str, new: int | str, text: str) -> str:
        return diff_line(sign, f"{old:>{width}} {new:>{width}}  {text}")

    if isinstance(row, str):
        return [line("#", "", "", f"⋮ {row}")]
    old, new = _texts(row, report)
    if row.kind == "same":
        return [line(" ", row.old.number if row.old else "", row.new.number if row.new else "", new or old)]
    lines = [line("-", row.old.number, "", old)] if row.old else []
    lines += [line("+", "", row.new.number, new)] if row.new else []
    return lines + [line("#", "", "", row.remark)] * bool(row.remark)


def before(row: Row | str, report: Report) -> list[str]:
    return _one_side(row, "-", _texts(row, report)[0]) if isinstance(row, Row) and row.old else []


def after(row: Row | str, report: Report) -> list[str]:
    return _one_side(row, "+", _texts(row, report)[1]) if isinstance(row, Row) and row.new else []


def blocks(report: Report, layout: Layout, room: int, max_rows: int | None = None) -> tuple[list[str], int]:
    """A block for each file, within `room` bytes in all, and the number of rows that were cut."""
    entries = list(_entries(report, layout))
    kept = _chosen(entries, room, max_rows)
    lines: list[str] = []
    for file, group in groupby(range(len(entries)), lambda index: entries[index].file):
        if kept.intersection(indexes := list(group)):
            lines += [code(file), ""] * bool(file) + diff_block(list(_with_gaps(entries, indexes, kept)))
    return lines, len(entries) - len(kept)


def _texts(row: Row, report: Report) -> list[str]:
    return ["".join(piece.text for piece in side) for side in pieces_of(row, report)]


def _one_side(row: Row, sign: str, text: str) -> list[str]:
    return [diff_line(" " if row.kind == "same" else sign, text)]


def _entries(report: Report, layout: Layout) -> Iterator[Entry]:
    rows_of: Counter[int] = Counter()
    for file, hunks in groupby(report.hunks, lambda hunk: hunk.file):
        for number, rows in enumerate(shown_rows(report._replace(hunks=list(hunks)))):
            # Context belongs to the change before it or, at the start of a hunk, to the first one.
            change = next(row.change for row in rows if isinstance(row, Row) and row.change is not None)
            for row in rows:
                own = row.change if isinstance(row, Row) else None
                change = change if own is None else own
                if not isinstance(row, FileName) and (lines := layout(row, report)):
                    yield Entry(file, number, lines, (rows_of[change] // _ROWS_PER_TURN, own is None, change))
                    rows_of[change] += own is not None


def _chosen(entries: Sequence[Entry], room: int, max_rows: int | None) -> set[int]:
    kept: set[int] = set()
    files = set()
    for index in sorted(range(len(entries)), key=lambda index: entries[index].rank)[:max_rows]:
        entry = entries[index]
        room -= size(entry.lines) + _GAP_BYTES * (index - 1 not in kept or entries[index - 1].hunk != entry.hunk)
        if entry.file not in files:
            files.add(entry.file)
            room -= size([code(entry.file)]) + _BLOCK_BYTES + 2 * _GAP_BYTES
        if room < 0:
            break
        kept.add(index)
    return kept


def _with_gaps(entries: Sequence[Entry], indexes: list[int], kept: set[int]) -> Iterator[str]:
    for shown, group in groupby(indexes, kept.__contains__):
        run = [entries[index] for index in group]
        if not shown:
            yield diff_line("#", f"⋮ {count(len(run), 'line')} cut")
            continue
        for position, entry in enumerate(run):
            if position and entry.hunk != run[position - 1].hunk:
                yield diff_line("#", "⋮")
            yield from entry.lines
