"""The report as the page's script reads it, in assets/report.js. Records are arrays, as there may be 100,000."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from logdiff.config import Config
from logdiff.explain.findings import describe
from logdiff.mask.visible import visible
from logdiff.render import prose
from logdiff.render.html.pieces import Cutter, NumberedPieces
from logdiff.report import Change, Edit, Place, Report, Row

_WEB_ADDRESS = re.compile(r"https?://[^\s/@\\]+(?:/\S*)?", re.IGNORECASE)  # with no credentials in it
_BATCH = 500
_OUTLINE_FIELDS = {"findings": 2, "rows": 4}  # how many of a record's fields the page needs when it opens
_SHOWN_EDITS = 3
_EDIT_WIDTH = 60


class _Finding(NamedTuple):
    kind: str
    level: str  # its severity, or "accepted"
    where: str
    text: str
    edits: list[list[str]]
    details: dict[str, Any]  # what most findings lack


class _Row(NamedTuple):
    """A row of the diff, or else a `file`'s heading, `absent` lines, or a `notice` of a change without lines."""

    kind: str
    change: int | None = None
    folded: int = 0
    lines: int = 1
    old: NumberedPieces | None = None
    new: NumberedPieces | None = None
    remark: str = ""


def page_data(report: Report) -> dict[str, Any]:
    """JSON documents by name: an outline, and the text in batches that are parsed only when they are shown."""
    cutter = Cutter()
    rows = [*_rows(report, cutter), *_notices(report)]
    reasons = {rule.name: rule.why for rule in Config().rules()}
    outline: dict[str, Any] = {
        "batch": _BATCH,
        "digits": len(str(max((line[0] for row in rows for line in (row.old, row.new) if line), default=0))),
        "masks": [(visible(rule), visible(placeholder), reasons.get(rule, "")) for rule, placeholder in cutter.masks],
    }
    documents: dict[str, Any] = {"outline": outline}
    tables: dict[str, Sequence[tuple[Any, ...]]] = {"findings": list(map(_finding, report.changes)), "rows": rows}
    for name, records in tables.items():
        split = _OUTLINE_FIELDS[name]
        outline[name] = [record[:split] for record in records]
        for start in range(0, len(records), _BATCH):
            documents[f"{name}-{start}"] = [record[split:] for record in records[start : start + _BATCH]]
    return documents


def _rows(report: Report, cutter: Cutter) -> Iterator[_Row]:
    for file, hunks in groupby(report.hunks, lambda hunk: hunk.file):
        if file:
            yield _Row("file", remark=visible(file))
        done = 0
        for hunk in hunks:
            numbers = [row.old.number for row in hunk.rows if row.old] or [done]
            yield from _absent(numbers[0] - done - 1)
            for row in hunk.rows:
                yield _Row(row.kind, row.change, int(row.folded), 1, *cutter.sides(row), _remark(row))
            done = numbers[-1]
        if not file:  # a folder's report does not say how long each file is
            yield from _absent(report.old.lines - done)


def _absent(lines: int) -> list[_Row]:
    return [_Row("absent", lines=lines)] if lines > 0 else []


def _notices(report: Report) -> Iterator[_Row]:
    shown = {row.change for hunk in report.hunks for row in hunk.rows}
    for index, change in enumerate(report.changes):
        if index not in shown:
            if change.file:
                yield _Row("file", remark=visible(change.file))
            yield _Row("notice", index)


def _remark(row: Row) -> str:
    """The row's remark, unless the marked words say as much."""
    return "" if row.edits and not row.revealed and all(map(_is_plain_to_see, row.edits)) else visible(row.remark)


def _is_plain_to_see(edit: Edit) -> bool:
    return not edit.path and (edit.old + edit.new).isascii() and edit.old.strip() != edit.new.strip()


def _finding(change: Change) -> _Finding:
    details = {
        "size": prose.size(change),
        "event": visible(change.event.strip()[:300]),
        "moreEdits": len(change.edits[_SHOWN_EDITS:]),
        "place": change.place and _place(change.place),
        "elsewhere": [visible(prose.where(change._replace(**other._asdict()))) for other in change.elsewhere],
    }
    return _Finding(
        change.kind,
        "accepted" if change.accepted else change.severity,
        visible(prose.where(change)),
        visible(change.summary.removeprefix(f"{describe(change.edits, 24)} in: ")),
        list(map(_edit, change.edits[:_SHOWN_EDITS])),
        {key: value for key, value in details.items() if value},
    )


def _edit(edit: Edit) -> list[str]:
    texts = edit if edit.old.strip() == edit.new.strip() else map(str.strip, edit)
    return [visible(text[:_EDIT_WIDTH]) + "…" * (len(text) > _EDIT_WIDTH) for text in texts]


def _place(place: Place) -> dict[str, Any]:
    url = place.url if _WEB_ADDRESS.fullmatch(place.url) else ""
    return {"label": visible(f"{place.path}:{place.line}"), "url": url, "touched": place.touched}
