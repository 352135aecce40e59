"""What the `golden_log` fixture gives to a test."""

from __future__ import annotations

import hashlib
import logging
import os
import re
import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from logdiff.api import resolve_config
from logdiff.config import Config, load_config
from logdiff.errors import LogdiffError
from logdiff.golden.assertion import ACCEPT, judge
from logdiff.golden.capture import Capture
from logdiff.golden.ledger import Ledger, folder_of
from logdiff.golden.record import record
from logdiff.golden.store import save
from logdiff.read.source import Source, open_log

_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)[a-z0-9_]{1,60}")


class GoldenLog:
    def __init__(self, item: pytest.Item, ledger: Ledger) -> None:
        self.capture = Capture()
        self._item = item
        self._ledger = ledger
        self._names: list[str | None] = []

    def check(
        self,
        log: Source | None = None,
        *,
        name: str | None = None,
        level: int | str = logging.INFO,
        loggers: str | Sequence[str] | None = None,
        allow_empty: bool = False,
        **settings: Any,
    ) -> None:
        """Fail unless a log matches its golden file. By default it is what the test has logged and printed so far.

        `log` is a text or a Path. `name` tells several checks in one test apart. `level` and `loggers` pick the logging
        records. The other keywords are those of `logdiff.compare`, such as `rules` and `order`.
        """
        __tracebackhide__ = True
        try:
            problem = self._check(self._captured(level, loggers) if log is None else log, name, allow_empty, settings)
        except LogdiffError as error:
            problem = str(error)
        if problem:
            pytest.fail(problem, pytrace=False)

    def clear(self) -> None:
        """Forget what the test has logged and printed so far."""
        self.capture.clear()

    def _captured(self, level: int | str, loggers: str | Sequence[str] | None) -> str:
        number = logging.getLevelNamesMapping().get(level.upper()) if isinstance(level, str) else level
        if number is None:
            raise LogdiffError(f"unknown logging level {level!r}")
        return self.capture.text(number, [loggers] if isinstance(loggers, str) else loggers)

    def _check(self, source: Source, name: str | None, allow_empty: bool, settings: dict[str, Any]) -> str:
        options = self._item.config
        project = settings.pop("config", None) or _project_config(options.rootpath, options.option.basetemp)
        config = resolve_config(project, **settings)
        path = self._path(name)
        log = open_log(source, config.encoding, "this run")
        self._ledger.used.add(str(path))
        verdict, problem = judge(str(path), log, config, options.option.logdiff_update, allow_empty)
        if verdict.status in ("recorded", "updated"):
            self._ledger.written.add(str(path))
        if problem and options.option.logdiff_save:
            place = os.path.relpath(path, options.rootpath).replace("..", "__")
            saved = options.invocation_params.dir / options.option.logdiff_save / place
            save(str(saved), record(log, config))
            problem += f"\nThis run's log is saved as {saved}"
        test = shlex.quote("::".join([os.path.relpath(self._item.path, options.invocation_params.dir), *self._parts()]))
        return problem.replace(ACCEPT, f"run: pytest --logdiff-update {test}")

    def _path(self, name: str | None) -> Path:
        if name is not None and name in self._names:
            raise LogdiffError(f"this test has two checks called {name!r}")
        self._names.append(name)
        check = name if name is not None else "" if self._names.count(None) == 1 else f"#{self._names.count(None)}"
        return folder_of(self._item.path) / f"{file_stem('::'.join(self._parts()), check)}.golden"

    def _parts(self) -> list[str]:
        """The names of the test's classes, and its own."""
        chain = self._item.listchain()
        module = max(index for index, node in enumerate(chain) if isinstance(node, pytest.File))
        return [node.name for node in chain[module + 1 :]]


def file_stem(test: str, check: str = "") -> str:
    """A name that is valid everywhere, and that differs by more than case from that of any other check."""
    parts = [test, check] if check else [test]
    if all(map(_PLAIN_NAME.fullmatch, parts)):
        return ".".join(parts)
    digest = hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:10]
    return f"{re.sub(r'[^A-Za-z0-9_]+', '-', '-'.join(parts))[:60].strip('-')}-{digest}"


@cache
def _project_config(root: Path, base_temp: str | None) -> Config:
    config = load_config(start=str(root))
    if not base_temp:
        return config
    # Write tmp_path as it is by default, wherever --basetemp or pytest-xdist put it.
    rule = {"name": "basetemp", "pattern": re.escape(str(base_temp)), "placeholder": "/tmp/pytest-of-<TMP>"}
    return config.updated({"rule": [rule]}, "--basetemp")
