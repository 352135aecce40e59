"""Lines that one log has more of: further copies of a line, or an end that the new run never reached."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, takewhile

from logdiff.align.side import NONE, Side
from logdiff.explain.finding import Finding, rows_of, sliced
from logdiff.explain.weights import Weights
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.table import Rows
from logdiff.read.log import EXIT_STATUS

_FAREWELL = re.compile(r"(?i)\b(?:done|finished|completed?|succe\w+|passed|bye|exiting|stopped|shut ?down)\b")


def truncation(judgement: Judgement, differences: Sequence[Difference], weights: Weights) -> Iterator[Finding]:
    old, new = judgement.old, judgement.new
    removed = next((d for d in differences if d.verdict.kind == "removed"), None)
    if not removed or weights.step_failures or old.table.lines.numbers[-1] != old.table.lines.total:
        return
    rows = _without_exit_status(old)
    missing = len(_last_among(rows, set(removed.old)))
    added = set().union(*(d.new for d in differences if d.verdict.kind == "added"))
    instead = _last_among(_without_exit_status(new), added)
    if missing and (
        not new.rows or (missing >= max(3, 2 * len(instead)) and not _finished(judgement, instead, weights))
    ):
        end = bisect_left(removed.old, rows[-1]) + 1
        finding = Finding([sliced(removed, end - missing, end)], unfolded=5)
        finding.kind, finding.weight = "truncated", severity.OUTCOME
        finding.summary = f"the log stops early: its last {missing:,} lines are missing"
        yield finding


def repeats(judgement: Judgement, difference: Difference) -> Iterator[Finding]:
    """Each run of one line, within a thread, that has both matched and spare copies."""
    side, other = (judgement.new, judgement.old) if difference.new else (judgement.old, judgement.new)
    keys = side.keys_of(rows_of(difference))
    rows = list(compress(rows_of(difference), map(set(keys).intersection(other.keys).__contains__, keys)))
    waiting = set(rows)
    for row in filter(waiting.__contains__, rows):
        run = _copies_around(side, row)
        spare = list(filter(waiting.__contains__, run))
        matched = list(compress(run, map(NONE.__ne__, map(side.partner.__getitem__, run))))
        waiting.difference_update(spare)
        if matched and re.search(r"\w", side.table.layout(row).text):
            olds, news = ([], spare) if difference.new else (spare, [])
            remark = f"×{len(matched) + len(olds)} → ×{len(matched) + len(news)}"
            finding = Finding([Difference(difference.verdict._replace(remark=remark), olds, news)], unfolded=1)
            finding.kind, finding.summary = "repeated", f"{remark}: {side.table.text(row).strip()}"
            finding.copies = list(map(side.partner.__getitem__, matched)) if news else matched
            yield finding


def _without_exit_status(side: Side) -> Rows:
    """A command that was run for us has its exit status as its last line, however early it stopped."""
    has_one = side.rows and side.table.layout(side.rows[-1]).text.startswith(EXIT_STATUS)
    return side.rows[:-1] if has_one else side.rows


def _last_among(rows: Rows, wanted: set[int]) -> list[int]:
    return list(takewhile(wanted.__contains__, reversed(rows)))


def _finished(judgement: Judgement, instead: Rows, weights: Weights) -> bool:
    """Whether the new run came to an end of its own. `instead` are its last rows, which the old run lacks."""
    table, rows = judgement.new.table, _without_exit_status(judgement.new)
    if len(rows) < len(judgement.new.rows):
        return table.text(judgement.new.rows[-1]).startswith(f"{EXIT_STATUS}0")
    if any(weights.new[row] >= severity.TROUBLE for row in instead):
        return False
    last = table.layout(rows[-1])
    # "batch 7 done" is no farewell if the old run went on to "batch 8 done".
    return bool(_FAREWELL.search(last.text)) and len(judgement.old.table.rows_of(last.message)) <= 1


def _copies_around(side: Side, row: int) -> list[int]:
    threads, at = side.threads, bisect_left(side.rows, row)
    thread = threads.of_row[row]

    def copies(indexes: range) -> list[int]:
        rows: Iterator[int] = map(side.rows.__getitem__, indexes)
        # Copies of a line that may come anywhere are a run only if they are neighbours.
        if threads.concurrent and thread not in threads.alone:
            rows = (other for other in rows if threads.of_row[other] == thread)
        return list(next(groupby(rows, side.keys.__getitem__))[1])

    return copies(range(at, -1, -1))[:0:-1] + copies(range(at, len(side.rows)))
