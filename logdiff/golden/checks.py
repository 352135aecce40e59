"""Run the commands of [[check]] tables, and compare each with its golden file."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from logdiff.config import Check, Config
from logdiff.errors import LogdiffError
from logdiff.golden.guard import Guard
from logdiff.golden.kept import Recipe, own_shelf
from logdiff.golden.reruns import lessons_of, with_second_opinion
from logdiff.golden.store import Verdict, as_golden, assess
from logdiff.mask.rule import Rule
from logdiff.read.log import Log
from logdiff.read.source import open_log
from logdiff.redaction import redacted
from logdiff.run import Run, run_command

# Unless the user chose a number, an update runs until so many runs in a row have shown nothing new. Two racing threads
# keep their order through 6 more runs once in 64 updates.
_CALM_RUNS = 6
_MOST_RUNS = 20
_BUDGET_SECONDS = 20


class Result(NamedTuple):
    check: Check
    verdict: Verdict | None  # None if there was trouble
    trouble: str = ""
    seconds: float = 0
    learned: int = 0
    runs: int = 1


def triggered_by(check: Check, paths: Sequence[str], config: Config) -> bool:
    """Whether a change to these files calls for the check. One that names no files is always called for."""
    assert config.path
    absolute = list(map(os.path.abspath, paths))
    relative = [Path(os.path.relpath(path, config.root)).as_posix() for path in absolute]
    globs = [variant for glob in check.files for variant in (glob, glob.replace("**/", ""), f"{glob.rstrip('/')}/*")]
    return (
        not globs
        or not {check.golden, config.path}.isdisjoint(absolute)
        or any(fnmatchcase(path, glob) for path in relative for glob in globs)
    )


def run_checks(
    checks: Sequence[Check], config: Config, update: bool, runs: int | None, jobs: int | None
) -> Iterator[Result]:
    """The results in the order of the checks, each as soon as it is known."""
    runner = _Runner(config, update, runs)
    with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
        try:
            yield from pool.map(runner.result, checks)
        finally:
            runner.cancelled.set()


class _Runner:
    def __init__(self, config: Config, update: bool, runs: int | None) -> None:
        self.config, self.update, self.runs = config, update, runs
        self.cancelled = threading.Event()
        self._guard = Guard(check.golden for check in config.checks)

    def result(self, check: Check) -> Result:
        config = self.config.for_check(check)
        try:
            return self._result(check, config)
        except LogdiffError as error:  # which may quote the command, or what the shell said of it
            trouble = "".join(redacted(open_log(str(error).removeprefix(f"{check.name}: ")), config))
            return Result(check, None, trouble.rstrip("\n"))

    def _result(self, check: Check, config: Config) -> Result:
        own_shelf(config.root, check.golden).discard(check.golden)
        runs = [self._run(check, config, number) for number in range(1, (self.runs or 1) + 1)]
        golden = self._guard.golden(check.golden)
        return (self._updated if self.update else self._compared)(check, golden, runs, config)

    def _compared(self, check: Check, golden: Log | None, runs: list[Run], config: Config) -> Result:
        for run in runs:
            if (verdict := assess(golden, run.log, config, update=False)).failed:
                with suppress(LogdiffError):  # a checkout that is read-only must not hide the verdict
                    shelf = own_shelf(config.root, check.golden)
                    shelf.keep(check.golden, golden, run.log, config, Recipe(check=check.name))
                if golden and verdict.report:
                    with suppress(LogdiffError):  # nor must trouble in a run that only explains it
                        other = next((each for each in runs if each is not run), None) or self._run(check, config, 2)
                        report = with_second_opinion(verdict.report, golden, run.log, other.log, config)
                        verdict = verdict._replace(report=report)
                break
        return _result(check, verdict, runs)

    def _updated(self, check: Check, golden: Log | None, runs: list[Run], config: Config) -> Result:
        """Nothing is written until every run is known to match what would be."""
        draft = _Draft(check, golden, runs, config)
        calm = 0
        while not self.runs and calm < _CALM_RUNS and _may_run_again(runs, draft.verdict):
            runs.append(self._run(check, config, len(runs) + 1))
            calm = 0 if draft.objection(runs[-1]) else calm + 1
            if not calm:
                draft = _Draft(check, golden, runs, config)
        if draft.learned and not self.runs:  # limits are best drawn from all the runs
            revised = _Draft(check, golden, runs, config)
            draft = draft if any(map(revised.objection, runs)) else revised
        if objection := next(filter(None, map(draft.objection, runs)), None):
            return _result(check, objection, runs)
        if draft.verdict.text:
            self._guard.replace(check.golden, draft.verdict.text)
        return _result(check, draft.verdict, runs, len(draft.learned))

    def _run(self, check: Check, config: Config, number: int) -> Run:
        if self.cancelled.is_set():
            raise LogdiffError("cancelled")
        with self._guard.watching(check.golden):
            run = run_command(
                check.run,
                check.name,
                folder=check.folder,
                environment=_users_environment() | dict(check.env),
                timeout=check.timeout,
                encoding=config.encoding,
                cancelled=self.cancelled,
            )
        if not run.printed and not check.allow_empty:
            raise LogdiffError(
                f"the command printed nothing and ended with {run.status}; if that is right, set allow-empty"
            )
        if number > 1:
            run.log.name += f", run {number}"
        return run


class _Draft:
    """What an update would make of the golden file, given these runs."""

    def __init__(self, check: Check, golden: Log | None, runs: Sequence[Run], config: Config) -> None:
        if len({run.status for run in runs}) > 1:
            raise LogdiffError("the exit status differs from run to run, so nothing was recorded")
        self._config, self._golden, self._path = config, golden, check.golden
        self.learned: Sequence[Rule] = ()
        self.verdict = assess(golden, runs[0].log, config, update=True)
        if any(map(self.objection, runs[1:])):
            self.learned = lessons_of([run.log for run in runs], golden, config)
            self.verdict = assess(golden, runs[0].log, config, update=True, learned=self.learned)

    def objection(self, run: Run) -> Verdict | None:
        """The verdict on a run that the file would not pass."""
        golden = as_golden(self.verdict.text, self._path) if self.verdict.text else self._golden
        verdict = assess(golden, run.log, self._config, update=False)
        return verdict if verdict.failed else None


def _may_run_again(runs: Sequence[Run], verdict: Verdict) -> bool:
    """However slow the command is, a new order is not stored on the word of one run."""
    if len(runs) == 1 and verdict.report and any(change.kind == "moved" for change in verdict.report.changes):
        return True
    return len(runs) < _MOST_RUNS and sum(run.seconds for run in runs) + runs[-1].seconds <= _BUDGET_SECONDS


def _result(check: Check, verdict: Verdict, runs: Sequence[Run], learned: int = 0) -> Result:
    return Result(check, verdict, seconds=sum(run.seconds for run in runs), learned=learned, runs=len(runs))


def _users_environment() -> dict[str, str]:
    """The environment as it was before pre-commit put its own virtualenv first and Git pointed at its index."""
    environment = dict(os.environ)
    if "PRE_COMMIT" not in environment:
        return environment
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        environment.pop(name, None)
    if any(Path(sys.prefix).glob(".install_state_v*")):
        folders = [
            folder for folder in os.get_exec_path() if Path(folder).parent.resolve() != Path(sys.prefix).resolve()
        ]
        environment["PATH"] = os.pathsep.join(folders)
        environment.pop("VIRTUAL_ENV", None)
        if own := next((folder for folder in folders if (Path(folder).parent / "pyvenv.cfg").exists()), None):
            environment["VIRTUAL_ENV"] = str(Path(own).parent)
    return environment
