"""Tell which reruns can teach: those that ran to the same end."""

from __future__ import annotations

from itertools import takewhile

from logdiff.judge import severity
from logdiff.mask.table import Table
from logdiff.read.log import EXIT_STATUS

EMPTY, CUT_SHORT = UNFINISHED = "is empty", "is cut short"

_LAST_LINES = 5


def why_unfit(first: Table, other: Table) -> str:
    """Empty if the other run can be learned from."""
    if not other.rows or not first.rows:
        return EMPTY if first.rows else ""
    if _exit_status(first) != _exit_status(other):
        return "ends with another exit status"
    if _last_errors(first, other) or _last_errors(other, first):
        return "ends in another way"
    if _lacks_the_end(other, first):
        return CUT_SHORT
    return "goes on where the first run stops" if _lacks_the_end(first, other) else ""


def _exit_status(table: Table) -> str:
    last = table.text(table.rows[-1])
    return last if last.startswith(EXIT_STATUS) else ""


def _last_errors(table: Table, other: Table) -> bool:
    """Whether it ends in an error that the other run never had, in place of that run's own end."""
    alarms = severity.alarms(table, table.rows[-_LAST_LINES:])
    words = {_words(other, row) for row in severity.alarms(other, other.rows)} if alarms else set()
    is_new = any(alarm == severity.ERROR and _words(table, row) not in words for row, alarm in alarms.items())
    return is_new and _last_words(table) != _last_words(other)


def _lacks_the_end(table: Table, other: Table) -> bool:
    """Whether it is shorter, and lacks at least the other's last three lines, or a third of them all."""
    own = {_words(table, group.rows[0]) for group in table.groups}
    rows = other.rows[: len(other.rows) - bool(_exit_status(other))]
    missing = sum(1 for _ in takewhile(lambda row: _words(other, row) not in own, reversed(rows)))
    lacks = missing >= 3 or missing * 3 > len(rows) + 1
    is_far_shorter = len(table.rows) * 5 < len(other.rows) - 10
    return is_far_shorter or (lacks and len(table.rows) + missing // 2 < len(other.rows))


def _last_words(table: Table) -> tuple[str, ...]:
    return _words(table, table.rows[-1 - (len(table.rows) > 1 and bool(_exit_status(table)))])


def _words(table: Table, row: int) -> tuple[str, ...]:
    """Enough to know a message by, whatever names it holds."""
    return tuple([word for word in " ".join(table.layout(row).message.pieces).split() if word.isalpha()][:3])
