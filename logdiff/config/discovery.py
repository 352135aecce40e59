"""Find and read logdiff.toml, or [tool.logdiff] in pyproject.toml."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from logdiff.config.settings import Config
from logdiff.config.table import Table
from logdiff.errors import LogdiffError

FILE_NAME = "logdiff.toml"
FILE_NAMES = (FILE_NAME, "pyproject.toml")


def load_config(path: str | os.PathLike[str] | None = None, start: str = ".") -> Config:
    """Read this file or, without one, the nearest config in `start` or above it, up to the repository's root."""
    folders = _folders_up_to_root(start)
    repository = folders[-1] if os.path.exists(os.path.join(folders[-1], ".git")) else None
    if path is not None:
        name = os.fspath(path)
        return Config(os.path.abspath(name), repository or folders[0]).updated(_settings(name) or {}, name)
    for found in possible_configs(start):
        if (settings := _settings(found)) is not None:
            return Config(found, repository or os.path.dirname(found)).updated(settings, found)
    return Config(workspace=repository or folders[0])


def possible_configs(start: str = ".") -> list[str]:
    """The files that may hold the config, the nearest first."""
    paths = (os.path.join(folder, name) for folder in _folders_up_to_root(start) for name in FILE_NAMES)
    return list(filter(os.path.isfile, paths))


def read_config_text(path: str) -> str:
    import webencodings

    try:
        with open(path, "rb") as file:
            text: str = webencodings.decode(file.read(), "utf-8", "strict")[0]
    except OSError as error:
        raise LogdiffError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise LogdiffError(f"{path}: is not UTF-8; save it again in that encoding ({error})") from error
    return text


def _settings(path: str) -> Mapping[str, Any] | None:
    """None for a pyproject.toml that says nothing of logdiff."""
    text = read_config_text(path)
    shared = os.path.basename(path) == "pyproject.toml"
    if shared and "logdiff" not in text:
        return None
    import tomllib
    import unicodedata

    try:
        # Logs are compared in this form, so patterns must be in it too.
        document = tomllib.loads(unicodedata.normalize("NFC", text).replace("\xa0", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise LogdiffError(f"{path}: is not valid TOML: {error}") from error
    if not shared and "tool" not in document:
        return document
    if "logdiff" in document:
        raise LogdiffError(f"{path}: [logdiff] must be written as [tool.logdiff]")
    if os.path.basename(path) == FILE_NAME and (strays := sorted(document.keys() - {"tool"})):
        raise LogdiffError(f"{path}: {strays[0]} lies outside [tool.logdiff]; put all settings inside it, or none")
    settings: Mapping[str, Any] | None = Table(Table(document, path).get("tool", dict, {}), path).get("logdiff", dict)
    return settings


def _folders_up_to_root(start: str) -> list[str]:
    folders = [os.path.abspath(start)]
    while not os.path.exists(os.path.join(folders[-1], ".git")) and os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    return folders
