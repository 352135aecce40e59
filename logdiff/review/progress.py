"""Tell the user what is running, on standard error."""

from __future__ import annotations

import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from logdiff.config import Config
from logdiff.post.job_log import say
from logdiff.read.log import Log
from logdiff.redaction import redacted

_LAST_LINES = 15


@contextmanager
def step(title: str) -> Iterator[None]:
    """Announces a step. A terminal also gets a running clock."""
    say(title)
    started, finished = time.monotonic(), threading.Event()

    def tick() -> None:
        while sys.stderr.isatty() and not finished.wait(1):
            seconds = round(time.monotonic() - started)
            print(f"  {seconds // 60}:{seconds % 60:02}", end="\r", file=sys.stderr, flush=True)

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    finally:
        finished.set()
        clock.join()


def show_end(log: Log, config: Config) -> None:
    """The last lines of a log, without its secrets."""
    lines = (line for text in redacted(log, config) for line in text.splitlines())
    for line in deque(lines, _LAST_LINES):
        say(f"  | {line[:300]}")
