"""What reruns show, as plain data about fields and messages. Rows are those of the first old run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from logdiff.mask import quantities
from logdiff.mask.message import Field, Message
from logdiff.mask.vocabulary import OUTCOME_WORD

VARIES = "reruns"  # the rule of a value that is masked because it varies


class Range(NamedTuple):
    low: float
    high: float

    def holds(self, amount: float) -> bool:
        return self.low <= amount <= self.high


class Variation(NamedTuple):
    """The values that one field may take: a choice, a random token, an amount, or a list in any order."""

    seen: tuple[str, ...]  # a few values that it had
    choices: frozenset[str] = frozenset()
    alphabet: frozenset[str] = frozenset()
    lengths: range = range(0)
    bounds: Range | None = None
    by_row: Mapping[int, Range] = {}  # where each line has a level of its own
    spread: float = 1  # the largest amount to expect, in times the least; on one line, if `by_row`
    is_whole: bool = False  # the amount has no decimals
    is_set: bool = False
    fixed: frozenset[str] = frozenset()  # values that every run has, and that therefore count
    prefix: str = ""  # the words that every token starts with

    @property
    def is_amount(self) -> bool:
        return bool(self.bounds or self.by_row)

    @property
    def is_limited(self) -> bool:
        return bool(self.by_row or (self.bounds and self.bounds.high < inf))

    @property
    def examples(self) -> str:
        return ", ".join(
            value if len(value) <= 24 else value[:23] + "…" for value in list(dict.fromkeys(self.seen))[:3]
        )

    def allows(self, value: str, row: int | None = None) -> bool:
        if value in self.fixed:
            return False
        if self.alphabet and value not in self.choices:
            is_filler = len(value) > 3 and len(set(value)) == 1 and value.isalnum()
            fits = value.startswith(self.prefix) and len(value) in self.lengths and self.alphabet.issuperset(value)
            return fits and not is_filler and not OUTCOME_WORD.fullmatch(value)
        bounds = self.bounds if row is None else self.by_row.get(row, self.bounds)
        amount = quantities.amount(value) if bounds else None
        if not bounds or amount is None or (self.is_whole and "." in value):
            return value in self.choices
        return bounds.holds(amount) and any(quantities.are_alike(value, seen) for seen in self.seen)


class Lessons(NamedTuple):
    runs: int = 1  # of the old code, that taught something
    fields: Mapping[Field, Variation] = {}
    flaky: frozenset[Field] = frozenset()  # outcomes that are good in some runs and bad in others
    ties: Sequence[Sequence[tuple[int, int]]] = ()  # rows and slots whose values vary, and agree in each run
    fixed_order: frozenset[Message] = frozenset()  # messages with a set in braces that never changed its order
    counts: Mapping[int, Range] = {}  # by key, for lines that come and go: how many there may be
    shifts: Mapping[Message, Range] = {}  # for lines that change places: how many steady events they may pass
    in_step: bool = False  # no line changed places in three runs or more
    before: frozenset[tuple[Message, Message]] = frozenset()  # loose messages that keep their order within a job

    @property
    def loose(self) -> set[Field]:
        """The fields that are judged line by line, and cannot tell one line from another."""
        return {field for field, variation in self.fields.items() if variation.by_row or variation.is_set}
