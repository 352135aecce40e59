"""Turn a log into its table. Rules run once for each shape, and never see another rule's output."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, count, repeat
from typing import NamedTuple

from logdiff.mask import excerpts, frames, golden, tables, user_rules
from logdiff.mask.context import Context, Found
from logdiff.mask.library.ci import WRAPPING
from logdiff.mask.masking import masked
from logdiff.mask.message import Layout, Span, decode
from logdiff.mask.rule import USER, Rule
from logdiff.mask.shapes import Shapes, cuts_hexadecimal, find_shapes, without_digits
from logdiff.mask.spans import Unwrapped
from logdiff.mask.structure import Forms
from logdiff.mask.table import Group, Lines, Rows, Table, gathered, scatter
from logdiff.mask.user_rules import Own
from logdiff.pcre import compiled
from logdiff.read.log import Log
from logdiff.redact import Redacted, redact

_BY_CONTEXT: Mapping[str, Callable[[Context], Iterator[Found]]] = {
    "gutter": excerpts.gutter_numbers,
    "gutter-margin": excerpts.gutter_margins,
    "excerpt-line": excerpts.numbered_lines,
    "python-underline": excerpts.python_underlines,
    "progress-bar": frames.redrawn_bars,
    "table-measurement": tables.measured_cells,
}


class Excerpt(NamedTuple):
    """Some or all of a log's lines."""

    name: str
    text: bytes
    numbers: Sequence[int]
    total: int
    overdrawn: int

    @classmethod
    def whole(cls, log: Log) -> Excerpt:
        text = b"".join([block.text for block in log.blocks()])
        return cls(log.name, text, range(1, log.line_count + 1), log.line_count, log.overdrawn)


class Splitter(NamedTuple):
    """What a config says about reading one log."""

    rules: Sequence[Rule]
    forms: Forms
    disabled: Sequence[str] = ()

    def redacted(self, text: bytes) -> Redacted:
        return redact(text, self.disabled, user_rules.Originals(text, self.rules).secrets())

    def split(self, excerpt: Excerpt) -> Table:
        header = golden.header(excerpt.name, excerpt.text)
        secrets = self.redacted(golden.unspelled(excerpt.text) if header else excerpt.text)
        shapes = find_shapes(secrets.text)
        lines = Lines(excerpt.name, secrets.text, shapes.starts, *excerpt[2:], secrets.words, golden.version(header))
        originals = user_rules.Originals(lines.text, self.rules)
        dropped = originals.dropped() | dict.fromkeys(secrets.dropped, "private-key")
        dropped |= dict.fromkeys(range(len(header)), golden.RULE)
        drafts = _Drafts(lines, shapes, _with_exact_rules(lines, originals.spans(), self.rules), self.rules)
        table = masked(Table(lines, drafts.groups(dropped, self.forms), secrets.fired), self.rules)
        return self.relaid(table, user_rules.varying(table, self.rules))

    def relaid(self, table: Table, more: Mapping[int, Sequence[Span]]) -> Table:
        """The table with more values in some rows. They take the place of any that they overlap."""
        if not more:
            return table
        groups, lines = [], table.lines
        for group in table.groups:
            if more.keys().isdisjoint(group.rows):
                groups.append(group)
                continue
            layout = group.layout
            variants = (_variant(layout, lines.line(row), more.get(row, ())) for row in group.rows)
            for (shape, spans), rows in gathered(variants, group.rows).items():
                kept = [span for span in layout.spans if span.rule and not span.overlaps(spans)]
                groups.append(Group(lines, Layout.of(shape, [*kept, *spans], self.forms.of, layout.dropped), rows))
        return Table(lines, groups, table.fired)


class _Drafts:
    """The distinct shapes with the spans that rules find in them. A row with spans of its own counts as distinct."""

    def __init__(self, lines: Lines, shapes: Shapes, own: Sequence[Own], rules: Sequence[Rule]) -> None:
        self.lines, self.rules, self.shapes, self.of_row = lines, rules, list(shapes.distinct), list(shapes.of_row)
        variants: dict[tuple[bytes, tuple[Span, ...]], int] = {}
        for rows, spans, needs_letters in own:
            shape = without_digits(lines.line(rows[0])) if needs_letters else self.shapes[shapes.of_row[rows[0]]]
            variant = shape, tuple(spans)
            scatter(self.of_row, rows, repeat(variants.setdefault(variant, len(self.shapes) + len(variants))))
        self.shapes += (shape for shape, _ in variants)
        self.rows = {index: array("I", rows) for index, rows in gathered(self.of_row, count()).items()}
        self.unwrapped = Unwrapped(self.shapes, rules)
        taken = {index: list(spans) for (_, spans), index in variants.items()}
        if lines.golden:
            syntax = golden.Syntax(rules)
            for index, body in enumerate(self.unwrapped.sheet.lines):
                placeholders = list(syntax.spans(body))
                taken[index] = placeholders + [s for s in taken.get(index, ()) if not s.overlaps(placeholders)]
        on_shapes = [
            rule
            for rule in rules
            if rule.pattern and rule.action in ("mask", "drop") and rule.group != USER and not rule.exact
            if rule.name not in WRAPPING
        ]
        copies = [len(self.rows.get(index, ())) for index in range(len(self.shapes))]
        self.spans = self.unwrapped.sheet.find(on_shapes, taken, copies)

    def groups(self, dropped: dict[int, str], forms: Forms) -> list[Group]:
        dropping = {rule.name for rule in self.rules if rule.action == "drop"}
        pads = any(rule.name == "padding" for rule in self.rules)
        more = self._by_context(dropped)
        special = more.keys() | dropped.keys()
        groups = []
        for index, rows in self.rows.items():
            found = self.spans.get(index, [])
            drops = next((span.rule for span in found if span.rule in dropping), "")
            variants: Mapping[tuple[tuple[Span, ...], str], Rows] = {((), ""): rows}
            if special and not special.isdisjoint(rows):
                variants = gathered(((tuple(more.get(row, ())), dropped.get(row, "")) for row in rows), rows)
            for (late, rule), part in variants.items():
                spans = [] if drops else found + [span for span in late if not span.overlaps(found)]
                if pads and spans:
                    spans += _padding(self.unwrapped.sheet.lines[index], spans)
                spans = self.unwrapped.in_whole_line(index, spans)
                groups.append(Group(self.lines, Layout.of(self.shapes[index], spans, forms.of, rule or drops), part))
        return groups

    def _by_context(self, dropped: dict[int, str]) -> dict[int, list[Span]]:
        sheet = self.unwrapped.sheet

        def rows_with(pattern: str) -> list[int]:
            return sorted(chain.from_iterable(self.rows.get(index, ()) for index in sheet.lines_with(pattern)))

        def line(row: int) -> str:
            return decode(self.unwrapped.body(self.of_row[row], self.lines.line(row)))

        context = Context(list(map(list(map(decode, sheet.lines)).__getitem__, self.of_row)), rows_with, line)
        more: dict[int, list[Span]] = {}
        for rule in self.rules:
            for row, start, end, kind in (
                _BY_CONTEXT[rule.name](context)
                if rule.name in _BY_CONTEXT and not rule.pattern and sheet.has(rule.when)
                else ()
            ):
                if rule.action == "drop":
                    dropped.setdefault(row, rule.name)
                    continue
                start, end = (len(context.shapes[row][:at].encode()) for at in (start, end))
                span = Span(start, end, kind or rule.kind, rule.name, "  " if kind == "spelling" else rule.placeholder)
                if not span.overlaps(more.setdefault(row, [])):
                    more[row].append(span)
        return more


def _variant(layout: Layout, line: bytes, more: Sequence[Span]) -> tuple[bytes, tuple[Span, ...]]:
    return without_digits(line) if cuts_hexadecimal(more, line) else layout.shape, tuple(more)


def _with_exact_rules(lines: Lines, own: Sequence[Own], rules: Sequence[Rule]) -> list[Own]:
    """Some built-in rules must see the real digits. The few rows that they match are read by themselves."""
    exact = [rule for rule in rules if rule.exact and compiled(rule.when).search(lines.text)]
    matches = (match for rule in exact for match in compiled(rule.pattern).finditer(lines.text))
    rows = sorted({bisect_right(lines.starts, match.start()) - 1 for match in matches})
    spans = {row: each.spans for each in own for row in each.rows} if rows else {}
    taken = {index: spans[row] for index, row in enumerate(rows) if row in spans}
    found = Unwrapped(list(map(lines.line, rows)), rules).sheet.find(exact, taken) if rows else {}
    return [*own, *(Own([rows[index]], spans, index in taken) for index, spans in found.items())]


def _padding(body: bytes, spans: Sequence[Span]) -> list[Span]:
    """Runs of spaces beside a masked value. Those after a line's first value are the message's indentation."""
    if b"  " not in body:
        return []
    values = [span for span in spans if span.placeholder and span.kind != "spelling"]
    starts, ends = {span.start for span in values}, {span.end for span in values if span.start}
    runs = (Span(*run.span(), "spelling", "padding", " ") for run in re.finditer(rb"(?<=[^ ])  +", body))
    return [run for run in runs if (run.end in starts or run.start in ends) and not run.overlaps(spans)]
