"""Signs that a base run reached the new code although it was redirected."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib.metadata import distributions
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from logdiff.read.log import Log
from logdiff.review.redirect import Command, Redirect
from logdiff.review.surroundings import site_packages

_INSTALL_IN_COPY = "with --setup, install the project in a virtual environment inside each copy"


def find_leak(redirect: Redirect, command: Command, log: Log, python_changed: bool) -> str:
    """The first sign, with its remedy, or nothing."""
    imports = redirect.imports()
    for name in _installed_from_tree(redirect, imports):
        return f"it imported {name}, which was installed from the working tree; {_INSTALL_IN_COPY}"
    if python_changed and not imports:
        for file in _editable_installs(redirect, command):
            return (
                f"{file.name} points Python at the working tree, and the command kept logdiff from redirecting it "
                f"(as -I, -E or setting PYTHONPATH does); {_INSTALL_IN_COPY}"
            )
    if any(redirect.mentions(block.text.decode(errors="replace")) for block in log.blocks()):
        return "its log names the working tree; make the command find the project from the current folder"
    return ""


def _installed_from_tree(redirect: Redirect, imports: set[Path]) -> Iterator[str]:
    """The imported packages that `pip install .` made of the working tree."""
    folders = {folder for file in imports for folder in file.parents[:2] if folder.name.endswith("-packages")}
    for package in distributions(path=list(map(str, folders))):
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable") or not redirect.mentions(unquote(origin.get("url", ""))):
            continue
        if imports.intersection(Path(file.locate()) for file in package.files or ()):
            yield package.name


def _editable_installs(redirect: Redirect, command: Command) -> Iterator[Path]:
    """The files that lead to the working tree from the environments that the command is likely to use."""
    for folder, pattern in product(site_packages(command), ("*.pth", "*.dist-info/direct_url.json")):
        for file in folder.glob(pattern):
            if redirect.mentions(unquote(file.read_text(errors="replace"))):
                yield file if file.suffix == ".pth" else file.parent
