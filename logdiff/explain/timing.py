"""Notice steps that became much slower. Reruns of the same code easily differ threefold, so the bar is high."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.align import clock
from logdiff.align.alignment import Alignment
from logdiff.align.survey import LONG_PAUSE_SECONDS
from logdiff.report import Note

_FACTOR = 5
_PRINTED_SECONDS = 2  # the least that a printed duration must grow by
_STAMP_RESOLUTION = 1
_MAX_NOTES = 10


def timing_notes(alignment: Alignment) -> list[Note]:
    printed = list(_printed(alignment))
    explained = {line for note in printed for line in note.new}
    notes = printed + [note for note in _gaps(alignment) if note.new[-1] not in explained]
    return sorted(notes, key=lambda note: note.old_seconds - note.new_seconds)[:_MAX_NOTES]


def _printed(alignment: Alignment) -> Iterator[Note]:
    old, new = alignment.old, alignment.new
    lines = {line for _, line in new.survey.long_durations}
    if not new.survey.is_short:  # the survey may have gone without a rare rule
        lines.update(list(new.log.values["measure"])[:2000])
    pairs = [(before, line) for line in sorted(lines) if (before := alignment.opposite(new, line))]
    old.log.load(before for before, _ in pairs)
    new.log.load(line for _, line in pairs)
    for before, line in pairs:
        for (_, a), (_, b) in zip(
            old.log.values["measure"].get(before, ()), new.log.values["measure"].get(line, ()), strict=False
        ):
            was, now = clock.duration_seconds(a), clock.duration_seconds(b)
            if was is not None and now is not None and now >= max(was * _FACTOR, was + _PRINTED_SECONDS):
                summary = f"{a.decode()} → {b.decode()}: {new.log.texts[line].strip()}"
                yield Note("duration", [before], [line], was, now, summary)
                break


def _gaps(alignment: Alignment) -> Iterator[Note]:
    old, new = alignment.old, alignment.new
    for now, *lines in sorted(new.survey.pauses, key=lambda pause: pause.before):
        first, second = (alignment.opposite(new, line) for line in lines)
        if not first or not second or first > second:
            continue
        was = clock.elapsed(*old.log.log.lines([first, second]))
        if was is not None and now >= max((was + _STAMP_RESOLUTION) * _FACTOR, was + LONG_PAUSE_SECONDS):
            new.log.load(lines)
            summary = f"{was:.3g}s → {now:.4g}s until: {new.log.texts[lines[1]].strip()}"
            yield Note("gap", [first, second], lines, was, now, summary)
