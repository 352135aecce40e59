"""Read a [[rule]] table."""

from __future__ import annotations

import re
from typing import cast, get_args

from logdiff.config.table import Table
from logdiff.errors import LogdiffError
from logdiff.mask import patterns
from logdiff.mask.rule import PLACEHOLDER, Action, Rule, Tolerance


def read_rule(table: Table, position: int) -> Rule:
    name = table.get("name", str)
    tolerance = read_tolerance(table)
    action = cast(Action, table.choice("action", get_args(Action), "vary" if tolerance else "mask"))
    if tolerance and action != "vary":
        raise table.error("tolerance", 'needs action = "vary"')
    rule = Rule(
        name or f"rule-{position}",
        table.required("pattern"),
        action=action,
        tolerance=tolerance,
        why=table.get("why", str, ""),
        check=table.get("check", str, ""),
        origin=table.origin,
    )
    if action in ("mask", "vary"):
        default = re.sub(r"[^A-Z0-9]+", "_", (name or "").upper()).strip("_0123456789") if action == "mask" else "VAR"
        rule = rule._replace(placeholder=table.get("placeholder", str, f"<{default or 'MASKED'}>"))
        if "\n" in rule.placeholder:
            raise table.error("placeholder", "must be one line")
    if action == "mask" and table.get("identity", bool):
        if not re.fullmatch(PLACEHOLDER, rule.placeholder):
            raise table.error("placeholder", "must look like <NAME> for a rule with identity")
        rule = rule._replace(kind="object")
    if action == "drop" and (until := table.get("until", str)):
        rule = rule._replace(until=checked(rule._replace(pattern=until), "until").pattern)
    if action == "optional":
        rule = rule._replace(missing=table.get("missing", int, 1), extra=table.get("extra", int, 1))
    table.reject_unknown_keys()
    return checked(rule)


def checked(rule: Rule, key: str = "pattern") -> Rule:
    import regex

    try:
        patterns.compiled(rule)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise LogdiffError(f"{rule.origin}: {key}: {rule.pattern!r} is not a valid pattern: {error}") from error
    return rule


def read_tolerance(table: Table) -> Tolerance | None:
    value = table.get("tolerance", (str, int, float))
    if value is None:
        return None
    match = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(%?)", str(value))
    if not match:
        raise table.error("tolerance", f'must be a number such as 0.01, or a share such as "5%", not {value!r}')
    return Tolerance(float(match[1]) / 100, relative=True) if match[2] else Tolerance(float(match[1]))
