"""Write a report out. Each format is a module with a `render(report, style)` function that yields lines."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from logdiff.report import Report

FORMATS = ("text", "side-by-side", "unified", "json")


class Style(NamedTuple):
    colour: bool = False
    width: int = 160
    terminal: bool = False


def render(report: Report, name: str = "text", style: Style | None = None) -> Iterator[str]:
    """The report in one of FORMATS, in pieces that each end in a line feed."""
    module = import_module(f"logdiff.render.{name.replace('-', '_')}")
    return (line + "\n" for line in module.render(report, style or Style()))
