"""Judge a field of random tokens as a whole.

Rules go by looks, so now and then they miss a token, or cut it at a sign. The other lines of its field show what it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from logdiff.config import Config
from logdiff.mask.message import Field, Layout, Span, decode, trait
from logdiff.mask.randomness import is_unspeakable, looks_random
from logdiff.mask.table import Group, Revision, Table

_TOKENS = (re.compile(rb"[\w-]{8,}"), re.compile(rb"[\w+/-]{8,}"))
_SHORTEST = 8
_TRIES = 4  # for each line
_ID = "<ID>"
_UUID_DIGITS = 32
_SAMPLE = 50
_is_random_uuid = re.compile(rb"[0-9a-f]{12}4[0-9a-f]{3}[89ab][0-9a-f]{15}").fullmatch


class Tokens:
    def __init__(self, tables: Sequence[Table], config: Config) -> None:
        self._forms = config.splitter().forms
        self._shared = set(tables[0].messages).intersection(*(table.messages for table in tables[1:]))
        # By field and length. Of two samples, one that a rule masked is the one to keep.
        self._drawn = dict(sorted(chain.from_iterable(map(_samples, tables)), key=lambda each: each[1].placeholder))
        self._lengths = {length for _, length in self._drawn}
        self._with_ids = {field.message for (field, _), span in self._drawn.items() if span.placeholder}
        self._uuids = {
            field
            for field, length in (self._drawn if any(rule.name == "uuid" for rule in config.rules()) else ())
            if length == _UUID_DIGITS and _are_uuids({v for table in tables for v in table.values_of(field, _SAMPLE)})
        }
        self._with_ids.update(field.message for field in self._uuids)

    def completed(self, table: Table) -> Table:
        if not self._drawn:
            return table
        groups = list(map(self._joined, table.groups))
        table = table if groups == list(table.groups) else Table(table.lines, groups, table.fired)
        return table.revised(self._masked) if self._with_ids else table

    def _joined(self, group: Group) -> Group:
        """With a token as one value, if that makes it a line of a message that has such tokens."""
        layout = group.layout
        if layout.message in self._shared or layout.is_silent:
            return group
        for token in islice(self._candidates(layout), _TRIES):
            others = [span for span in layout.spans if span.rule and not span.overlaps([token])]
            whole = Layout.of(layout.shape, [*others, token], self._forms.of)
            fields = (Field(whole.message, slot) for slot, span in enumerate(whole.values) if span == token)
            if any((field, token.end - token.start) in self._drawn for field in fields):
                return Group(group.lines, whole, group.rows)
        return group

    def _candidates(self, layout: Layout) -> Iterator[Span]:
        places = dict.fromkeys(found.span() for pattern in _TOKENS for found in pattern.finditer(layout.shape))
        for token in (Span(*place) for place in places if place[1] - place[0] in self._lengths):
            inside = [span for span in layout.spans if span.start < token.end and token.start < span.end]
            is_whole = any(span.start <= token.start and token.end <= span.end for span in inside)
            is_free = all(span.placeholder in ("", _ID) and span.kind != "kept" for span in inside)
            if is_free and not is_whole and _is_no_name(layout, token):
                yield token

    def _masked(self, group: Group) -> Iterator[Revision]:
        layout = group.layout
        for slot, span in enumerate(layout.values if layout.message in self._with_ids else ()):
            if span.kind == "plain" and not span.placeholder and span.rule in ("", "random-token"):
                field = Field(layout.message, slot)
                like = self._drawn.get((field, span.end - span.start))
                if field in self._uuids:
                    uuid = Span(span.start, span.end, "object", "uuid", "<UUID>")
                    yield slot, [uuid if _is_random_uuid(value) else span for value in group.column(span)]
                elif like and like.placeholder and _is_no_name(layout, span):
                    yield slot, like._replace(start=span.start, end=span.end)


def _samples(table: Table) -> Iterator[tuple[tuple[Field, int], Span]]:
    for message, groups in table.messages.items():
        for layout in (group.layout for group in (*groups[:1], *groups[1:][-1:])):
            for slot, span in _drawn_values(layout):
                yield (Field(message, slot), span.end - span.start), span


@trait
def _drawn_values(layout: Layout) -> list[tuple[int, Span]]:
    def is_drawn(span: Span) -> bool:
        if span.kind == "plain":
            return span.end - span.start >= _SHORTEST and looks_random(_text(layout, span))
        return span.placeholder == _ID and span.kind == "object"

    return [(slot, span) for slot, span in enumerate(layout.values) if is_drawn(span)]


def _are_uuids(values: set[bytes]) -> bool:
    """One hash in 64 has the version and variant of a random UUID, so it takes several."""
    return len(values) > 1 and all(map(_is_random_uuid, values))


def _is_no_name(layout: Layout, span: Span) -> bool:
    text = _text(layout, span)
    return looks_random(text) or is_unspeakable(text) or bool(re.match(r"0+[-_][a-z]", text))


def _text(layout: Layout, span: Span) -> str:
    return decode(layout.shape[span.start : span.end])
