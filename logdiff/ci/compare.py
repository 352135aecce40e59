"""Compare each job with its baselines, and give one report."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.ci.gather import Case, Gathered
from logdiff.ci.ranking import Routine, with_routine_last
from logdiff.ci.service import Run
from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.explain.summary import HOW_TO_SETTLE
from logdiff.folders.merge import Outcome, merge
from logdiff.report import Report, View


def report_on(gathered: Gathered, config: Config, view: View) -> Report:
    run, cases, problems = gathered
    reports = {case.name: _compare(case, config, view) for case in cases}
    routines = {case.name: Routine(case.baselines[0].log.routine, case.new.routine) for case in cases}
    if len(cases) > 1 or problems:
        outcomes = [*map(Outcome._make, reports.items()), *map(Outcome._make, problems.items())]
        report = merge((cases[0].baselines[0].run.url, run.url), outcomes, ([], []), config, view)
    else:
        report, routines = reports[cases[0].name], {"": routines[cases[0].name]}
    remarks = [remark for remark in report.remarks if remark != HOW_TO_SETTLE]  # the baselines are not the user's
    return with_routine_last(report, routines)._replace(remarks=[*_cut_off(cases), *_runs_used(cases), *remarks])


def _compare(case: Case, config: Config, view: View) -> Report:
    newest, *older = (baseline.log.log for baseline in case.baselines)
    return compare_logs(newest, case.new.log, config._replace(is_history=True), older, view)


def _cut_off(cases: list[Case]) -> Iterator[str]:
    if names := [case.name for case in cases if case.new.cut_off]:
        yield f"The runner cut off the log of {', '.join(names)} at its size limit, so the failure may be missing."


def _runs_used(cases: list[Case]) -> Iterator[str]:
    """The jobs are named only if they differ in their runs."""
    jobs: dict[tuple[Run, ...], list[str]] = {}
    for case in cases:
        jobs.setdefault(tuple(baseline.run for baseline in case.baselines), []).append(case.name)
    for runs, names in jobs.items():
        newest, *older = (f"{run.url} ({run.commit[:7]})" for run in runs)
        whom = f" {', '.join(names)}" * (len(jobs) > 1)
        learned = f" Noise was learned from it and from {' and '.join(older)}." * bool(older)
        yield f"Compared{whom} with the passing run {newest} of {runs[0].branch}.{learned}"
