"""Read a table of settings so that each error names the file and the key."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from logdiff.errors import LogdiffError


class Table:
    def __init__(self, values: Mapping[str, Any], origin: str) -> None:
        self.values = values
        self.origin = origin
        self._asked: set[str] = set()

    def get(self, key: str, kind: type | tuple[type, ...], default: Any = None) -> Any:
        self._asked.add(key)
        value = self.values.get(key)
        if value is None:
            return default
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            names = {
                str: "a string",
                float: "a number",
                int: "a whole number",
                bool: "true or false",
                list: "a list",
                dict: "a table",
            }
            raise self.error(key, f"must be {names[kind[0] if isinstance(kind, tuple) else kind]}")
        return value

    def required(self, key: str) -> str:
        value: str = self.get(key, str, "")
        if not value:
            self.reject_misspelt(key)
            raise self.error(key, "is missing")
        return value

    def choice(self, key: str, choices: Sequence[str], default: str) -> str:
        value: str = self.get(key, str, default)
        if value not in choices:
            raise self.error(key, f"must be one of {', '.join(choices)}, not {value!r}")
        return value

    def strings(self, key: str) -> tuple[str, ...]:
        values = tuple(self.get(key, (list, tuple), ()))
        if not all(isinstance(value, str) and value for value in values):
            raise self.error(key, "must be a list of strings that are not empty")
        return values

    def tables(self, key: str) -> list[Table]:
        entries = self.get(key, (list, tuple, dict), ())
        if isinstance(entries, dict) or not all(isinstance(entry, Mapping) for entry in entries):
            raise self.error(key, f"must be a list of tables, each written as [[{key}]]")
        return [Table(entry, f"{self.origin}: {key} {entry.get('name', n)!r}") for n, entry in enumerate(entries, 1)]

    def rest(self) -> dict[str, Any]:
        """The keys that nobody has asked for."""
        return {key: value for key, value in self.values.items() if key not in self._asked}

    def reject_unknown_keys(self) -> None:
        for key in self.rest():
            raise LogdiffError(f"{self.origin}: unknown key {key!r}{suggest(key, self._asked)}")

    def reject_misspelt(self, wanted: str) -> None:
        for key in self.rest():
            if hint := suggest(key, [wanted]):
                raise LogdiffError(f"{self.origin}: unknown key {key!r}{hint}")

    def error(self, key: str, problem: str) -> LogdiffError:
        return LogdiffError(f"{self.origin}: {key}: {problem}")


def suggest(word: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    return "".join(f" (did you mean {close!r}?)" for close in get_close_matches(str(word), known, 1))
