"""Where a repository's files can be read in a browser."""

from __future__ import annotations

import os
import re

from logdiff.review.git import Repository

# A remote may hold a password, so the address is built anew from the host and the path.
_REMOTE = re.compile(
    r"(?:(?P<web>https?)://|(?P<other>[a-z+]+)://)?(?:[^/]*@)?(?P<host>[\w.-]+)"
    r"(?(web)(?P<port>:\d+)?/|(?(other)(?::\d+)?/|:/?))(?P<path>[\w./-]+?)(?:\.git)?/?"
)


def files_address(repository: Repository, outermost: bool) -> str:
    """What comes before a commit and a path. Empty unless the repository is known to be on GitHub or GitLab."""
    remote = _REMOTE.fullmatch(repository.answer("config", "remote.origin.url"))
    if remote and (service := re.search("github|gitlab", remote["host"])):
        project = f"{remote['web'] or 'https'}://{remote['host']}{remote['port'] or ''}/{remote['path']}"
        return project + ("/blob" if service[0] == "github" else "/-/blob")
    if outermost and {"GITHUB_SERVER_URL", "GITHUB_REPOSITORY"} <= os.environ.keys():
        return "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/blob".format_map(os.environ)
    if outermost and "CI_PROJECT_URL" in os.environ:
        return "{CI_PROJECT_URL}/-/blob".format_map(os.environ)
    return ""
