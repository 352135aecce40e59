"""Undo the record formats that escape a program's lines or split them in pieces.

A line stands where its first piece stood. Its other pieces leave empty lines behind, so that line numbers stay true.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from logdiff.read import journal

_STAMP = rb"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)"
_CRI = re.compile(rb"(" + _STAMP + rb") (stdout|stderr) ([PF])(?: |\r?$)")
_GITLAB = re.compile(rb"(" + _STAMP + rb") ([0-9a-f]{2}[OE])([ +]|\r?$)")
_DOCKER_KEYS = {"log", "stream", "time"}
_SAMPLED_LINES = 10
# A line holds back all that follow it while it waits for a piece. After so much, that piece starts a line of its own.
_MAX_HELD_BYTES = 16 * 1024**2


class Piece(NamedTuple):
    prefix: bytes
    text: bytes
    stream: bytes = b""
    continues: bool = False  # whether it belongs to its stream's unfinished line, if there is one
    finishes: bool = True  # whether no later piece can belong to its line


Format: TypeAlias = Callable[[bytes], Piece | None]  # None for a line that is no record


def format_of(head: bytes) -> Format | None:
    """The format of a log that starts like this. A title or a cut record before the others does not hide it."""
    lines = list(filter(bytes.strip, head.split(b"\n", _SAMPLED_LINES)[:_SAMPLED_LINES]))
    for parse in (_docker, _cri, _gitlab, _journal):
        if lines and 2 * sum(parse(line) is not None for line in lines) >= len(lines):
            return parse
    return None


def unwrap(batches: Iterable[list[bytes]], parse: Format) -> Iterator[bytes]:
    """The text of these lines, which have no line ends, with each record's pieces joined."""
    held: deque[bytearray] = deque()
    held_bytes = 0
    unfinished: dict[bytes, bytearray] = {}
    for records in batches:
        for record in records:
            piece = parse(record) or Piece(b"", record)
            line = unfinished.pop(piece.stream, None)
            if line is None or not piece.continues:
                line = bytearray(piece.prefix)
                held.append(line)
                held_bytes += len(line) + 1
            else:
                held.append(bytearray())
                held_bytes += 1
            line += piece.text
            held_bytes += len(piece.text)
            if not piece.finishes:
                unfinished[piece.stream] = line
        waiting = {id(line): stream for stream, line in unfinished.items()}
        ready = bytearray()
        while held and (id(held[0]) not in waiting or held_bytes - len(ready) > _MAX_HELD_BYTES):
            if id(held[0]) in waiting:
                del unfinished[waiting.pop(id(held[0]))]
            ready += held.popleft() + b"\n"
        held_bytes -= len(ready)
        yield bytes(ready)
    yield b"".join(line + b"\n" for line in held)


def _cri(line: bytes) -> Piece | None:
    if not (record := _CRI.match(line)):
        return None
    stamp, stream, tag = record.groups()
    return Piece(b"%s %s F " % (stamp, stream), line[record.end() :].removesuffix(b"\r"), stream, True, tag == b"F")


def _gitlab(line: bytes) -> Piece | None:
    if not (record := _GITLAB.match(line)):
        return None
    stamp, stream, flag = record.groups()
    return Piece(b"%s %s " % (stamp, stream), line[record.end() :], stream, flag == b"+", False)


def _docker(line: bytes) -> Piece | None:
    """Only a record with exactly Docker's keys. A program's own JSON may have `log` and `time` among others."""
    match record := _json_with(b'"log"', line):
        case {"log": str(log), "stream": "stdout" | "stderr" as stream, "time": str(time)}:
            prefix = _encode(f"{time} {stream} F ")
            if record.keys() - {"attrs"} == _DOCKER_KEYS and _CRI.fullmatch(prefix):
                return Piece(prefix, _encode(log.removesuffix("\n")), stream.encode(), True, log.endswith("\n"))
    return None


def _journal(line: bytes) -> Piece | None:
    text = journal.line_for(_json_with(b'"__CURSOR"', line))
    return None if text is None else Piece(b"", _encode(text))


def _json_with(key: bytes, line: bytes) -> dict[str, object]:
    """The line's object, or an empty one. Looking for the key first spares other logs the parsing."""
    if not line.startswith(b"{") or key not in line:
        return {}
    import json

    try:
        record: dict[str, object] = json.loads(line.decode(errors="surrogateescape"))
    except (ValueError, RecursionError):
        return {}
    return record


def _encode(text: str) -> bytes:
    return text.replace("\n", "\\n").encode(errors="backslashreplace")
