"""Keep track of which golden files a pytest run used, of what it found, and of which files it could have used."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

FOLDER = "__golden__"
NOTE = ".kept.json"  # follows a golden file's name beside the kept log of its failed check


def folder_of(module: Path) -> Path:
    return module.parent / FOLDER / module.stem


class Ledger:
    """Sets of strings, so that a pytest-xdist worker can send its own to be merged."""

    def __init__(self) -> None:
        self.used: set[str] = set()
        self.written: set[str] = set()
        self.findings: set[str] = set()  # each as JSON
        self.folders: set[str] = set()  # that were searched for tests as a whole
        self.modules: set[str] = set()
        self.tests: set[str] = set()  # each as its module, a line feed and its id
        self.passed: set[str] = set()
        self.doubts: set[str] = set()  # reasons why the run proves nothing about any file

    def as_data(self) -> dict[str, list[str]]:
        return {name: list(values) for name, values in vars(self).items()}

    def merge(self, data: dict[str, list[str]]) -> None:
        for name, values in data.items():
            getattr(self, name).update(values)

    def unused(self) -> list[Path]:
        """Golden files whose module is gone, or whose module passed whole without them."""
        if self.doubts:
            return []
        complete = self.modules - {test.partition("\n")[0] for test in self.tests - self.passed}
        folders = [*(folder_of(Path(module)) for module in complete), *self._orphans()]
        files = [path for folder in folders if folder.is_dir() for path in folder.glob("*.golden")]
        files = [path for path in files if not Path(f"{path}{NOTE}").exists()]  # those are copies from --logdiff-save
        # On a disk that ignores case, a name may come back spelled otherwise.
        used = set(map(str.casefold, self.used))
        return sorted(path for path in files if str(path).casefold() not in used)

    def _orphans(self) -> Iterator[Path]:
        for folder in map(Path, self.folders):
            if (folder / FOLDER).is_dir():
                stems = {path.stem for path in folder.iterdir()}
                yield from (path for path in (folder / FOLDER).iterdir() if path.name not in stems)
