"""Aim a run at its copy. A base run that reached the working tree would run the new code, and show no change."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from pathlib import Path

from logdiff.review import import_hook
from logdiff.review.git import neutral_environment
from logdiff.review.import_hook import in_copy, in_environment
from logdiff.review.layer import Layer

Command = str | tuple[str, ...]  # a string is for the shell

_STREAMS = ("/dev/std", "/dev/fd/", "/proc/")
# What is written to these files acts on the GitHub Actions job.
_JOB_FILES = ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY")


class Redirect:
    def __init__(self, root: Path, copy: Path) -> None:
        self.root = root
        self.copy = copy
        self.folder = copy / Path.cwd().relative_to(root)
        self.layer = Layer(copy)
        self._hook = copy.with_name(f"{copy.name}.hook")
        # The shell may know the working tree by a path that has a link in it.
        shown = Path(os.environ.get("PWD", root))
        names = {root, *(folder for folder in (shown, *shown.parents) if folder.resolve() == root)}
        either = "|".join(re.escape(str(name)) for name in names if name.is_absolute())
        self._mention = re.compile(rf"(?:(?<![\w.~/-])|(?<=://)|(?<=-[IL]))(?:{either})(?![\w.+@-])[^\s:;,'\"]*")

    def environment(self) -> dict[str, str]:
        self._hook.mkdir(exist_ok=True)
        shutil.copyfile(import_hook.__file__, self._hook / "sitecustomize.py")
        (self._hook / import_hook.PATHS_FILE).write_bytes(os.fsencode(f"{self.root}\0{self.copy}"))
        (self._hook / import_hook.IMPORTS_FILE).write_bytes(b"")
        variables = {name: self.text(value) for name, value in neutral_environment().items()}
        for name in variables.keys() & _JOB_FILES:
            (stand_in := self.copy / ".git" / name).touch()
            variables[name] = str(stand_in)
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(self._hook), variables.get("PYTHONPATH")]))
        # Unbuffered, Python's two streams keep their order.
        return {"PYTHONUNBUFFERED": "1"} | variables | self.layer.variables(variables) | {"PWD": str(self.folder)}

    def command(self, command: Command) -> Command:
        if isinstance(command, str):
            return self.text(command)
        return (self._program(command[0]), *map(self.text, command[1:]))

    def text(self, text: str) -> str:
        """A path, a list of paths or a command line, with the copy in the working tree's place."""
        parts = (self._path(part) if os.path.exists(part) else part for part in text.split(os.pathsep))
        return self._mention.sub(lambda match: self._path(match[0]), os.pathsep.join(parts))

    def mentions(self, text: str) -> list[str]:
        """The paths in the text that lead into the working tree."""
        return [path for path in self._mention.findall(text) if self._path(path) != path]

    def imports(self) -> set[Path]:
        """The top-level modules that Python has imported since environment() was called. Empty if no hook ran."""
        listed = os.fsdecode((self._hook / import_hook.IMPORTS_FILE).read_bytes())
        return set(map(Path, listed.split("\0")[:-1]))

    def _program(self, name: str) -> str:
        if os.sep not in name:
            # What the PATH finds may be a link into the working tree.
            found = shutil.which(name) or name
            return name if self._path(found) == found else self._path(found)
        # Unless the set-up has made one, the copy has no .venv/bin/python.
        if in_environment(os.path.abspath(name), str(self.root)) and not (self.folder / name).exists():
            return os.path.abspath(name)
        return self._path(name)

    def _path(self, path: str) -> str:
        # Our own /dev/stdout may lead to a file in the working tree, and so may TMPDIR.
        if not os.path.isabs(path) or path.startswith(_STREAMS) or Path(path) == Path(tempfile.gettempdir()):
            return path
        moved = in_copy(path, str(self.root), str(self.copy))
        return moved + os.sep * (moved != path and path.endswith(os.sep))
