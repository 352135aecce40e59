"""On a terminal, say what is being waited for."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from logdiff.mask.visible import visible


@contextmanager
def waiting_for(what: str) -> Iterator[None]:
    """The line is wiped afterwards, so that a failure leaves only its own message."""
    line = visible(f"Fetching {what}")[: shutil.get_terminal_size().columns - 1]
    _draw(line)
    try:
        yield
    finally:
        _draw(" " * len(line))


def _draw(line: str) -> None:
    if sys.stderr.isatty():
        print(line, end="\r", file=sys.stderr, flush=True)
