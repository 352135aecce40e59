"""The sentences around a diff: the top findings, the notes and the verdict."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from logdiff.explain.changes import shortened
from logdiff.render import Style
from logdiff.render.terminal import Piece, paint
from logdiff.report import Change, Note, Report

TOP_FINDINGS = 10
_SCREEN_LINES = 40
_LEAST_ROOM = 40  # columns
_FOLDERS = re.compile(r"[\w<>.-]*/(?:[\w<>.-]+/){3,}")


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
    clear, likely = report.clear_changes, len(report.likely_noise)
    noise = f"{likely:,} that {'are' if likely > 1 else 'is'} likely noise"
    if not clear:
        return f"No clear changes in {compared}, and {noise}."
    parts = [f"{number:,} {kind}" for kind, number in sorted(Counter(change.kind for change in clear).items())]
    accepted = sum(change.accepted for change in clear)
    return (
        f"{count(len(clear), 'change')} in {compared}: {', '.join(parts)}{f' ({accepted:,} accepted)' * bool(accepted)}"
        + f"; and {noise}" * bool(likely)
        + "."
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


def label(change: Change) -> str:
    return "" if change.level == "info" else change.level


def section(change: Change) -> str:
    """Nothing, if the finding's own line names it."""
    return f"in {change.section}" if change.section not in change.summary else ""


def size(change: Change) -> str:
    lines = max(len(change.old), len(change.new))
    if change.times > 1:
        return f"×{change.times:,}" + f" in {len(change.elsewhere) + 1:,} files" * bool(change.elsewhere)
    return count(lines, "line") if lines > 1 and change.kind not in ("repeated", "truncated") else ""


def notes_title(notes: Iterable[Note]) -> str:
    return "Slower" if all(note.is_slowdown for note in notes) else "Shifted"


def framed(report: Report, diff: Iterable[list[Piece]], style: Style) -> Iterator[str]:
    """The diff's lines and the sentences around them. One that overflows a screen opens with the top findings."""
    lines = iter(diff)
    start = list(islice(lines, _SCREEN_LINES + 1))
    height = sum(max(0, sum(len(piece.text) for piece in line) - 1) // style.width + 1 for line in start)
    if height > _SCREEN_LINES and len(report.clear_changes) > 1:
        yield from _top_findings(report.clear_changes, style)
    yield from (paint(line, style).rstrip(" ") for line in chain(start, lines))
    yield from _closing(report, style)


def _top_findings(clear: list[Change], style: Style) -> Iterator[str]:
    """An error that comes first is told in full, as its lines may be far below."""
    top = clear[:TOP_FINDINGS]
    yield paint([Piece("Top findings" + f" ({len(top)} of {len(clear):,})" * (top != clear), "bold")], style)
    width = max(len(where(change)) for change in top)
    named = ""
    for change in top:
        lead = f"{change.kind:9} {where(change):{width}}  "
        tail = f"  ({extent})" if (extent := size(change)) else ""
        indent = len(lead) + 11
        room = max(_LEAST_ROOM, style.width - indent - len(tail))
        in_full = change is top[0] and change.severity == "error"
        summary, *rest = textwrap.wrap(change.summary, room) if in_full else [_cut(change.summary, room)]
        level = Piece(f"  {label(change):9}", change.level)
        yield paint([level, Piece(lead, "dim"), Piece(summary), Piece(tail, "dim")], style)
        yield from (paint([Piece(" " * indent + text)], style) for text in rest)
        below = [*(f"  {text}" for text in change.details if in_full), section(change) * (change.section != named)]
        for text in filter(None, below):
            yield paint([Piece(" " * indent + _cut(text, style.width - indent), "dim")], style)
        named = change.section
    yield ""


def _closing(report: Report, style: Style) -> Iterator[str]:
    for change in report.changes:
        if not change.old and not change.new:
            yield paint(
                [Piece(change.file, change.kind), Piece(f": {change.summary}" + " (accepted)" * change.accepted)], style
            )
        elif change.rerun:
            place = f"Only in {change.rerun}" + f", line {change.new[0]}" * bool(change.new)
            yield paint(
                [Piece(place, change.kind), Piece(f": {change.summary}"), Piece(f"  ({change.why})", "dim")], style
            )
    yield from _likely_noise(report, style)
    for error in report.errors:
        yield paint([Piece("Not compared: ", "error"), Piece(error)], style)
    for note in report.notes:
        place = " ".join(filter(None, [note.file, f"new:{note.new[-1]}"]))
        yield paint(
            [Piece(f"{notes_title([note])} at {place}", "warning"), Piece(f"  {shortened(note.summary)}")], style
        )
    if style.verbose and report.learned:
        yield paint([Piece("Learned from the reruns:", "dim")], style)
        yield from (paint([Piece(f"  {lesson}", "dim")], style) for lesson in report.learned)
    yield paint([Piece(verdict(report), "bold"), Piece(f" {ignored(report)}".rstrip() * style.verbose, "dim")], style)
    for remark in report.remarks:
        yield paint([Piece(remark, "remark")], style)


def _likely_noise(report: Report, style: Style) -> Iterator[str]:
    found = report.likely_noise
    if not found:
        return
    listed = found[:TOP_FINDINGS]
    width = max(len(where(change)) for change in listed)
    for why in dict.fromkeys(change.why for change in listed):
        yield paint([Piece("Likely noise", "bold"), Piece(f": {why}" * bool(why), "remark")], style)
        for change in (change for change in listed if change.why == why):
            lead, tail = f"  {where(change):{width}}  ", f"  ({size(change)})" * bool(size(change))
            summary = _cut(change.summary, style.width - len(lead + tail))
            yield paint([Piece(lead, "dim"), Piece(summary), Piece(tail, "dim")], style)
    if len(found) > len(listed):
        yield paint([Piece(f"  and {len(found) - len(listed):,} more", "dim")], style)
    yield ""


def _cut(text: str, room: int) -> str:
    """The folders of long paths go first."""
    room = max(_LEAST_ROOM, room)
    return shortened(_FOLDERS.sub("…/", text), room) if len(text) > room else text
