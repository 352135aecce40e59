"""Turn a log into its table. Rules run once for each shape, and never see another rule's output."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from logdiff.mask import excerpts, frames, golden, tables, user_rules
from logdiff.mask.context import Context, Found
from logdiff.mask.library.ci import WRAPPING
from logdiff.mask.masking import masked
from logdiff.mask.message import Layout, Span, decode
from logdiff.mask.rule import USER, Rule
from logdiff.mask.shapes import find_shapes, without_digits
from logdiff.mask.spans import Unwrapped
from logdiff.mask.structure import Forms
from logdiff.mask.table import Group, Lines, Rows, Table, gathered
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
        drafts = _Drafts(lines, shapes.distinct, shapes.of_row, originals.spans(), self.rules)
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
            variants = (
                (without_digits(lines.line(row)), tuple(more[row])) if row in more else (layout.shape, ())
                for row in group.rows
            )
            for (shape, spans), rows in gathered(variants, group.rows).items():
                kept = [span for span in layout.spans if span.rule and not _overlaps(span, spans)]
                groups.append(Group(lines, Layout.of(shape, [*kept, *spans], self.forms.of, layout.dropped), rows))
        return Table(lines, groups, table.fired)


class _Drafts:
    """The distinct shapes with the spans that rules find in them. A row with spans of its own counts as distinct."""

    def __init__(
        self,
        lines: Lines,
        shapes: list[bytes],
        of_row: Sequence[int],
        own: Mapping[int, Sequence[Span]],
        rules: Sequence[Rule],
    ) -> None:
        self.lines, self.rules, self.shapes, self.of_row = lines, rules, list(shapes), list(of_row)
        variants: dict[tuple[bytes, tuple[Span, ...]], int] = {}
        for row, spans in own.items():
            variant = without_digits(lines.line(row)), tuple(spans)
            self.of_row[row] = variants.setdefault(variant, len(shapes) + len(variants))
        self.shapes += (shape for shape, _ in variants)
        self.rows = {index: array("I", rows) for index, rows in gathered(self.of_row, count()).items()}
        self.unwrapped = Unwrapped(self.shapes, rules)
        taken = {index: list(spans) for (_, spans), index in variants.items()}
        if lines.golden:
            syntax = golden.Syntax(rules)
            for index, body in enumerate(self.unwrapped.sheet.lines):
                placeholders = list(syntax.spans(body))
                taken[index] = placeholders + [s for s in taken.get(index, ()) if not _overlaps(s, placeholders)]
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
                spans = [] if drops else found + [span for span in late if not _overlaps(span, found)]
                if pads and spans:
                    spans += _padding(self.unwrapped.sheet.lines[index], spans)
                spans = self.unwrapped.in_whole_line(index, spans)
                groups.append(Group(self.lines, Layout.of(self.shapes[index], spans, forms.of, rule or drops), part))
        return groups

    def _by_context(self, dropped: dict[int, str]) -> dict[int, list[Span]]:
        sheet = self.unwrapped.sheet

        def rows_with(pattern: str) -> list[int]:
            indexes = {index for index, _, _ in sheet.matches(pattern)}
            return sorted(chain.from_iterable(self.rows.get(index, ()) for index in indexes))

        def line(row: int) -> str:
            return decode(self.unwrapped.body(self.of_row[row], self.lines.line(row)))

        context = Context(list(map(list(map(decode, sheet.lines)).__getitem__, self.of_row)), rows_with, line)
        more: dict[int, list[Span]] = {}
        for rule in self.rules:
            for row, start, end, kind in (
                _BY_CONTEXT[rule.name](context) if rule.name in _BY_CONTEXT and not rule.pattern else ()
            ):
                if rule.action == "drop":
                    dropped.setdefault(row, rule.name)
                    continue
                start, end = (len(context.shapes[row][:at].encode()) for at in (start, end))
                span = Span(start, end, kind or rule.kind, rule.name, "  " if kind == "spelling" else rule.placeholder)
                if not _overlaps(span, more.setdefault(row, [])):
                    more[row].append(span)
        return more


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


def _padding(body: bytes, spans: Sequence[Span]) -> list[Span]:
    """Runs of spaces beside a masked value. Those after a line's first value are the message's indentation."""
    if b"  " not in body:
        return []
    values = [span for span in spans if span.placeholder and span.kind != "spelling"]
    starts, ends = {span.start for span in values}, {span.end for span in values if span.start}
    runs = (Span(*run.span(), "spelling", "padding", " ") for run in re.finditer(rb"(?<=[^ ])  +", body))
    return [run for run in runs if (run.end in starts or run.start in ends) and not _overlaps(run, spans)]
