"""The sentences around a diff: the top findings, the notes and the verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from logdiff.render import Style
from logdiff.render.terminal import Piece, paint
from logdiff.report import Change, Report

TOP_FINDINGS = 10
_SHORT_REPORT_ROWS = 40
_SHOWN_LESSONS = 5


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def verdict(report: Report) -> str:
    old, new = report.old.lines, report.new.lines
    compared = count(new, "line") if old == new else f"{old:,} → {count(new, 'line')}"
    if report.new.files is not None:
        compared += f" of {count(report.new.files, 'file')}"
    if report.errors:
        compared += f", and {len(report.errors):,} that could not be compared"
    if not report.changes:
        return f"No changes in {compared}."
    kinds = Counter(change.kind for change in report.changes)
    parts = [f"{number:,} {kind}" for kind, number in sorted(kinds.items())]
    accepted = sum(change.accepted for change in report.changes)
    return (
        f"{count(len(report.changes), 'change')} in {compared}: "
        f"{', '.join(parts)}{f' ({accepted:,} accepted)' * bool(accepted)}."
    )


def ignored(report: Report) -> str:
    dropped = report.old.dropped + report.new.dropped
    sentences = [f"Ignored: {', '.join(report.ignored)}."] * bool(report.ignored)
    return " ".join(
        sentences + [f"Dropped {count(dropped, 'line')} or progress bar{'s' * (dropped != 1)}."] * bool(dropped)
    )


def where(change: Change) -> str:
    line = f"new:{change.new[0]}" if change.new else f"old:{change.old[0]}" if change.old else ""
    return f"{change.file} {line}".strip()


def size(change: Change) -> str:
    lines = max(len(change.old), len(change.new))
    if change.times > 1:
        return f"×{change.times:,}" + f" in {len(change.elsewhere) + 1:,} files" * bool(change.elsewhere)
    return count(lines, "line") if lines > 1 and change.kind not in ("repeated", "truncated") else ""


def opening(report: Report, style: Style) -> Iterator[str]:
    """A long report opens with its top findings."""
    rows = sum(not row.folded for hunk in report.hunks for row in hunk.rows)
    if len(report.changes) < 2 or rows <= _SHORT_REPORT_ROWS:
        return
    top = report.changes[:TOP_FINDINGS]
    yield paint(
        [Piece("Top findings" + f" ({len(top)} of {len(report.changes):,})" * (top != report.changes), "bold")], style
    )
    width = max(len(where(change)) for change in top)
    for change in top:
        label = "accepted" if change.accepted else "" if change.severity == "info" else change.severity
        lead = f"{change.kind:9} {where(change):{width}}  "
        tail = f"  ({extent})" if (extent := size(change)) else ""
        room = max(40, style.width - len(lead + tail) - 11)
        summary = change.summary if len(change.summary) <= room else change.summary[: room - 1] + "…"
        yield paint([Piece(f"  {label:9}", label), Piece(lead, "dim"), Piece(summary), Piece(tail, "dim")], style)
    yield ""


def closing(report: Report, style: Style) -> Iterator[str]:
    for change in report.changes:
        if not change.old and not change.new:
            yield paint(
                [Piece(change.file, change.kind), Piece(f": {change.summary}" + " (accepted)" * change.accepted)], style
            )
    for error in report.errors:
        yield paint([Piece("Not compared: ", "error"), Piece(error)], style)
    for note in report.notes:
        yield paint(
            [
                Piece(f"Slower at {note.file + ' ' * bool(note.file)}new:{note.new[-1]}", "warning"),
                Piece(f"  {note.summary[:300]}"),
            ],
            style,
        )
    if report.learned:
        yield paint(
            [
                Piece(
                    f"Learned from the reruns ({count(len(report.learned), 'rule')}; logdiff learn prints them):", "dim"
                )
            ],
            style,
        )
        for lesson in report.learned[:_SHOWN_LESSONS]:
            yield paint([Piece(f"  {lesson}", "dim")], style)
    yield paint([Piece(verdict(report), "bold"), Piece(f" {ignored(report)}".rstrip(), "dim")], style)
    for remark in report.remarks:
        yield paint([Piece(remark, "remark")], style)
