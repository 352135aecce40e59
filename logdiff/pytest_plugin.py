"""The `golden_log` fixture and --logdiff-update.

pytest loads this on every start, so it imports the rest of logdiff only when a test asks for the fixture.
"""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from logdiff.golden.ledger import Ledger

if TYPE_CHECKING:
    from logdiff.golden.fixture import GoldenLog

_LEDGER = pytest.StashKey[Ledger]()
_FIXTURE = pytest.StashKey["GoldenLog"]()
_UNUSED = pytest.StashKey[list[Path]]()
# With any of these, tests may exist that the run never saw.
_SELECTING_OPTIONS = ("keyword", "markexpr", "deselect", "lf", "stepwise", "collectonly", "setuponly", "setupplan")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("logdiff", "golden logs")
    group.addoption("--logdiff-update", action="store_true", help="Write the golden files, and remove unused ones.")
    group.addoption("--logdiff-save", metavar="DIR", help="Save the log of each failed check in this folder.")


def pytest_configure(config: pytest.Config) -> None:
    ledger = config.stash[_LEDGER] = Ledger()
    ledger.doubts.update(option for option in _SELECTING_OPTIONS if config.getoption(option, None))
    ledger.doubts.update(argument for argument in config.args if "::" in argument)


@pytest.fixture
def golden_log(request: pytest.FixtureRequest) -> GoldenLog:
    """Compare what the test logs and prints with a golden file: `golden_log.check()`."""
    from logdiff.golden.fixture import GoldenLog

    fixture = GoldenLog(request.node, request.config.stash[_LEDGER])
    request.node.stash[_FIXTURE] = fixture
    return fixture


@pytest.hookimpl(wrapper=True, trylast=True)  # inside pytest's own capture, which would undo ours
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if _FIXTURE not in item.stash:
        return (yield)
    with item.stash[_FIXTURE].capture.running():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    config = collector.config
    ledger = config.stash[_LEDGER]
    if not report.passed:
        ledger.tests.add(f"{collector.path}\n{collector.nodeid}")  # and it never passes
    elif isinstance(collector, pytest.File):
        ledger.modules.add(str(collector.path))
    elif isinstance(collector, pytest.Directory):
        asked = (os.path.abspath(config.invocation_params.dir / argument) for argument in config.args)
        if any(map(collector.path.is_relative_to, asked)):
            ledger.folders.add(str(collector.path))
    return report


def pytest_itemcollected(item: pytest.Item) -> None:
    item.config.stash[_LEDGER].tests.add(_key(item))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and report.passed:
        item.config.stash[_LEDGER].passed.add(_key(item))
    elif report.skipped:  # a part of it, such as a subtest, can be skipped while the test passes
        item.config.stash[_LEDGER].tests.add(f"{_key(item)} skipped")
    if report.when == "teardown" and _FIXTURE in item.stash:
        del item.stash[_FIXTURE]
    return report


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any, error: object) -> None:
    sent = getattr(node, "workeroutput", {}).get("logdiff")
    node.config.stash[_LEDGER].merge(sent if sent and not error else {"doubts": ["a worker crashed"]})


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    config = session.config
    ledger = config.stash[_LEDGER]
    if hasattr(config, "workeroutput"):
        config.workeroutput["logdiff"] = ledger.as_data()
        return
    succeeded = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    unused = config.stash[_UNUSED] = ledger.unused() if succeeded else []
    for path in unused if config.option.logdiff_update else ():
        path.unlink()
        with suppress(OSError):  # unless they are empty now
            path.parent.rmdir()
            path.parent.parent.rmdir()


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    written, unused = config.stash[_LEDGER].written, config.stash.get(_UNUSED, [])
    if not written and not unused:
        return
    terminalreporter.section("golden logs")
    update = config.option.logdiff_update
    for verb, paths in (("written", sorted(written)), ("removed" if update else "unused", unused)):
        for path in paths:
            terminalreporter.line(f"{verb}: {os.path.relpath(path, config.invocation_params.dir)}")
    if unused and not update:
        terminalreporter.line("No test uses these any more. To remove them, run: pytest --logdiff-update")


def _key(item: pytest.Item) -> str:
    # pytest-xdist can add a group's name to the id after collection, so the id will not do.
    return f"{item.path}\n{'::'.join(item.listnames()[1:])}"
