"""Write a file so that it is either wholly old or wholly new, whatever happens meanwhile."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from logdiff.errors import LogdiffError

_LOCK_SECONDS = 30


def write_atomically(path: str | os.PathLike[str], text: str | Iterable[str]) -> None:
    """Write UTF-8 with line feeds. A link is followed, and an existing file keeps its permissions."""
    target = os.path.realpath(path)
    # A pipe or a device cannot be replaced, and has no old content to lose.
    in_place = os.path.exists(path) and not os.path.isfile(target)
    draft = (
        os.fspath(path) if in_place else os.path.join(os.path.dirname(target), f".logdiff-{os.urandom(6).hex()}.tmp")
    )
    try:
        with open(draft, "w" if in_place else "x", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if not in_place and os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.writelines([text] if isinstance(text, str) else text)
        if not in_place:
            os.replace(draft, target)
    except OSError as error:
        raise LogdiffError(f"{os.fspath(path)}: cannot be written: {error.strerror}") from error
    finally:
        if not in_place:
            with suppress(OSError):
                os.unlink(draft)


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Take turns with other processes at reading a file and writing it back."""
    from filelock import SoftFileLock, Timeout

    # The soft kind leaves no file behind in the user's repository.
    lock = SoftFileLock(os.path.realpath(path) + ".lock", timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise LogdiffError(f"{path}: is being written; if no logdiff is running, delete {lock.lock_file}") from error
    except OSError as error:
        raise LogdiffError(f"{path}: cannot be written: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
