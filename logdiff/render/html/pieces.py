"""Cut a line into pieces that can show it both as it was written and normalized, with its changed words marked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import TypeAlias

from logdiff.judge.words import differences
from logdiff.mask.visible import visible
from logdiff.render.rows import changed_words
from logdiff.report import Line, Mask, Row

# Plain text, or the text with the index of its mask, if any, and 1 if it is a changed word.
Piece: TypeAlias = str | tuple[str, int | None, int]
NumberedPieces: TypeAlias = tuple[int, list[Piece]]


class Cutter:
    def __init__(self) -> None:
        self.masks: dict[tuple[str, str], int] = {}  # the index of each rule and placeholder that was met

    def sides(self, row: Row) -> tuple[NumberedPieces | None, NumberedPieces | None]:
        if row.kind != "changed" or not row.old or not row.new:
            return self._cut(row.old, []) if row.old else None, self._cut(row.new, []) if row.new else None
        old, new = row.revealed or (row.old.text, row.new.text)
        found = changed_words(old, new, row)
        return (
            self._cut(row.old._replace(text=old), [d[:2] for d in found]),
            self._cut(row.new._replace(text=new), [d[2:] for d in found]),
        )

    def _cut(self, line: Line, changed: Sequence[tuple[int, int]]) -> NumberedPieces:
        """`changed` holds spans of the normalized text."""
        pieces: list[Piece] = []
        done = shift = 0  # how much of the original is cut, and how much further on that is in the normalized text
        for start, end, rule, placeholder in _masks(line):
            pieces += _words(line.text, done + shift, start + shift, changed)
            first, last = start + shift, start + shift + len(placeholder)
            index = self.masks.setdefault((rule, placeholder), len(self.masks))
            marked = any(a < last and first < b for a, b in changed)
            pieces.append((visible(line.original[start:end]), index, int(marked)))
            done, shift = end, last - end
        pieces += _words(line.text, done + shift, len(line.text), changed)
        return line.number, pieces


def _masks(line: Line) -> Sequence[Mask]:
    """What turns the original into the text. A report may lack masks, and a row may reveal what one of them hid."""
    rebuilt, done = "", 0
    for start, end, _, placeholder in line.masks:
        rebuilt += line.original[done:start] + placeholder
        done = end
    if rebuilt + line.original[done:] == line.text:
        return line.masks
    masks = []
    for start, end, first, last in differences(line.original, line.text):
        kept = len(commonprefix([line.original[start:end], line.text[first:last]]))  # as of name_0x<ADDR>
        rule = next((mask.rule for mask in line.masks if mask.start < end and start < mask.end), "")
        masks.append(Mask(start + kept, end, rule, line.text[first + kept : last]))
    return masks


def _words(text: str, start: int, end: int, changed: Sequence[tuple[int, int]]) -> Iterator[Piece]:
    for first, last in changed:
        if max(first, start) < min(last, end):
            if start < first:
                yield visible(text[start:first])
            first, start = max(first, start), min(last, end)
            yield visible(text[first:start]), None, 1
    if start < end:
        yield visible(text[start:end])
