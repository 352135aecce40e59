"""The report as the page's script reads it, in assets/report.js. Records are arrays, as there may be 100,000."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from logdiff.config import Config
from logdiff.explain.changes import lead_in, shortened
from logdiff.mask.visible import visible
from logdiff.render import prose
from logdiff.render.html.layout import Layout
from logdiff.report import Change, Edit, Place, Report

_WEB_ADDRESS = re.compile(r"https?://[^\s/@\\]+(?:/\S*)?", re.IGNORECASE)  # with no credentials in it
_BATCH = 500
_OUTLINE_FIELDS = 4  # how many of a record's fields the page needs when it opens
_SHOWN_EDITS = 3
_EDIT_WIDTH = 60


class _Finding(NamedTuple):
    kind: str
    level: str  # its severity, or "accepted"
    likely_noise: int
    row: int
    where: str
    text: str
    edits: list[list[str]]
    details: dict[str, Any]  # what most findings lack


def page_data(report: Report, layout: Layout) -> dict[str, Any]:
    """JSON documents by name: an outline, and the text in batches that are parsed only when they are shown."""
    reasons = {rule.name: rule.why for rule in Config().rules()}
    numbers = (line[0] for row in layout.rows for line in (row.old, row.new) if line)
    outline: dict[str, Any] = {
        "batch": _BATCH,
        "digits": len(str(max(numbers, default=0))),
        "masks": [(visible(rule), visible(text), reasons.get(rule, "")) for rule, text in layout.cutter.masks],
    }
    documents: dict[str, Any] = {"outline": outline}
    findings = [_finding(change, index, layout) for index, change in enumerate(report.changes)]
    tables: dict[str, Sequence[tuple[Any, ...]]] = {"findings": findings, "rows": layout.rows}
    for name, records in tables.items():
        outline[name] = [record[:_OUTLINE_FIELDS] for record in records]
        for start in range(0, len(records), _BATCH):
            documents[f"{name}-{start}"] = [record[_OUTLINE_FIELDS:] for record in records[start : start + _BATCH]]
    return documents


def _finding(change: Change, index: int, layout: Layout) -> _Finding:
    details = {
        "size": prose.size(change),
        "section": visible(change.section),
        "why": visible(change.why),
        "rerun": visible(change.rerun or ""),
        "event": visible(shortened(change.event.strip())),
        "moreEdits": len(change.edits[_SHOWN_EDITS:]),
        "place": change.place and _place(change.place),
        "elsewhere": [
            (visible(prose.where(change._replace(**other._asdict()))), layout.row_of_change[other.file, index])
            for other in change.elsewhere
        ],
    }
    return _Finding(
        change.kind,
        change.level,
        int(change.likely_noise),
        layout.row_of_change[change.file, index],
        visible(prose.where(change)),
        visible(change.summary.removeprefix(lead_in(change.edits))),
        list(map(_edit, change.edits[:_SHOWN_EDITS])),
        {key: value for key, value in details.items() if value},
    )


def _edit(edit: Edit) -> list[str]:
    texts = edit if edit.old.strip() == edit.new.strip() else map(str.strip, edit)
    return [visible(shortened(text, _EDIT_WIDTH)) for text in texts]


def _place(place: Place) -> dict[str, Any]:
    url = place.url if _WEB_ADDRESS.fullmatch(place.url) else ""
    return {"label": visible(f"{place.path}:{place.line}"), "url": url, "touched": place.touched}
