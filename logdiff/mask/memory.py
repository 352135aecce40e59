"""The runs of one program share most of their shapes, so rules need see each shape only in the first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from logdiff.mask.message import Layout, Spans
from logdiff.mask.rule import Rule
from logdiff.mask.spans import Sheet
from logdiff.mask.structure import Forms
from logdiff.mask.table import scatter, taken

Claimed: TypeAlias = tuple[bytes, Spans]  # a line, and the spans that no built-in rule may touch


class Memory:
    """For the logs of one comparison. Their tables share layouts, and with them all that is worked out for a layout."""

    def __init__(self) -> None:
        self._spans: dict[tuple[str, ...], dict[Claimed, Spans]] = defaultdict(dict)
        self._layouts: dict[tuple[bytes, Spans, str], Layout] = {}

    def spans(self, rules: Sequence[Rule], lines: Sequence[Claimed], copies: Sequence[int]) -> list[Spans]:
        """What the rules find in each line of a log, which has so many `copies` of it."""
        known = self._spans[tuple(rule.name for rule in rules)]
        if fresh := [line for line in lines if line not in known]:
            known.update(zip(fresh, _find(rules, fresh), strict=True))
        found = [known[line] for line in lines]
        for rule in [rule for rule in rules if rule.least > 1]:
            hits = [index for index, spans in enumerate(found) for span in spans if span.rule == rule.name]
            if 0 < sum(taken(copies, hits)) < rule.least:
                rules = [other for other in rules if other is not rule]
                scatter(found, hits, _find(rules, taken(lines, hits)))
        return found

    def layout(self, shape: bytes, spans: Spans, forms: Forms, dropped: str) -> Layout:
        if (key := (shape, spans, dropped)) not in self._layouts:
            self._layouts[key] = Layout.of(shape, spans, forms.of, dropped)
        return self._layouts[key]


def _find(rules: Iterable[Rule], lines: Sequence[Claimed]) -> list[Spans]:
    return Sheet([text for text, _ in lines]).find(rules, [spans for _, spans in lines])
