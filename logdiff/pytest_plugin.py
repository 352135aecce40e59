"""The `golden_log` fixture and its options.

pytest loads this on every start, so it imports the rest of logdiff only when a test asks for the fixture, and it
uses nothing that an old pytest lacks.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pytest

from logdiff.golden.ledger import Ledger

if TYPE_CHECKING:
    from logdiff.golden.fixture import GoldenLog

_Wrapper: TypeAlias = Generator[None, Any, None]

# With any of these, tests may exist that the run never saw.
_SELECTING_OPTIONS = ("keyword", "markexpr", "deselect", "lf", "stepwise", "collectonly", "setuponly", "setupplan")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("logdiff", "golden logs")
    group.addoption("--logdiff-update", action="store_true", help="Write the golden files.")
    group.addoption(
        "--logdiff-learn", action="store_true", help="Take this run as a rerun of the golden files: learn what varies."
    )
    group.addoption("--logdiff-prune", action="store_true", help="Remove the golden files that no test used.")
    group.addoption("--logdiff-save", metavar="DIR", help="Save the log of each failed check in this folder.")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.logdiff_learn and config.option.logdiff_update:
        raise pytest.UsageError("--logdiff-learn needs a run of its own, after the one with --logdiff-update")
    if int(pytest.__version__.partition(".")[0]) >= 7:  # before that, a test has no `path`
        ledger = Ledger()
        config.pluginmanager.register(_Fixture(ledger), "logdiff-fixture")
        config.pluginmanager.register(_Accounts(config, ledger), "logdiff-accounts")


class _Fixture:
    """Captures from the start of a test's call, or from the moment within it at which the test asks for the fixture."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._golden_log: GoldenLog | None = None
        self._call: ExitStack | None = None
        self._consoles: list[tuple[object, object]] = []  # what sys.stdout and sys.stderr have been during this test
        self._has_capfd = False

    @pytest.fixture
    def golden_log(self, request: pytest.FixtureRequest) -> GoldenLog:
        """Compare what the test logs and prints with a golden file: `golden_log.check()`."""
        from logdiff.golden.fixture import GoldenLog

        self._golden_log = GoldenLog(request.node, self._ledger)
        self._start()
        return self._golden_log

    def pytest_runtest_logstart(self) -> None:
        self._consoles = [(sys.stdout, sys.stderr)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        self._consoles.append((sys.stdout, sys.stderr))

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> None:
        self._has_capfd |= request.fixturename in ("capfd", "capfdbinary")
        if self._has_capfd and self._golden_log:
            self._golden_log.capture.descriptors.keep_apart()

    @pytest.hookimpl(hookwrapper=True, trylast=True)  # inside pytest's own capture, and inside its logging levels
    def pytest_runtest_call(self) -> _Wrapper:
        with ExitStack() as self._call:
            self._start()
            yield
        self._call = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_logreport(self) -> _Wrapper:
        """Subtests are reported in mid-test, and some plugins print then."""
        with self._golden_log.capture.transcript.muted() if self._golden_log else nullcontext():
            yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self) -> _Wrapper:
        yield
        if self._golden_log:
            from logdiff.golden.capture.records import take_back_lent_level

            take_back_lent_level()
        self._golden_log, self._has_capfd = None, False

    def _start(self) -> None:
        if self._golden_log and self._call:
            if self._has_capfd:
                self._golden_log.capture.descriptors.keep_apart()
            self._call.enter_context(self._golden_log.capture.running(self._consoles))


class _Accounts:
    """Fills the ledger, and at the end says what the run wrote, found and left unused."""

    def __init__(self, config: pytest.Config, ledger: Ledger) -> None:
        self._config, self._ledger = config, ledger
        self._unused: list[Path] = []
        ledger.doubts.update(option for option in _SELECTING_OPTIONS if config.getoption(option, None))
        ledger.doubts.update(argument for argument in config.args if "::" in argument)
        self._asked = [os.path.abspath(config.invocation_params.dir / argument) for argument in config.args]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> _Wrapper:
        outcome = yield
        folder = collector.path
        if outcome.excinfo or not outcome.get_result().passed:
            self._ledger.tests.add(f"{collector.path}\n{collector.nodeid}")  # and it never passes
            return
        if isinstance(collector, pytest.File):
            self._ledger.modules.add(str(collector.path))
            folder = collector.path.parent
        if any(map(folder.is_relative_to, self._asked)):
            self._ledger.folders.add(str(folder))

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._ledger.tests.add(_key(item))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> _Wrapper:
        outcome = yield
        if outcome.excinfo:
            return
        report = outcome.get_result()
        if report.when == "call" and report.passed:
            self._ledger.passed.add(_key(item))
        elif report.skipped:  # a part of it, such as a subtest, can be skipped while the test passes
            self._ledger.tests.add(f"{_key(item)} skipped")

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        sent = getattr(node, "workeroutput", {}).get("logdiff")
        self._ledger.merge(sent if sent and not error else {"doubts": ["a worker crashed"]})

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["logdiff"] = self._ledger.as_data()
            return
        if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            self._ledger.doubts.add("the run failed")
        self._unused = self._ledger.unused()
        for path in self._unused if self._config.option.logdiff_prune else ():
            path.unlink()
            with suppress(OSError):  # unless they are empty now
                path.parent.rmdir()
                path.parent.parent.rmdir()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if lines := list(self._summary()):
            terminalreporter.section("golden logs")
            for line in lines:
                terminalreporter.line(line)

    def _summary(self) -> Iterator[str]:
        ledger, prune = self._ledger, self._config.option.logdiff_prune
        for verb, paths in (("written", sorted(ledger.written)), ("removed" if prune else "unused", self._unused)):
            yield from (f"{verb}: {os.path.relpath(path, self._config.invocation_params.dir)}" for path in paths)
        if self._unused and not prune:
            yield "No test of this run used these. If no other environment needs them, run: pytest --logdiff-prune"
        if prune and ledger.doubts:
            yield "Nothing was removed, as only a whole run that passes shows which files are unused."
        if ledger.findings:
            from logdiff.golden.distinct import Finding, summary

            yield from summary(sorted(Finding(*json.loads(text)) for text in ledger.findings))


def _key(item: pytest.Item) -> str:
    # pytest-xdist can add a group's name to the id after collection, so the id will not do.
    return f"{item.path}\n{'::'.join(item.listnames()[1:])}"
