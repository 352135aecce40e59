"""Compare a log with its golden file, or record it there."""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.golden.record import record
from logdiff.golden.update import updated
from logdiff.mask import tags
from logdiff.read.log import Log
from logdiff.read.source import open_file
from logdiff.report import Report


class Verdict(NamedTuple):
    status: Literal["passed", "failed", "missing", "recorded", "updated"]
    report: Report | None = None

    @property
    def failed(self) -> bool:
        return self.status in ("failed", "missing")


def verify(path: str, log: Log, config: Config, update: bool) -> Verdict:
    """Nothing is written without `update`, nor with it if nothing changed."""
    if not os.path.exists(path):
        if update:
            save(path, record(log, config))
        return Verdict("recorded" if update else "missing")
    if os.path.isfile(log.name) and os.path.samefile(log.name, path):
        raise LogdiffError(f"{path}: the log and its golden file are one file, so the check could never fail")
    golden = _open_golden(path)
    report = compare_logs(golden, log, config)
    if update and report.changes and (text := updated(golden, log, config)):
        save(path, text)
        return Verdict("updated", report)
    return Verdict("failed" if report.failed else "passed", report)


def save(path: str, text: str) -> None:
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    except OSError as error:
        raise LogdiffError(f"{path}: cannot be written: {error.strerror}") from error
    write_atomically(path, text)


def _open_golden(path: str) -> Log:
    golden = open_file(path)
    if not tags.is_golden(golden.sample(1, 100)):
        raise LogdiffError(
            f"{path}: is no golden file, as it does not start with {tags.HEADER!r}; delete it to record one"
        )
    return golden
