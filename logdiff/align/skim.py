"""Set aside the long stretches in which logs plainly agree, before any rule runs.

Adding the same lines to both logs changes no verdict, so taking them away changes none either. That holds for as long
as what is left needs no evidence from the rest; the caller reads the whole logs if it does.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from logdiff.align import events, sequence, worker
from logdiff.align.sequence import Run
from logdiff.mask.message import decode
from logdiff.mask.moments import Moment, moment, pauses
from logdiff.mask.spans import Sheet
from logdiff.mask.split import Excerpt
from logdiff.pcre import compiled
from logdiff.read.log import BLOCK_BYTES, Log
from logdiff.redact import SIGN

LONG_PAUSE_SECONDS = 20
MARGIN = 8

_CLOCK = (
    r'^(?:\[|\{"(?:time|ts|timestamp)": ?")?\K'
    r"\d{4}-\d\d-\d\d[T ](?!00:00:00)\d\d:\d\d:\d\d(?:[.,]\d{3,6}(?!\d))?Z?(?![\d.,+-])"
)
# Narrow forms of the commonest rules, whose values no evidence can make count. Each gives what a golden file holds.
_SURE = {
    "iso-timestamp": (_CLOCK, b"<TIMESTAMP>"),
    "file-line": (r"\.(?:c|cc|cpp|h|go|py|rs|java|js|ts|rb):\K(?!(?:443|80|2[125]|53)\b)\d{1,3}(?![\w:.-])", b"N"),
    "duration": (
        r'(?:(?:took(?:[ =]|":")| in )\K(?!0\.0+m)\d{1,3}\.\d+ms|(?:took |ED \()\K0\.(?!0+s)\d+s)(?![\w=/-])',
        b"<DURATION.N>",
    ),
}
_IN_BLOCK = re.compile(r".*(?:\|.*\||\S  +\S+  +\S)|[-=+#@]|(?:class|def) ")
_MAX_EVENT = 2000


class _Glance(NamedTuple):
    log: Log  # which now knows its lines
    keys: array[int]
    wanted: list[int]  # indexes of lines that may tell something of others: a secret, a heading, a pause


def is_sound(rule_names: set[str]) -> bool:
    return rule_names.issuperset(_SURE)


def skim(logs: Sequence[Log], context: int, spare_lines: int) -> list[Excerpt] | None:
    """Of each log, the lines at which some log differs from the first, with so many around. None if that is most."""
    if min(log.size for log in logs) <= BLOCK_BYTES or not _start_alike(logs):
        return None
    first, *others = glances = worker.each([partial(_glance, log) for log in logs], logs, ["rapidfuzz"])
    agreed = [list(sequence.agreeing_runs(first.keys, other.keys)) for other in others]
    margin = max(MARGIN, context + 1) + spare_lines // (2 * max(1, *map(len, agreed)))
    kept = [bytearray(b"\1") * len(glance.keys) for glance in glances]
    kept[0] = bytearray(len(first.keys))
    for runs in agreed:
        done = 0
        for start, stop in [*(_inside(first, run, margin) for run in runs), (len(first.keys), 0)]:
            if start != stop:
                kept[0][done:start], done = b"\1" * (start - done), stop
    for other, runs in zip(others, agreed, strict=True):
        starts = array("i", [-1]) * len(other.keys) if other.wanted else array("i")
        for run in runs if other.wanted else ():
            starts[run.new : run.new + run.length] = array("i", range(run.old, run.old + run.length))
        for index in [*first.wanted, *(starts[index] for index in other.wanted if starts[index] >= 0)]:
            kept[0][index] = 1
    for mask, runs in zip(kept[1:], agreed, strict=True):
        for i, j, length in runs:
            mask[j : j + length] = kept[0][i : i + length]
    if kept[0].count(1) * 2 > len(first.keys):
        return None
    return [_excerpt(glance.log, mask) for glance, mask in zip(glances, kept, strict=True)]


def _start_alike(logs: Sequence[Log]) -> bool:
    first, *others = (_keys(log.sample(1, BLOCK_BYTES // 4))[0] for log in logs)
    steps = set(pairwise(first))
    return all(len(steps.intersection(pairwise(other))) * 4 >= len(steps) for other in others)


def _keys(text: bytes) -> tuple[list[int], bytes]:
    for pattern, placeholder in _SURE.values():
        text = compiled(pattern).sub(placeholder, text)
    return list(map(xxh3_64_intdigest, text.split(b"\n")))[:-1], text


def _glance(log: Log) -> _Glance:
    keys, carried = array("Q"), b""
    wanted: list[int] = []
    for first, text in log.blocks():
        found, masked = _keys(text)
        keys.fromlist(found)
        for pattern in (SIGN, events.HEADING):
            if compiled(pattern).search(masked):
                wanted += (first - 1 + index for index, _, _ in Sheet(masked.split(b"\n")).matches(pattern))
        last = text[text.rfind(b"\n", 0, -1) + 1 :]
        start, end = _moment(carried or text), _moment(last)
        if not start or not end or end.since(start) >= LONG_PAUSE_SECONDS:
            wanted += _around_pauses(carried + text, first - 1 - bool(carried))
        carried = last
    return _Glance(log, keys, wanted)


def _around_pauses(text: bytes, first: int) -> list[int]:
    lines = text.split(b"\n")
    dated = [index for index, _, _ in Sheet(lines).matches(_CLOCK)]
    found = pauses(len(dated), lambda index: _moment(lines[dated[index]]), LONG_PAUSE_SECONDS)
    return [first + dated[index + step] for index in found for step in (0, 1)]


def _moment(line: bytes) -> Moment | None:
    found = compiled(_CLOCK).match(line[:80])
    return moment(decode(found[0])) if found else None


def _inside(glance: _Glance, run: Run, margin: int) -> tuple[int, int]:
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
