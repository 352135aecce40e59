"""Compare the runs, and refuse to say "no changes" of runs that could not have shown any."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.report import Report, View
from logdiff.review import progress
from logdiff.review.endings import Endings
from logdiff.review.hidden import hidden_changes
from logdiff.review.kept import Outcome
from logdiff.review.places import Sources, with_places
from logdiff.review.runs import NO_IGNORED_FILES, Runs
from logdiff.review.shifts import without_shifts

_REMEDIES = {"failure": NO_IGNORED_FILES, "dependencies": "install them with --setup, and check submodules out"}


def compare_runs(runs: Runs, config: Config, view: View, endings: Endings) -> Report:
    config = config._replace(workspaces=(*config.workspaces, *(run.copy for run in (*runs.base, *runs.new))))
    if runs.setup_failed:  # a compiler's error is of little use without its line number
        config, view = config._replace(disable=(*config.disable, "positions")), view._replace(raw=True)
    # A change finds its place in the source through its rows, whether or not the format shows them.
    view = view._replace(rows=View().rows) if view.rows == 0 else view
    base, *baselines = (run.log for run in endings.soundest_first(runs.base))
    new, *reruns = (run.log for run in runs.new)
    return without_shifts(compare_logs(base, new, config, baselines, view, reruns), runs.checkouts)


def concluded(
    report: Report, runs: Runs, config: Config, endings: Endings, allowed: Collection[str], by_base: Report | None
) -> Report:
    """`allowed` names the doubts that the user has waived. `by_base` is the report under the base's config, if any."""
    base, new = endings.soundest_first(runs.base)[0], runs.new[0]
    if runs.setup_failed and not report.changes:
        raise LogdiffError(f"{new.log.name}: --setup failed with exit status {new.status}")
    doubts = dict(_doubts(runs, base, endings.difference(runs.base)))
    for name, doubt in doubts.items():
        if not report.changes and name not in allowed:
            if name == "failure":
                progress.show_end(new.log, config)
            doubt += f" ({_REMEDIES[name]})" if name in _REMEDIES else ""
            raise LogdiffError(f"no verdict: {doubt}; if this is as it should be, pass --allow {name}")
    remarks = [*(f"{doubt[0].upper()}{doubt[1:]}." for doubt in doubts.values()), *_remarks(runs, base)]
    reruns = {run.log.name: run.log for run in runs.new[1:]}
    if by_base:
        remarks += hidden_changes(report, by_base, {"old": base.log, "new": new.log} | reruns, config)
    report = report._replace(remarks=[*report.remarks, *remarks])
    return with_places(report, Sources(runs.checkouts, [Path(run.copy) for run in runs.new]), reruns)


def _doubts(runs: Runs, base: Outcome, unsteadiness: str) -> Iterator[tuple[str, str]]:
    new = runs.new[0]
    if unsteadiness:
        yield "unsteady", f"the base is not steady: {unsteadiness}"
    if new.status and new.status == base.status:
        yield "failure", f"both sides failed, with exit status {new.status}"
    if not (base.printed or new.printed):
        yield "silence", "neither side printed anything"
    if leaks := [run.leak for run in runs.base if run.leak]:
        yield "leak", f"the base may have run the new code: {leaks[0]}"
    if runs.not_installed:
        names = ", ".join(runs.not_installed)
        yield "dependencies", f"the branch changes {names}, but the sides did not each get their own dependencies"


def _remarks(runs: Runs, base: Outcome) -> Iterator[str]:
    statuses = [run.status for run in runs.new]
    if runs.setup_failed:
        yield "The set-up failed on the branch alone, so the command did not run. These are the set-up's logs."
    if len(set(statuses)) > 1:
        yield f"The working tree is not steady: its runs ended with exit status {', '.join(map(str, statuses))}."
    elif statuses[0] != base.status:
        yield f"The exit status went from {base.status} to {statuses[0]}."
    if runs.cut_short:
        yield f"More runs could tell these findings from noise, but {runs.cut_short}."
    if not any(checkout.changed for checkout in runs.checkouts):
        yield "The working tree does not differ from the base."
    if runs.empty_submodules:
        yield f"These submodules are not checked out, so the runs lacked them: {', '.join(runs.empty_submodules)}"
