"""Run one call in a second process.

This is a plain child interpreter and not multiprocessing, which either forks, unsafe beside threads, or imports the
caller's script again. So logdiff can be called from any thread, from an unguarded script and inside pytest-xdist.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import TypeVar

from logdiff.errors import LogdiffError
from logdiff.read.log import Log

T = TypeVar("T")

_WORTH_A_PROCESS_BYTES = 2 * 1024**2

_CHILD = """
import gc, pickle, sys
gc.set_threshold(1_000_000)
sys.path[:] = pickle.load(sys.stdin.buffer)
from logdiff.errors import LogdiffError
call = pickle.load(sys.stdin.buffer)
try:
    result = call()
except LogdiffError as error:
    result = error
pickle.dump(result, sys.stdout.buffer, 5)
sys.stdout.flush()
__import__("os")._exit(0)
"""


def each(calls: Sequence[Callable[[], T]], logs: Sequence[Log], imports: Sequence[str] = ()) -> list[T]:
    """The results of one call for each log. If the logs are large, a child makes half, which must pickle.

    The child starts later and so ends later. `imports` names modules, needed soon, to load while waiting for it.
    """
    half = (len(calls) + 1) // 2
    if sum(log.size for log in logs[half:]) < _WORTH_A_PROCESS_BYTES:
        return _results(calls)
    with _started(partial(_results, calls[half:])) as result:
        first = _results(calls[:half])
        for module in imports:
            import_module(module)
        return first + result()


def _results(calls: Sequence[Callable[[], T]]) -> list[T]:
    return [call() for call in calls]


def elsewhere(call: Callable[[], T]) -> T:
    with _started(call) as result:
        return result()


@contextmanager
def _started(call: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start the call, and give a way to wait for its result. Where a child is no use, that way is the call itself."""
    if (os.cpu_count() or 1) < 2 or not sys.executable or getattr(sys, "frozen", False):
        yield call
        return
    import pickle
    from subprocess import PIPE, Popen

    def result() -> T:
        assert child.stdout
        assert child.stderr
        try:
            value: T | LogdiffError = pickle.load(child.stdout)
        except (EOFError, pickle.UnpicklingError):
            cause = child.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise LogdiffError(f"a worker process ended early: {cause or f'status {child.wait()}'}") from None
        if isinstance(value, LogdiffError):
            raise value
        return value

    package_parent = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    with Popen([sys.executable, "-I", "-S", "-c", _CHILD], stdin=PIPE, stdout=PIPE, stderr=PIPE) as child:
        assert child.stdin
        try:
            try:
                child.stdin.write(pickle.dumps([*sys.path, package_parent]) + pickle.dumps(call, 5))
                child.stdin.flush()
            except BrokenPipeError:  # which must not pass for our own output being cut off
                with suppress(OSError):
                    child.stdin.close()
                raise LogdiffError("a worker process ended before it began") from None
            yield result
        finally:
            child.kill()
