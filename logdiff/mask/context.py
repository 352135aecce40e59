"""What a rule that looks at neighbouring lines is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from logdiff.mask.rule import Kind


class Context(NamedTuple):
    shapes: Sequence[str]  # of each row, without its CI prefix
    rows_with: Callable[[str], Sequence[int]]  # the rows whose shape holds a built-in pattern
    line: Callable[[int], str]  # a row with its real digits


class Found(NamedTuple):
    """Characters of a row. A rule that drops lines names only the row."""

    row: int
    start: int = 0
    end: int = 0
    kind: Kind | None = None  # if not the rule's own
