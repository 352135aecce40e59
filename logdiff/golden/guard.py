"""Hold on to the golden files while commands run that could delete or overwrite them."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from logdiff.errors import LogdiffError
from logdiff.golden.store import as_golden, read_bytes, save
from logdiff.read.log import Log


class Guard:
    def __init__(self, paths: Iterable[str]) -> None:
        self._lock = threading.Lock()
        self._contents: dict[str, bytes | None] = {}
        for path in paths:
            with suppress(LogdiffError):  # one that cannot be read is its own check's trouble
                self._contents[path] = read_bytes(path)

    def golden(self, path: str) -> Log | None:
        """The file as it should be, whatever another check's command is doing to it now."""
        content = self._contents[path]
        return None if content is None else as_golden(content, path)

    @contextmanager
    def watching(self, own: str) -> Iterator[None]:
        """However the block ends, put back this file if it changed, and any other that is gone."""
        with self._lock:  # the user may have edited it while earlier checks ran
            self._contents[own] = read_bytes(own) or self._contents.get(own)
        try:
            yield
        finally:
            with self._lock:
                gone = [path for path, content in self._contents.copy().items() if content and not os.path.exists(path)]
                changed = read_bytes(own) != self._contents[own]
                for path in {*gone, *[own] * changed}:
                    self._put_back(path)
        if gone:
            names = ", ".join(map(os.path.relpath, gone))
            raise LogdiffError(f"the command, or one that ran beside it, deleted {names}; logdiff has put it back")
        if changed:
            raise LogdiffError("the command wrote to its own golden file, so the check could never fail")

    def replace(self, path: str, text: str) -> None:
        with self._lock:
            save(path, text)
            self._contents[path] = text.encode(errors="backslashreplace")

    def _put_back(self, path: str) -> None:
        file, content = Path(path), self._contents[path]
        if content is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
