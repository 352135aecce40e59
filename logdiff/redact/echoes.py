"""Other places where a text shows a secret that was found by its name or form."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, count

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, is_plain
from logdiff.redact.values import Span

_SHORTEST, _LONGEST = 8, 256
_FEW = 100  # searches for so many secrets take as long as one look at every position


def echoes_of(text: bytes, values: Iterable[bytes]) -> Iterator[Span]:
    secrets = set(filter(_is_telling, set(values)))
    for start, end in (_search_each if len(secrets) <= _FEW else _scan)(text, secrets):
        if not (text[start - 1 : end].isdigit() or text[start : end + 1].isdigit()):  # a part of a longer number
            yield start, end


def _is_telling(value: bytes) -> bool:
    return _SHORTEST <= len(value) <= _LONGEST and not compiled(MASKED).search(value) and not is_plain(value)


def _search_each(text: bytes, secrets: Collection[bytes]) -> Iterator[Span]:
    for secret in secrets:
        start = -1
        while (start := text.find(secret, start + 1)) >= 0:
            yield start, start + len(secret)


def _scan(text: bytes, secrets: Collection[bytes]) -> Iterator[Span]:
    """Look up the eight bytes at each position, read as one integer, among the starts of the secrets."""
    lengths: dict[int, set[int]] = {}
    for secret in secrets:
        lengths.setdefault(int.from_bytes(secret[:8], sys.byteorder), set()).add(len(secret))
    for shift in range(8):
        heads = memoryview(text)[shift : len(text) - (len(text) - shift) % 8].cast("Q")
        for index in compress(count(), map(lengths.__contains__, heads)):
            start = shift + 8 * index
            yield from ((start, start + n) for n in lengths[heads[index]] if text[start : start + n] in secrets)
