"""Keep a report from taking the place of a file that logdiff reads."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from logdiff.config.discovery import FILE_NAMES, possible_configs
from logdiff.errors import LogdiffError
from logdiff.mask import golden


def refuse_to_overwrite(
    outputs: Sequence[str], inputs: Sequence[str] = (), config: str | None = None, *, spare_golden: bool = True
) -> None:
    """Raise if an output is another output, an input or a file in one, a config or a golden file.

    `inputs` are files, folders or `-`, and need not exist yet. `config` is the file that the user named, if any.
    """
    for index, path in enumerate(outputs):
        exists = os.path.isfile(path)
        if os.path.exists(path) and not exists:  # a pipe or a device has nothing to lose
            continue
        if any(_same(path, other) for other in outputs[:index]):
            raise LogdiffError(f"{path}: is named for two reports")
        if exists and _is_config(path, config):
            raise _refusal(path, "a config file")
        if exists and spare_golden and _is_golden(path):
            raise _refusal(path, "a golden file")
        if any(_same(path, file) for each in inputs for file in (_files_in(each) if exists else [each])):
            raise _refusal(path, "one of the logs")


def _refusal(path: str, what: str) -> LogdiffError:
    return LogdiffError(f"{path}: is {what}, and would be overwritten")


def _is_config(path: str, named: str | None) -> bool:
    configs = [*filter(None, [named]), *possible_configs()]
    return os.path.basename(path) in FILE_NAMES or any(_same(path, config) for config in configs)


def _is_golden(path: str) -> bool:
    import webencodings

    with suppress(OSError), open(path, "rb") as file:
        return bool(webencodings.decode(file.read(100), "utf-8")[0].startswith(golden.START))
    return False


def _files_in(path: str) -> Iterator[str]:
    yield path
    for folder, _, names in os.walk(path):
        yield from (os.path.join(folder, name) for name in names)


def _same(path: str, other: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(sys.stdin.fileno()) if other == "-" else os.stat(other))
    except OSError:  # one does not exist yet, or standard input is closed
        return os.path.realpath(path) == os.path.realpath(other)
