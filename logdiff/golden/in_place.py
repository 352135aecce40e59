"""Rewrite a sample log in the golden format, unless that would lose its original."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.golden.record import record
from logdiff.read.source import open_file


def rewrite(path: str, config: Config, force: bool) -> bool:
    """False if the file was in that form already."""
    if not os.path.isfile(path) or path.endswith((".gz", ".bz2", ".xz", ".zst")):
        raise LogdiffError(f"{path}: only a plain file that exists can be rewritten in place")
    text = record(open_file(path, config.encoding), config)
    if _with_line_feeds(Path(path).read_bytes()) == text.encode():
        return False
    if not force and not _git_can_restore(os.path.realpath(path)):
        raise LogdiffError(
            f"{path}: Git could not restore the original, as it is not staged or a filter alters it; "
            "stage it with git add first, or pass --force"
        )
    write_atomically(path, text)
    return True


def _git_can_restore(path: str) -> bool:
    """Whether a checkout would give these bytes. `git diff` and hashes cannot tell, as they look through filters."""

    def git(*args: str) -> bytes:
        # In a hook, Git names its index by a path that holds only in the folder where the hook started.
        folder = None if "GIT_INDEX_FILE" in os.environ else os.path.dirname(path)
        return subprocess.run(["git", "--literal-pathspecs", *args], cwd=folder, capture_output=True, check=True).stdout

    try:
        entry, _, name = os.fsdecode(git("ls-files", "--stage", "--full-name", "-z", "--", path)).partition("\t")
        if not entry:
            return False
        restored = git("cat-file", "--filters", "--path=" + name.partition("\0")[0], entry.split()[1])
    except (FileNotFoundError, subprocess.CalledProcessError):
        return False
    return _with_line_feeds(restored) == _with_line_feeds(Path(path).read_bytes())


def _with_line_feeds(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")
