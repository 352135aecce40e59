"""Settings, from logdiff.toml, from [tool.logdiff] in pyproject.toml, or from a mapping with the same keys."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

from logdiff.errors import LogdiffError
from logdiff.mask import patterns
from logdiff.mask.library import built_in_rules
from logdiff.mask.rule import CI, SECRETS, Action, Rule, Tolerance

Order: TypeAlias = Literal["auto", "strict", "ignore"]
FailOn: TypeAlias = Literal["slowdown", "change", "warning", "error", "never"]

FILE_NAME = "logdiff.toml"


class Config(NamedTuple):
    path: str | None = None
    user_rules: tuple[Rule, ...] = ()
    disable: tuple[str, ...] = ()
    order: Order = "auto"
    tolerance: Tolerance | None = None
    ignore_fields: tuple[str, ...] = ()
    accept: tuple[Rule, ...] = ()
    fail_on: FailOn = "change"
    encoding: str | None = None
    workspaces: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()

    def rules(self) -> list[Rule]:
        """The rules in force, in order. Users' rules see a line without its secrets and its CI prefix."""
        built_in = [rule for rule in self.built_in_rules() if not {rule.name, rule.group}.intersection(self.disable)]
        early = [rule for rule in built_in if rule.group in (SECRETS, CI)]
        user_rules = [rule for rule in self.user_rules if rule.name not in self.disable]
        return [*early, *user_rules, *built_in[len(early) :]]

    def built_in_rules(self) -> list[Rule]:
        home = os.path.expanduser("~")
        here = os.path.dirname(self.path) if self.path else _project_root()
        # A folder that holds much besides the project would make unrelated paths look alike.
        broad = here == home or len(re.findall(r"[^/\\]+", os.path.splitdrive(here)[1])) < 1 or here == "/tmp"
        workspaces = [*self.workspaces, *([] if broad else [here])]
        host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
        hosts = [name for name in (*self.hosts, host, host.partition(".")[0]) if name]
        user = next(filter(None, map(os.environ.get, ("LOGNAME", "USER", "USERNAME"))), "")
        return built_in_rules(workspaces, home, hosts, user)

    def updated(self, settings: Mapping[str, Any], origin: str) -> Config:
        """This config with more settings. Lists grow, and other values are replaced."""
        table = Table(settings, origin)
        rules = [_rule(entry, len(self.user_rules) + index) for index, entry in enumerate(table.tables("rule"), 1)]
        config = self._replace(
            user_rules=(*self.user_rules, *rules),
            disable=self.disable + table.strings("disable"),
            order=cast(Order, table.choice("order", get_args(Order), self.order)),
            tolerance=_tolerance(table) or self.tolerance,
            ignore_fields=self.ignore_fields + table.strings("ignore-fields"),
            accept=self.accept
            + tuple(_checked(Rule(p, p, origin=f"{origin}: accept")) for p in table.strings("accept")),
            fail_on=cast(FailOn, table.choice("fail-on", get_args(FailOn), self.fail_on)),
            encoding=table.get("encoding", str, self.encoding),
            workspaces=self.workspaces + table.strings("workspaces"),
            hosts=self.hosts + table.strings("hosts"),
        )
        table.reject_unknown_keys()
        if config.disable != self.disable:
            known = {
                name for rule in (*config.built_in_rules(), *config.user_rules) for name in (rule.name, rule.group)
            }
            for name in set(config.disable) - known:
                raise LogdiffError(f"{origin}: disable: no rule or group is called {name!r}{_suggest(name, known)}")
        return config


class Table:
    """One table of settings, read key by key, so that each error can name the file and the key."""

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
            names = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}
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

    def reject_unknown_keys(self) -> None:
        for key in self.values:
            if key not in self._asked:
                raise LogdiffError(f"{self.origin}: unknown key {key!r}{_suggest(key, self._asked)}")

    def reject_misspelt(self, wanted: str) -> None:
        for key in self.values:
            if key not in self._asked and (hint := _suggest(key, [wanted])):
                raise LogdiffError(f"{self.origin}: unknown key {key!r}{hint}")

    def error(self, key: str, problem: str) -> LogdiffError:
        return LogdiffError(f"{self.origin}: {key}: {problem}")


def load_config(path: str | os.PathLike[str] | None = None, start: str = ".") -> Config:
    """Read this file or, without one, the nearest config in `start` or above it, up to the repository's root."""
    if path is not None:
        return Config(os.path.abspath(path)).updated(_settings(os.fspath(path)) or {}, os.fspath(path))
    for folder in _folders_up_to_root(start):
        for name in (FILE_NAME, "pyproject.toml"):
            found = os.path.join(folder, name)
            if os.path.isfile(found) and (settings := _settings(found)) is not None:
                return Config(found).updated(settings, found)
    return Config()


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
    settings: Mapping[str, Any] | None = Table(Table(document, path).get("tool", dict, {}), path).get("logdiff", dict)
    return settings


def _folders_up_to_root(start: str) -> list[str]:
    folders = [os.path.abspath(start)]
    while not os.path.exists(os.path.join(folders[-1], ".git")) and os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    return folders


def _project_root() -> str:
    folders = _folders_up_to_root(".")
    return folders[-1] if os.path.exists(os.path.join(folders[-1], ".git")) else folders[0]


def _rule(table: Table, position: int) -> Rule:
    name = table.get("name", str)
    tolerance = _tolerance(table)
    action = cast(Action, table.choice("action", get_args(Action), "vary" if tolerance else "mask"))
    if tolerance and action != "vary":
        raise table.error("tolerance", 'needs action = "vary"')
    rule = Rule(
        name or f"rule-{position}",
        table.required("pattern"),
        action=action,
        tolerance=tolerance,
        why=table.get("why", str, ""),
        origin=table.origin,
    )
    if action in ("mask", "vary"):
        default = re.sub(r"[^A-Z0-9]+", "_", (name or "").upper()).strip("_0123456789") if action == "mask" else "VAR"
        rule = rule._replace(placeholder=table.get("placeholder", str, f"<{default or 'MASKED'}>"))
        if "\n" in rule.placeholder:
            raise table.error("placeholder", "must be one line")
    if action == "mask" and table.get("identity", bool):
        rule = rule._replace(tracks="object")
    if action == "drop" and (until := table.get("until", str)):
        rule = rule._replace(until=_checked(rule._replace(pattern=until), "until").pattern)
    if action == "optional":
        rule = rule._replace(missing=table.get("missing", int, 1), extra=table.get("extra", int, 1))
    table.reject_unknown_keys()
    return _checked(rule)


def _checked(rule: Rule, key: str = "pattern") -> Rule:
    import regex

    try:
        patterns.compiled(rule)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise LogdiffError(f"{rule.origin}: {key}: {rule.pattern!r} is not a valid pattern: {error}") from error
    return rule


def _tolerance(table: Table) -> Tolerance | None:
    value = table.get("tolerance", (str, int, float))
    if value is None:
        return None
    match = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(%?)", str(value))
    if not match:
        raise table.error("tolerance", f'must be a number such as 0.01, or a share such as "5%", not {value!r}')
    return Tolerance(float(match[1]) / 100, relative=True) if match[2] else Tolerance(float(match[1]))


def _suggest(word: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    return "".join(f" (did you mean {close!r}?)" for close in get_close_matches(str(word), known, 1))
