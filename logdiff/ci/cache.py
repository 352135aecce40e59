"""Keep JSON in the user's cache folder, within a size. A cache that cannot be read or written is only slower."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from logdiff import __version__
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically

MAX_BYTES = 256 * 1024**2


def load(key: object) -> Any:
    path = _path(key)
    with suppress(OSError, ValueError):
        value = json.loads(path.read_bytes())
        path.touch()
        return value
    return None


def store(key: object, value: object) -> None:
    path, text = _path(key), json.dumps(value)
    if len(text) <= MAX_BYTES:
        with suppress(OSError, LogdiffError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _shrink(path.parent, MAX_BYTES - len(text))
            write_atomically(path, text)


def _path(key: object) -> Path:
    """Another version may know more secrets, so it starts afresh."""
    digest = hashlib.sha256(repr((__version__, key)).encode()).hexdigest()
    return user_cache_path("logdiff", appauthor=False) / "ci" / f"{digest}.json"


def _shrink(folder: Path, room: int) -> None:
    """Keep the files that were used last."""
    files = {path: path.stat() for path in folder.iterdir()}
    for path in sorted(files, key=lambda path: files[path].st_mtime_ns, reverse=True):
        room -= files[path].st_size
        if room < 0:
            path.unlink(missing_ok=True)
