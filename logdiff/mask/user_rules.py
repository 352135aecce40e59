"""Apply users' rules. They see real lines, since a pattern of theirs may tell one digit from another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from logdiff.mask import patterns
from logdiff.mask.message import Layout, Span, decode
from logdiff.mask.rule import PLACEHOLDER, SECRET, USER, Kind, Rule
from logdiff.mask.spans import Unwrapped
from logdiff.mask.table import Table
from logdiff.mask.vocabulary import OUTCOME_WORD
from logdiff.pcre import compiled


class Originals:
    """The lines as users' rules see them: as written, less a CI prefix."""

    def __init__(self, text: bytes, rules: Sequence[Rule]) -> None:
        self._text = text
        self._rules = rules
        self._own = [rule for rule in rules if rule.group == USER]

    @cached_property
    def _unwrapped(self) -> Unwrapped:
        return Unwrapped(self._text.split(b"\n")[:-1], self._rules)

    @cached_property
    def _lines(self) -> list[str]:
        return decode(self._unwrapped.sheet.text).split("\n")[:-1]

    def secrets(self) -> Iterator[tuple[int, int]]:
        """Spans of the whole text."""
        found = self._spans([rule for rule in self._own if rule.placeholder == SECRET])
        offset = row = 0
        for wanted in sorted(found):
            for _ in range(wanted - row):
                offset = self._text.index(b"\n", offset) + 1
            row = wanted
            placed = self._unwrapped.in_whole_line(row, found[row])[: len(found[row])]
            yield from ((offset + span.start, offset + span.end) for span in placed)

    def spans(self) -> dict[int, list[Span]]:
        """By row, what users' rules and the built-in ones that need real digits pick out of the unwrapped line."""
        own = [
            rule
            for rule in self._own
            if (rule.action in ("mask", "keep") and rule.placeholder != SECRET) or rule.tolerance
        ]
        exact = [rule for rule in self._rules if rule.exact and compiled(rule.pattern).search(self._text)]
        found = self._spans(own)
        return self._unwrapped.sheet.find(exact, found) if exact else found

    def dropped(self) -> dict[int, str]:
        """The rows that users' rules leave out, each with the rule's name."""
        rules = [rule for rule in self._own if rule.action == "drop"]
        return {row: rule.name for rule in reversed(rules) for row in self._dropped_by(rule)}

    def _dropped_by(self, rule: Rule) -> Iterator[int]:
        """A block that never ends is kept, since a crash may be what cut it short."""
        starts = {row for row in patterns.matching_lines(rule, self._lines) if self._lines[row] or rule.until}
        if not rule.until:
            yield from starts
            return
        ends, opened = set(patterns.matching_lines(rule._replace(pattern=rule.until), self._lines)), None
        for row in sorted(starts | ends):
            if opened is not None and row in ends:
                yield from range(opened, row + 1)
                opened = None
            elif row in starts:
                opened = row

    def _spans(self, rules: Sequence[Rule]) -> dict[int, list[Span]]:
        found: dict[int, list[Span]] = {}
        for rule in rules:
            for row in patterns.matching_lines(rule, self._lines):
                spans = found.setdefault(row, [])
                for start, end in patterns.byte_spans(rule, self._lines[row]):
                    if not any(start < other.end and other.start < end for other in spans):
                        spans.append(_span(rule, start, end))
        return found


def varying(table: Table, rules: Sequence[Rule]) -> dict[int, list[Span]]:
    """By row, what `vary` rules pick out of the normalized line, as spans of the original."""
    rules = [rule for rule in rules if rule.action == "vary"]
    texts = table.texts(table.rows) if rules else []
    found: dict[int, list[Span]] = {}
    for rule in rules:
        for index in patterns.matching_lines(rule, texts):
            row, text = table.rows[index], texts[index].encode()
            spans, layout = found.setdefault(row, []), table.layout(row)
            for start, end in patterns.byte_spans(rule, texts[index]):
                span = _span(rule, in_original(layout, start, False), in_original(layout, end, True))
                free = not any(span.start < other.end and other.start < span.end for other in spans)
                settled = any(other[:2] == span[:2] and other.placeholder for other in layout.spans)
                if free and not settled and not OUTCOME_WORD.fullmatch(decode(text[start:end])):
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
