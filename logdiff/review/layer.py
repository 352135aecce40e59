"""A copy's own layer over the active Python environment, which takes what a run installs."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from logdiff.review.import_hook import LAYER, LAYER_FILE

# The active Python runs this. The name of the .pth file puts its packages after all that the layer gets.
_MAKE = """
import sys
sys.path[:] = filter(None, sys.path)  # the project may have a module of any name
import os, site, subprocess, venv
layer, notes = sys.argv[1:]
builder = venv.EnvBuilder(symlinks=os.name != "nt")
builder.create(layer)
python = builder.ensure_directories(layer).env_exe
packages = subprocess.check_output([python, "-Ic", "import sysconfig; print(sysconfig.get_path('purelib'))"])
packages = os.fsdecode(packages.strip())
below = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()
with open(os.path.join(packages, "~below.pth"), "w") as file:
    file.writelines("import site; site.addsitedir(%a)\\n" % folder for folder in below)
with open(notes, "wb") as file:
    file.write(os.fsencode("\\0".join([sys.prefix, python, packages])))
"""


class Layer:
    def __init__(self, copy: Path) -> None:
        self._folder = copy / LAYER
        self._notes = self._folder / LAYER_FILE

    def make(self, folder: Path, environment: Mapping[str, str]) -> None:
        """Over the Python that a command in this folder would get. Without one that works, there is no layer."""
        for name in ("python", "python3"):
            if python := shutil.which(name, path=environment.get("PATH")):
                command = [python, "-c", _MAKE, str(self._folder), str(self._notes)]
                subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
                if self._notes.exists():
                    return

    def leave_if_unused(self) -> None:
        """So that a command whose set-up installed nothing runs in the very environment that is active."""
        if self._notes.exists() and not any(self._paths()[1].glob("[!~]*")):
            self._notes.unlink()  # the rest stays, as an environment that the set-up made may link to it

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        """Those that activate it. Poetry and uv install into VIRTUAL_ENV, if any environment is active."""
        if not self._notes.exists():
            return {}
        path = os.pathsep.join([str(self._paths()[0].parent), environment.get("PATH", os.defpath)])
        is_active = environment.keys() & {"VIRTUAL_ENV", "CONDA_PREFIX"}
        return {"PATH": path} | ({"VIRTUAL_ENV": str(self._folder)} if is_active else {})

    def _paths(self) -> tuple[Path, Path]:
        _, python, packages = os.fsdecode(self._notes.read_bytes()).split("\0")
        return Path(python), Path(packages)
