"""A log as it may be stored: every line in its place, and no secret."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.config import Config
from logdiff.mask.normalized import NormalizedLog
from logdiff.read.log import Log


def redacted(log: Log, config: Config) -> Iterator[str]:
    """The text in pieces of whole lines. It gives the verdicts that the log gives, but for changes of a secret."""
    normalized = NormalizedLog(log, config.rules())
    for first, text in normalized.blocks():
        yield "".join(line + "\n" for line in normalized.originals(range(first, first + text.count(b"\n"))))
