"""The golden check as an assertion, for any test framework."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from logdiff.api import ConfigSource, resolve_config
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.golden.kept import Recipe, Shelf, own_shelf
from logdiff.golden.store import Verdict, assess, open_golden, save
from logdiff.read.log import Log
from logdiff.read.source import Source, open_log
from logdiff.render import render

if TYPE_CHECKING:
    from logdiff.golden.capture import Capture

UPDATE_VARIABLE = "LOGDIFF_UPDATE"


def check_golden(
    log: Source,
    golden: str | os.PathLike[str],
    *,
    update: bool | None = None,
    allow_empty: bool = False,
    config: ConfigSource = None,
    **settings: Any,
) -> None:
    """Raise AssertionError unless the log, a text or a Path, matches the golden file.

    With `update`, or with LOGDIFF_UPDATE=1 in the environment, write the golden file instead. The other keywords are
    those of `compare`.
    """
    __tracebackhide__ = True
    _assertion(golden, update, allow_empty, config, settings)(log)


@contextmanager
def capture_golden(
    golden: str | os.PathLike[str],
    *,
    level: int | str = logging.INFO,
    loggers: str | Sequence[str] | None = None,
    update: bool | None = None,
    allow_empty: bool = False,
    config: ConfigSource = None,
    **settings: Any,
) -> Iterator[Capture]:
    """Check what the block logs and prints against the golden file, unless the block raises.

    `level` and `loggers` pick the logging records. The other keywords are those of `check_golden`.
    """
    from logdiff.golden.capture import Capture

    __tracebackhide__ = True
    check, capture = _assertion(golden, update, allow_empty, config, settings), Capture()
    with capture.running():
        yield capture
    check(capture.text(level, loggers))


def _assertion(
    golden: str | os.PathLike[str],
    update: bool | None,
    allow_empty: bool,
    config: ConfigSource,
    settings: dict[str, Any],
) -> Callable[[Source], None]:
    """Settles all that depends on the working folder and the environment, which the code under test may change."""
    path, resolved = os.path.abspath(golden), resolve_config(config, **settings)
    updating = os.environ.get(UPDATE_VARIABLE) == "1" if update is None else update
    # A path that leads nowhere may be mistyped, and then it is no sign of where the project is.
    shelves = [own_shelf(".", path)] if os.path.exists(path) else []

    def check(log: Source) -> None:
        __tracebackhide__ = True
        opened = open_log(log, resolved.encoding, "this run")
        verdict = judge(path, opened, resolved, updating, allow_empty, shelves, Recipe([settings]))
        if verdict.failed:
            advice = f"run the test again with {UPDATE_VARIABLE}=1" + ", or run: logdiff accept" * bool(shelves)
            raise AssertionError(complaint(os.fspath(golden), verdict, advice))

    return check


def judge(
    path: str, log: Log, config: Config, update: bool, allow_empty: bool, shelves: Sequence[Shelf], recipe: Recipe
) -> Verdict:
    """Compare or update. A log that fails is put on the shelves, in the place of any earlier one."""
    for shelf in shelves:
        shelf.discard(path)
    if not allow_empty and not any(text.strip() for _, text in log.blocks()):
        return Verdict("failed")
    golden = open_golden(path)
    verdict = assess(golden, log, config, update)
    if verdict.text:
        save(path, verdict.text)
    for shelf in shelves if verdict.failed else ():
        with suppress(LogdiffError):  # a checkout that is read-only must not hide the verdict
            shelf.keep(path, golden, log, config, recipe)
    return verdict


def complaint(path: str, verdict: Verdict, how_to_accept: str) -> str:
    if verdict.status == "missing":
        return f"There is no golden file {path}\nTo record it, {how_to_accept}"
    if not verdict.report:
        return "The log is empty. If that is expected, pass allow_empty=True."
    return f"The log differs from {path}\n\n{''.join(render(verdict.report))}\nTo accept it, {how_to_accept}"
