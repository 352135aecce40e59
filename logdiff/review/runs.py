"""Run the command on the base and on the working tree's content, each time in a fresh copy."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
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
from logdiff.review.surroundings import surroundings
from logdiff.run import CannotStart, Run, TimedOut, run_command

NEW = "working tree"
MAX_RUNS = 4
NO_IGNORED_FILES = "a copy holds no ignored files, so build them with --setup or bring them with --copy PATH"


class Plan(NamedTuple):
    base: str
    command: Command
    setup: str | None = None
    extras: Sequence[str] = ()  # paths of the working tree that every copy gets
    base_runs: int = 2  # at least
    max_runs: int | None = None  # of each side, if the user chose a number
    timeout: float | None = None
    keep_logs: str | None = None
    reuse: bool = False
    outputs: Sequence[str] = ()  # the files that reports go to


class Runs(NamedTuple):
    base: list[Outcome]
    new: list[Outcome]
    checkouts: list[Checkout]
    empty_submodules: list[str]
    not_installed: list[str]  # dependencies that the branch changes, and that no run got
    setup_failed: bool = False  # on the branch alone; the logs are then those of the set-up
    cut_short: str = ""  # why there were no more runs, though a finding called for them


@dataclass
class Side:
    title: str
    fill: Callable[[Path], None]  # puts its files into an empty copy
    built: copies.Built | None = None  # spares further runs the set-up
    seconds: float = 0  # that one more run should take


class _SetupFailed(LogdiffError):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(f"{outcome.log.name}: --setup failed with exit status {outcome.status}")
        self.outcome = outcome


class Runner:
    def __init__(self, plan: Plan, config: Config, cleanup: ExitStack) -> None:
        """`cleanup` removes the copies that outlive a run."""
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
        snapshot = copies.Snapshot(self.checkouts, cleanup.enter_context(copies.empty_copy(self.root)))
        self.base = Side(f"base {self.commit[:10]}", self._copy_base)
        self.new = Side(NEW, snapshot.copy_to)
        self._cleanup = cleanup
        self._spares_setup = bool(plan.setup) and plan.max_runs != 1
        self._counter = ""

    def first_runs(self) -> Runs:
        """The working tree runs last, so that the base's runs fill outside caches."""
        if self.kept:
            self.kept.discard_stale()
        total, base = self.plan.base_runs + 1, []
        for number in range(1, total):
            self._counter = f"[{number}/{total}]"
            base.append(self._run(self.base, number, is_further=False))
        self._counter = f"[{total}/{total}]"
        try:
            new = self._run(self.new, 1, is_further=False)
        except _SetupFailed as failure:
            self._keep("new", failure.outcome.log)  # or an earlier review's log would pass for this one's
            setups = [Outcome(run.setup, 0, True, run.copy) for run in base if run.setup]
            return Runs(setups, [failure.outcome], self.checkouts, self.empty_submodules, [], setup_failed=True)
        return Runs(base, [new], self.checkouts, self.empty_submodules, self._not_installed())

    def with_one_more(self, runs: Runs, side: Side) -> Runs:
        most = self.plan.max_runs or MAX_RUNS
        self._counter = f"[{len(runs.base) + len(runs.new) + 1} of up to {most + max(most, self.plan.base_runs)}]"
        if side is self.base:
            return runs._replace(base=[*runs.base, self._run(side, len(runs.base) + 1, is_further=True)])
        return runs._replace(new=[*runs.new, self._run(side, len(runs.new) + 1, is_further=True)])

    def always_set_up(self) -> None:
        self._spares_setup, self.base.built, self.new.built = False, None, None

    def _not_installed(self) -> list[str]:
        changed = {checkout.prefix + path for checkout in self.checkouts for path in checkout.changed}
        installed = self.plan.setup or dependencies.installs(self.plan.command)
        lists = () if installed else dependencies.changed_lists(self.checkouts)
        return [*lists, *sorted(changed.intersection(self.empty_submodules))]

    def _copy_base(self, copy: Path) -> None:
        empty = copies.copy_commit(self.repository, self.commit, copy)
        self.empty_submodules = [path.relative_to(copy).as_posix() for path in empty]

    def _run(self, side: Side, number: int, is_further: bool) -> Outcome:
        name = f"base-{number}" if side is self.base else "new" + f"-{number}" * (number > 1)
        title = side.title + f", run {number}" * (number > 1)
        if self.kept and self.plan.reuse and side is self.base and (outcome := self.kept.load_base(name, title)):
            say(f"{self._counter} {title}: reusing {name}.log")
            return outcome
        with ExitStack() as cleanup:
            started = time.monotonic()
            if is_further and side.built and side.built.restore():
                copy, setup = side.built.copy, None
            else:
                saves = self._spares_setup and not side.built
                copy = (self._cleanup if saves else cleanup).enter_context(copies.empty_copy(self.root))
                setup = self._prepare(side, copy, name, title)
                if saves:
                    with suppress(OSError):  # what cannot be copied, such as a socket, is set up again
                        side.built = copies.Built(copy)
                started = time.monotonic() if side.built else started
            outcome = self._run_in(copy, side, name, title)._replace(setup=setup)
            side.seconds = time.monotonic() - started
        if self.kept and name != "new":
            self.kept.save_record(name, outcome)
        return outcome

    def _prepare(self, side: Side, copy: Path, name: str, title: str) -> Log | None:
        """Returns the set-up's log."""
        side.fill(copy)
        for path in self.extras:
            copies.copy_extra(self.root, path, copy)
        copies.retarget_links(self.root, copy)
        redirect = Redirect(self.root, copy)
        redirect.folder.mkdir(parents=True, exist_ok=True)
        command_installs = dependencies.installs(self.plan.command)
        if self.plan.setup or command_installs:
            redirect.layer.make(redirect.folder, redirect.environment())
        log = self._set_up(self.plan.setup, redirect, name, title) if self.plan.setup else None
        if not command_installs:
            redirect.layer.leave_if_unused()
        return log

    def _run_in(self, copy: Path, side: Side, name: str, title: str) -> Outcome:
        redirect = Redirect(self.root, copy)
        with progress.step(f"{self._counter} {title}: running"):
            run = self._execute(self.plan.command, redirect, name, title)
        say(f"      exit status {run.status} after {run.seconds:.1f} s")
        python_changed = any(path.endswith(".py") for checkout in self.checkouts for path in checkout.edited)
        leak = "" if side is self.new else find_leak(redirect, self.plan.command, run.log, python_changed)
        return Outcome(run.log, run.status, run.printed, str(copy), leak)

    def _set_up(self, command: str, redirect: Redirect, name: str, title: str) -> Log:
        with progress.step(f"{self._counter} {title}: setting up"):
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
                added = "if the branch adds it, give it to the base with --copy PATH; " * name.startswith("base")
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
        plan = self.commit, self.plan.command, self.plan.setup, folder, versions, self.config.encoding
        return plan, surroundings(self.plan.command)
