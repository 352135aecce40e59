"""The report for programs. docs/json.md describes it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from logdiff.render import Style
from logdiff.report import Change, Report, View

VERSION = 1

_LONG_LIST = 1000  # a longer one is written in pieces, so that it is never held twice


def widen(view: View) -> View:
    return view if view.rows is None else view._replace(rows=0)  # this format has no hunks


def render(report: Report, style: Style) -> Iterator[str]:
    """One change to a line, unless it is huge: readable, and much quicker than indenting every value."""
    yield from _object(as_data(report), "", "")


def _object(data: dict[str, Any], indent: str, end: str) -> Iterator[str]:
    yield indent + "{"
    for (key, value), comma in zip(data.items(), _commas(len(data)), strict=True):
        if value and isinstance(value, list) and (key in ("changes", "notes") or len(value) > _LONG_LIST):
            yield f'{indent}  "{key}": ['
            yield from _items(value, indent + "    ")
            yield f"{indent}  ]{comma}"
        else:
            yield f'{indent}  "{key}": {json.dumps(value)}{comma}'
    yield indent + "}" + end


def _items(items: list[Any], indent: str) -> Iterator[str]:
    step = 1 if isinstance(items[0], dict) else _LONG_LIST
    starts = range(0, len(items), step)
    for start, comma in zip(starts, _commas(len(starts)), strict=True):
        item = items[start]
        if step == 1 and max(len(item.get("old", ())), len(item.get("new", ()))) > _LONG_LIST:
            yield from _object(item, indent, comma)
        else:
            yield indent + json.dumps(items[start : start + step])[1:-1] + comma


def _commas(count: int) -> list[str]:
    return [*[","] * (count - 1), ""]


def as_data(report: Report) -> dict[str, Any]:
    return {
        "version": VERSION,
        "old": report.old._asdict(),
        "new": report.new._asdict(),
        "failed": report.failed,
        "changes": list(map(_change, report.changes)),
        "notes": [note._asdict() for note in report.notes],
        "ignored": report.ignored,
        "learned": report.learned,
        "remarks": report.remarks,
        "errors": report.errors,
    }


def _change(change: Change) -> dict[str, Any]:
    return change._asdict() | {
        "edits": [edit._asdict() for edit in change.edits],
        "elsewhere": [occurrence._asdict() for occurrence in change.elsewhere],
        "place": change.place._asdict() if change.place else None,
    }
