"""One value of one line, as the judge sees it."""

from __future__ import annotations

from typing import NamedTuple

from logdiff.mask import golden
from logdiff.mask.message import Span
from logdiff.mask.table import Table


class Value(NamedTuple):
    table: Table
    row: int
    span: Span
    text: str

    @property
    def is_placeholder(self) -> bool:
        return self.span.rule == golden.RULE
