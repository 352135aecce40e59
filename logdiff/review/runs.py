"""Run the command on the base and on the working tree's content, each time in a fresh copy."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.post.job_log import say
from logdiff.read.log import Log
from logdiff.read.source import open_log
from logdiff.redaction import redacted
from logdiff.review import copies, dependencies, progress
from logdiff.review.checkouts import Checkout, scan
from logdiff.review.git import current_repository, merge_base
from logdiff.review.kept import KeptLogs, Outcome
from logdiff.review.leaks import find_leak
from logdiff.review.redirect import Command, Redirect
from logdiff.run import CannotStart, Run, TimedOut, run_command

NEW = "working tree"
NO_IGNORED_FILES = "a copy holds no ignored files, so build them with --setup or bring them with --copy PATH"


class Plan(NamedTuple):
    base: str
    command: Command
    setup: str | None = None
    extras: Sequence[str] = ()  # paths of the working tree that every copy gets
    base_runs: int = 2
    timeout: float | None = None
    keep_logs: str | None = None
    reuse: bool = False
    outputs: Sequence[str] = ()  # the files that reports go to


class Runs(NamedTuple):
    base: list[Outcome]
    new: Outcome
    checkouts: list[Checkout]
    empty_submodules: list[str]
    not_installed: list[str]  # dependencies that the branch changes, and that no run got
    setup_failed: bool = False  # on the branch alone; the logs are then those of the set-up


class _SetupFailed(LogdiffError):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(f"{outcome.log.name}: --setup failed with exit status {outcome.status}")
        self.outcome = outcome


class Runner:
    def __init__(self, plan: Plan, config: Config) -> None:
        self.plan = plan
        self.config = config
        self.repository = current_repository()
        self.root = self.repository.root
        self.commit = merge_base(self.repository, plan.base)
        self.extras = list(map(self._extra, plan.extras))
        self.empty_submodules: list[str] = []
        ours = [Path(path).resolve() for path in (plan.keep_logs, *plan.outputs) if path]
        self.checkouts = list(scan(self.repository, self.commit, [p for p in ours if not self.root.is_relative_to(p)]))
        self.kept = KeptLogs(Path(plan.keep_logs).resolve(), self._recipe(), config) if plan.keep_logs else None

    def run(self) -> Runs:
        with copies.empty_copy(self.root) as copy:
            # Copied first, so that the user can go on editing. Run last, so that the base's runs fill outside caches.
            copies.copy_working_tree(self.checkouts, copy)
            base = [self._base(number) for number in range(1, self.plan.base_runs + 1)]
            try:
                new = self._run_in(copy, self.plan.base_runs + 1, "new", NEW)
            except _SetupFailed as failure:
                self._keep("new", failure.outcome.log)  # or an earlier review's log would pass for this one's
                setups = [Outcome(run.setup, 0, True, run.copy) for run in base if run.setup]
                return Runs(setups, failure.outcome, self.checkouts, self.empty_submodules, [], setup_failed=True)
        return Runs(base, new, self.checkouts, self.empty_submodules, self._not_installed())

    def _not_installed(self) -> list[str]:
        changed = {checkout.prefix + path for checkout in self.checkouts for path in checkout.changed}
        installed = self.plan.setup or dependencies.installs(self.plan.command)
        lists = () if installed else dependencies.changed_lists(self.checkouts)
        return [*lists, *sorted(changed.intersection(self.empty_submodules))]

    def _base(self, number: int) -> Outcome:
        name, title = f"base-{number}", f"base {self.commit[:10]}"
        if self.kept and self.plan.reuse and (outcome := self.kept.load_base(name, title)):
            say(f"{self._counter(number)} {title}: reusing {name}.log")
            return outcome
        with copies.empty_copy(self.root) as copy:
            empty = copies.copy_commit(self.repository, self.commit, copy)
            self.empty_submodules = [path.relative_to(copy).as_posix() for path in empty]
            outcome = self._run_in(copy, number, name, title)
        if self.kept and not outcome.leak:
            self.kept.save_base(name, outcome)
        return outcome

    def _run_in(self, copy: Path, number: int, name: str, title: str) -> Outcome:
        for path in self.extras:
            copies.copy_extra(self.root, path, copy)
        copies.retarget_links(self.root, copy)
        redirect = Redirect(self.root, copy)
        redirect.folder.mkdir(parents=True, exist_ok=True)
        setup = self._set_up(self.plan.setup, redirect, number, name, title) if self.plan.setup else None
        with progress.step(f"{self._counter(number)} {title}: running"):
            run = self._execute(self.plan.command, redirect, name, title)
        say(f"      exit status {run.status} after {run.seconds:.1f} s")
        python_changed = any(path.endswith(".py") for checkout in self.checkouts for path in checkout.edited)
        leak = "" if title == NEW else find_leak(redirect, self.plan.command, run.log, python_changed)
        return Outcome(run.log, run.status, run.printed, str(copy), leak, setup)

    def _set_up(self, command: str, redirect: Redirect, number: int, name: str, title: str) -> Log:
        with progress.step(f"{self._counter(number)} {title}: setting up"):
            run = self._execute(command, redirect, f"{name}-setup", title, must_start=title != NEW)
        if run.status:
            progress.show_end(run.log, self.config)
            raise _SetupFailed(Outcome(run.log, run.status, True, str(redirect.copy)))
        return run.log

    def _execute(self, command: Command, redirect: Redirect, name: str, title: str, must_start: bool = True) -> Run:
        try:
            run = run_command(
                redirect.command(command),
                title,
                folder=str(redirect.folder),
                environment=redirect.environment(),
                timeout=self.plan.timeout,
                encoding=self.config.encoding,
            )
        except CannotStart as error:
            if must_start or not error.run:
                said = "".join(redacted(open_log(str(error)), self.config)).strip()
                added = "if the branch adds it, give it to the base with --copy PATH; " * (title != NEW)
                raise LogdiffError(f"{said}; check its name; {added}{NO_IGNORED_FILES}") from None
            run = error.run
        except TimedOut as error:
            self._keep(name, error.log)
            progress.show_end(error.log, self.config)
            raise LogdiffError(f"{error}; raise --timeout if it needs longer") from error
        self._keep(name, run.log)
        return run

    def _keep(self, name: str, log: Log) -> None:
        if self.kept:
            self.kept.save_log(name, log)

    def _counter(self, number: int) -> str:
        return f"[{number}/{self.plan.base_runs + 1}]"

    def _extra(self, name: str) -> Path:
        path = Path(os.path.abspath(name))
        path = path.parent.resolve() / path.name
        if not os.path.lexists(path) or self.root not in path.parents or path.name == ".git":
            raise LogdiffError(f"--copy: {name} is not a file or folder inside the working tree")
        return path.relative_to(self.root)

    def _recipe(self) -> object:
        extras = [file for path in self.extras for file in (self.root / path, *sorted((self.root / path).rglob("*")))]
        versions = [(str(file), file.lstat().st_size, file.lstat().st_mtime_ns) for file in extras]
        folder = Path.cwd().relative_to(self.root).as_posix()
        return self.commit, self.plan.command, self.plan.setup, folder, versions, self.config.encoding
