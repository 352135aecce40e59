"""Compare the logs of two runs and see only what the program did differently."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from logdiff.api import Report, compare, normalize
    from logdiff.errors import LogdiffError
    from logdiff.golden.assertion import capture_golden, check_golden
    from logdiff.report import Change, Note

__version__ = "0.1.0"
__all__ = ["Change", "LogdiffError", "Note", "Report", "capture_golden", "check_golden", "compare", "normalize"]

_HOMES = {
    "compare": "api",
    "normalize": "api",
    "capture_golden": "golden.assertion",
    "check_golden": "golden.assertion",
    "LogdiffError": "errors",
    "Change": "report",
    "Note": "report",
    "Report": "api",
}


def __getattr__(name: str) -> object:
    # Importing late keeps the pytest plugin and worker processes quick to start.
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'logdiff' has no attribute {name!r}")
    return getattr(import_module(f"logdiff.{_HOMES[name]}"), name)
