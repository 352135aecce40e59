"""The step in which a CI job failed, and what it said last."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from logdiff.explain.grades import ECHO, FAILED_TEST, FRAME, LISTS_TESTS, REASON, TALLY, is_diagnostic
from logdiff.judge import severity
from logdiff.mask.table import Rows, Table

NEAR = 10  # so many calm lines before, between or after errors belong to them
_LAST_WORDS = 12  # differing lines
_LAST_ROWS = 60  # among which they are looked for


class FailedStep(NamedTuple):
    """Its ranges are empty if the log shows no such step."""

    rows: range = range(0)
    last_words: range = range(0)
    quiet_end: range = range(0)  # the same, if no error says why the step failed
    is_tallied: bool = False  # it ends with a count of failures, which says that they were told before


def studied(step: range, differing: Rows, weights: bytearray, table: Table, old: Table) -> FailedStep:
    """Raises the weights of a linter's lines and of the first in a list of failures, which need no alarming word."""
    rows = sorted(filter(step.__contains__, differing))
    for heading in table.rows_where(lambda layout: LISTS_TESTS.search(layout.text), rows):
        for row in rows[(after := bisect_right(rows, heading)) : after + 1]:
            weights[row] = ECHO if weights[row] == ECHO else max(weights[row], FAILED_TEST)
    for row in table.rows_where(lambda layout: is_diagnostic(layout, old), rows):
        if weights[row] != severity.WARNING:
            weights[row] = REASON
    words = _last_words(table, rows, weights)
    is_quiet = all(weights[row] <= ECHO for row in words) and max(map(weights.__getitem__, rows)) < FAILED_TEST
    is_tallied = any(weights[row] == ECHO and TALLY.search(table.layout(row).text) for row in words)
    return FailedStep(step, words, words if is_quiet else range(0), is_tallied)


def _last_words(table: Table, rows: Rows, weights: bytearray) -> range:
    """From the last few differing lines to the step's end. Echoes and a stack's frames do not count."""
    end = rows[-1] + 1
    late = [row for row in rows[-_LAST_ROWS:] if row >= end - _LAST_ROWS]
    own = [row for row in late if weights[row] != ECHO and not FRAME.match(table.layout(row).text)][-_LAST_WORDS:]
    if not own:
        return range(0)
    after_a_lull = (row for before, row in pairwise(late) if row - before > NEAR and row <= own[-1])
    return range(max([own[0], *after_a_lull]), end)
