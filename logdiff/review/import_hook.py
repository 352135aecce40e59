"""Make Python import from the copy whatever it would have imported from the working tree.

Each Python that a run starts loads this file as `sitecustomize`, whichever way its editable installs are made.
That Python may be old and may lack logdiff, so this file stands alone.
"""

from __future__ import annotations

import os
import site
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location

# These two lie beside the installed hook.
PATHS_FILE = "paths"  # the working tree and the copy
IMPORTS_FILE = "imports"  # the files of the top-level modules that needed no redirecting, this one included
LAYER = os.path.join(".git", "python")  # of the copy
LAYER_FILE = "paths"  # in the layer: the prefix of the environment below it, its own Python, and its packages


def in_copy(path: str, tree: str, copy: str) -> str:
    """The path's counterpart if it leads into the working tree. Installed tools have none, and stay where they are."""
    real = os.path.realpath(path)
    if not _is_within(real, tree) or _is_within(real, os.path.dirname(copy)) or in_environment(real, tree):
        return path
    return copy + real[len(tree) :]


def in_environment(path: str, tree: str) -> bool:
    """Whether it lies in a virtual or conda environment inside the working tree."""
    while path != tree and _is_within(path, tree):
        if any(os.path.exists(os.path.join(path, sign)) for sign in ("pyvenv.cfg", "conda-meta")):
            return True
        path = os.path.dirname(path)
    return False


def _is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


class _Finder:
    def __init__(self, tree: str, copy: str, imports_file: str) -> None:
        self.tree = tree
        self.copy = copy
        self.imports_file = imports_file
        self.layers_python = ""

    def moved(self, path: str) -> str:
        return in_copy(path, self.tree, self.copy)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name == "pip" and self.layers_python:  # pip then runs itself again, with that Python
            os.environ.setdefault("PIP_PYTHON", self.layers_python)
        folders = None if path is None else list(map(self.moved, path))
        later = [finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, folders, None) for finder in later)), None)
        if not (spec and spec.has_location and spec.origin):
            return spec
        origin = self.moved(spec.origin)
        if origin != spec.origin:
            return self._counterpart(name, origin, bool(spec.submodule_search_locations))
        if path is None:
            self.record(origin)
        return spec

    def record(self, origin: str) -> None:
        with suppress(OSError), open(self.imports_file, "ab") as file:
            file.write(os.fsencode(origin) + b"\0")

    def _counterpart(self, name: str, origin: str, is_package: bool) -> ModuleSpec | None:
        if os.path.exists(origin):
            return spec_from_file_location(name, origin)
        # The branch may have turned a module into a package, or the reverse.
        spec = PathFinder.find_spec(name, [os.path.dirname(os.path.dirname(origin) if is_package else origin)])
        if not spec:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec


def _enter_layer(copy: str) -> str:
    """A script of the active environment names that Python, and must see the layer all the same. Returns its Python."""
    with suppress(OSError), open(os.path.join(copy, LAYER, LAYER_FILE), "rb") as file:
        below, python, packages = os.fsdecode(file.read()).split("\0")
        if os.path.realpath(below) == os.path.realpath(sys.prefix):
            before = list(sys.path)
            site.addsitedir(packages)
            first = next((index for index, entry in enumerate(before) if entry.endswith("-packages")), len(before))
            sys.path[:] = [*before[:first], *sys.path[len(before) :], *before[first:]]
            return python
    return ""


def _install() -> None:
    here = os.path.dirname(__file__)
    with open(os.path.join(here, PATHS_FILE), "rb") as file:
        tree, copy = os.fsdecode(file.read()).split("\0")
    finder = _Finder(tree, copy, os.path.join(here, IMPORTS_FILE))
    finder.layers_python = _enter_layer(copy)
    sys.path[:] = [finder.moved(entry) for entry in sys.path if entry != here]
    sys.meta_path.insert(0, finder)
    finder.record(__file__)
    # This file stands in front of any other sitecustomize, which must still run.
    this = sys.modules.pop(__name__)
    try:
        import_module(__name__)
    except ImportError:
        sys.modules[__name__] = this


if __name__ == "sitecustomize":
    _install()
