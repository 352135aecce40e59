"""A log as it may be stored: every line in its place, and no secret."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.config import Config
from logdiff.mask.message import decode
from logdiff.mask.split import Excerpt
from logdiff.read.log import Log


def redacted(log: Log, config: Config) -> Iterator[str]:
    """The text in pieces of whole lines. It gives the verdicts that the log gives, but for changes of a secret."""
    yield decode(config.splitter().redacted(Excerpt.whole(log).text).text)
