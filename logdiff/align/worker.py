"""Run one call in a second process.

This is a plain child interpreter and not multiprocessing, which either forks, unsafe beside threads, or imports the
caller's script again. So logdiff can be called from any thread, from an unguarded script and inside pytest-xdist.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TypeVar

from logdiff.errors import LogdiffError

T = TypeVar("T")

_CHILD = """
import gc, pickle, sys
gc.disable()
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


def both(
    here: Callable[[], T], there: Callable[[], T], worth_a_process: bool, imports: Sequence[str] = ()
) -> tuple[T, T]:
    """The results of two calls. `there` and its result must pickle.

    The child starts later and so ends later. `imports` names modules, needed soon, to load while waiting for it.
    """
    if not worth_a_process or (os.cpu_count() or 1) < 2 or not sys.executable or getattr(sys, "frozen", False):
        return here(), there()
    import pickle
    from subprocess import PIPE, Popen

    package_parent = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    request = pickle.dumps([*sys.path, package_parent]) + pickle.dumps(there, 5)
    with Popen([sys.executable, "-I", "-S", "-c", _CHILD], stdin=PIPE, stdout=PIPE, stderr=PIPE) as child:
        assert child.stdin
        try:
            child.stdin.write(request)
            child.stdin.flush()
            first = here()
            for module in imports:
                import_module(module)
            output, errors = child.communicate()
        except BrokenPipeError:
            raise LogdiffError("a worker process ended before it began") from None
        finally:
            child.kill()
    if child.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2] or f"status {child.returncode}"
        raise LogdiffError(f"a worker process ended early: {cause}")
    second: T | LogdiffError = pickle.loads(output)
    if isinstance(second, LogdiffError):
        raise second
    return first, second
