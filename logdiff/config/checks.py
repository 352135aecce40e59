"""Read the [[check]] tables. Only `logdiff check` ever runs their commands."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logdiff.config.table import Table

_DEFAULT_TIMEOUT_SECONDS = 600


class Check(NamedTuple):
    name: str
    run: str | Sequence[str]
    golden: str
    folder: str
    env: Mapping[str, str]
    timeout: float
    files: Sequence[str]
    allow_empty: bool
    settings: Mapping[str, Any]  # the table's other keys, which are those of the config itself
    origin: str


def read_checks(tables: Sequence[Table], root: str) -> tuple[Check, ...]:
    checks: list[Check] = []
    for table in tables:
        check = _check(table, root)
        for other in checks:
            if other.name == check.name:
                raise table.error("name", "another check has it too")
            if other.golden.casefold() == check.golden.casefold():
                raise table.error("golden", f"check {other.name!r} has the same file")
        checks.append(check)
    return tuple(checks)


def _check(table: Table, root: str) -> Check:
    name = table.required("name")
    env = table.get("env", dict, {})
    if not all(isinstance(value, str) for value in env.values()):
        raise table.error("env", "each value must be a string")
    timeout = table.get("timeout", (float, int), _DEFAULT_TIMEOUT_SECONDS)
    if not timeout > 0:
        raise table.error("timeout", "must be a number of seconds above 0")
    golden = table.get("golden", str) or "golden/{}.golden".format(re.sub(r"[^\w.-]+", "-", name))
    return Check(
        name,
        (isinstance(table.values.get("run"), list) and table.strings("run")) or table.required("run"),
        os.path.normpath(os.path.join(root, golden)),
        os.path.join(root, table.get("cwd", str, "")),
        env,
        timeout,
        table.strings("files"),
        table.get("allow-empty", bool, False),
        table.rest(),
        table.origin,
    )
