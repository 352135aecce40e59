"""Compare a log with its golden file, or record it there."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.golden.record import record
from logdiff.golden.update import updated
from logdiff.mask.golden import START, is_golden
from logdiff.mask.rule import Rule
from logdiff.read.log import Log
from logdiff.read.source import Source, open_log
from logdiff.report import Report


class Verdict(NamedTuple):
    status: Literal["passed", "failed", "missing", "recorded", "updated"]
    report: Report | None = None
    text: str | None = None  # what an update makes of the golden file

    @property
    def failed(self) -> bool:
        return self.status in ("failed", "missing")


def assess(golden: Log | None, log: Log, config: Config, update: bool, learned: Sequence[Rule] = ()) -> Verdict:
    """Writes nothing. The verdict has a text only with `update`, and only if something changed."""
    if golden is None:
        return Verdict("recorded", text=record(log, config, learned)) if update else Verdict("missing")
    if os.path.isfile(log.name) and os.path.exists(golden.name) and os.path.samefile(log.name, golden.name):
        raise LogdiffError(f"{golden.name}: the log and its golden file are one file, so the check could never fail")
    report = compare_logs(golden, log, config)
    if update and (text := updated(golden, log, config, learned=learned)):
        return Verdict("updated", report, text)
    return Verdict("failed" if report.failed else "passed", report)


def read_bytes(path: str) -> bytes | None:
    """None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise LogdiffError(f"{path}: {error.strerror}") from error


def open_golden(path: str) -> Log | None:
    content = read_bytes(path)
    return None if content is None else as_golden(content, path)


def as_golden(content: Source, path: str) -> Log:
    golden = open_log(content, name=path)
    if not is_golden(golden.sample(1, 100)):
        raise LogdiffError(
            f"{path}: is no golden file, as it does not start with {START.strip()!r}; delete it to record one"
        )
    return golden


def save(path: str, text: str) -> None:
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    except OSError as error:
        raise LogdiffError(f"{path}: cannot be written: {error.strerror}") from error
    write_atomically(path, text)
