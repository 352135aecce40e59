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
_NUMBERS = re.compile(rb"(?:0+[dhm_])*[0.:,]+[a-z]{0,2}|(?![vV])[A-Za-z]{1,3}0{3,}|[0a-f]{4,}|[0A-F]{4,}")
_HEXADECIMAL = re.compile(rb"(?i)^[0a-f]*0[a-f][0a-f]*$")
_PROSE = re.compile(rb"(?<![^ ])[A-Za-z][a-z]+ [a-z]{2,}(?![^ ])|[\"'{]")
_NAMED = re.compile(r"(?:\w=|[a-z]: +|(?<![^ ])[A-Za-z][a-z]+ )$")
_LEVEL = re.compile(rf"(?i)\b(?:{LEVEL}|{SHORT_LEVEL})\b| [VDIWEF] ")
_DATE = re.compile(rb"(?:\d{4}|\d\d)?[-/.]?\d\d[-/.]?\d\d|20\d\d[-/.]\d{3}")
_OF_A_CLOCK = re.compile(rb"[:a-z]|\.\d{3}|\.\d+\.")
_EPOCH_DIGITS = 10
_MOST = 0.6
_FEW_MESSAGES, _MANY_MESSAGES = 3, 6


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
    unpadded = re.sub(r"(?<=[\[(/ ]) +", "", before.lstrip())
    signs = re.sub(r"<[A-Z]+>|[\w.$/-]+", "", unpadded)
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
    found: dict[Column, Rule] = {}

    def find(has_a_clock: bool) -> None:
        for column in differing.keys() - found.keys():
            a, b = before[column].values, after[column].values
            pairs = [(a[i], b[j]) for i, j in zip(olds, news, strict=True) if i in a and j in b]
            rule = _what_it_is(before[column], after[column], pairs, events, has_a_clock) if len(pairs) >= 2 else None
            if rule and rule in rules:
                found[column] = rule

    find(False)
    for column in differing.keys() - found.keys():
        if HEADER_CLOCK in rules and _is_date_of_a_clock(before[column], after[column], found):
            found[column] = HEADER_CLOCK
    if HEADER_CLOCK in found.values():  # which shows that the columns beside it are of a header too
        find(True)
    return found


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
    return {column: _in_digits(cells) for column, cells in found.items() if _is_shared(cells)}


def _in_digits(cells: _Cells) -> _Cells:
    """Without the letters that every value starts with, and in decimal if all are hexadecimal and of one length."""
    shapes = {layout.shape[span.start : span.end] for layout, span in cells.layouts}
    letters = {shape[: shape.index(b"0")] for shape in shapes}
    if len(letters) == 1 and not any(map(_HEXADECIMAL.search, shapes)):
        skip = len(letters.pop())
        return cells._replace(values={row: value[skip:] for row, value in cells.values.items()}) if skip else cells
    if len(set(map(len, shapes))) == 1 and all(re.fullmatch(rb"(?i)[0a-f]+", shape) for shape in shapes):
        return cells._replace(values={row: b"%d" % int(value, 16) for row, value in cells.values.items()})
    return cells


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
    old: _Cells, new: _Cells, pairs: Sequence[tuple[bytes, bytes]], events: Callable[[], int], has_a_clock: bool
) -> Rule | None:
    before, after = zip(*pairs, strict=True)
    distinct = {*before, *after}
    if sum(map(ne, before, after)) < _MOST * len(pairs):
        return None  # equal on many lines, so it is data, as simulated time is
    are_round = len(distinct) > 2 and all(value.isdigit() and value.endswith(b"0") for value in distinct)
    if are_round or all(is_http_status(decode(value)) for value in distinct):
        return None
    in_a_log_header = has_a_clock or _mostly(old, _has_a_level_or_a_time)
    # What stands before nearly every message of a log is a part of none.
    everywhere = _stands_before_any_message(old, before) and len(old.values) >= _MOST * events()
    set_off = everywhere or _mostly(old, _is_set_off)
    recurs = len(set(before)) * 2 <= len(pairs)
    like_a_time = all(len(value) >= 6 or not value.isdigit() for value in distinct)
    if _rises(old) and _rises(new) and not (recurs and _maps_one_to_one(pairs) and not like_a_time):
        is_an_uptime = everywhere and _mostly(old, _is_in_brackets) and not _shifted_alike(pairs)
        is_a_clock = (in_a_log_header and set_off) or is_an_uptime or (like_a_time and _is_no_listing(before, after))
        return HEADER_CLOCK if is_a_clock else None
    if any(not value.isdigit() and b":" not in value for value in distinct):
        return None  # a version or an amount
    if everywhere and like_a_time and not recurs and _shifted_alike(pairs):
        return HEADER_CLOCK  # of a log that is not in the order of time
    if len(set(before)) == 1 or len(set(after)) == 1:
        is_pid = all(3 <= len(value) <= (10 if everywhere else 7) and not value.endswith(b"00") for value in distinct)
        return HEADER_LABEL if is_pid and set_off and (in_a_log_header or everywhere) and len(distinct) == 2 else None
    redealt = recurs and set(before).isdisjoint(after) and min(map(len, distinct)) >= 3
    # Values that never recur map one to one whatever they are, so only their place can speak for them.
    is_placed = (set_off or in_a_log_header) if recurs else (in_a_log_header and _mostly(old, _is_set_off))
    return HEADER_LABEL if (_maps_one_to_one(pairs) or redealt) and is_placed else None


def _is_no_listing(before: Sequence[bytes], after: Sequence[bytes]) -> bool:
    """Sizes and prices can be sorted too. A clock has the form of one, or shows that one run came after the other."""
    olds, news = list(map(_as_time, before)), list(map(_as_time, after))
    return all(map(_OF_A_CLOCK.search, before)) or max(olds) < min(news) or max(news) < min(olds)


def _has_a_level_or_a_time(layout: Layout, span: Span) -> bool:
    return bool(_LEVEL.search(layout.text[:_HEADER_BYTES])) or "<TIMESTAMP>" in layout.text


def _is_in_brackets(layout: Layout, span: Span) -> bool:
    return bool(re.fullmatch(rb"[(\[] *", layout.shape[: span.start]))


def _stands_before_any_message(cells: _Cells, values: Sequence[bytes]) -> bool:
    """A few messages are enough for a constant that is followed by a different word in each, or for a bracket."""
    messages = len({layout.message for layout, _ in cells.layouts})
    words = {word for layout, span in cells.layouts for word in layout.shape[span.end :].split()[:1]}
    is_no_count = len(set(values)) == 1 and len(words) >= _FEW_MESSAGES and _mostly(cells, lambda _, span: span.start)
    return messages >= (_FEW_MESSAGES if is_no_count or _mostly(cells, _is_in_brackets) else _MANY_MESSAGES)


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
