"""Normalize a log that is still being written."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from itertools import chain

import webencodings

from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.mask.message import decode
from logdiff.mask.split import Excerpt, Splitter
from logdiff.pcre import compiled
from logdiff.read import containers
from logdiff.read.log import BLOCK_BYTES, MAX_LINE_BYTES, line_too_long
from logdiff.read.source import open_log
from logdiff.redact.keys import BEGIN, END

_REMEMBERED_LINES = 400
_KEY_END = b"-----END PRIVATE KEY-----"


def follow(stream: BufferedIOBase, name: str, config: Config) -> Iterator[str]:
    """Each line as soon as it is whole, masked by the rules that need only that line."""
    splitter = config.splitter()
    splitter = splitter._replace(rules=[rule for rule in splitter.rules if not rule.until])
    secrets = _Secrets(splitter)
    for text in _joined(_arrivals(stream, name, config.encoding or "utf-8")):
        for line in secrets.removed_from(Excerpt.whole(open_log(text)).text.split(b"\n")[:-1]):
            yield "".join(splitter.split(Excerpt(name, line + b"\n", [1], 1, 0)).normalized())


class _Secrets:
    """Secrets need earlier lines too: a key has many, and a password may be repeated without its name."""

    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._recent: deque[bytes] = deque(maxlen=_REMEMBERED_LINES)
        self._telling: deque[bytes] = deque(maxlen=_REMEMBERED_LINES)  # lines that held a secret

    def removed_from(self, lines: list[bytes]) -> list[bytes]:
        earlier = [*self._telling, *self._recent]
        text = b"\n".join([*earlier, *lines, b""])
        markers = compiled(f"{BEGIN}|{END}").findall(b"\n".join([*self._recent, *lines]))
        if markers and markers[-1].startswith(b"BEGIN"):  # a key's short last line is known only by the end marker
            text += _KEY_END + b"\n"
        redacted = self._splitter.redacted(text)
        safe = redacted.text.split(b"\n")[len(earlier) :]
        self._recent += lines
        self._telling += (line for line, shown in zip(lines, safe, strict=False) if line != shown)
        return [safe[index] for index in range(len(lines)) if len(earlier) + index not in redacted.dropped]


def _joined(arrivals: Iterator[str]) -> Iterator[str]:
    """A container's line waits for its last piece, since a secret may lie across two."""
    for text in arrivals:
        if parse := containers.format_of(text.encode()):
            records = (each.encode().split(b"\n")[:-1] for each in chain([text], arrivals))
            yield from map(decode, filter(None, containers.unwrap(records, parse)))
        else:
            yield text


def _arrivals(stream: BufferedIOBase, name: str, encoding: str) -> Iterator[str]:
    """The whole lines that have come since the last look."""
    if not webencodings.lookup(encoding):
        raise LogdiffError(f"unknown encoding {encoding!r}")
    decoder = webencodings.IncrementalDecoder(encoding, "backslashreplace")
    unfinished = ""
    for data in iter(partial(stream.read1, BLOCK_BYTES), b""):
        whole, line_feed, unfinished = (unfinished + decoder.decode(data)).rpartition("\n")
        if len(unfinished) > MAX_LINE_BYTES:
            raise line_too_long(name)
        if line_feed:
            yield whole + line_feed
    if unfinished := unfinished + decoder.decode(b"", final=True):
        yield unfinished + "\n"
