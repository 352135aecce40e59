"""Follow pytest's own capture, which changes hands in mid-test: for a subtest, a live log line or `capsys.disabled()`.

pytest has no hook for this, so here is all that logdiff knows of its insides.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from _pytest import capture

from logdiff.golden.capture.descriptors import Descriptors
from logdiff.golden.capture.streams import Taps


@contextmanager
def following_pytest(taps: Taps, descriptors: Descriptors) -> Iterator[None]:
    start, read = capture.MultiCapture.start_capturing, capture.MultiCapture.readouterr

    def start_tapped(multiple: Any) -> None:
        for descriptor, single in ((1, multiple.out), (2, multiple.err)):
            taps.add(getattr(single, "tmpfile", None), descriptor)
        start(multiple)

    def read_everything(multiple: Any) -> object:
        descriptors.catch_up()
        return read(multiple)

    with ExitStack() as stack:
        stack.enter_context(patch.object(capture, "os", _Onward(descriptors)))
        stack.enter_context(
            patch.multiple(capture.MultiCapture, start_capturing=start_tapped, readouterr=read_everything)
        )
        yield


class _Onward:
    """Stands in for `os`, so that pytest redirects what we send on, while descriptors 1 and 2 stay with us."""

    def __init__(self, descriptors: Descriptors) -> None:
        self._descriptors = descriptors

    def __getattr__(self, name: str) -> object:
        return getattr(os, name)

    def dup(self, descriptor: int) -> int:
        return os.dup(self._descriptors.onward.get(descriptor, descriptor))

    def dup2(self, source: int, descriptor: int) -> None:
        self._descriptors.catch_up()
        os.dup2(source, self._descriptors.onward.get(descriptor, descriptor), descriptor not in (1, 2))
