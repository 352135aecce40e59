"""A long log has few shapes: lines in which every digit is 0, and every long hexadecimal number looks the same."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from itertools import accumulate
from typing import Any, NamedTuple

from logdiff.mask.message import Span
from logdiff.pcre import compiled

_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_BLOCK_BYTES = 128 * 1024
_UUID = r"-[0a-f]{4}-[0a-f]{4}-[0a-f]{4}-"
_HEXADECIMAL = r"(?:(?<![A-Za-z0])|(?<=0x))(?=[0a-f]{8})(?=0*+[a-f])(?=[a-f]*+0)[0a-f]++(?![A-Za-z0])"


class Shapes(NamedTuple):
    distinct: list[bytes]
    of_row: list[int]
    starts: array[int]  # of each row in the text, and of the one after the last


def without_digits(line: bytes) -> bytes:
    return line.translate(_ZEROS)


def cuts_hexadecimal(spans: Iterable[Span], line: bytes) -> bool:
    """Whether a span may end inside such a number. Then the shape needs the number's own letters."""
    return any(re.fullmatch(rb"[\da-f-]{2}", line[at - 1 : at + 1]) for span in spans for at in span[:2] if at)


def find_shapes(text: bytes) -> Shapes:
    known: dict[bytes, int] = {}
    of_row: list[Any] = []
    starts = array("Q", [0])
    for block in _blocks(text):
        shapes = BytesIO(without_digits(block)).readlines()
        starts.fromlist(list(accumulate(map(len, shapes), initial=starts.pop())))
        found = list(map(known.get, shapes))
        if None in found:
            fresh = [shape for shape, index in zip(shapes, found, strict=True) if index is None]
            later = iter([known.setdefault(shape, len(known)) for shape in _without_hexadecimal(fresh)])
            found = [next(later) if index is None else index for index in found]
        of_row += found
    return Shapes([shape[:-1] for shape in known], of_row, starts)


def _blocks(text: bytes) -> Iterator[bytes]:
    """Pieces that fit in the processor's cache."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end


def _without_hexadecimal(shapes: Sequence[bytes]) -> list[bytes]:
    text = b"".join(shapes)
    if compiled(_UUID).search(text):
        uuid = rf"(?<![A-Za-z0])[0a-f]{{8}}{_UUID}[0a-f]{{12}}(?![A-Za-z0])"
        text = compiled(uuid).sub(b"00000000-0000-0000-0000-000000000000", text)
    parts = compiled(_HEXADECIMAL).sub(b"\xff$0\xff", text).split(b"\xff")
    parts[1::2] = map(_stand_in, map(len, parts[1::2]))
    return BytesIO(b"".join(parts)).readlines()


@lru_cache(256)
def _stand_in(length: int) -> bytes:
    return (b"0c" * length)[:length]
