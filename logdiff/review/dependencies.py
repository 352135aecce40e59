"""Dependencies that the branch changes, and that both sides would run without."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence

from logdiff.review.checkouts import Checkout
from logdiff.review.redirect import Command

_LISTS = re.compile(
    r"(?:^|/)(?:[^/]*(?:requirements|constraints)[^/]*(?:/[^/]+)?\.(?:txt|in)|environment\.ya?ml|Pipfile|Gemfile"
    r"|[^/]+\.lockb?|[^/]+[-.]lock\.(?:json|ya?ml)|npm-shrinkwrap\.json|pylock[^/]*\.toml)$"
)
_MANIFESTS = {"pyproject.toml": tomllib.loads, "package.json": json.loads, "composer.json": json.loads}
# A command with one of these words gets its dependencies by itself.
_INSTALLERS = {"install", "cargo", "uv", "pixi", "hatch", "tox", "nox", "nix"}


def installs(command: Command) -> bool:
    line = command if isinstance(command, str) else " ".join(command)
    return not _INSTALLERS.isdisjoint(map(posixpath.basename, re.split(r"[\s;&|()]+", line)))


def changed_lists(checkouts: Sequence[Checkout]) -> Iterator[str]:
    """The files in which the branch asks for other dependencies."""
    for checkout in checkouts:
        for path in sorted(checkout.changed):
            if _LISTS.search(path) or (posixpath.basename(path) in _MANIFESTS and _asks_for_others(checkout, path)):
                yield checkout.prefix + path


def _asks_for_others(checkout: Checkout, path: str) -> bool:
    """A manifest holds much else, such as logdiff's own config."""
    parse = _MANIFESTS[posixpath.basename(path)]
    try:
        old = parse(checkout.repository.answer("cat-file", "blob", f"{checkout.base}:{path}"))
        new = parse((checkout.repository.root / path).read_text("utf-8-sig"))
    except (OSError, ValueError):
        return True
    return list(_dependencies(old)) != list(_dependencies(new))


def _dependencies(table: object) -> Iterator[object]:
    for key, value in sorted(table.items()) if isinstance(table, dict) else ():
        yield from [value] if re.search("(?i)dependenc|^require", key) else _dependencies(value)
