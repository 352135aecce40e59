"""What the working tree holds, and how it differs from the base."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from logdiff.review.git import Repository

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Splice(NamedTuple):
    """Lines of the base's file, and those that stand in their place. Either may be none."""

    old: range
    new: range
    removed: list[str]
    added: list[str]

    def replaces(self, old: int, new: int) -> bool:
        """Whether it writes one number in the place of the other."""
        before, after = (set(re.findall(r"\d+", " ".join(lines))) for lines in (self.removed, self.added))
        return str(old) in before and str(new) in after


class Checkout(NamedTuple):
    """The repository's working tree, or a submodule's. Paths start at its own root."""

    repository: Repository
    prefix: str  # its path in the outermost repository, with a final slash
    base: str  # empty if the base lacks it
    head: str
    files: list[str]  # tracked or not, but not ignored
    untracked: set[str]
    uncommitted: set[str]
    edited: dict[str, list[range]]  # the lines that the base lacks, for each file that has any
    changed: set[str]  # the paths that differ from the base, deleted ones too
    splices: dict[str, list[Splice]]  # what turns the base's version of a tracked file into this one


def scan(repository: Repository, base: str, left_out: Sequence[Path] = (), prefix: str = "") -> Iterator[Checkout]:
    """The checkout, and then those inside it. Untracked files at or below `left_out` do not count."""
    root = repository.root
    untracked = {
        path.rstrip("/")
        for path in repository.entries("ls-files", "--others", "--exclude-standard")
        if not any(map((root / path).is_relative_to, left_out))
    }
    paths = sorted({*repository.entries("ls-files", "--cached"), *untracked})
    # Git still lists the files of a folder that has since become a link.
    is_real = cache(lambda folder: (root / folder).resolve() == root / folder)
    paths = [path for path in paths if is_real(posixpath.dirname(path))]
    files = {path for path in paths if (root / path).is_file() or (root / path).is_symlink()}
    head = repository.commit("HEAD")
    counted = _differences(repository, base, "--numstat", "--no-renames", "-z").split("\0")[:-1]
    splices = _splices(_patch(repository, base, "--find-renames"))
    edited = {path: [splice.new for splice in each] for path, each in splices.items()}
    yield Checkout(
        repository,
        prefix,
        base,
        head,
        sorted(files),
        untracked,
        untracked.union(_splices(_patch(repository, head, "--no-renames"))),
        edited | {path: [range(1 << 62)] for path in untracked},
        untracked.union(entry.split("\t", 2)[2] for entry in counted),
        splices,
    )
    pinned = repository.submodules(base) if base else {}
    for path in paths:
        if path not in files and (inner := repository.nested(path)):
            yield from scan(inner, inner.commit(pinned[path]) if path in pinned else "", left_out, f"{prefix}{path}/")


def _differences(repository: Repository, commit: str, *options: str) -> str:
    tree = commit or repository.answer("hash-object", "-t", "tree", "--stdin")  # the empty tree
    return repository.git("-c", "core.quotePath=false", "diff-index", "--ignore-submodules=dirty", *options, tree, "--")


def _patch(repository: Repository, commit: str, renames: str) -> str:
    # With other signs than + and -, no line of a file can pass for a header.
    style = ("--unified=0", "--no-prefix", "--output-indicator-new=>", "--output-indicator-old=<")
    return _differences(repository, commit, "--patch", *style, renames)


def _splices(patch: str) -> dict[str, list[Splice]]:
    files: dict[str, list[Splice]] = {}
    splices: list[Splice] = []
    for line in patch.split("\n"):
        if line.startswith("+++ "):
            splices = files[line[4:].removesuffix("\t")] = []
        elif hunk := _HUNK.match(line):
            splices.append(Splice(_lines(*hunk.group(1, 2)), _lines(*hunk.group(3, 4)), [], []))
        elif line.startswith(("<", ">")):
            (splices[-1].removed if line[0] == "<" else splices[-1].added).append(line[1:])
    return files


def _lines(start: str, length: str | None) -> range:
    first = int(start) + (length == "0")  # for no lines, Git names the one before their place
    return range(first, first + int(length or 1))
