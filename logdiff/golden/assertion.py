"""The golden check as an assertion, for any test framework."""

from __future__ import annotations

import os
from typing import Any

from logdiff.api import ConfigSource, resolve_config
from logdiff.config import Config
from logdiff.golden.store import Verdict, verify
from logdiff.read.log import Log
from logdiff.read.source import Source, open_log
from logdiff.render import render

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
    resolved = resolve_config(config, **settings)
    update = os.environ.get(UPDATE_VARIABLE) == "1" if update is None else update
    opened = open_log(log, resolved.encoding, "this run")
    _, problem = judge(os.fspath(golden), opened, resolved, update, allow_empty)
    if problem:
        raise AssertionError(problem.replace(ACCEPT, f"run the test again with {UPDATE_VARIABLE}=1"))


ACCEPT = "\0"  # stands in a message for the way to accept the log, which each interface words itself


def judge(path: str, log: Log, config: Config, update: bool, allow_empty: bool) -> tuple[Verdict, str]:
    """The verdict and, if the check failed, what to tell the user."""
    if not allow_empty and not any(text.strip() for _, text in log.blocks()):
        return Verdict("failed"), "The log is empty. If that is expected, pass allow_empty=True."
    verdict = verify(path, log, config, update)
    if verdict.status == "missing":
        return verdict, f"There is no golden file {path}\nTo record it, {ACCEPT}"
    if not verdict.failed or not verdict.report:
        return verdict, ""
    return verdict, f"The log differs from {path}\n\n{''.join(render(verdict.report))}\nTo accept it, {ACCEPT}"
