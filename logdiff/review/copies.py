"""Fresh copies of a commit and of the working tree. The user's repository is only ever read.

Git checks both out, so that line ends, filters and submodules are the same on both sides.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from logdiff.errors import LogdiffError
from logdiff.review.checkouts import Checkout
from logdiff.review.git import Repository

_STORING = ("-c", "core.safecrlf=false", "-c", "core.looseCompression=0")


@contextmanager
def empty_copy(root: Path) -> Iterator[Path]:
    """A folder that is named as the project's is, inside a temporary one of its own."""
    parent = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    try:
        copy = Path(parent.name).resolve() / (root.name or "project")
        copy.mkdir()
        yield copy
    finally:
        try:
            parent.cleanup()
        finally:
            parent.cleanup()  # in case a signal cut the first try short


def copy_commit(repository: Repository, commit: str, copy: Path) -> list[Path]:
    """Returns the submodules that stay empty, because they are not checked out."""
    _start_repository(repository, commit, copy)
    _check_out(repository, commit, copy)
    empty = []
    for path, pinned in repository.submodules(commit).items():
        if not (inner := repository.nested(path)):
            empty.append(copy / path)
        elif inner.commit(pinned):
            empty += copy_commit(inner, pinned, copy / path)
        else:
            raise LogdiffError(
                f"the base needs commit {pinned[:12]} of the submodule {path}; "
                f"run git -C {inner.root} fetch origin {pinned}"
            )
    return empty


class Snapshot:
    """The working tree as it was at the start, so that the user can go on editing."""

    def __init__(self, checkouts: Sequence[Checkout], store: Path) -> None:
        self._trees = []
        for index, checkout in enumerate(checkouts):
            folder = store / str(index)
            _start_repository(checkout.repository, checkout.head, folder)
            self._trees.append((checkout, folder, _store_working_tree(checkout, folder)))

    def copy_to(self, copy: Path) -> None:
        for checkout, stored, tree in self._trees:
            folder = copy / checkout.prefix
            shutil.copytree(stored / ".git", folder / ".git")
            _check_out(checkout.repository, tree, folder)


class Built:
    """A copy as the set-up left it. It is restored at the same path, since builds know where they were made."""

    def __init__(self, copy: Path) -> None:
        self.copy, self._saved = copy, copy.with_name(f"{copy.name}.built")
        shutil.copytree(copy, self._saved, symlinks=True)

    def restore(self) -> bool:
        """Whether it could be done: the last run may have removed or locked its folder."""
        try:
            with tempfile.TemporaryDirectory(dir=self.copy.parent, ignore_cleanup_errors=True) as waste:
                self.copy.rename(Path(waste, "used"))
            shutil.copytree(self._saved, self.copy, symlinks=True)
        except OSError:
            return False
        Repository(self.copy).answer("update-index", "-q", "--refresh")  # or Git takes every file for edited
        return True


def copy_extra(root: Path, path: Path, copy: Path) -> None:
    """Put a file or folder of the working tree in the place of whatever the copy has there."""
    source, target = root / path, copy / path
    if not target.parent.resolve().is_relative_to(copy):
        raise LogdiffError(f"--copy: {path} lies behind a link that leaves the repository")
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    target.unlink(missing_ok=True)
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target, follow_symlinks=False)


def retarget_links(root: Path, copy: Path) -> None:
    """A link into the working tree would let a run read it and write to it."""
    paths = (Path(folder, name) for folder, folders, files in os.walk(copy) for name in folders + files)
    for link in filter(Path.is_symlink, paths):
        target = Path(os.path.realpath(link))
        if target.is_relative_to(root) and not target.is_relative_to(copy):
            link.unlink()
            link.symlink_to(copy / target.relative_to(root))


def _store_working_tree(checkout: Checkout, copy: Path) -> str:
    """The tree that committing everything would give. Its new objects go to the copy."""
    repository, index = checkout.repository, copy / ".git/index"
    if (own_index := repository.git_path("index")).exists():
        shutil.copy2(own_index, index)  # with its time, by which Git knows what to read again
    git = partial(repository.git, *_STORING, GIT_INDEX_FILE=str(index), GIT_OBJECT_DIRECTORY=str(copy / ".git/objects"))
    stale = {*repository.entries("diff-files", "--name-only", "--ignore-submodules=dirty"), *checkout.untracked}
    present = stale.intersection(checkout.files) | set(filter(repository.nested, stale - checkout.untracked))
    for action, paths in (("--force-remove", stale - present), ("--add", present)):
        git("update-index", action, "--replace", "-z", "--stdin", stdin="".join(f"{path}\0" for path in paths))
    tree = git("write-tree", "--missing-ok").strip()
    index.unlink(missing_ok=True)
    return tree


def _check_out(repository: Repository, tree: str, copy: Path) -> None:
    """The user's repository writes the files, since it knows their filters and can fetch what a partial clone lacks."""
    repository.git(
        *("read-tree", "-u", "--reset", "--no-recurse-submodules", tree),
        GIT_WORK_TREE=str(copy),
        GIT_INDEX_FILE=str(copy / ".git/index"),
        GIT_ALTERNATE_OBJECT_DIRECTORIES=str(copy / ".git/objects"),
    )


def _start_repository(original: Repository, head: str, folder: Path) -> None:
    """Builds ask Git for a version or a list of files, so a copy is a repository that borrows history and tags."""
    folder.mkdir(parents=True, exist_ok=True)
    twin = Repository(folder)
    twin.git("init", "--quiet", "--template=", "--object-format", original.answer("rev-parse", "--show-object-format"))
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(original.git_path("objects")) + b"\n")
    if (shallow := original.git_path("shallow")).exists():
        shutil.copy(shallow, folder / ".git")
    tags = original.git("for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
    twin.git("update-ref", "--no-deref", "--stdin", stdin=tags + f"update HEAD {head}\n" * bool(head))
