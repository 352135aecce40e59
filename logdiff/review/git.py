"""Ask Git about a repository. Only plumbing is used, since even `git status` and `git diff` rewrite the index."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from logdiff.errors import LogdiffError

# Git sets these for its hooks. Passed on, they would aim every Git command in a copy at the user's repository.
_LOCATIONS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)
_NO_SIDE_EFFECTS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=", "-c", "core.splitIndex=false")
_FULL_HISTORY = "git fetch --unshallow; in GitHub Actions set fetch-depth: 0, and in GitLab CI GIT_DEPTH: 0"


class GitError(LogdiffError):
    pass


class Repository(NamedTuple):
    root: Path

    def git(self, *args: str, stdin: str = "", **variables: str) -> str:
        try:
            done = subprocess.run(
                ["git", *_NO_SIDE_EFFECTS, *args],
                cwd=self.root,
                env=neutral_environment() | variables,
                input=os.fsencode(stdin),
                capture_output=True,
            )
        except OSError as error:
            raise LogdiffError(f"git cannot start, and review needs it: {error.strerror}") from error
        if done.returncode:
            raise GitError(f"git {args[0]}: {' '.join(done.stderr.decode(errors='replace').split())}")
        return os.fsdecode(done.stdout)

    def answer(self, *args: str) -> str:
        """One line, or nothing if Git has no answer."""
        try:
            return self.git(*args).removesuffix("\n")
        except GitError:
            return ""

    def entries(self, command: str, *args: str) -> list[str]:
        return self.git(command, "-z", *args).split("\0")[:-1]

    def commit(self, ref: str) -> str:
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def git_path(self, name: str) -> Path:
        return self.root / self.answer("rev-parse", "--git-path", name)

    def submodules(self, commit: str) -> dict[str, str]:
        """The commit of each submodule, by its path."""
        listed = (entry.split("\t", 1) for entry in self.entries("ls-tree", "-r", commit))
        return {path: details.split()[2] for details, path in listed if details.startswith("160000")}

    def nested(self, path: str) -> Repository | None:
        folder = self.root / path
        return Repository(folder) if not folder.is_symlink() and (folder / ".git").exists() else None


def neutral_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATIONS}


def current_repository() -> Repository:
    try:
        return Repository(Path(Repository(Path.cwd()).git("rev-parse", "--show-toplevel")[:-1]).resolve())
    except GitError as error:
        raise LogdiffError(f"run review in a Git working tree ({error})") from error


def is_bisecting() -> bool:
    return Repository(Path.cwd()).git_path("BISECT_START").is_file()


def merge_base(repository: Repository, ref: str) -> str:
    if not repository.commit("HEAD"):
        raise LogdiffError("this branch has no commit yet, and so no base; commit first")
    shallow = repository.answer("rev-parse", "--is-shallow-repository") == "true"
    if not (commit := repository.commit(ref)):
        if repository.commit(f"origin/{ref}"):
            raise LogdiffError(f"--base: Git does not know {ref!r}; try --base origin/{ref}")
        advice = f"this clone is shallow, so fetch that branch and its history ({_FULL_HISTORY})"
        raise LogdiffError(f"--base: Git does not know {ref!r}; {advice if shallow else 'check the name or git fetch'}")
    if base := repository.answer("merge-base", commit, "HEAD"):
        return base
    if shallow:
        raise LogdiffError(f"this clone is too shallow to find where HEAD left {ref}; fetch more ({_FULL_HISTORY})")
    raise LogdiffError(f"--base: {ref} and HEAD share no history; name the branch that this one started from")
