"""Put the runner's routine after what the job itself did."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logdiff.report import Change, Occurrence, Report

_WHY = "the runner's own set-up, checkout or clean-up"


class Routine(NamedTuple):
    """The numbers of the runner's lines in a pair of logs."""

    old: Sequence[range]
    new: Sequence[range]


def with_routine_last(report: Report, routines: Mapping[str, Routine]) -> Report:
    """`routines` has an entry for each `file` in the report."""
    changes = [
        change._replace(likely_noise=True, why=_WHY) if _is_routine(change, routines) else change
        for change in report.changes
    ]
    order = sorted(range(len(changes)), key=lambda index: (changes[index].likely_noise, changes[index].why == _WHY))
    return report._replace(changes=changes).keeping(order)


def _is_routine(change: Change, routines: Mapping[str, Routine]) -> bool:
    """Only if all its lines are, in every job."""
    return all(
        _within(old, routines[file].old) and _within(new, routines[file].new)
        for file, old, new in (Occurrence(change.file, change.old, change.new), *change.elsewhere)
    )


def _within(numbers: Sequence[int], spans: Sequence[range]) -> bool:
    return all(any(number in span for span in spans) for number in numbers)
