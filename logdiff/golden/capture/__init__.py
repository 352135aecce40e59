"""Record what a test logs and prints, in the order in which it happens, without taking it from anyone else.

No stream is swapped for another. Python's streams are tapped where they are, so it does not matter who holds them;
descriptors 1 and 2 lead through a file of ours; and logging records are taken where loggers pass them on.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from logdiff.errors import LogdiffError
from logdiff.golden.capture.descriptors import Descriptors
from logdiff.golden.capture.records import watching_loggers
from logdiff.golden.capture.streams import Taps
from logdiff.golden.capture.transcript import Transcript


class Capture:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self.descriptors = Descriptors(self.transcript)
        self._taps = Taps(self.transcript, self.descriptors)

    @contextmanager
    def running(self, earlier: Iterable[tuple[object, object]] = ()) -> Iterator[None]:
        """`earlier` holds what else has been sys.stdout and sys.stderr, and may still be written to."""
        with ExitStack() as stack:
            stack.enter_context(self.transcript.shared_with_forks())
            stack.enter_context(self._taps)
            for out, err in [(sys.stdout, sys.stderr), (sys.__stdout__, sys.__stderr__), *earlier]:
                self._taps.add(out, 1)
                self._taps.add(err, 2)
            stack.enter_context(self.descriptors.diverted())
            stack.enter_context(watching_loggers(self.transcript, self.descriptors))
            if "_pytest.capture" in sys.modules:
                from logdiff.golden.capture.under_pytest import following_pytest

                stack.enter_context(following_pytest(self._taps, self.descriptors))
            yield

    def text(self, level: int | str = logging.INFO, loggers: str | Sequence[str] | None = None) -> str:
        """Everything so far. `level` and `loggers` pick the logging records."""
        least = logging.getLevelNamesMapping().get(level.upper()) if isinstance(level, str) else level
        if least is None:
            raise LogdiffError(f"unknown logging level {level!r}")
        self.descriptors.flush()
        if self.descriptors.erased:
            raise LogdiffError(
                "something opened /dev/stdout or /dev/stderr anew, which erases what was written there before; "
                "append to it (>> or >&2 in a shell), or read that process's output and pass it to the check"
            )
        return self.transcript.text(least, [loggers] if isinstance(loggers, str) else loggers)

    def clear(self) -> None:
        """Forget what was logged and printed so far."""
        self.descriptors.flush()
        self.transcript.clear()
