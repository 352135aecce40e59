"""Compare the runs, and refuse to say "no changes" of runs that could not have shown any."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.report import Report, View
from logdiff.review import progress
from logdiff.review.hidden import hidden_changes
from logdiff.review.places import Sources, with_places
from logdiff.review.runs import NO_IGNORED_FILES, Runs

_REMEDIES = {"failure": NO_IGNORED_FILES, "dependencies": "install them with --setup, and check submodules out"}


def report_on(
    runs: Runs, config: Config, view: View, allowed: Collection[str] = (), base_config: Config | None = None
) -> Report:
    """`allowed` names the doubts that the user has waived. `base_config` is given if the branch changes the config."""
    # A change finds its place in the source through its rows, whether or not the format shows them.
    report = _compare(runs, config, view._replace(rows=View().rows) if view.rows == 0 else view)
    if runs.setup_failed and not report.changes:
        raise LogdiffError(f"{runs.new.log.name}: --setup failed with exit status {runs.new.status}")
    doubts = dict(_doubts(runs))
    for name, doubt in doubts.items():
        if not report.changes and name not in allowed:
            if name == "failure":
                progress.show_end(runs.new.log, config)
            doubt += f" ({_REMEDIES[name]})" if name in _REMEDIES else ""
            raise LogdiffError(f"no verdict: {doubt}; if this is as it should be, pass --allow {name}")
    remarks = [*(f"{doubt[0].upper()}{doubt[1:]}." for doubt in doubts.values()), *_remarks(runs)]
    if base_config:
        by_base = _compare(runs, base_config, View(context=0, rows=0))
        remarks += hidden_changes(report, by_base, runs.base[0].log, runs.new.log, config)
    report = report._replace(remarks=[*report.remarks, *remarks])
    return with_places(report, Sources(runs.checkouts, Path(runs.new.copy)))


def _compare(runs: Runs, config: Config, view: View) -> Report:
    config = config._replace(workspaces=(*config.workspaces, *(run.copy for run in (*runs.base, runs.new))))
    if runs.setup_failed:  # a compiler's error is of little use without its line number
        config, view = config._replace(disable=(*config.disable, "positions")), view._replace(raw=True)
    base, *reruns = (run.log for run in runs.base)
    return compare_logs(base, runs.new.log, config, reruns, view)


def _doubts(runs: Runs) -> Iterator[tuple[str, str]]:
    base, new = runs.base[0], runs.new
    if new.status and new.status == base.status:
        yield "failure", f"both sides failed, with exit status {new.status}"
    if not (base.printed or new.printed):
        yield "silence", "neither side printed anything"
    if base.leak:
        yield "leak", f"the base may have run the new code: {base.leak}"
    if runs.not_installed:
        names = ", ".join(runs.not_installed)
        yield "dependencies", f"the branch changes {names}, but the sides did not each get their own dependencies"


def _remarks(runs: Runs) -> Iterator[str]:
    statuses = [run.status for run in runs.base]
    if len(set(statuses)) > 1:
        yield f"The base is not steady: its runs ended with exit status {', '.join(map(str, statuses))}."
    if runs.setup_failed:
        yield "The set-up failed on the branch alone, so the command did not run. These are the set-up's logs."
    if runs.new.status != statuses[0]:
        yield f"The exit status went from {statuses[0]} to {runs.new.status}."
    if not any(checkout.changed for checkout in runs.checkouts):
        yield "The working tree does not differ from the base."
    if runs.empty_submodules:
        yield f"These submodules are not checked out, so the runs lacked them: {', '.join(runs.empty_submodules)}"
