"""Base runs that end in different ways: find out, and find the one to compare with."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from logdiff.comparison import tables_of
from logdiff.config import Config
from logdiff.judge import severity
from logdiff.learn.runs import why_unfit
from logdiff.review.kept import Outcome

_LAST_LINES = 5


class Endings:
    def __init__(self, config: Config) -> None:
        self._table = cache(lambda log: tables_of([log], config)[0])

    def difference(self, runs: Sequence[Outcome]) -> str:
        """Empty if they all end alike."""
        if len({run.status for run in runs}) > 1:
            return f"its runs ended with exit status {', '.join(str(run.status) for run in runs)}"
        reasons = (why_unfit(self._table(runs[0].log), self._table(run.log)) for run in runs[1:])
        return next((f"run {number} {why}" for number, why in enumerate(reasons, 2) if why), "")

    def soundest_first(self, runs: Sequence[Outcome]) -> Sequence[Outcome]:
        return sorted(runs, key=self._harm) if self.difference(runs) else runs

    def _harm(self, run: Outcome) -> tuple[bool, bool, int]:
        table = self._table(run.log)
        alarms = severity.alarms(table, table.rows[-_LAST_LINES:])
        return run.status != 0, severity.ERROR in alarms.values(), -len(table.rows)
