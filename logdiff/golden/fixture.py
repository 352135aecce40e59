"""What the `golden_log` fixture gives to a test."""

from __future__ import annotations

import hashlib
import json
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
from logdiff.golden.assertion import complaint, judge
from logdiff.golden.capture import Capture
from logdiff.golden.distinct import findings
from logdiff.golden.kept import Recipe, Shelf, own_shelf
from logdiff.golden.ledger import Ledger, folder_of
from logdiff.golden.record import record
from logdiff.golden.reruns import with_lessons
from logdiff.golden.store import open_golden, save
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
            problem = self._check(
                self.capture.text(level, loggers) if log is None else log, name, allow_empty, settings
            )
        except LogdiffError as error:
            problem = str(error)
        if problem:
            pytest.fail(problem, pytrace=False)

    def clear(self) -> None:
        """Forget what the test has logged and printed so far."""
        self.capture.clear()

    def _check(self, source: Source, name: str | None, allow_empty: bool, settings: dict[str, Any]) -> str:
        """What is wrong, if anything."""
        options, path = self._item.config, str(self._path(name))
        recipe = Recipe([_base_temp_settings(options.option.basetemp), settings])
        config = settings.pop("config", None) or _project_config(options.rootpath)
        for each in recipe.settings:
            config = resolve_config(config, **each)
        log = open_log(source, config.encoding, "this run")
        self._ledger.used.add(path)
        shelves = self._shelves(path)
        golden = open_golden(path) if options.option.logdiff_learn else None
        if golden and (text := with_lessons(golden, log, config)):
            save(path, text)
            self._ledger.written.add(path)
        verdict = judge(path, log, config, options.option.logdiff_update, allow_empty, shelves, recipe)
        if verdict.text:
            self._ledger.written.add(path)
        if not verdict.failed:
            return ""
        if verdict.report:
            self._ledger.findings.update(map(json.dumps, findings(path, verdict.report)))
        test = "::".join([os.path.relpath(self._item.path, options.invocation_params.dir), *self._parts()])
        problem = complaint(path, verdict, f"run: pytest --logdiff-update {shlex.quote(test)}")
        for saved in (shelf.place(path) for shelf in shelves if not shelf.is_own):
            save(str(saved), record(log, config))
            problem += f"\nThis run's log is saved as {saved}"
        return problem

    def _shelves(self, path: str) -> list[Shelf]:
        options = self._item.config
        own = own_shelf(options.rootpath, path)
        if not options.option.logdiff_save:
            return [own]
        named = Shelf(own.root, options.invocation_params.dir / options.option.logdiff_save)
        if named.place(path).resolve() == Path(path).resolve():
            raise LogdiffError("--logdiff-save needs a folder of its own, or it would overwrite the golden files")
        return [own, named]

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
def _project_config(root: Path) -> Config:
    return load_config(start=str(root))


def _base_temp_settings(base_temp: str | None) -> dict[str, Any]:
    """Write tmp_path as it is by default, wherever --basetemp or pytest-xdist put it."""
    if not base_temp:
        return {}
    return {
        "rules": [{"name": "basetemp", "pattern": re.escape(str(base_temp)), "placeholder": "/tmp/pytest-of-<TMP>"}]
    }
