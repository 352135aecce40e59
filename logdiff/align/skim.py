"""Set aside the long runs in which two surveyed logs agree, so that only the rest needs a close look."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator

from logdiff.align import events, sequence
from logdiff.align.sequence import Run
from logdiff.align.survey import Survey
from logdiff.mask.patterns import decode

_SOLID = 24  # lines that must agree in a row before the logs count as back in step
_MARGIN = 4  # lines of each run that stay with the rest, to hold its alignment in place
_MAX_EVENT = 2000
_ROW = re.compile(r".*(?:\|.*\||\S  +\S+  +\S)|[-=+#@]|(?:class|def) ")


def solid_runs(old: Survey, new: Survey) -> list[Run]:
    """Runs of equal lines, as indexes into the surveys."""
    if old.is_short and new.is_short:
        return []
    found = []
    for i, j, length in _agreeing_runs(old.keys, new.keys):
        at_start, at_end = i == j == 0, (i + length, j + length) == (len(old.keys), len(new.keys))
        lead = 0 if at_start else _past_repeats(old.keys, range(i, i + length))
        tail = 0 if at_end else _past_event(old, range(i + length - 1, i + lead - 1, -1))
        if lead + tail < length:
            found.append(Run(i + lead, j + lead, length - lead - tail))
    return found


def _past_repeats(keys: array[int], indexes: range) -> int:
    """A margin that does not cut through copies of one line, whose number may be what changed."""
    margin = _MARGIN
    while margin < len(indexes) and keys[indexes[margin]] == keys[indexes[margin - 1]]:
        margin += 1
    return margin


def _past_event(survey: Survey, indexes: range) -> int:
    """A margin that reaches back to the start of the event or table in which the next difference lies."""
    margin = _past_repeats(survey.keys, indexes)
    while margin < min(len(indexes), _MAX_EVENT):
        text = decode(survey.log.log.lines([survey.numbers[indexes[margin - 2]]])[0][:400])
        if not events.CONTINUES.match(text) and not _ROW.match(text):
            break
        margin += 1
    return margin


def _agreeing_runs(old: array[int], new: array[int]) -> Iterator[Run]:
    i = j = 0
    while True:
        if length := _agreement(old, i, new, j):
            yield Run(i, j, length)
        done_i, done_j = i + length, j + length
        if not (resumed := _resume_near(old, done_i, new, done_j) or _resume_far(old, done_i, new, done_j)):
            return
        i, j = resumed
        while i > done_i and j > done_j and old[i - 1] == new[j - 1]:
            i, j = i - 1, j - 1


def _agreement(old: array[int], i: int, new: array[int], j: int) -> int:
    """How many keys are equal from here on."""
    length, step, growing = 0, 16, True
    left = min(len(old) - i, len(new) - j)
    while step:
        size = min(step, left - length)
        if size and old[i + length : i + length + size].tobytes() == new[j + length : j + length + size].tobytes():
            length += size
        else:
            growing = False
        step = min(step * 2, 1 << 16) if growing else step // 2
    return length


def _resume_near(old: array[int], i: int, new: array[int], j: int) -> tuple[int, int] | None:
    if len(old) - i > _SOLID and old[i + 1 : i + 1 + _SOLID] == new[j + 1 : j + 1 + _SOLID]:
        return i + 1, j + 1
    for window in (128, 2048):
        for run in sequence.runs(old[i : i + window], new[j : j + window], i, j):
            if run.length >= _SOLID:
                return run.old, run.new
    return None


def _resume_far(old: array[int], i: int, new: array[int], j: int) -> tuple[int, int] | None:
    """Look for pieces of the old log, taken ever further on, in the rest of the new one."""
    rest = new[j:].tobytes()
    best, skip = None, 0
    while i + skip + _SOLID <= len(old) and (best is None or skip < sum(best) - i - j):
        found = rest.find(old[i + skip : i + skip + _SOLID].tobytes())
        if found >= 0 and not found % 8 and (best is None or skip + found // 8 < sum(best) - i - j):
            best = i + skip, j + found // 8
        skip = skip * 2 + _SOLID
    return best
