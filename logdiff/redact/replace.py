"""Run the finders, and put a placeholder where they point."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate

from xxhash import xxh3_64_intdigest

from logdiff.pcre import compiled
from logdiff.redact import Redacted
from logdiff.redact.echoes import echoes_of
from logdiff.redact.finders import ECHO, FINDERS, PRIVATE_KEY, Finder
from logdiff.redact.looks import SECRET, is_plain
from logdiff.redact.values import Span, line_at


def without_secrets(text: bytes, starts: Sequence[int], disabled: Collection[str], more: Iterable[Span]) -> Redacted:
    """`starts` are those of the lines that have a sign."""
    finders = [finder for finder in FINDERS if finder.name not in disabled and "secrets" not in disabled]
    found = _find(text, [line_at(text, start) for start in starts], finders)
    key_lines = set(found.get(PRIVATE_KEY.name, ()))
    declared = set(_within_lines(text, more))
    spans = declared.union(*found.values())
    if spans and ECHO in finders:
        found[ECHO.name] = set(echoes_of(text, (text[start:end] for start, end in spans - key_lines))) - spans
        spans |= found[ECHO.name]
    fired = frozenset(name for name, each in found.items() if any(text[start:end] != SECRET for start, end in each))
    return Redacted(*_replace(text, spans, key_lines, declared), fired)


def _find(text: bytes, lines: Sequence[Span], finders: Iterable[Finder]) -> dict[str, set[Span]]:
    """Search an excerpt of the lines that have a sign, so that the others are read only once."""
    excerpt = b"\n".join(text[start:end] for start, end in lines)
    offsets = list(accumulate((end - start + 1 for start, end in lines), initial=0))
    found: dict[str, set[Span]] = {}
    for finder in finders:
        spans = found[finder.name] = set()
        for pattern, read in finder.searches.items():
            covered = (0, 0)
            for match in compiled(pattern).finditer(excerpt):
                index = bisect_right(offsets, match.start()) - 1
                start, end = (position + lines[index][0] - offsets[index] for position in match.span())
                if not covered[0] <= start < covered[1]:
                    for covered in read(text, start, end):
                        spans.add(covered)
    return found


def _within_lines(text: bytes, spans: Iterable[Span]) -> Iterator[Span]:
    for start, end in spans:
        if SECRET not in text[max(0, end - len(SECRET)) : start + len(SECRET)]:
            yield from (part.span() for part in compiled(".+").finditer(text, start, end))


def _replace(
    text: bytes, spans: Iterable[Span], key_lines: Collection[Span], declared: Collection[Span]
) -> tuple[bytes, frozenset[int], dict[int, tuple[int, ...]]]:
    kept: list[bytes] = []
    dropped: set[int] = set()
    values: dict[int, list[bytes]] = {}
    index = position = 0
    for start, end in _merged(spans):
        kept.append(text[position:start])
        index, position = index + kept[-1].count(b"\n"), end
        if (start, end) in key_lines:
            dropped.add(index)
        elif (start, end) not in declared:  # a user's rule says that the value does not count
            values.setdefault(index, []).append(text[start:end])
    words = {index: tuple(map(xxh3_64_intdigest, each)) for index, each in values.items() if all(map(is_plain, each))}
    replaced = SECRET.join([*kept, text[position:]])
    return text if replaced == text else replaced, frozenset(dropped), words


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
