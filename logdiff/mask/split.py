"""Turn a log into its table. Rules run once for each shape, and never see another rule's output."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logdiff.mask import golden, user_rules
from logdiff.mask.drafts import Drafts
from logdiff.mask.masking import masked
from logdiff.mask.memory import Memory
from logdiff.mask.message import Layout, Span, Spans
from logdiff.mask.rule import Rule
from logdiff.mask.shapes import cuts_hexadecimal, find_shapes, without_digits
from logdiff.mask.structure import Forms
from logdiff.mask.table import Group, Lines, Table, gathered
from logdiff.read.log import Log
from logdiff.redact import Redacted, redact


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

    @classmethod
    def of(cls, lines: Lines) -> Excerpt:
        return cls(lines.name, lines.text, lines.numbers, lines.total, lines.overdrawn)


class Splitter(NamedTuple):
    """What a config says about reading one log."""

    rules: Sequence[Rule]
    forms: Forms
    disabled: Sequence[str] = ()

    def redacted(self, text: bytes) -> Redacted:
        return redact(text, self.disabled, user_rules.Originals(text, self.rules).secrets())

    def split(self, excerpt: Excerpt, memory: Memory | None = None) -> Table:
        header = golden.header(excerpt.name, excerpt.text)
        secrets = self.redacted(golden.unspelled(excerpt.text) if header else excerpt.text)
        shapes = find_shapes(secrets.text)
        lines = Lines(excerpt.name, secrets.text, shapes.starts, *excerpt[2:], secrets.words, golden.version(header))
        originals = user_rules.Originals(lines.text, self.rules)
        dropped = originals.dropped() | dict.fromkeys(secrets.dropped, "private-key")
        dropped |= dict.fromkeys(range(len(header)), golden.RULE)
        drafts = Drafts(lines, shapes, originals.spans(), self.rules, memory or Memory())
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


def _variant(layout: Layout, line: bytes, more: Sequence[Span]) -> tuple[bytes, Spans]:
    return without_digits(line) if cuts_hexadecimal(more, line) else layout.shape, tuple(more)
