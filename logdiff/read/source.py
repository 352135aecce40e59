"""Open whatever the user named as a Log: decompressed, decoded, unwrapped, and checked to be text."""

from __future__ import annotations

import codecs
import os
import sys
import weakref
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import IO, TypeAlias

from logdiff.errors import LogdiffError
from logdiff.read.containers import format_of, unwrap
from logdiff.read.log import BLOCK_BYTES, MAX_LINE_BYTES, Log, line_too_long

Source: TypeAlias = "str | bytes | os.PathLike[str] | Log"

MAX_DECODED_BYTES = 16 * 1024**3
_IN_MEMORY_BYTES = 4 * 1024**2
_HEAD_BYTES = 4096
_CONTROLS = bytes(set(range(32)) - set(b"\a\b\t\n\v\f\r\x1b"))


def open_log(source: Source, encoding: str | None = None, name: str = "log") -> Log:
    """A `str` is a log's text, `bytes` are a file's content, and a path is a file."""
    if isinstance(source, Log):
        return source
    if isinstance(source, str):
        return _unwrapped(Log(name, source.removeprefix("\ufeff").encode(errors="backslashreplace")))
    if isinstance(source, bytes):
        from io import BytesIO

        return read_stream(BytesIO(source), name, encoding)
    return open_file(os.fspath(source), encoding)


def open_file(path: str, encoding: str | None = None) -> Log:
    """The log in a file, a pipe or, for `-`, standard input."""
    if path == "-":
        return read_stream(sys.stdin.buffer, "(stdin)", encoding)
    try:
        with open(path, "rb") as file:
            head = file.peek(_HEAD_BYTES)[:_HEAD_BYTES]
            # What starts as UTF-8 is neither compressed nor UTF-16, and can be read where it lies.
            if (
                not encoding
                and "\ufffd" not in head.decode(errors="replace")[:-1]
                and file.seekable()
                and os.path.getsize(path)
            ):
                _require_text(head, path)
                return _unwrapped(Log(path, os.path.abspath(path)))
            return read_stream(file, path, encoding)
    except OSError as error:
        raise LogdiffError(f"{path}: {error.strerror or error}") from error


def read_stream(stream: IO[bytes], name: str, encoding: str | None = None, last_line: str = "") -> Log:
    """Read a stream to its end. A long one is kept in a temporary file that lasts as long as the Log."""
    chunks = _decode(stream, name, encoding or "utf-8")
    if last_line:
        chunks = _followed_by(chunks, last_line)
    return _unwrapped(_stored(chunks, name))


def _stored(chunks: Iterator[bytes], name: str) -> Log:
    start = bytearray()
    for chunk in chunks:
        start += chunk
        if len(start) > _IN_MEMORY_BYTES:
            break
    _require_text(bytes(start).lstrip(b"\0")[:_HEAD_BYTES], name)
    if len(start) <= _IN_MEMORY_BYTES:
        return Log(name, bytes(start))
    return _spool(chain([bytes(start)], chunks), name)


def _unwrapped(log: Log) -> Log:
    """The log itself, unless it is made of records. A line's pieces may lie far apart, so those are read at once."""
    texts = (text.removeprefix(codecs.BOM_UTF8).lstrip(b"\0") for _, text in log.raw_blocks())
    head = next(texts, b"")
    if b"\n" not in head:
        head = head.replace(b"\r", b"\n")
    if not (parse := format_of(head)):
        return log
    # A piece may end in a carriage return of its own, so one is a line's end only if every line has it.
    end = b"\r\n" if head.count(b"\r\n") == head.count(b"\n") else b"\n"
    batches = (text.replace(end, b"\n").removesuffix(b"\n").split(b"\n") for text in chain([head], texts))
    return _stored(unwrap(batches, parse), log.name)


def _decode(stream: IO[bytes], name: str, encoding: str) -> Iterator[bytes]:
    import webencodings
    from xopen import xopen

    if not webencodings.lookup(encoding):
        raise LogdiffError(f"unknown encoding {encoding!r}; try utf-16le, latin1, cp1251, shift_jis or gbk")
    try:
        with xopen(stream, "rb", threads=0) as file:
            texts, _ = webencodings.iter_decode(iter(partial(file.read, BLOCK_BYTES), b""), encoding, __name__)
            yield from (text.encode(errors="surrogateescape") for text in texts)
    except Exception as error:  # each decompressor has exceptions of its own
        raise LogdiffError(f"{name}: cannot be read to its end: {error}") from error


def _undecodable(error: UnicodeError) -> tuple[str | bytes, int]:
    """Stray bytes of UTF-8 stay for now, since the next record may hold the rest of their character."""
    assert isinstance(error, UnicodeDecodeError)
    return codecs.lookup_error("surrogateescape" if error.encoding == "utf-8" else "backslashreplace")(error)


codecs.register_error(__name__, _undecodable)


def _followed_by(chunks: Iterator[bytes], line: str) -> Iterator[bytes]:
    chunk = b"\n"
    for chunk in chunks:
        yield chunk
    yield b"\n" * (not chunk.endswith(b"\n")) + line.encode() + b"\n"


def _spool(chunks: Iterator[bytes], name: str) -> Log:
    import tempfile

    descriptor, path = tempfile.mkstemp(prefix="logdiff-")
    try:
        with open(descriptor, "wb") as file:
            line = 0  # the length of the last one so far
            for chunk in chunks:
                file.write(chunk)
                line = len(chunk) - chunk.rfind(b"\n") if b"\n" in chunk else line + len(chunk)
                if line > MAX_LINE_BYTES:
                    raise line_too_long(name)
                if file.tell() > MAX_DECODED_BYTES:
                    raise LogdiffError(f"{name}: holds more than {MAX_DECODED_BYTES >> 30} GiB of text")
    except BaseException:
        os.unlink(path)
        raise
    log = Log(name, path)
    weakref.finalize(log, os.unlink, path)
    return log


def _require_text(head: bytes, name: str) -> None:
    # A stray NUL is no reason to refuse a log, nor is the hole that rotating by truncation leaves at its start.
    head = head.lstrip(b"\0")
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls >= max(4, len(head) / 40) and (b"\0" in head or "\\x" in head.decode(errors="backslashreplace")):
        raise LogdiffError(f"{name}: is binary, not a log (for UTF-16 without a BOM, pass --encoding utf-16le)")


def _holds_logs(source: Source) -> bool:
    if not isinstance(source, os.PathLike):
        return False
    return os.path.isdir(source) or (os.path.isfile(source) and os.fspath(source).lower().endswith(".zip"))


def are_folders(sources: Sequence[Source]) -> bool:
    """Whether these are the paths of folders or zip archives. They all are, or none is."""
    folders = sum(map(_holds_logs, sources))
    if 0 < folders < len(sources):
        raise LogdiffError(
            f"{next(filter(_holds_logs, sources))!s}: a folder or an archive can be compared only with another"
        )
    return bool(folders)
