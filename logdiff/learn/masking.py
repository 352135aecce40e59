"""Revise a table by what was learned about its fields."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence

from logdiff.judge.lessons import VARIES, Variation
from logdiff.mask.masking import AMOUNTS, TIMES
from logdiff.mask.message import Field, Span, decode
from logdiff.mask.moments import DAY, moment
from logdiff.mask.table import Group, Revision, Table


def with_lessons(table: Table, fields: Mapping[Field, Sequence[Variation]]) -> Table:
    """Masks the values that a variation allows, and shows the ones that none does."""

    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            variations = fields.get(Field(group.layout.message, slot), ())
            if variations and not variations[0].by_row and not variations[0].is_set:
                values = group.column(span)
                views = {value: _view(span, decode(value).strip(), variations) for value in set(values)}
                yield slot, list(map(views.__getitem__, values))

    return table.revised(study) if fields else table


def _view(span: Span, value: str, variations: Sequence[Variation]) -> Span:
    first = variations[0]
    if span.kind == "time" and first.fixed:
        return span.kept("kept") if _is_another_date(value, first.seen[0]) else span
    if first.fixed and not (first.alphabet or first.bounds or first.choices):
        return span.kept("kept") if value in first.fixed else span
    if span.placeholder and span.kind not in AMOUNTS:
        # Now and then a random number has the form of a time.
        is_drawn = span.kind in TIMES and first.alphabet and first.allows(value)
        return Span(span.start, span.end, "noise", VARIES, "<VAR>") if is_drawn else span
    if not any(variation.allows(value) for variation in variations):
        return span.kept("kept")
    return (
        span._replace(note="")
        if span.placeholder
        else Span(span.start, span.end, "noise", VARIES, _placeholder(span, value))
    )


def _placeholder(span: Span, value: str) -> str:
    """One that the same field's masked values have, so that it is still one message."""
    if span.kind not in AMOUNTS:
        return "<VAR>"
    return {"duration": "<DURATION>", "clock-duration": "<DURATION>", "rate": "<RATE>"}.get(span.rule, "<NUM>")


def _is_another_date(value: str, fixed: str) -> bool:
    """Quick reruns share the present by accident, and then the new run has the present too."""
    now, was, present = moment(value), moment(fixed), moment(str(int(time.time())))
    return bool(now and was and present and abs(now.since(was)) > 30 * DAY and abs(now.since(present)) > 2 * DAY)
