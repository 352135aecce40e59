"""Apply users' rules. They see real lines, since a pattern of theirs may tell one digit from another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from io import BytesIO
from itertools import accumulate, count
from typing import NamedTuple

from logdiff.mask import patterns
from logdiff.mask.message import Layout, Span, decode
from logdiff.mask.rule import PLACEHOLDER, SECRET, USER, Kind, Rule
from logdiff.mask.shapes import cuts_hexadecimal, without_digits
from logdiff.mask.spans import Unwrapped
from logdiff.mask.table import Rows, Table, gathered
from logdiff.mask.vocabulary import OUTCOME_WORD


class Own(NamedTuple):
    """Rows of one shape, with spans that the built-in rules would not find in that shape."""

    rows: Rows
    spans: Sequence[Span]
    cuts_hexadecimal: bool = False


class Originals:
    """The lines as users' rules see them: as written, less a CI prefix. Lines that look alike to them are read once."""

    def __init__(self, text: bytes, rules: Sequence[Rule]) -> None:
        self._text = text
        self._rules = rules
        self._own = [r for r in rules if r.group == USER and (r.tolerance or not patterns.sees_placeholders(r))]

    @cached_property
    def _rows(self) -> dict[bytes, list[int]]:
        is_exact = any(map(patterns.tells_digits_apart, self._own))
        return gathered(BytesIO(self._text if is_exact else without_digits(self._text)), count())

    @cached_property
    def _unwrapped(self) -> Unwrapped:
        return Unwrapped([line[:-1] for line in self._rows], self._rules)

    @cached_property
    def _lines(self) -> list[str]:
        return decode(self._unwrapped.sheet.text).split("\n")[:-1]

    @cached_property
    def _copies(self) -> list[list[int]]:
        return list(self._rows.values())

    def secrets(self) -> Iterator[tuple[int, int]]:
        """Spans of the whole text."""
        found = self._spans([rule for rule in self._own if rule.placeholder == SECRET])
        starts = list(accumulate(map(len, BytesIO(self._text)), initial=0)) if found else []
        for index, spans in found.items():
            for span in self._unwrapped.in_whole_line(index, spans)[: len(spans)]:
                yield from ((starts[row] + span.start, starts[row] + span.end) for row in self._copies[index])

    def spans(self) -> list[Own]:
        """What users' rules pick out of the unwrapped lines."""
        rules = [rule for rule in self._own if rule.action != "drop" and rule.placeholder != SECRET]
        return [
            Own(self._copies[index], spans, cuts_hexadecimal(spans, self._unwrapped.sheet.lines[index]))
            for index, spans in self._spans(rules).items()
        ]

    def dropped(self) -> dict[int, str]:
        """The rows that users' rules leave out, each with the rule's name."""
        rules = [rule for rule in self._own if rule.action == "drop"]
        return {row: rule.name for rule in reversed(rules) for row in self._dropped_by(rule)}

    def _dropped_by(self, rule: Rule) -> Iterator[int]:
        """A block that never ends is kept, since a crash may be what cut it short."""
        starts = self._matching_rows(rule)
        if not rule.until:
            yield from starts
            return
        ends, opened = self._matching_rows(rule._replace(pattern=rule.until)), None
        for row in sorted(starts | ends):
            if opened is not None and row in ends:
                yield from range(opened, row + 1)
                opened = None
            elif row in starts:
                opened = row

    def _matching_rows(self, rule: Rule) -> set[int]:
        found = (index for index in patterns.matching_lines(rule, self._lines) if self._lines[index] or rule.until)
        return {row for index in found for row in self._copies[index]}

    def _spans(self, rules: Sequence[Rule]) -> dict[int, list[Span]]:
        found: dict[int, list[Span]] = {}
        for rule in rules:
            for index in patterns.matching_lines(rule, self._lines):
                spans = found.setdefault(index, [])
                for start, end in patterns.byte_spans(rule, self._lines[index]):
                    if not (span := _span(rule, start, end)).overlaps(spans):
                        spans.append(span)
        return found


def varying(table: Table, rules: Sequence[Rule]) -> dict[int, list[Span]]:
    """By row, what `vary` rules pick out of the normalized line, as spans of the original. Masks outrank tolerances."""
    rules = sorted((rule for rule in rules if rule.action == "vary"), key=lambda rule: bool(rule.tolerance))
    texts = table.texts(table.rows) if rules else []
    found: dict[int, list[Span]] = {}
    for rule in rules:
        for index in patterns.matching_lines(rule, texts):
            row, text = table.rows[index], texts[index].encode()
            spans, layout = found.setdefault(row, []), table.layout(row)
            for start, end in patterns.byte_spans(rule, texts[index]):
                span = _span(rule, in_original(layout, start, False), in_original(layout, end, True))
                settled = any(other[:2] == span[:2] and other.placeholder for other in layout.spans)
                if not span.overlaps(spans) and not settled and not OUTCOME_WORD.fullmatch(decode(text[start:end])):
                    spans.append(span)
    return found


def _span(rule: Rule, start: int, end: int) -> Span:
    if rule.action == "keep" or rule.tolerance:
        return Span(start, end, "kept", rule.name)
    kind: Kind = rule.kind if re.fullmatch(PLACEHOLDER, rule.placeholder) else "spelling"
    return Span(start, end, kind, rule.name, rule.placeholder)


def in_original(layout: Layout, position: int, is_end: bool) -> int:
    """A position within a placeholder is taken to its edge."""
    growth = 0
    for span in layout.spans:
        if span.placeholder or span.kind == "spelling":
            start, length = span.start + growth, len(span.placeholder.encode())
            if position < start or (position == start and (is_end or length)):
                break
            if position < start + length:
                return span.end if is_end else span.start
            growth += length - (span.end - span.start)
    return position - growth
