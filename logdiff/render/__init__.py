"""Write a report out. Each format is a module with a `render(report, style)` function that yields lines."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from logdiff.errors import LogdiffError

if TYPE_CHECKING:
    from logdiff.report import Report, View

FORMATS = ("text", "side-by-side", "unified", "markdown", "html", "json", "junit")


class Style(NamedTuple):
    colour: bool = False
    width: int = 160
    terminal: bool = False
    before_after: bool = False  # Markdown's short form
    verbose: bool = False  # also say what was ignored and learned
    quiet: bool = False  # give only the verdict


def view_for(name: str, view: View) -> View:
    """What a report must hold to be written in this format. A format that needs more has a `widen(view)` function."""
    widened: View = getattr(_module(name), "widen", lambda same: same)(view)
    return widened


def render(report: Report, name: str = "text", style: Style | None = None) -> Iterator[str]:
    """The report in one of FORMATS, in pieces that each end in a line feed."""
    return (line + "\n" for line in _module(name).render(report, style or Style()))


def _module(name: str) -> ModuleType:
    if name not in FORMATS:
        raise LogdiffError(f"unknown format {name!r}; the formats are {', '.join(FORMATS)}")
    return import_module(f"logdiff.render.{name.replace('-', '_')}")
