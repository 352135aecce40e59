"""The folder in which a review keeps its logs, and from which a later one can take the base's."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.read.log import Log
from logdiff.redaction import redacted


class Outcome(NamedTuple):
    """One run, on either side."""

    log: Log
    status: int
    printed: bool
    copy: str  # where it ran
    leak: str = ""  # why it may have reached the working tree
    setup: Log | None = None


class KeptLogs:
    def __init__(self, folder: Path, recipe: object, config: Config) -> None:
        """`recipe` is all that decides a base run. Only its hash is kept, since a command may hold a secret."""
        self.folder = folder
        self._config = config
        self._recipe = hashlib.sha256(ascii(recipe).encode()).hexdigest()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LogdiffError(f"--keep-logs: {folder}: {error.strerror}") from error

    def save_log(self, name: str, log: Log) -> None:
        write_atomically(self.folder / f"{name}.log", redacted(log, self._config))

    def save_base(self, name: str, outcome: Outcome) -> None:
        """Makes a saved log reusable."""
        record = {
            "recipe": self._recipe,
            "log": self._digest(name),
            "outcome": outcome[1:-1],
            "set up": bool(outcome.setup),
        }
        write_atomically(self.folder / f"{name}.json", json.dumps(record) + "\n")

    def load_base(self, name: str, title: str) -> Outcome | None:
        try:
            record = json.loads((self.folder / f"{name}.json").read_bytes())
            if (record["recipe"], record["log"]) == (self._recipe, self._digest(name)):
                log, setup = (self.folder / f"{name}{part}.log" for part in ("", "-setup"))
                outcome = Outcome(Log(title, str(log)), *record["outcome"])
                return outcome._replace(setup=Log(title, str(setup)) if record["set up"] else None)
        except (OSError, ValueError, LookupError, TypeError):
            pass  # what is missing or damaged is run again
        return None

    def _digest(self, name: str) -> str:
        with (self.folder / f"{name}.log").open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
