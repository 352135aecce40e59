"""List the logs in a folder or an archive."""

from __future__ import annotations

import os
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from logdiff.errors import LogdiffError
from logdiff.read.log import Log
from logdiff.read.source import open_file, read_stream

MAX_MEMBERS = 100_000


class Member(NamedTuple):
    name: str  # from the top of its folder, with forward slashes
    path: str  # of the file, or of the archive that holds it
    size: int
    position: int | None = None  # within the archive
    problem: str = ""

    def open(self, encoding: str | None) -> Log:
        if self.problem:
            raise LogdiffError(f"{self.path}: {self.problem}")
        if self.position is None:
            return open_file(self.path, encoding)
        name = f"{self.path}/{self.name}"
        try:
            archive = _archive(self.path, os.stat(self.path).st_mtime_ns, os.getpid())
            with archive.open(archive.filelist[self.position]) as stream:
                return read_stream(stream, name, encoding)
        except (OSError, RuntimeError, NotImplementedError, zipfile.BadZipFile) as error:
            raise LogdiffError(f"{name}: {error}") from error


def list_members(path: str, only: Sequence[str] = ()) -> list[Member]:
    members = []
    for member in _walk(os.path.abspath(path), "") if os.path.isdir(path) else _in_archive(path):
        if member.problem or not only or any(fnmatchcase(member.name, glob) for glob in only):
            members.append(member._replace(name=unicodedata.normalize("NFC", member.name)))
        if len(members) > MAX_MEMBERS:
            raise LogdiffError(f"{path}: holds more than {MAX_MEMBERS:,} files")
    # In the order of their numbers, so that the first of several alike pairs with the first.
    return sorted(members, key=lambda member: re.sub(r"\d+", lambda digits: digits[0].zfill(20), member.name))


def _walk(folder: str, prefix: str) -> Iterator[Member]:
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        yield Member(prefix, folder, 0, problem=error.strerror or "cannot be listed")
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/") if entry.name != ".git" else ()
        elif entry.is_file():
            yield Member(prefix + entry.name, entry.path, entry.stat().st_size)
        else:  # opening a pipe would wait for ever, and a link to a folder can lead in circles
            yield Member(prefix + entry.name, entry.path, 0, problem="is not a regular file")


def _in_archive(path: str) -> Iterator[Member]:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.filelist
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise LogdiffError(f"{path}: is not a whole zip archive: {error}") from error
    for index, entry in enumerate(entries):
        if not entry.filename.endswith("/") and not entry.filename.startswith("__MACOSX/"):
            yield Member(entry.filename.replace("\\", "/"), os.path.abspath(path), entry.file_size, index)


@lru_cache(4)
def _archive(path: str, modified: int, process: int) -> zipfile.ZipFile:
    """Reading the index again for each member would be quadratic. A forked process needs a file of its own."""
    return zipfile.ZipFile(path)
