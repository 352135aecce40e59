"""A line is a message and values. Lines that differ only in their digits share one layout."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from struct import Struct
from typing import Any, NamedTuple, TypeAlias, TypeVar

from xxhash import xxh3_64_intdigest

from logdiff.mask.rule import Kind

# Any word with a digit in it, with its sign, its decimals and its thousands.
_PLAIN_VALUE = re.compile(
    rb"(?<![A-Za-z0-9])(?:(?<![\w)\]>-])-(?=\d))?[A-Za-z]*+\d[A-Za-z0-9]*+"
    rb"(?:\.\d[A-Za-z0-9]*+|,\d{3}(?!\d)|(?<=\de)[-+]\d++|(?::\d++){2,}|(?:_\d++){3,})*+"
)
_VALUES_BACK = 64
_SLOT = re.compile(r"<V(\d+)>")  # as it has a digit, a log's own text of this form is never left in a message

T = TypeVar("T")
Reader: TypeAlias = Callable[[bytes, int], tuple[bytes, ...]]  # takes some spans from the line at an offset in a text


class Span(NamedTuple):
    """The bytes of a line that hold one value."""

    start: int
    end: int
    kind: Kind = "plain"
    rule: str = ""
    placeholder: str = ""  # what stands for the value, if it is masked
    note: str = ""  # what still counts of a masked value: that it is zero, or its year

    @property
    def may_be_fixed(self) -> bool:
        """Whether it is masked as made by chance, which other lines can refute."""
        return bool(self.placeholder) and self.kind in ("object", "random", "amount", "planned")

    def overlaps(self, others: Iterable[Span]) -> bool:
        return any(self.start < other.end and other.start < self.end for other in others)

    def kept(self, kind: Kind | None = None) -> Span:
        return self._replace(kind=kind or self.kind, placeholder="", note="")


Spans: TypeAlias = tuple[Span, ...]


class Message(int):
    """A line with its values taken out, and without the accidents of its layout.

    As a number it is its own digest, so that the longest message is as quick to look up as any.
    """

    pieces: tuple[str, ...]

    def __new__(cls, pieces: tuple[str, ...]) -> Message:
        message = super().__new__(cls, xxh3_64_intdigest("\n".join(pieces).encode(errors="backslashreplace")))
        message.pieces = pieces
        return message

    def __reduce__(self) -> tuple[object, ...]:
        return Message, (self.pieces,)

    def __str__(self) -> str:
        return " _ ".join(self.pieces).strip()


class Field(NamedTuple):
    """One place in one message."""

    message: Message
    slot: int


class Layout:
    """Where the values lie in all lines of one shape. A shape is a line in which every digit is 0."""

    def __init__(self, shape: bytes, spans: Sequence[Span], message: Message, order: Sequence[int], dropped: str = ""):
        self.shape = shape
        self.spans = spans  # from left to right
        self.message = message
        self.order = order  # the span in each of the message's slots
        self.dropped = dropped  # the rule that leaves such lines out
        self.values = [spans[index] for index in order]
        self.known: dict[object, Any] = {}  # its other views, and its traits

    @classmethod
    def of(cls, shape: bytes, found: Iterable[Span], form: Callable[[str], str], dropped: str = "") -> Layout:
        """`found` is what the rules found. Every other word with a digit is a plain value."""
        spans: list[Span] = []
        done = 0
        for span in [*sorted(found), None]:
            end = span.start if span else len(shape)
            if shape.find(b"0", done, end) >= 0:
                spans += [Span(done + m.start(), done + m.end()) for m in _PLAIN_VALUE.finditer(shape[done:end])]
            if span:
                spans.append(span)
                done = span.end
        slots = (
            span.placeholder if span.kind == "spelling" else _around(span.placeholder, f"<V{n}>")
            for n, span in enumerate(spans)
        )
        parts = _SLOT.split(form(_filled(shape, spans, slots)))
        return cls(shape, spans, Message(tuple(parts[::2])), tuple(map(int, parts[1::2])), dropped)

    def with_values(self, values: Mapping[int, Span]) -> Layout:
        """The same layout with another view of the values in some slots."""
        if (key := tuple(values.items())) not in self.known:
            spans = list(self.spans)
            for slot, span in key:
                spans[self.order[slot]] = span
            self.known[key] = Layout(self.shape, spans, self.message, self.order, self.dropped)
        view: Layout = self.known[key]
        return view

    @cached_property
    def shown(self) -> list[Span]:
        """The values that the normalized line shows, from left to right."""
        return [span for span in self.spans if not span.placeholder and span.kind != "spelling"]

    @cached_property
    def read_shown(self) -> Reader:
        return reader(self.shown)

    @cached_property
    def read_compared(self) -> Reader:
        return reader([span for span in self.values if not span.placeholder])

    @cached_property
    def template(self) -> bytes:
        """The normalized line, with %b for each value that it shows."""
        pieces, done = [], 0
        for span in self.spans:
            masked = span.placeholder or span.kind == "spelling"
            pieces.append(self.shape[done : span.start].replace(b"%", b"%%"))
            pieces.append(span.placeholder.encode().replace(b"%", b"%%") if masked else b"%b")
            done = span.end
        return b"".join(pieces) + self.shape[done:].replace(b"%", b"%%")

    @cached_property
    def text(self) -> str:
        """The normalized shape."""
        return decode(self.template % self.read_shown(self.shape, 0))

    @cached_property
    def digest(self) -> int:
        """Equal for layouts of one message that mask the same values in the same way."""
        masks = (span.placeholder.strip("[] ") for span in self.values)
        return xxh3_64_intdigest("\n".join(masks).encode(errors="backslashreplace"), self.message)

    @cached_property
    def is_silent(self) -> bool:
        """Whether such lines take no part in a comparison."""
        return bool(self.dropped) or (self.message.pieces == ("",) and not self.text.strip())

    def before(self, span: Span) -> str:
        """The normalized shape up to this value, from no more than so many values back."""
        stop = bisect_left(self.spans, (span.start,))
        spans = self.spans[max(0, stop - _VALUES_BACK) : stop]
        texts = (s.placeholder or ("" if s.kind == "spelling" else decode(self.shape[s.start : s.end])) for s in spans)
        return _filled(self.shape, spans, texts, spans[0].start if stop > _VALUES_BACK else 0, span.start)

    @cached_property
    def clock(self) -> Span | None:
        """The program's own clock or, failing that, the one that a CI service put before it."""
        own = [span for span in self.spans if span.kind == "clock"]
        return next(iter(own or (span for span in self.spans if span.note == "clock")), None)

    def __reduce__(self) -> tuple[object, ...]:
        return Layout, (self.shape, self.spans, self.message, self.order, self.dropped)


def trait(work_out: Callable[[Layout], T]) -> Callable[[Layout], T]:
    """Makes a function of a layout run once for each, however many logs and steps ask."""

    def known(layout: Layout) -> T:
        if work_out not in layout.known:
            layout.known[work_out] = work_out(layout)
        found: T = layout.known[work_out]
        return found

    return known


def reader(spans: Sequence[Span]) -> Reader:
    return _reader(tuple([span[:2] for span in spans]))


@lru_cache(4096)
def _reader(spans: tuple[tuple[int, int], ...]) -> Reader:
    in_line = sorted(spans)
    done = [0, *(end for _, end in in_line)]
    cells = (f"{start - last}x{end - start}s" for (start, end), last in zip(in_line, done, strict=False))
    read = Struct("".join(cells)).unpack_from
    if in_line == list(spans):
        return read
    arranged = itemgetter(*(bisect_left(in_line, span) for span in spans))
    return lambda text, offset: arranged(read(text, offset))


def decode(data: bytes) -> str:
    return data.decode("utf-8", "backslashreplace")


def _around(placeholder: str, slot: str) -> str:
    """A placeholder in brackets stands for the brackets too."""
    return f"[{slot}] " if placeholder.startswith("[<") else slot


def _filled(shape: bytes, spans: Sequence[Span], texts: Iterable[str], start: int = 0, end: int | None = None) -> str:
    pieces, done = [], start
    for span, text in zip(spans, texts, strict=True):
        pieces += [shape[done : span.start], text.encode()]
        done = span.end
    return decode(b"".join(pieces) + shape[done:end])
