"""One log as columns. Work is done a group of lines at a time, so that no Python code runs for each line."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, compress, count, islice, repeat
from operator import is_not, itemgetter
from struct import Struct
from typing import Any, NamedTuple, TypeAlias, TypeVar

from xxhash import xxh3_64_intdigest

from logdiff.mask.message import Field, Layout, Message, Span, decode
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


class Group:
    """The rows that share a layout."""

    def __init__(self, lines: Lines, layout: Layout, rows: Rows) -> None:
        self.lines = lines
        self.layout = layout
        self.rows = rows

    def cut(self, spans: Sequence[Span]) -> Iterator[tuple[bytes, ...]]:
        """For each row, its bytes in these spans."""
        in_line = sorted(spans)
        read = partial(_reader(tuple(span[:2] for span in in_line)).unpack_from, self.lines.text)
        cells = map(read, map(self.lines.starts.__getitem__, self.rows))
        return cells if in_line == list(spans) else map(itemgetter(*map(partial(bisect_left, in_line), spans)), cells)

    def column(self, span: Span) -> list[bytes]:
        return list(chain.from_iterable(self.cut([span])))

    def texts(self) -> Iterator[bytes]:
        """The normalized lines."""
        return map(self.layout.template.__mod__, self.cut(self.layout.shown))

    @cached_property
    def keys(self) -> Sequence[int]:
        return self.value_keys(self.layout.digest)

    def value_keys(self, seed: int = 0) -> Sequence[int]:
        """A hash of each row's unmasked values."""
        compared = [span for span in self.layout.values if not span.placeholder]
        if not compared:
            return array("Q", [seed]) * len(self.rows)
        return array("Q", map(xxh3_64_intdigest, map(b"\n".join, self.cut(compared)), repeat(seed)))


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
        groups = [part for group in self.groups for part in _revised(group, dict(study(group)))]
        return self if groups == self.groups else Table(self.lines, groups, self.fired)

    def spread(self, into: MutableSequence[T], each: Callable[[Group], Iterable[T]]) -> Any:
        """Fill a column from what each group gives for its rows."""
        for group in self.groups:
            scatter(into, group.rows, each(group))
        return into

    def column_of(self, trait: Callable[[Layout], T]) -> list[T]:
        return list(map([trait(group.layout) for group in self.groups].__getitem__, self.group_of))

    @cached_property
    def group_of(self) -> Sequence[int]:
        column = array("i", bytes(4 * len(self)))
        for index, group in enumerate(self.groups):
            scatter(column, group.rows, repeat(index))
        return column

    @cached_property
    def keys(self) -> Sequence[int]:
        """Equal for lines of one message whose unmasked values are equal."""
        keys: Sequence[int] = self.spread(array("Q", bytes(8 * len(self))), lambda group: group.keys)
        return keys

    @cached_property
    def rows(self) -> Rows:
        """Those that are compared: neither blank nor dropped."""
        if not any(group.layout.is_silent for group in self.groups):
            return range(len(self))
        return array("i", compress(count(), self.column_of(lambda layout: not layout.is_silent)))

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

    def values_of(self, field: Field, limit: int | None = None) -> list[bytes]:
        cells = (group.cut([group.layout.values[field.slot]]) for group in self.messages.get(field.message, ()))
        return list(islice(chain.from_iterable(chain.from_iterable(cells)), limit))

    def layout(self, row: int) -> Layout:
        return self.groups[self.group_of[row]].layout

    def value(self, row: int, span: Span) -> str:
        start = self.lines.starts[row]
        return decode(self.lines.text[start + span.start : start + span.end])

    def text(self, row: int, layout: Layout | None = None) -> str:
        """The normalized line, or the line as another view of its values shows it."""
        layout, line = layout or self.layout(row), self.lines.line(row)
        return decode(layout.template % tuple([line[span.start : span.end] for span in layout.shown]))

    def texts(self, rows: Rows) -> list[str]:
        if len(rows) * 4 < len(self):
            return list(map(self.text, rows))
        every = self.spread([""] * len(self), lambda group: decode(b"\n".join(group.texts())).split("\n"))
        return list(map(every.__getitem__, rows))

    def normalized(self) -> Iterator[str]:
        """The whole normalized text, in pieces, without the dropped lines."""
        every: list[Any] = [None] * len(self)
        self.spread(every, lambda group: () if group.layout.dropped else group.texts())
        for start in range(0, len(every), _PIECE_LINES):
            yield decode(b"\n".join([*filter(partial(is_not, None), every[start : start + _PIECE_LINES]), b""]))

    @cached_property
    def clocked(self) -> Rows:
        """The rows that say when they were written."""
        return array("i", compress(count(), self.column_of(lambda layout: bool(layout.clock))))

    def clock(self, row: int) -> Moment | None:
        """When this row was written, by the nearest row that says so."""
        if not self.clocked:
            return None
        row = self.clocked[max(0, bisect_right(self.clocked, row) - 1)]
        span = self.layout(row).clock
        assert span
        return moment(self.value(row, span).lstrip("["))


def scatter(into: MutableSequence[T], rows: Iterable[int], values: Iterable[T]) -> None:
    deque(map(into.__setitem__, rows, values), maxlen=0)


def gathered(labels: Iterable[T], items: Iterable[int]) -> dict[T, list[int]]:
    """The items under each label, in their order."""
    found: dict[T, list[int]] = defaultdict(list)
    deque(map(list.append, map(found.__getitem__, labels), items), maxlen=0)
    return dict(found)


def _revised(group: Group, revisions: Mapping[int, Span | Sequence[Span]]) -> Iterator[Group]:
    if not revisions:
        yield group
        return
    whole = {slot: span for slot, span in revisions.items() if isinstance(span, Span)}
    varied = {slot: spans for slot, spans in revisions.items() if slot not in whole}
    parts = gathered(zip(*varied.values(), strict=True), group.rows) if varied else {(): group.rows}
    for spans, rows in parts.items():
        yield Group(group.lines, group.layout.with_values(whole | dict(zip(varied, spans, strict=True))), rows)


@lru_cache(4096)
def _reader(spans: tuple[tuple[int, int], ...]) -> Struct:
    done = [0, *(end for _, end in spans)]
    return Struct("".join(f"{start - last}x{end - start}s" for (start, end), last in zip(spans, done, strict=False)))
