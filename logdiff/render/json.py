"""The report for programs. docs/json.md describes it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from logdiff.render import Style
from logdiff.report import Change, Report, View

VERSION = 1


def widen(view: View) -> View:
    return view if view.rows is None else view._replace(rows=0)  # this format has no hunks


def render(report: Report, style: Style) -> Iterator[str]:
    """One change to a line: readable, and much quicker than indenting every value."""
    document = as_data(report)
    yield "{"
    for position, (key, value) in enumerate(document.items(), 1):
        comma = "," * (position < len(document))
        if value and key in ("changes", "notes"):
            yield f'  "{key}": [\n    ' + ",\n    ".join(map(json.dumps, value)) + f"\n  ]{comma}"
        else:
            yield f'  "{key}": {json.dumps(value)}{comma}'
    yield "}"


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
