"""Find the line that now names another process, port, buffer or token than the one that it named.

Unlike an object's id, most such values can be handed out again. So a line counts only if both of its values are known
from other lines, and only if few lines are wrong.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

from logdiff.align.match import Match
from logdiff.align.side import NONE
from logdiff.judge.lessons import VARIES
from logdiff.judge.verdict import Difference, Ruling, Verdict
from logdiff.mask.message import Layout, Span, decode, trait
from logdiff.mask.randomness import looks_random
from logdiff.mask.table import Group, Table, gathered, taken
from logdiff.report import Edit

_LEAST_NUMBER, _LEAST_TOKEN = 3, 8  # characters
_MOST_WRONG = 2


class _Mention(NamedTuple):
    row: int  # of the old log
    old: bytes
    new: bytes
    is_unique: bool  # never handed out twice


class _Wrong(NamedTuple):
    mention: _Mention
    expected: _Mention  # the first to have its old value
    actual: _Mention  # and the first to have its new one


def crossed_values(match: Match) -> Iterator[Difference]:
    old, new = match.old, match.new
    if match.out_of_order or old.table.lines.golden or not (_has_repeats(old.table) or _has_repeats(new.table)):
        return
    wrong = list(islice(_wrong(sorted(_mentions(match))), _MOST_WRONG + 1))
    # Lines that read the same may have changed places unseen.
    if len(wrong) > _MOST_WRONG or len({old.keys[each.mention.row] for each in wrong}) < len(wrong):
        return
    for mention, expected, actual in wrong:
        was, now = (
            "one of its own" if first is mention else f"that of line {new.table.lines.numbers[old.partner[first.row]]}"
            for first in (expected, actual)
        )
        edit = Edit(decode(mention.old if expected is mention else expected.new), decode(mention.new))
        verdict = Verdict("changed", Ruling(why=f"the value is now {now}, not {was}"), (edit,))
        yield Difference(verdict, [mention.row], [old.partner[mention.row]])


def _wrong(mentions: Sequence[_Mention]) -> Iterator[_Wrong]:
    olds: dict[bytes, _Mention] = {}
    news: dict[bytes, _Mention] = {}
    for mention in mentions:
        if mention.old != mention.new:
            expected, actual = olds.setdefault(mention.old, mention), news.setdefault(mention.new, mention)
            if expected is not actual and (mention.is_unique or mention not in (expected, actual)):
                yield _Wrong(mention, expected, actual)


def _has_repeats(table: Table) -> bool:
    columns = (group.column(group.layout.values[slot]) for group in table.groups for slot in _drawn(group.layout))
    values = [value for column in columns for value in column]
    return len(set(values)) < len(values)


def _mentions(match: Match) -> Iterator[_Mention]:
    old, new, partner = match.old.table, match.new.table, match.old.partner
    for _, layout, rows in (group for group in old.groups if _drawn(group.layout)):
        matched = [row for row in rows if partner[row] != NONE]
        for other, olds in gathered(map(new.layout, taken(partner, matched)), matched).items():
            for slot, is_unique in _drawn(layout).items() if other.message == layout.message else ():
                before = Group(old.lines, layout, olds).column(layout.values[slot])
                after = Group(new.lines, other, taken(partner, olds)).column(other.values[slot])
                yield from map(_Mention, olds, before, after, repeat(is_unique))


@trait
def _drawn(layout: Layout) -> dict[int, bool]:
    """The slots of such values, each with whether they are unique."""
    unique = {slot: True for slot, span in enumerate(layout.values) if _is_a_token(layout, span)}
    return unique | {slot: False for slot, span in enumerate(layout.values) if _is_handed_out(layout, span)}


def _is_a_token(layout: Layout, span: Span) -> bool:
    is_unnamed = span.rule in ("", "random-token", VARIES) and span.end - span.start >= _LEAST_TOKEN
    return span.placeholder == "<TMP>" or (is_unnamed and looks_random(decode(layout.shape[span.start : span.end])))


def _is_handed_out(layout: Layout, span: Span) -> bool:
    """An address after "at" is that of a repr, and its object may be gone by the next line."""
    is_a_buffer = span.rule == "pointer" and not layout.shape.endswith(b"at ", 0, span.start)
    is_named = is_a_buffer or span.placeholder == "<PORT>" or span.kind in ("process", "label")
    return bool(span.placeholder) and is_named and span.end - span.start >= _LEAST_NUMBER
