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

from logdiff.comparison import tables_of
from logdiff.config import Check, Config
from logdiff.config.lessons import with_golden_rules
from logdiff.errors import LogdiffError
from logdiff.golden.guard import Guard
from logdiff.golden.kept import Recipe, own_shelf
from logdiff.golden.store import Verdict, as_golden, assess
from logdiff.learn.rules import learn_rules
from logdiff.read.source import open_log
from logdiff.redaction import redacted
from logdiff.run import Run, run_command


class Result(NamedTuple):
    check: Check
    verdict: Verdict | None  # None if there was trouble
    trouble: str = ""
    seconds: float = 0
    learned: int = 0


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


def run_checks(checks: Sequence[Check], config: Config, update: bool, runs: int, jobs: int | None) -> Iterator[Result]:
    """The results in the order of the checks, each as soon as it is known."""
    runner = _Runner(config, update, runs)
    with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
        try:
            yield from pool.map(runner.result, checks)
        finally:
            runner.cancelled.set()


class _Runner:
    def __init__(self, config: Config, update: bool, runs: int) -> None:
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
        """Nothing is written until every run is known to match what would be."""
        shelf = own_shelf(config.root, check.golden)
        shelf.discard(check.golden)
        runs = [self._run(check, config) for _ in range(self.runs)]
        if len({run.status for run in runs}) > 1 and self.update:
            raise LogdiffError("the exit status differs from run to run, so nothing was recorded")
        logs, seconds = [run.log for run in runs], sum(run.seconds for run in runs)
        golden = self._guard.golden(check.golden)
        own = with_golden_rules(config, golden) if golden else config
        learned = learn_rules(tables_of(logs, own), own)[0] if self.update and len(logs) > 1 else []
        first = assess(golden, logs[0], config, self.update, learned)
        if first.text:
            golden = as_golden(first.text, check.golden)
        for log in logs:
            verdict = first if log is logs[0] else assess(golden, log, config, update=False)
            if verdict.failed:
                if not self.update:
                    with suppress(LogdiffError):  # a checkout that is read-only must not hide the verdict
                        shelf.keep(check.golden, golden, log, config, Recipe(check=check.name))
                return Result(check, verdict, seconds=seconds)
        if first.text:
            self._guard.replace(check.golden, first.text)
        return Result(check, first, seconds=seconds, learned=len(learned))

    def _run(self, check: Check, config: Config) -> Run:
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
        return run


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
