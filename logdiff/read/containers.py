"""Undo the record formats that escape a program's lines or split them in pieces.

Joined pieces leave empty lines behind, so that line numbers stay true.
"""

from __future__ import annotations

import re

_STAMP = rb"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)"
_FORMAT = re.compile(rb'(?P<docker>\{"log": ?")|' + _STAMP + rb" (?:(?P<cri>std(?:out|err) [PF])|[0-9a-f]{2}[OE][ +])")
_UNFINISHED = re.compile(_STAMP + rb' std(?:out|err) P |\{"log":".*(?<!\\n)","stream":')


def unwrap(text: bytes) -> bytes:
    record = _FORMAT.match(text)
    if not record:
        return text
    if record["docker"]:
        return _join(list(map(_docker_piece, text.split(b"\n"))))
    if record["cri"]:
        return _join(list(map(_cri_piece, text.split(b"\n"))))
    return re.sub(rb"(?:\n" + _STAMP + rb" [0-9a-f]{2}[OE]\+.*)+", _join_gitlab, text)


def ends_mid_line(data: bytes) -> bool:
    """Whether the last record is a piece that the next one continues."""
    return bool(_UNFINISHED.match(data, data.rfind(b"\n", 0, -1) + 1))


def _docker_piece(line: bytes) -> tuple[bytes, bytes, bool]:
    import json

    try:
        record = json.loads(line)
        stamp, message = record["time"].encode(), record["log"].encode(errors="backslashreplace")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return b"", line, True
    return stamp + b" stdout F ", message.removesuffix(b"\n").replace(b"\n", b"\\n"), message.endswith(b"\n")


def _cri_piece(line: bytes) -> tuple[bytes, bytes, bool]:
    record = _FORMAT.match(line)
    if not record or not record["cri"]:
        return b"", line, True
    return record[0][:-1] + b"F ", line[record.end() + 1 :], record[0].endswith(b"F")


def _join(pieces: list[tuple[bytes, bytes, bool]]) -> bytes:
    lines = [b""] * len(pieces)
    start = None
    for index, (prefix, message, complete) in enumerate(pieces):
        if start is None:
            start, lines[index] = index, prefix
        lines[start] += message
        if complete:
            start = None
    return b"\n".join(lines)


def _join_gitlab(continuation: re.Match[bytes]) -> bytes:
    pieces = continuation[0].split(b"\n")[1:]
    return b"".join(piece.partition(b"+")[2] for piece in pieces) + b"\n" * len(pieces)
