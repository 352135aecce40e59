"""Find the clocks and labels that no rule names, from how a column of the header differs between two runs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from operator import le, ne
from typing import NamedTuple, TypeAlias

from logdiff.align.events import event_starts
from logdiff.mask.library.evidence import HEADER_CLOCK, HEADER_LABEL
from logdiff.mask.message import Layout, Span, decode, trait
from logdiff.mask.rule import Rule
from logdiff.mask.table import Group, Revision, Table, gathered
from logdiff.mask.vocabulary import LEVEL, SHORT_LEVEL, is_http_status

Column: TypeAlias = tuple[str, str]  # the signs before a value, and the one after it

_HEADER_BYTES = 160
_HEADER_WORDS = 8
_NUMBERS = re.compile(rb"(?:0+[dhm_])*[0.:,]+[a-z]{0,2}|[a-uA-U]0{3,}")
_PROSE = re.compile(rb"(?<![^ ])[A-Za-z][a-z]+ [a-z]{2,}(?![^ ])|[\"'{]")
_NAMED = re.compile(r"(?:\w=|[a-z]: |(?<![^ ])[A-Za-z][a-z]+ )$")
_LEVEL = re.compile(rf"(?i)\b(?:{LEVEL}|{SHORT_LEVEL})\b| [VDIWEF] ")
_DATE = re.compile(rb"(?:\d{4}|\d\d)?[-/.]?\d\d[-/.]?\d\d")
_EPOCH_DIGITS = 10
_MOST = 0.6
_MANY_MESSAGES = 6


class _Cells(NamedTuple):
    """One column of one log."""

    values: dict[int, bytes]  # by row
    layouts: list[tuple[Layout, Span]]


@trait
def header_columns(layout: Layout) -> Mapping[int, Column]:
    """The slots whose numbers stand before the message starts."""
    early = ((slot, span) for slot, span in enumerate(layout.values) if span.start <= _HEADER_BYTES)
    return {slot: column for slot, span in early if (column := _column(layout, span))}


def _column(layout: Layout, span: Span) -> Column | None:
    value = layout.shape[span.start : span.end]
    if span.placeholder or span.kind not in ("plain", "date", "label") or not _NUMBERS.fullmatch(value):
        return None
    if _PROSE.search(layout.shape, 0, span.start):
        return None
    before = layout.before(span)
    if len(before.split()) > _HEADER_WORDS or (_NAMED.search(before) and len(value) <= 8):
        return None
    signs = re.sub(r"(?<=[\[( ]) ", "", re.sub(r"<[A-Z]+>|[\w.$/-]+", "", re.sub("  +", " ", before.lstrip())))
    marks = "_" * before.endswith(("_", "-")) + "0" * (len(value) >= _EPOCH_DIGITS and value.isdigit())
    return signs + marks, decode(layout.shape[span.end : span.end + 1])


def noisy_columns(old: Table, new: Table, rules: Collection[Rule]) -> dict[Column, Rule]:
    if old.keys == new.keys:
        return {}
    before, after = _cells(old), _cells(new)
    differing = {
        column: HEADER_LABEL
        for column in before.keys() & after.keys()
        if Counter(before[column].values.values()) != Counter(after[column].values.values())
    }
    if not differing:
        return {}
    olds, news = _same_lines(masked_columns(old, differing), masked_columns(new, differing))
    events = cache(lambda: event_starts(old).count(1))
    found = {}
    for column in differing:
        a, b = before[column].values, after[column].values
        pairs = [(a[i], b[j]) for i, j in zip(olds, news, strict=True) if i in a and j in b]
        if len(pairs) >= 2 and (rule := _what_it_is(before[column], after[column], pairs, events)) in rules:
            found[column] = rule
    for column in differing.keys() - found.keys():
        if HEADER_CLOCK in rules and _is_date_of_a_clock(before[column], after[column], found):
            found[column] = HEADER_CLOCK
    return {column: rule for column, rule in found.items() if rule}


def masked_columns(table: Table, columns: Mapping[Column, Rule]) -> Table:
    def study(group: Group) -> Iterator[Revision]:
        for slot, column in header_columns(group.layout).items():
            if rule := columns.get(column):
                yield slot, Span(*group.layout.values[slot][:2], rule.kind, rule.name, rule.placeholder)

    return table.revised(study) if columns else table


def _cells(table: Table) -> dict[Column, _Cells]:
    found: dict[Column, _Cells] = defaultdict(lambda: _Cells({}, []))
    for group in table.groups:
        for slot, column in () if group.layout.is_silent else header_columns(group.layout).items():
            span = group.layout.values[slot]
            found[column].values.update(zip(group.rows, group.column(span), strict=True))
            found[column].layouts.append((group.layout, span))
    return {column: cells for column, cells in found.items() if _is_shared(cells)}


def _is_shared(cells: _Cells) -> bool:
    """A header stands before messages: several, or one with words in it."""
    return (
        len({layout.message for layout, span in cells.layouts if re.search(rb"[A-Za-z]{2}", layout.shape[span.end :])})
        >= 2
    )


def _same_lines(old: Table, new: Table) -> tuple[list[int], list[int]]:
    """Rows with equal keys, first with first."""
    copies = gathered(map(new.keys.__getitem__, new.rows), new.rows)
    olds: list[int] = []
    news: list[int] = []
    for key, rows in gathered(map(old.keys.__getitem__, old.rows), old.rows).items():
        others = copies.get(key, [])
        olds += rows[: len(others)]
        news += others[: len(rows)]
    return olds, news


def _what_it_is(
    old: _Cells, new: _Cells, pairs: Sequence[tuple[bytes, bytes]], events: Callable[[], int]
) -> Rule | None:
    pairs = [(a[1:], b[1:]) if a[:1] == b[:1] and a[:1].isalpha() else (a, b) for a, b in pairs]
    before, after = zip(*pairs, strict=True)
    if sum(map(ne, before, after)) < _MOST * len(pairs):
        return None  # equal on many lines, so it is data, as simulated time is
    distinct = {*before, *after}
    if (all(value.endswith(b"0") for value in distinct) and len(distinct) > 2) or all(
        is_http_status(decode(v)) for v in distinct
    ):
        return None
    in_a_log_header = _mostly(
        old, lambda layout, span: _LEVEL.search(layout.text[:_HEADER_BYTES]) or "<TIMESTAMP>" in layout.text
    )
    set_off = _mostly(old, _is_set_off)
    # What stands before nearly every message of a log is a part of none.
    everywhere = (
        len({layout.message for layout, _ in old.layouts}) >= _MANY_MESSAGES and len(old.values) >= _MOST * events()
    )
    in_a_log_header, set_off = in_a_log_header or everywhere, set_off or everywhere
    recurs = len(set(before)) * 2 <= len(pairs)
    like_a_time = all(len(value) >= 6 or not value.isdigit() for value in distinct)
    if _rises(old) and _rises(new) and not (recurs and _maps_one_to_one(pairs) and not like_a_time):
        return HEADER_CLOCK if (in_a_log_header and set_off) or like_a_time else None
    if any(not value.isdigit() and b":" not in value for value in distinct):
        return None  # a version or an amount
    if everywhere and like_a_time and not recurs and _shifted_alike(pairs):
        return HEADER_CLOCK  # of a log that is not in the order of time
    if len(set(before)) == 1 or len(set(after)) == 1:
        is_pid = all(3 <= len(value) <= (10 if everywhere else 7) and not value.endswith(b"00") for value in distinct)
        return HEADER_LABEL if is_pid and set_off and in_a_log_header and len(distinct) == 2 else None
    redealt = recurs and set(before).isdisjoint(after) and min(map(len, distinct)) >= 3
    is_label = (_maps_one_to_one(pairs) or redealt) and (recurs or (set_off and in_a_log_header))
    return HEADER_LABEL if is_label and (set_off or in_a_log_header) else None


def _mostly(cells: _Cells, test: Callable[[Layout, Span], object]) -> bool:
    return sum(bool(test(layout, span)) for layout, span in cells.layouts) * 2 > len(cells.layouts)


def _is_set_off(layout: Layout, span: Span) -> bool:
    """A number that runs into the message, as in "5000 rows read", is more likely its first word."""
    after = decode(layout.shape[span.end :][:_HEADER_BYTES])
    return not re.match(r" [A-Za-z]", after) or bool(
        _LEVEL.search(" ".join(["", *after.split()[:3], ""]).replace("error", ""))
    )


def _rises(cells: _Cells) -> bool:
    times = [_as_time(cells.values[row]) for row in sorted(cells.values)]
    return times[0] != times[-1] and sum(map(le, times, times[1:])) >= 0.9 * (len(times) - 1)


def _as_time(value: bytes) -> tuple[float, ...]:
    return tuple(map(float, re.findall(rb"\d+(?:\.\d+)?", value)))


def _maps_one_to_one(pairs: Sequence[tuple[bytes, bytes]]) -> bool:
    distinct = set(pairs)
    return len(distinct) <= 1.1 * min(len(dict(distinct)), len({after for _, after in distinct}))


def _shifted_alike(pairs: Sequence[tuple[bytes, bytes]]) -> bool:
    return all((a + b).isdigit() for a, b in pairs) and len({int(b) - int(a) for a, b in pairs}) == 1


def _is_date_of_a_clock(old: _Cells, new: _Cells, found: Mapping[Column, Rule | None]) -> bool:
    def beside_a_clock(layout: Layout, span: Span) -> bool:
        columns = header_columns(layout)
        clocks = [layout.values[slot] for slot in columns if found.get(columns[slot]) is HEADER_CLOCK]
        clocks += [other for other in layout.values if other.kind == "clock" or other.placeholder == "<TIMESTAMP>"]
        return any(0 <= other.start - span.end <= 2 or 0 <= span.start - other.end <= 2 for other in clocks)

    values = {*old.values.values(), *new.values.values()}
    return all(_DATE.fullmatch(value) and not (value.isdigit() and len(value) < 6) for value in values) and _mostly(
        old, beside_a_clock
    )
