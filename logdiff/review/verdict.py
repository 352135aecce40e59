"""Compare the runs, and refuse to say "no changes" of runs that could not have shown any."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.report import Report, View
from logdiff.review import progress
from logdiff.review.places import Sources, with_places
from logdiff.review.runs import NO_IGNORED_FILES, Runs


def report_on(runs: Runs, config: Config, view: View, allowed: Collection[str] = ()) -> Report:
    """`allowed` names the doubts that the user has waived."""
    config = config._replace(workspaces=(*config.workspaces, *(run.copy for run in (*runs.base, runs.new))))
    base, *reruns = (run.log for run in runs.base)
    report = compare_logs(base, runs.new.log, config, reruns, view)
    doubts = dict(_doubts(runs))
    for name, doubt in doubts.items():
        if not report.changes and name not in allowed:
            if name == "failure":
                progress.show_end(runs.new.log, config)
                doubt += f" ({NO_IGNORED_FILES})"
            raise LogdiffError(f"no verdict: {doubt}; if this is as it should be, pass --allow {name}")
    remarks = [*(f"{doubt[0].upper()}{doubt[1:]}." for doubt in doubts.values()), *_remarks(runs)]
    report = report._replace(remarks=[*report.remarks, *remarks])
    return with_places(report, Sources(runs.checkouts, Path(runs.new.copy)))


def _doubts(runs: Runs) -> Iterator[tuple[str, str]]:
    base, new = runs.base[0], runs.new
    if new.status and new.status == base.status:
        yield "failure", f"both sides failed, with exit status {new.status}"
    if not (base.printed or new.printed):
        yield "silence", "neither side printed anything"
    if base.leak:
        yield "leak", f"the base may have run the new code: {base.leak}"


def _remarks(runs: Runs) -> Iterator[str]:
    statuses = [run.status for run in runs.base]
    if len(set(statuses)) > 1:
        yield f"The base is not steady: its runs ended with exit status {', '.join(map(str, statuses))}."
    if runs.new.status != statuses[0]:
        yield f"The exit status went from {statuses[0]} to {runs.new.status}."
    if not any(checkout.differs for checkout in runs.checkouts):
        yield "The working tree does not differ from the base."
    if runs.empty_submodules:
        yield f"These submodules are not checked out, so the runs lacked them: {', '.join(runs.empty_submodules)}"
