"""The folder in which a review keeps its logs, and from which a later one can take the base's."""

from __future__ import annotations

import hashlib
import json
import shutil
from pathlib import Path
from typing import NamedTuple

from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.read.log import Log


class Outcome(NamedTuple):
    """One run, on either side."""

    log: Log
    status: int
    printed: bool
    copy: str  # where it ran
    leak: str = ""  # why it may have reached the working tree


class KeptLogs:
    def __init__(self, folder: Path, recipe: object) -> None:
        """`recipe` is all that decides a base run. Only its hash is kept, since a command may hold a secret."""
        self.folder = folder
        self._recipe = hashlib.sha256(ascii(recipe).encode()).hexdigest()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LogdiffError(f"--keep-logs: {folder}: {error.strerror}") from error

    def save_log(self, name: str, log: Log) -> None:
        if isinstance(log.content, bytes):
            (self.folder / f"{name}.log").write_bytes(log.content)
        else:
            shutil.copyfile(log.content, self.folder / f"{name}.log")

    def save_base(self, name: str, outcome: Outcome) -> None:
        """Makes a saved log reusable."""
        record = {"recipe": self._recipe, "log": self._digest(name), "outcome": outcome[1:]}
        write_atomically(self.folder / f"{name}.json", json.dumps(record) + "\n")

    def load_base(self, name: str, title: str) -> Outcome | None:
        try:
            record = json.loads((self.folder / f"{name}.json").read_bytes())
            if (record["recipe"], record["log"]) == (self._recipe, self._digest(name)):
                return Outcome(Log(title, str(self.folder / f"{name}.log")), *record["outcome"])
        except (OSError, ValueError, LookupError, TypeError):
            pass  # what is missing or damaged is run again
        return None

    def _digest(self, name: str) -> str:
        with (self.folder / f"{name}.log").open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
