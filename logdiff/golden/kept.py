"""Keep the logs of failed checks, without their secrets, until `logdiff accept` or a run that passes settles them."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from logdiff.api import resolve_config
from logdiff.config import Config, load_config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.golden.ledger import NOTE
from logdiff.golden.store import save
from logdiff.mask.rule import SECRET
from logdiff.read.log import Log
from logdiff.redaction import redacted

_FOLDER = Path(".logdiff", "failed")
_LOG = ".kept.log"
_VERSION = 1


class Recipe(NamedTuple):
    """What a check added to its config file."""

    settings: Sequence[Mapping[str, Any]] = ()  # each as the keywords of `compare`
    check: str = ""  # the name of its [[check]] table


class Note(NamedTuple):
    """All that it takes to compare a kept log again, in another checkout too. Paths start at the project's root."""

    golden: str
    digest: str  # of the golden file that the log was compared with
    config: str | None
    settings: Sequence[Mapping[str, Any]]
    check: str
    workspace: str
    machine: Any
    rejected: Sequence[str] = ()
    version: int = _VERSION


class Shelf:
    """A folder of kept logs: the project's own, which Git ignores, or one that a user named."""

    def __init__(self, root: Path, folder: Path | None = None) -> None:
        self.root = root
        self.folder = folder or root / _FOLDER
        self.is_own = folder is None

    def keep(self, path: str, golden: Log | None, log: Log, config: Config, recipe: Recipe) -> None:
        """`golden` is what was at `path` when the log failed."""
        note = Note(
            self._relative(path),
            digest(golden),
            config.path and self._relative(config.path),
            list(map(_without_secrets, recipe.settings)),
            recipe.check,
            config.workspace,
            config.on_this_machine().machine,
        )
        ignore = self.folder.parent / ".gitignore"
        if self.is_own and not ignore.exists():
            save(str(ignore), "*\n")
        self.discard(path)  # so that an earlier note never describes this log
        save(f"{self.place(path)}{_LOG}", "".join(redacted(log, config)))
        Kept(self, Path(f"{self.place(path)}{NOTE}"), note).write()

    def discard(self, path: str) -> None:
        for suffix in (NOTE, _LOG):
            with suppress(OSError):
                os.unlink(f"{self.place(path)}{suffix}")

    def place(self, path: str) -> Path:
        return self.folder / self._relative(path).replace("../", "__/")

    def notes(self) -> list[Path]:
        return sorted(self.folder.rglob(f"*{NOTE}"))

    def read(self, path: Path) -> Kept:
        """A folder from CI may hold anything, so a note can name no file outside the project."""
        try:
            note = Note(**json.loads(path.read_bytes()))
            inside = Path(os.path.abspath(self.root / note.golden)).is_relative_to(self.root)
        except (OSError, ValueError, TypeError) as error:
            raise LogdiffError(f"{path}: is damaged, or from another version of logdiff") from error
        if note.version != _VERSION:
            raise LogdiffError(f"{path}: is from another version of logdiff")
        if not inside:
            raise LogdiffError(f"{path}: its golden file {note.golden} lies outside {self.root}")
        return Kept(self, path, note)

    def _relative(self, path: str) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()


class Kept(NamedTuple):
    shelf: Shelf
    path: Path  # of the note
    note: Note

    @property
    def golden(self) -> str:
        return os.path.normpath(self.shelf.root / self.note.golden)

    @property
    def log(self) -> str:
        return str(self.path).removesuffix(NOTE) + _LOG

    def config(self) -> Config:
        """The config file as it is now, for the folders and the machine in which the log was written."""
        note = self.note
        try:
            home, hosts, user = note.machine
            config = load_config(os.path.relpath(self.shelf.root / note.config)) if note.config else Config()
            config = config._replace(workspace=str(note.workspace), machine=(str(home), tuple(hosts), str(user)))
            config = next((config.for_check(check) for check in config.checks if check.name == note.check), config)
            for settings in note.settings:
                config = resolve_config(config, **settings)
        except (ValueError, TypeError) as error:
            raise LogdiffError(f"{self.path}: is damaged") from error
        return config

    def write(self) -> None:
        write_atomically(self.path, json.dumps(self.note._asdict(), indent=1, default=dict) + "\n")


def own_shelf(start: str | os.PathLike[str], golden: str | None = None) -> Shelf:
    """That of the project which `start` is in or, if the golden file lies elsewhere, of the one which that is in."""
    folder = Path(os.path.abspath(start))
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
    if golden and not Path(os.path.abspath(golden)).is_relative_to(root):
        return own_shelf(os.path.dirname(os.path.abspath(golden)))
    return Shelf(root)


def nearest_shelf() -> Shelf:
    """Where there is no repository, only an earlier run shows where the project begins."""
    here = Path.cwd()
    roots = (each for each in (here, *here.parents) if (each / _FOLDER).is_dir() or (each / ".git").exists())
    return Shelf(next(roots, here))


def digest(golden: Log | None) -> str:
    """Is the same however an editor or Git has saved the file."""
    return hashlib.sha256(b"".join(text for _, text in golden.blocks())).hexdigest() if golden else ""


def _without_secrets(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """A rule that names a secret may spell it out, and has done its work by now."""
    rules = [rule for rule in settings.get("rules") or () if rule.get("placeholder") != SECRET]
    return {**settings, "rules": rules}
