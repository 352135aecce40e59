"""The folder in which a review keeps its logs, and from which a later one can take the base's."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.mask.message import decode
from logdiff.mask.split import Excerpt
from logdiff.read.log import Log

_SUFFIXES = (".log", "-setup.log", ".json")  # of one run's files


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
        self._incomplete: set[str] = set()  # logs that lack a redacted word, whose change would count
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LogdiffError(f"--keep-logs: {folder}: {error.strerror}") from error

    def discard_stale(self) -> None:
        """An earlier review may have had more runs, which would pass for this one's. Only what it wrote is removed."""
        for path in [*self.folder.glob("base-*.json"), *self.folder.glob("new-*.json")]:
            record = self._record(path.stem)
            if record and (path.stem.startswith("new") or record.get("recipe") != self._recipe):
                for suffix in _SUFFIXES:
                    (self.folder / f"{path.stem}{suffix}").unlink(missing_ok=True)

    def save_log(self, name: str, log: Log) -> None:
        secrets = self._config.splitter().redacted(Excerpt.whole(log).text)
        write_atomically(self.folder / f"{name}.log", decode(secrets.text))
        if secrets.words:
            self._incomplete.add(name)

    def save_record(self, name: str, outcome: Outcome) -> None:
        """Marks a saved log as a review's own, and makes one of the base reusable."""
        record = {
            "recipe": self._recipe,
            "log": self._digest(name),
            "outcome": outcome[1:-1],
            "set up": bool(outcome.setup),
            "complete": name not in self._incomplete,
        }
        write_atomically(self.folder / f"{name}.json", json.dumps(record) + "\n")

    def put_first(self, number: int) -> None:
        """Swaps a base run with the first, so that `base-1.log` is the one to compare with."""
        for suffix in _SUFFIXES if number > 1 else ():
            first, other, aside = (self.folder / f"base-{each}{suffix}" for each in (1, number, "swapped"))
            for source, target in ((first, aside), (other, first), (aside, other)):
                with suppress(FileNotFoundError):
                    source.rename(target)

    def load_base(self, name: str, title: str) -> Outcome | None:
        record = self._record(name)
        with suppress(OSError, LookupError, TypeError):  # what is missing or damaged is run again
            log, setup = (self.folder / f"{name}{part}.log" for part in ("", "-setup"))
            outcome = Outcome(Log(title, str(log)), *record["outcome"])
            if record["recipe"] == self._recipe and record["complete"] and not outcome.leak:
                return outcome._replace(setup=Log(title, str(setup)) if record["set up"] else None)
        return None

    def _record(self, name: str) -> dict[str, Any]:
        """Empty unless the log is as it was saved."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads((self.folder / f"{name}.json").read_bytes())
            if record["log"] == self._digest(name):
                return dict(record)
        return {}

    def _digest(self, name: str) -> str:
        with (self.folder / f"{name}.log").open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
