"""Run the sides in turn, for as long as another run could change the findings."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable

from logdiff.errors import LogdiffError
from logdiff.post.job_log import say
from logdiff.report import Report
from logdiff.review.runs import MAX_RUNS, Runner, Runs, Side

BUDGET_SECONDS = 180  # for the further runs, unless the user chose their number

# A line that half of all runs print passes for a change once in 32 reviews with 3 runs a side, and once in 512 with 5.
_ENOUGH_IF_STEADY = 3
_ENOUGH_IF_NOISY = 5

Compare = Callable[[Runs], Report]


def until_sure(runner: Runner, compare: Compare) -> tuple[Runs, Report]:
    runs = runner.first_runs()
    report = compare(runs)
    deadline = time.monotonic() + BUDGET_SECONDS
    while not _is_sure(runs, report) and (side := _next_side(runner, runs)):
        if not runner.plan.max_runs and time.monotonic() + side.seconds > deadline:
            why = f"they would take over {BUDGET_SECONDS // 60} minutes; to allow that, pass --max-runs {MAX_RUNS}"
            return runs._replace(cut_short=why), report
        try:
            runs, report = _once_more(runner, side, runs, report, compare)
        except LogdiffError as error:  # which must not cost the findings
            return runs._replace(cut_short=f"the last one failed: {error}"), report
    return runs, report


def _is_sure(runs: Runs, report: Report) -> bool:
    findings = [change for change in report.changes if not change.accepted]
    if runs.setup_failed or not findings:
        return True
    enough = _ENOUGH_IF_NOISY if report.learned else _ENOUGH_IF_STEADY
    return min(len(runs.base), len(runs.new)) >= enough and all(change.in_every_run for change in findings)


def _next_side(runner: Runner, runs: Runs) -> Side | None:
    side, done = (runner.new, runs.new) if len(runs.new) < len(runs.base) else (runner.base, runs.base)
    return side if len(done) < (runner.plan.max_runs or MAX_RUNS) else None


def _once_more(runner: Runner, side: Side, runs: Runs, report: Report, compare: Compare) -> tuple[Runs, Report]:
    """A run that was spared the set-up may confirm the findings, but not alter them.

    The set-up may act outside its copy, as `pip install .` does, and then such a run has the other side's code.
    """
    was_spared = side.built is not None
    more = runner.with_one_more(runs, side)
    revised = compare(more)
    if not was_spared or _gist(revised) == _gist(report):
        return more, revised
    say("      this run alters the findings, so it is repeated with the set-up")
    runner.always_set_up()
    return _once_more(runner, side, runs, report, compare)


def _gist(report: Report) -> set[Hashable]:
    return {(change.kind, *change.old, None, *change.new, change.in_every_run) for change in report.changes}
