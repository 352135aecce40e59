"""A table's rows as a report shows them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice

from logdiff.explain.sections import Sections
from logdiff.mask.message import decode
from logdiff.mask.rule import SECRET
from logdiff.mask.table import Rows, Table
from logdiff.report import Line, Mask


class Shown:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.sections = Sections(table)

    def numbers(self, rows: Iterable[int]) -> list[int]:
        return list(map(self.table.lines.numbers.__getitem__, rows))

    def rows_between(self, first: int, stop: int) -> range:
        """The rows of these line numbers."""
        return range(bisect_left(self.table.lines.numbers, first), bisect_left(self.table.lines.numbers, stop))

    def original(self, row: int) -> str:
        """The line as it was written, but for secrets and terminal codes."""
        return decode(self.table.lines.line(row))

    def texts(self, groups: Sequence[Rows], raw: bool) -> list[list[str]]:
        rows = list(chain.from_iterable(groups))
        texts = map(self.original, rows) if raw else iter(self.table.texts(rows))
        return [list(islice(texts, len(group))) for group in groups]

    def line(self, row: int, with_masks: bool) -> Line:
        masks = self.masks(row) if with_masks else ()
        return Line(self.table.lines.numbers[row], self.table.text(row), self.original(row), masks)

    def masks(self, row: int) -> list[Mask]:
        layout, line = self.table.layout(row), self.table.lines.line(row)
        if layout.dropped:
            return [Mask(0, len(decode(line)), layout.dropped, "")]
        masks = [
            Mask(s.start, s.end, s.rule, s.placeholder) for s in layout.spans if s.placeholder or s.kind == "spelling"
        ]
        start = -1
        while (start := line.find(SECRET.encode(), start + 1)) >= 0:
            if not any(mask.start <= start < mask.end for mask in masks):
                masks.append(Mask(start, start + len(SECRET), "secrets", SECRET))
        if not line.isascii():
            masks = [m._replace(start=len(decode(line[: m.start])), end=len(decode(line[: m.end]))) for m in masks]
        return sorted(masks)

    @cached_property
    def dropped(self) -> list[int]:
        """The numbers of the lines that rules leave out."""
        return self.numbers(self.table.rows_where(lambda layout: layout.dropped))
