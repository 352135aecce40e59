"""The body of a PEM private key. Each function takes the text and the span of the key's first or last marker."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, Look, look
from logdiff.redact.values import Span, line_at, lines_after, lines_before

_KIND = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?(?:-----| ----)"
BEGIN, END = f"BEGIN {_KIND}", f"END {_KIND}"
_BASE64 = r"(?:[A-Za-z0-9+/]|\\/)"
_MATERIAL = rf"{_BASE64}{{20,}}+(?:(?<=[A-Za-z0-9+/\\]{{32}})=*+|=*+(?=\W{{0,4}}$))"
_MONOTONOUS = r"(?![\da-f]++$)[A-Za-z0-9+]{64}"  # a full line, though of zeros or of text
_NO_MARKER = r"(?!-----(?:BEGIN|END) |BEGIN )"
_INLINE = rf"((?:{_NO_MARKER}.)++)(?=-----END )|(?=.{{0,8}}{_BASE64}{{9}})(?:{_NO_MARKER}[^\"'\n\x80-\xff])++"
_MOST_LINES, _MOST_BYTES = 400, 65536


def inline(text: bytes, start: int, end: int) -> Iterator[Span]:
    found = compiled(_INLINE).match(text, end, end + _MOST_BYTES)
    if found and len(found[0]) > 12 and (found[1] or _material(found[0])):
        yield found.span()


def body_below(text: bytes, start: int, end: int) -> list[Span]:
    """Whole lines, whatever stands around the key's part of them. Other output that falls among them stays."""
    if compiled(f"{BEGIN}|{END}|$").search(text, end)[0]:  # another marker on this line
        return []
    lines, marker = _up_to_marker(text, lines_after(text, end))
    return _key_lines(text, lines) if marker == b"END" else _key_lines(text, _unbroken(text, lines), closed=False)


def body_above(text: bytes, start: int, end: int) -> list[Span]:
    """Of a key whose beginning was cut off."""
    if b"BEGIN " in text[line_at(text, start)[0] : start]:
        return []
    lines, marker = _up_to_marker(text, lines_before(text, start))
    return [] if marker == b"BEGIN" else _key_lines(text, _unbroken(text, lines)[::-1])


def _up_to_marker(text: bytes, lines: Iterable[Span]) -> tuple[list[Span], bytes | None]:
    passed: list[Span] = []
    for line in islice(lines, _MOST_LINES):
        if marker := compiled(f"(BEGIN|END) {_KIND}").search(text, *line):
            return passed, marker[1]
        passed.append(line)
    return passed, None


def _unbroken(text: bytes, lines: list[Span]) -> list[Span]:
    """With one marker to go by, a key ends at two lines in a row that are not of it."""
    is_other = (not _is_body(text[start:end]) for start, end in lines)
    return lines[: next((index for index, pair in enumerate(pairwise(is_other)) if all(pair)), None)]


def _key_lines(text: bytes, lines: list[Span], closed: bool = True) -> list[Span]:
    """A key's last line can be too short to tell by its form, but it stands between the same signs as the others."""
    found = [line for line in lines if _is_body(text[slice(*line)])]
    if closed and found and (material := _material(text[slice(*found[-1])])):
        before, after = material.string[: material.start()][-1:], material.string[material.end() :][:1]
        shape = compiled(rf"{_exactly(before) or '^'}(?:=?{_BASE64}++=*+|=++){_exactly(after) or '$'}")
        found += [line for line in lines[lines.index(found[-1]) + 1 :] if shape.search(text, *line)][:2]
    return found


def _exactly(data: bytes) -> str:
    return "".join(rf"\x{byte:02x}" for byte in data)


def _is_body(line: bytes) -> bool:
    return bool(compiled(rf"^{MASKED}$|Proc-Type:|DEK-Info:").search(line) or _material(line))


def _material(line: bytes) -> Any:
    """The match of a key's part of a line, if it has one."""
    runs = compiled(_MATERIAL).finditer(line)
    return next((run for run in runs if look(run[0]) == Look.RANDOM or compiled(_MONOTONOUS).match(run[0])), None)
