"""One log as the alignment sees it. What only some comparisons need is worked out when one asks."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from logdiff.align import events
from logdiff.align.threads import Threads, label_threads
from logdiff.config import Config
from logdiff.mask.table import Rows, Table, taken

NONE = -1


class Side:
    def __init__(self, table: Table, keys: array[int], config: Config) -> None:
        self.table = table
        self.rows = table.rows
        self.keys = keys  # equal for rows that may stand for each other
        self.partner = [NONE] * len(table)  # the row of the other log that stands for each
        self._config = config

    def keys_of(self, rows: Iterable[int]) -> array[int]:
        return array("Q", taken(self.keys, rows))

    def unmatched(self) -> list[int]:
        partner = self.partner
        return [row for row in self.rows if partner[row] == NONE] if NONE in partner else []

    def matched(self) -> list[int]:
        return [row for row, other in enumerate(self.partner) if other != NONE]

    @cached_property
    def starts(self) -> bytearray:
        return events.event_starts(self.table)

    def head(self, row: int) -> int:
        """The first row of this row's event."""
        return max(0, self.starts.rfind(1, 0, row + 1))

    @cached_property
    def threads(self) -> Threads:
        return label_threads(self.table, self.keys, self.starts, self._config)

    @cached_property
    def headings(self) -> Rows:
        return self.table.rows_where(events.is_heading)

    def heading(self, row: int) -> int | None:
        """The row that starts this row's section."""
        index = bisect_right(self.headings, row)
        return self.headings[index - 1] if index else None
