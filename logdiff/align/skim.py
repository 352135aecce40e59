"""Set aside the long stretches in which logs plainly agree, before any rule runs.

Adding the same lines to both logs changes no verdict, so taking them away changes none either. That holds for as long
as what is left needs no evidence from the rest; the caller reads the whole logs if it does.
"""

from __future__ import annotations

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, repeat

from logdiff.align import events, sequence, worker
from logdiff.align.forms import FORMS, Form
from logdiff.align.glance import Glance, Task
from logdiff.align.sequence import Run
from logdiff.align.skimmed import Skimmed
from logdiff.mask import golden
from logdiff.mask.message import decode
from logdiff.mask.split import Excerpt
from logdiff.mask.table import scatter
from logdiff.pcre import compiled
from logdiff.read.log import BLOCK_BYTES, Log
from logdiff.redact.signs import LINES_BELOW
from logdiff.report import View

_MARGIN = 4
_IN_BLOCK = re.compile(r".*(?:\|.*\||\S  +\S+  +\S)|[-=+#@]|(?:class|def) ")
_MAX_EVENT = 2000
_FIRST_SHARE = 0.75  # of the search for secrets; the last log is read by a process that starts later


def skim(logs: Sequence[Log], rules: Collection[str], view: View, imports: Sequence[str] = ()) -> Skimmed | None:
    """Of each log, the lines at which some log differs from the first, with so many around. None if that is most."""
    if min(log.size for log in logs) <= BLOCK_BYTES or (forms := _forms_that_help(logs, rules)) is None:
        return None
    calls = [partial(Glance, log, forms, task) for log, task in zip(logs, _tasks(logs), strict=True)]
    first, *others = glances = worker.each(calls, logs, imports)
    if not all(first.ids.keys().isdisjoint(other.ids) for other in others):
        return None  # so they are not random, and one that differs counts
    agreed = [list(sequence.agreeing_runs(first.keys, other.keys)) for other in others]
    spare_lines = view.spare_lines(first.log.size, len(first.keys))
    margin = max(_MARGIN, view.lines_around + 1) + spare_lines // (2 * max(1, *map(len, agreed)))
    kept = bytearray(len(first.keys))
    for runs in agreed:
        done = 0
        for start, stop in [*(_inside(first, run, margin) for run in runs), (len(first.keys), 0)]:
            if start != stop:
                kept[done:start], done = b"\1" * (start - done), stop
    if kept.count(1) * 2 > len(kept):
        return None
    has_secrets = any(glance.has_secrets() for glance in glances)
    wanted = [*_origins(first, kept), *_unsearched(first, others[-1], agreed[-1])]
    wanted += _suspects(first) if has_secrets else ()
    for other, runs in zip(others, agreed, strict=True):
        wanted += _in_first([*other.landmarks, *_origins(other, _in_other(kept, other, runs))], runs)
        wanted += _in_first(_suspects(other), runs) if has_secrets else ()
    scatter(kept, wanted, repeat(1))
    masks = [kept, *(_in_other(kept, other, runs) for other, runs in zip(others, agreed, strict=True))]
    excerpts = [_excerpt(glance.log, mask) for glance, mask in zip(glances, masks, strict=True)]
    return Skimmed(excerpts, first.log, forms, has_secrets)


def _forms_that_help(logs: Sequence[Log], rules: Collection[str]) -> list[Form] | None:
    """By the two ends of the logs. None if they agree at neither."""
    samples = [log.sample(2, BLOCK_BYTES // 8) for log in logs]
    forms = [form for form in FORMS if form.rule in rules and any(map(compiled(form.pattern).search, samples))]
    if not any(map(golden.is_golden, samples)):  # then no log holds a placeholder, and a short one is quicker
        forms = [form.shortened() for form in forms]
    first, *others = (Glance(Log("", sample), forms, Task()).keys for sample in samples)
    steps = set(pairwise(first))
    return forms if all(len(steps.intersection(pairwise(other))) * 4 >= len(steps) for other in others) else None


def _tasks(logs: Sequence[Log]) -> list[Task]:
    """What is set aside is the same in every log, so two of them can share the costly search for secrets."""
    first, last = int(logs[0].size * _FIRST_SHARE) + BLOCK_BYTES, int(logs[-1].size * _FIRST_SHARE) - BLOCK_BYTES
    return [Task(range(first)), *[Task()] * (len(logs) - 2), Task(range(last, sys.maxsize), landmarks=True)]


def _unsearched(first: Glance, last: Glance, runs: Sequence[Run]) -> Iterator[int]:
    """The lines that lie after the first log's share of that search, and before the last log's."""
    start = last.searched.start if last.searched else len(last.keys)
    for i, j, length in runs:
        yield from range(max(i, first.searched.stop - LINES_BELOW), i + min(length, start + LINES_BELOW - j))


def _suspects(glance: Glance) -> list[int]:
    """The lines with a sign of a secret that another line may repeat, and the next ones."""
    indexes = {index + step for index in glance.suspects for step in range(LINES_BELOW + 1)}
    return sorted(index for index in indexes if index < len(glance.keys))


def _origins(glance: Glance, kept: bytearray) -> Iterator[int]:
    """Where the ids in these lines were first seen."""
    for run in re.finditer(b"\1+", kept):
        yield from glance.origins_within(*run.span())


def _in_other(kept: bytearray, other: Glance, runs: Sequence[Run]) -> bytearray:
    mask = bytearray(b"\1") * len(other.keys)
    for i, j, length in runs:
        mask[j : j + length] = kept[i : i + length]
    return mask


def _in_first(indexes: Iterable[int], runs: Sequence[Run]) -> Iterator[int]:
    for index in indexes if runs else ():
        run = runs[bisect_right(runs, index, key=lambda run: run.new) - 1]
        if 0 <= index - run.new < run.length:
            yield index - run.new + run.old


def _inside(glance: Glance, run: Run, margin: int) -> tuple[int, int]:
    """The part of a run that can go. It cuts through no copies of one line, and no event or table that may differ."""
    keys, start, stop = glance.keys, run.old + margin, run.old + run.length - margin
    while start < stop and keys[start] == keys[start - 1]:
        start += 1
    while start < stop and keys[stop] == keys[stop - 1]:
        stop -= 1
    for _ in range(_MAX_EVENT if start < stop else 0):
        text = decode(glance.log.lines([stop + 2])[0][:400])
        if start == stop or not (events.CONTINUES.match(text) or _IN_BLOCK.match(text)):
            break
        stop -= 1
    return start, max(start, stop)


def _excerpt(log: Log, kept: bytearray) -> Excerpt:
    numbers = array("i")
    for run in re.finditer(b"\1+", kept):
        numbers.extend(range(run.start() + 1, run.end() + 1))
    return Excerpt(log.name, b"\n".join([*log.lines(numbers), b""]), numbers, log.line_count, log.overdrawn)
