"""What the other lines of a field say about the values that differ in it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from logdiff.align.events import has_header
from logdiff.judge.columns import Column, header_columns
from logdiff.mask import quantities
from logdiff.mask.library.temporary import is_configured
from logdiff.mask.message import Field, Layout, decode
from logdiff.mask.randomness import could_be_ids, differ_by_chance, names_content
from logdiff.mask.table import Rows, Table, taken
from logdiff.mask.vocabulary import CODE_NAME, is_http_status

RANDOM = "a random-looking value differs"
DEALT = "the same values fell to other lines"

_SAMPLE = 200
_LEAST_SCATTER = 3
_LEAST_COLUMNS = 3
_LEAST_NUMBERED = 5
_OUTLIER = 10  # times the widest move among the rest of a field
_LINE = "line number"


class _Header(NamedTuple):
    column: Column


class Cells(NamedTuple):
    """The pairs of lines in which one field differs."""

    pairs: list[int]  # indexes into the message's pairs
    old: list[bytes]
    new: list[bytes]


class Suspicion(NamedTuple):
    why: str  # empty if the evidence is enough to call it noise
    topic: str
    exceptions: set[int]  # pairs that do not look like the rest


def differing_cells(old: Table, new: Table, field: Field, olds: Rows, news: Rows) -> Cells:
    """Values that are masked alike on both sides do not differ."""
    spans = (group.layout.values[field.slot] for table in (old, new) for group in table.messages[field.message])
    if len(masks := {span.placeholder + span.note for span in spans}) == 1 and "" not in masks:
        return Cells([], [], [])
    before, after = _compared(old, field, olds), _compared(new, field, news)
    differs = list(map(ne, before, after))
    return Cells(list(compress(count(), differs)), list(compress(before, differs)), list(compress(after, differs)))


def _compared(table: Table, field: Field, rows: Rows) -> list[bytes]:
    def view(layout: Layout) -> tuple[bytes, int, int]:
        span = layout.values[field.slot]
        return (span.placeholder + span.note).encode(), span.start, span.end

    text, views = table.lines.text, zip(taken(table.lines.starts, rows), table.column_of(view, rows), strict=True)
    return [mask or text[at + start : at + end] for at, (mask, start, end) in views]


def suspicions(
    old: Table, new: Table, differing: Mapping[Field, Cells], racy: bool
) -> Iterator[tuple[Field, Suspicion]]:
    """The fields that look like noise. Those that share a name, or a column of the header, are judged together."""
    pools: dict[Hashable, list[Field]] = defaultdict(list)
    numberings = _numberings(old) & _numberings(new) if differing else set()
    for field in differing:
        layout = old.messages[field.message][0].layout
        if numberings and header_columns(layout).get(field.slot) in numberings:
            yield field, Suspicion("the number only counts the lines off", "their numbers", set())
        elif layout.values[field.slot].kind in ("plain", "date"):
            pools[_column(layout, field.slot) or unnamed_column(field) or field].append(field)
    for column, fields in pools.items():
        layout = old.messages[fields[0].message][0].layout
        pairs = [pair for field in fields for pair in _sample(differing[field], _SAMPLE // len(fields) + 1)]
        lines = sum(len(group.rows) for field in fields for group in old.messages[field.message])
        changed = sum(len(differing[field].pairs) for field in fields)
        before = layout.before(layout.values[fields[0].slot])
        is_drawn = _is_an_id_of_the_run if len(fields) >= _LEAST_COLUMNS else differ_by_chance
        if column == _LINE:
            why = "" if _are_shifted(pairs) else None
        elif names_content(before) and len(set(pairs)) < _LEAST_SCATTER:
            why = None
        elif sum(map(is_drawn, *zip(*pairs, strict=True))) * 2 > len(pairs):
            why = RANDOM
        elif CODE_NAME.search(before) or all(is_http_status(value) for pair in pairs for value in pair):
            why = None
        elif (
            isinstance(column, _Header)
            and min(len(fields), len(set(pairs))) > 1
            and changed * 2 > _lines_with(old, column)
        ):
            why = "a column of the header differs under several messages"
        elif racy and all(sorted(old.values_of(field)) == sorted(new.values_of(field)) for field in fields):
            why = DEALT
        else:
            why = _by_amounts(set(pairs), changed * 2 > lines)
            if not why and racy and len(fields) == 1 and _total(old, fields[0]) == _total(new, fields[0]) != 0:
                why = "the same total fell to the lines in other shares"
        topic = column if isinstance(column, str) else "" if len(fields) > 1 else str(fields[0].message)
        for field in fields if why is not None else ():
            yield field, Suspicion(why or "", topic, _exceptions(differing[field], why, pairs) if why else set())


def holds_measurements(table: Table, field: Field) -> bool:
    """Whether the field has amounts that nobody would choose."""
    spans = (group.layout.values[field.slot] for group in table.messages.get(field.message, ()))
    return any(span.placeholder and not span.note for span in spans)


def unnamed_column(field: Field) -> tuple[int, str] | None:
    """What a bare number near the end of a line shares with its like in other messages, as in an access log."""
    pieces, slot = field.message.pieces, field.slot
    if slot < _LEAST_COLUMNS or len(pieces) - slot > _LEAST_COLUMNS + 1 or re.search(r"\w", pieces[slot]):
        return None
    return len(pieces) - slot, re.sub(r"[\w /.-]+", "", "\n".join(pieces[slot:]))


def _numberings(table: Table) -> set[Column]:
    """The columns that count the lines off. A line's number there says only where it stands.

    Each line must have a name of its own, or its number is all that tells it from the others.
    """
    numbers = defaultdict(list)
    for group, *others in table.messages.values():
        for slot, column in () if others or len(group.rows) > 1 else header_columns(group.layout).items():
            numbers[column].append(group.column(group.layout.values[slot])[0].lstrip(b"0"))
    return {
        column
        for column, values in numbers.items()
        if len(values) >= _LEAST_NUMBERED and set(values) == {b"%d" % (n + 1) for n in range(len(values))}
    }


def _column(layout: Layout, slot: int) -> Hashable:
    before = layout.before(layout.values[slot])[-60:]
    if re.search(r"\blines? (?:0+-+)?$", before):
        return _LINE
    if name := re.search(r"""([A-Za-z][\w.-]*)["']?(?:=|": ?)["']?(?:0+_)?$""", before):
        return name[1]
    column = header_columns(layout).get(slot)
    return _Header(column) if column and (has_header(layout) or re.fullmatch(r"\[[^\]]*", before)) else None


def _lines_with(table: Table, header: _Header) -> int:
    return sum(len(group.rows) for group in table.groups if header.column in header_columns(group.layout).values())


def _sample(cells: Cells, size: int) -> list[tuple[str, str]]:
    step = len(cells.pairs) // size + 1
    return list(zip(map(decode, cells.old[::step]), map(decode, cells.new[::step]), strict=True))


def _is_an_id_of_the_run(old: str, new: str) -> bool:
    """What stands under several messages need look less random."""
    return differ_by_chance(old, new) or could_be_ids(old, new)


def _total(table: Table, field: Field) -> int:
    """Of a few counts, as each worker of a pool gives at its end."""
    values = table.values_of(field, _SAMPLE)
    return sum(map(int, values)) if len(values) < _SAMPLE and all(v.isdigit() and len(v) < 12 for v in values) else 0


def _are_shifted(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether line numbers moved together, as they do below an edit."""
    shifts = Counter(int(new) - int(old) for old, new in set(pairs) if (old + new).isdigit())
    return shifts.total() == len(set(pairs)) and min(shifts.values()) >= 2


def _by_amounts(pairs: set[tuple[str, str]], on_most_lines: bool) -> str | None:
    if all(re.fullmatch(r"\d{5}", value) and not is_configured(value) for pair in pairs for value in pair):
        return "it may be a port that the system handed out"
    amounts = [(quantities.amount(old), quantities.amount(new)) for old, new in pairs]
    moves = [new - old for old, new in amounts if old is not None and new is not None]
    rising = sum(move > 0 for move in moves)
    scatters = len(moves) >= _LEAST_SCATTER and min(rising, len(moves) - rising) * 5 >= len(moves)
    return "it scatters both ways on most lines" if scatters and on_most_lines else None


def _exceptions(cells: Cells, why: str, pairs: Sequence[tuple[str, str]]) -> set[int]:
    """A value that falls to zero, or far out of the field's range, is news in the noisiest field."""
    if why == RANDOM:
        odd = {value for value in {*cells.old, *cells.new} if value.count(value[-1:]) * 10 > 8 * len(value)}
    else:
        seen = [amount for old, _ in pairs if (amount := quantities.amount(old)) is not None]
        low, high = min(seen, default=0), max(seen, default=0)
        amounts = {value: quantities.amount(decode(value)) for value in set(cells.new).difference(cells.old)}
        odd = {
            value
            for value, amount in amounts.items()
            if amount is None
            or (amount <= 0 and low > high - low)
            or abs(amount) > _OUTLIER * max(abs(low), abs(high), 1)
        }
    return {pair for pair, a, b in zip(*cells, strict=True) if a in odd or b in odd} if odd else set()
