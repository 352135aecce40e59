"""The body of a PEM private key. Each function takes the text and the span of the key's first or last marker."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile

from logdiff.pcre import compiled
from logdiff.redact.looks import SECRET, Look, look
from logdiff.redact.values import Span, lines_after

_KIND = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?(?:-----| ----)"
BEGIN, END = f"BEGIN {_KIND}", f"END {_KIND}"
_BASE64 = r"(?:[A-Za-z0-9+/]|\\/)"
_NO_MARKER = r"(?!-----(?:BEGIN|END) |BEGIN )"
_INLINE = rf"((?:{_NO_MARKER}.)++)(?=-----END )|(?=.{{0,8}}{_BASE64}{{9}})(?:{_NO_MARKER}[^\"'\n])++"
_MOST_LINES = 400


def inline(text: bytes, start: int, end: int) -> Iterator[Span]:
    found = compiled(_INLINE).match(text, end)
    if found and len(found[0]) > 12 and (found[1] or _holds_material(found[0])):
        yield found.span()


def body(text: bytes, start: int, end: int) -> list[Span]:
    """Whole lines, whatever stands around the key's part of them. Other output that falls among them stays."""
    if text.startswith(b"END", start) or compiled(rf".*?(?:{BEGIN}|{END})").match(text, end):
        return []
    lines: list[Span] = []
    for line in islice(lines_after(text, end), _MOST_LINES):
        if marker := compiled(f"{BEGIN}|({END})").search(text, *line):
            if marker[1]:
                return _closed(text, lines)
            break
        lines.append(line)
    return list(takewhile(lambda line: _is_body(text[slice(*line)]), lines))


def _closed(text: bytes, lines: list[Span]) -> list[Span]:
    """The last line of a key can be too short to tell by its form."""
    found = [line for line in lines if _is_body(text[slice(*line)])]
    if found and found[-1] != lines[-1]:
        last = text[slice(*found[-1])]
        material = max(compiled(f"{_BASE64}*+").finditer(last), key=lambda run: len(run[0]))
        before, after = last[: material.start()][-1:], last[material.end() :][:1]
        shape = rf"{_exactly(before) or '^'}=?{_BASE64}*+=*+(?<=\S){_exactly(after) or '$'}"
        rest = lines[lines.index(found[-1]) + 1 :]
        found += [line for line in rest if last != SECRET and compiled(shape).search(text[slice(*line)])][:2]
    return found


def _exactly(data: bytes) -> str:
    return "".join(rf"\x{byte:02x}" for byte in data)


def _is_body(line: bytes) -> bool:
    return line.strip() in (b"", SECRET) or b"Proc-Type:" in line or b"DEK-Info:" in line or _holds_material(line)


def _holds_material(line: bytes) -> bool:
    return any(look(run) == Look.RANDOM or len(run) > 63 for run in compiled(f"{_BASE64}{{20,}}+").findall(line))
