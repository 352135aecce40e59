"""Write learned rules as config."""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Iterator, Sequence

from logdiff.config import read_config_text
from logdiff.errors import LogdiffError
from logdiff.files import locked, write_atomically
from logdiff.mask.rule import Rule


def to_toml(rules: Sequence[Rule], table: str = "rule") -> str:
    return "\n".join(_entry(rule, table) for rule in rules)


def add_to_config(path: str, rules: Sequence[Rule]) -> None:
    """Append the rules, and leave every character that is there as it is."""
    with locked(path):
        before = read_config_text(path) if os.path.exists(path) else ""
        nested = os.path.basename(path) == "pyproject.toml" or "tool" in tomllib.loads(before)
        added = "\n" * bool(before) + "\n" * (not before.endswith("\n") and bool(before))
        added += to_toml(rules, "tool.logdiff.rule" if nested else "rule")
        text = before + (added.replace("\n", "\r\n") if "\r\n" in before else added)
        try:
            tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise LogdiffError(f"{path}: rules can be added only where they are written as [[rule]] tables") from error
        write_atomically(path, text)


def inline(rule: Rule) -> str:
    """The rule's keys on one line."""
    return ", ".join(_keys(rule))


def _entry(rule: Rule, table: str) -> str:
    notes = [" ".join(example.split())[:150] for example in rule.examples] + [rule.why]
    lines = ["# " + "".join(c if c.isprintable() else "?" for c in note) for note in notes]
    return "\n".join([*lines, f"[[{table}]]", f'name = "{rule.name}"', *_keys(rule), ""])


def _keys(rule: Rule) -> Iterator[str]:
    yield from (f'action = "{rule.action}"', f"pattern = {_string(rule.pattern)}")
    if rule.tolerance:
        yield f'tolerance = "{rule.tolerance}"' if rule.tolerance.relative else f"tolerance = {rule.tolerance}"
    if rule.action == "optional":
        yield from (f"missing = {rule.missing}", f"extra = {rule.extra}")


def _string(text: str) -> str:
    if "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
