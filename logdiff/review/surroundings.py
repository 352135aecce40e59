"""What a run depends on outside its copy."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from logdiff.review.git import neutral_environment
from logdiff.review.redirect import Command

_SITE_PACKAGES = ("lib/python*/site-packages", "Lib/site-packages")
_SHELLS_OWN = ("_", "OLDPWD", "SHLVL")


def surroundings(command: Command) -> object:
    """It changes with any variable, and when a program or a Python package is installed, upgraded or removed."""
    variables = sorted(each for each in neutral_environment().items() if each[0] not in _SHELLS_OWN)
    programs = [folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute() and folder.is_dir()]
    packages = [package for folder in site_packages(command) for package in sorted(folder.glob("*-info"))]
    return variables, [(str(path), path.lstat().st_mtime_ns) for path in (*map(Path.resolve, programs), *packages)]


def site_packages(command: Command) -> list[Path]:
    """Of the Python environments that the command is likely to use."""
    programs = ["python3", "python", *(command.split() if isinstance(command, str) else command)]
    paths = [Path(os.path.abspath(found)) for found in map(shutil.which, programs) if found]
    # On Windows, python.exe may lie at the top of its environment.
    prefixes = {folder for path in paths for folder in path.parents[:2]}
    return sorted(folder for prefix in prefixes for pattern in _SITE_PACKAGES for folder in prefix.glob(pattern))
