"""One log as columns. Rows that share a layout are read alike, so little Python code runs for each."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from functools import cached_property
from itertools import chain, compress, islice, repeat
from operator import call, mod
from typing import NamedTuple, TypeAlias, TypeVar

from xxhash import xxh3_64_intdigest

from logdiff.mask.message import Field, Layout, Message, Reader, Span, decode
from logdiff.mask.moments import Moment, moment

T = TypeVar("T")
Rows: TypeAlias = Sequence[int]

_PIECE_LINES = 4096


class Lines(NamedTuple):
    """A log's text, without its secrets. A row is an index among these lines."""

    name: str
    text: bytes
    starts: Sequence[int]  # of each row, and of the one after the last
    numbers: Sequence[int]  # each row's line in the file; lines that were set aside have no row
    total: int  # lines in the file
    overdrawn: int = 0  # lines that lost progress frames
    secret_words: Mapping[int, tuple[int, ...]] = {}  # by row, the hashes of redacted values that are plain words
    golden: int = 0  # the version of its format, if it is a golden file

    def line(self, row: int) -> bytes:
        return self.text[self.starts[row] : self.starts[row + 1] - 1]


class Group(NamedTuple):
    """The rows that share a layout."""

    lines: Lines
    layout: Layout
    rows: Rows

    def column(self, span: Span) -> list[bytes]:
        """For each row, its bytes in this span."""
        text, starts, start, end = self.lines.text, self.lines.starts, span.start, span.end
        return [text[(at := starts[row]) + start : at + end] for row in self.rows]


# Another view of the value in one slot: the same for a whole group, or one for each of its rows.
Revision: TypeAlias = tuple[int, "Span | Sequence[Span]"]


class Table:
    """Immutable: whatever learns more about the values makes a revised table, which shares the rest."""

    def __init__(self, lines: Lines, groups: Sequence[Group], fired: frozenset[str] = frozenset()) -> None:
        self.lines = lines
        self.groups = groups
        self.fired = fired  # the rules that applied without leaving a span

    def __len__(self) -> int:
        return len(self.lines.numbers)

    def revised(self, study: Callable[[Group], Iterable[Revision]]) -> Table:
        revisions = [dict(study(group)) for group in self.groups]
        if not any(revisions):
            return self
        groups: list[Group] = []
        for group, revision in zip(self.groups, revisions, strict=True):
            groups += _revised(group, revision) if revision else (group,)
        return Table(self.lines, groups, self.fired)

    def column_of(self, trait: Callable[[Layout], T], rows: Rows | None = None) -> list[T]:
        """For each of these rows, or of all. The trait is worked out once for a group."""
        indexes = taken(self.group_of, range(len(self)) if rows is None else rows)
        traits = {index: trait(self.groups[index].layout) for index in set(indexes)}
        return [traits[index] for index in indexes]

    def rows_where(self, test: Callable[[Layout], object], among: Rows | None = None) -> Rows:
        if among is not None:
            return list(compress(among, self.column_of(test, among)))
        passing = [group.rows for group in self.groups if test(group.layout)]
        return range(len(self)) if len(passing) == len(self.groups) else sorted(chain.from_iterable(passing))

    def cut(self, read: Callable[[Layout], Reader], rows: Rows | None = None) -> Iterator[tuple[bytes, ...]]:
        """For each of these rows, or of all, what its layout's reader takes from it."""
        starts = self.lines.starts if rows is None else taken(self.lines.starts, rows)
        return map(call, self.column_of(read, rows), repeat(self.lines.text), starts)

    @cached_property
    def group_of(self) -> Sequence[int]:
        column = [0] * len(self)
        for index, group in enumerate(self.groups):
            for row in group.rows:
                column[row] = index
        return column

    @cached_property
    def keys(self) -> array[int]:
        """Equal for lines of one message whose unmasked values are equal."""
        return self.value_keys(lambda layout: layout.digest)

    def value_keys(self, seed: Callable[[Layout], int], rows: Rows | None = None) -> array[int]:
        """A hash of each row's unmasked values."""
        values = map(b"\n".join, self.cut(lambda layout: layout.read_compared, rows))
        return array("Q", map(xxh3_64_intdigest, values, self.column_of(seed, rows)))

    @cached_property
    def rows(self) -> Rows:
        """Those that are compared: neither blank nor dropped."""
        return self.rows_where(lambda layout: not layout.is_silent)

    @cached_property
    def messages(self) -> Mapping[Message, Sequence[Group]]:
        found = defaultdict(list)
        for group in self.groups:
            if not group.layout.is_silent:
                found[group.layout.message].append(group)
        return dict(found)

    def rows_of(self, message: Message) -> list[int]:
        """Group by group, as `values_of` gives them."""
        return list(chain.from_iterable(group.rows for group in self.messages.get(message, ())))

    def keys_of(self, message: Message) -> Sequence[int]:
        return taken(self.keys, self.rows_of(message))

    def values_of(self, field: Field, limit: int | None = None) -> list[bytes]:
        columns = (group.column(group.layout.values[field.slot]) for group in self.messages.get(field.message, ()))
        return list(islice(chain.from_iterable(columns), limit))

    def layout(self, row: int) -> Layout:
        return self.groups[self.group_of[row]].layout

    def value(self, row: int, span: Span) -> str:
        start = self.lines.starts[row]
        return decode(self.lines.text[start + span.start : start + span.end])

    def text(self, row: int, layout: Layout | None = None) -> str:
        """The normalized line, or the line as another view of its values shows it."""
        layout = layout or self.layout(row)
        return decode(layout.template % layout.read_shown(self.lines.text, self.lines.starts[row]))

    def texts(self, rows: Rows) -> list[str]:
        return list(map(decode, self._normalized(rows)))

    def normalized(self) -> Iterator[str]:
        """The whole normalized text, in pieces, without the dropped lines."""
        lines = self._normalized(self.rows_where(lambda layout: not layout.dropped))
        while piece := list(islice(lines, _PIECE_LINES)):
            yield decode(b"\n".join([*piece, b""]))

    def _normalized(self, rows: Rows) -> Iterator[bytes]:
        templates = self.column_of(lambda layout: layout.template, rows)
        return map(mod, templates, self.cut(lambda layout: layout.read_shown, rows))

    @cached_property
    def clocked(self) -> Rows:
        """The rows that say when they were written."""
        return self.rows_where(lambda layout: layout.clock)

    def clock(self, row: int) -> Moment | None:
        """When this row was written, by the nearest row that says so."""
        if not self.clocked:
            return None
        row = self.clocked[max(0, bisect_right(self.clocked, row) - 1)]
        span = self.layout(row).clock
        assert span
        return moment(self.value(row, span).lstrip("["))


def taken(column: Sequence[T], rows: Iterable[int]) -> Sequence[T]:
    if isinstance(rows, range) and rows.step == 1:
        return column[rows.start : rows.stop]
    return [column[row] for row in rows]


def scatter(into: MutableSequence[T], rows: Iterable[int], values: Iterable[T]) -> None:
    for row, value in zip(rows, values, strict=False):
        into[row] = value


def gathered(labels: Iterable[T], items: Iterable[int]) -> dict[T, list[int]]:
    """The items under each label, in their order."""
    found: dict[T, list[int]] = defaultdict(list)
    for label, item in zip(labels, items, strict=False):
        found[label].append(item)
    return dict(found)


def _revised(group: Group, revisions: Mapping[int, Span | Sequence[Span]]) -> Iterator[Group]:
    whole = {slot: span for slot, span in revisions.items() if isinstance(span, Span)}
    varied = {slot: spans for slot, spans in revisions.items() if slot not in whole}
    parts = gathered(zip(*varied.values(), strict=True), group.rows) if varied else {(): group.rows}
    for spans, rows in parts.items():
        yield Group(group.lines, group.layout.with_values(whole | dict(zip(varied, spans, strict=True))), rows)
