"""Run the built-in rules on a log's shapes, and group its rows by the layouts that result."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, count, repeat

from logdiff.mask import excerpts, frames, golden, tables
from logdiff.mask.context import Context, Found
from logdiff.mask.library.ci import WRAPPING
from logdiff.mask.memory import Memory
from logdiff.mask.message import Span, Spans, decode
from logdiff.mask.rule import USER, Rule
from logdiff.mask.shapes import Shapes, without_digits
from logdiff.mask.spans import Unwrapped
from logdiff.mask.structure import Forms
from logdiff.mask.table import Group, Lines, Rows, gathered, scatter, taken
from logdiff.mask.user_rules import Own
from logdiff.pcre import compiled

_BY_CONTEXT: Mapping[str, Callable[[Context], Iterator[Found]]] = {
    "gutter": excerpts.gutter_numbers,
    "gutter-margin": excerpts.gutter_margins,
    "excerpt-line": excerpts.numbered_lines,
    "python-underline": excerpts.python_underlines,
    "progress-bar": frames.redrawn_bars,
    "table-measurement": tables.measured_cells,
}


class Drafts:
    """The distinct shapes with the spans that rules find in them. A row with spans of its own counts as distinct."""

    def __init__(self, lines: Lines, shapes: Shapes, own: Sequence[Own], rules: Sequence[Rule], memory: Memory) -> None:
        self.lines, self.rules, self.memory = lines, rules, memory
        self.shapes, self.of_row = list(shapes.distinct), list(shapes.of_row)
        variants: dict[tuple[bytes, Spans], int] = {}
        for rows, spans, needs_letters in _with_exact_rules(lines, own, rules):
            shape = without_digits(lines.line(rows[0])) if needs_letters else self.shapes[shapes.of_row[rows[0]]]
            variant = shape, tuple(spans)
            scatter(self.of_row, rows, repeat(variants.setdefault(variant, len(self.shapes) + len(variants))))
        self.shapes += (shape for shape, _ in variants)
        self.rows = {index: array("I", rows) for index, rows in gathered(self.of_row, count()).items()}
        self.unwrapped = Unwrapped(self.shapes, rules)
        sheet = self.unwrapped.sheet
        claimed: list[Spans] = [()] * len(shapes.distinct) + [spans for _, spans in variants]
        if lines.golden:
            claimed = list(map(golden.Syntax(rules).before, sheet.lines, claimed))
        on_shapes = [
            rule
            for rule in rules
            if rule.pattern and rule.action in ("mask", "drop") and rule.group != USER and not rule.exact
            if rule.name not in WRAPPING
        ]
        copies = [len(self.rows.get(index, ())) for index in range(len(self.shapes))]
        self.spans = memory.spans(sheet.that_apply(on_shapes), list(zip(sheet.lines, claimed, strict=True)), copies)

    def groups(self, dropped: dict[int, str], forms: Forms) -> list[Group]:
        dropping = {rule.name for rule in self.rules if rule.action == "drop"}
        pads = any(rule.name == "padding" for rule in self.rules)
        more = self._by_context(dropped)
        special = more.keys() | dropped.keys()
        groups = []
        for index, rows in self.rows.items():
            found = self.spans[index]
            drops = next((span.rule for span in found if span.rule in dropping), "")
            variants: Mapping[tuple[Spans, str], Rows] = {((), ""): rows}
            if special and not special.isdisjoint(rows):
                variants = gathered(((tuple(more.get(row, ())), dropped.get(row, "")) for row in rows), rows)
            for (late, rule), part in variants.items():
                spans = [] if drops else [*found, *(span for span in late if not span.overlaps(found))]
                if pads and spans:
                    spans += _padding(self.unwrapped.sheet.lines[index], spans)
                spans = self.unwrapped.in_whole_line(index, spans)
                layout = self.memory.layout(self.shapes[index], tuple(spans), forms, rule or drops)
                groups.append(Group(self.lines, layout, part))
        return groups

    def _by_context(self, dropped: dict[int, str]) -> dict[int, list[Span]]:
        sheet = self.unwrapped.sheet

        def rows_with(pattern: str) -> list[int]:
            return sorted(chain.from_iterable(self.rows.get(index, ()) for index in sheet.lines_with(pattern)))

        def line(row: int) -> str:
            return decode(self.unwrapped.body(self.of_row[row], self.lines.line(row)))

        context = Context(taken(list(map(decode, sheet.lines)), self.of_row), rows_with, line)
        more: dict[int, list[Span]] = {}
        for rule in self.rules:
            applies = rule.name in _BY_CONTEXT and not rule.pattern and sheet.has(rule.when)
            for row, start, end, kind in _BY_CONTEXT[rule.name](context) if applies else ():
                if rule.action == "drop":
                    dropped.setdefault(row, rule.name)
                    continue
                start, end = (len(context.shapes[row][:at].encode()) for at in (start, end))
                span = Span(start, end, kind or rule.kind, rule.name, "  " if kind == "spelling" else rule.placeholder)
                if not span.overlaps(more.setdefault(row, [])):
                    more[row].append(span)
        return more


def _with_exact_rules(lines: Lines, own: Sequence[Own], rules: Sequence[Rule]) -> list[Own]:
    """Some built-in rules must see the real digits. The few rows that they match are read by themselves."""
    exact = [rule for rule in rules if rule.exact and compiled(rule.when).search(lines.text)]
    matches = (match for rule in exact for match in compiled(rule.pattern).finditer(lines.text))
    rows = sorted({bisect_right(lines.starts, match.start()) - 1 for match in matches})
    if not rows:
        return list(own)
    claimed = {row: tuple(each.spans) for each in own for row in each.rows}
    found = Unwrapped(list(map(lines.line, rows)), rules).sheet.find(exact, [claimed.get(row, ()) for row in rows])
    return [*own, *(Own([row], spans, row in claimed) for row, spans in zip(rows, found, strict=True) if spans)]


def _padding(body: bytes, spans: Sequence[Span]) -> list[Span]:
    """Runs of spaces beside a masked value. Those after a line's first value are the message's indentation."""
    if b"  " not in body:
        return []
    values = [span for span in spans if span.placeholder and span.kind != "spelling"]
    starts, ends = {span.start for span in values}, {span.end for span in values if span.start}
    runs = (Span(*run.span(), "spelling", "padding", " ") for run in re.finditer(rb"(?<=[^ ])  +", body))
    return [run for run in runs if (run.end in starts or run.start in ends) and not run.overlaps(spans)]
