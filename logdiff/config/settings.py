"""Everything that a comparison can be told."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

from logdiff.config.checks import Check, read_checks
from logdiff.config.rules import checked, read_rule, read_tolerance
from logdiff.config.table import Table, suggest
from logdiff.errors import LogdiffError
from logdiff.mask.library import built_in_rules
from logdiff.mask.rule import Rule, Tolerance
from logdiff.mask.split import Splitter
from logdiff.mask.structure import Forms

By: TypeAlias = Literal["line", "message"]
Order: TypeAlias = Literal["auto", "strict", "ignore"]
FailOn: TypeAlias = Literal["slowdown", "change", "clear", "warning", "error", "never"]
Machine: TypeAlias = tuple[str, tuple[str, ...], str]  # the home folder, the host's names and the user's


class Config(NamedTuple):
    path: str | None = None
    workspace: str = ""  # the project's folder
    user_rules: tuple[Rule, ...] = ()
    disable: tuple[str, ...] = ()
    order: Order = "auto"
    tolerance: Tolerance | None = None
    ignore_fields: tuple[str, ...] = ()
    ignore_frames: bool = False
    accept: tuple[Rule, ...] = ()
    fail_on: FailOn = "change"
    encoding: str | None = None
    workspaces: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    machine: Machine | None = None
    by: By = "line"
    is_history: bool = False  # the baselines are of ever older commits; no file can set this

    @property
    def root(self) -> str:
        """The folder that the config's paths start from."""
        return os.path.dirname(self.path) if self.path else os.getcwd()

    def rules(self) -> list[Rule]:
        """The rules in force, in order. The finders of secrets come before them all."""
        rules = (*(rule for rule in self.user_rules if not rule.check), *self.built_in_rules())
        return [rule for rule in rules if set(rule.names).isdisjoint(self.disable)] if self.disable else list(rules)

    def splitter(self) -> Splitter:
        rules = self.rules()
        return Splitter(rules, Forms(rules, self.ignore_fields), self.disable)

    def built_in_rules(self) -> Sequence[Rule]:
        home, hosts, user = self.machine or _this_machine()
        # A folder that holds much besides the project would make unrelated paths look alike.
        broad = self.workspace in (home, "/tmp", os.path.dirname(self.workspace))
        return built_in_rules(self.workspaces + (() if broad else (self.workspace,)), home, self.hosts + hosts, user)

    def on_this_machine(self) -> Config:
        """A config that gives the same rules wherever it is sent."""
        return self._replace(machine=self.machine or _this_machine())

    def with_rules(self, rules: Iterable[Rule]) -> Config:
        return self._replace(user_rules=(*self.user_rules, *rules))

    def for_check(self, check: Check) -> Config:
        own = tuple(rule._replace(check="") if rule.check == check.name else rule for rule in self.user_rules)
        return self._replace(user_rules=own).updated(check.settings, check.origin)

    def updated(self, settings: Mapping[str, Any], origin: str) -> Config:
        """This config with more settings. Lists grow, and other values are replaced."""
        table = Table(settings, origin)
        rules = [read_rule(entry, len(self.user_rules) + index) for index, entry in enumerate(table.tables("rule"), 1)]
        config = self._replace(
            user_rules=(*self.user_rules, *rules),
            disable=self.disable + table.strings("disable"),
            by=cast(By, table.choice("by", get_args(By), self.by)),
            order=cast(Order, table.choice("order", get_args(Order), self.order)),
            tolerance=read_tolerance(table) or self.tolerance,
            ignore_fields=self.ignore_fields + table.strings("ignore-fields"),
            ignore_frames=table.get("ignore-frames", bool, self.ignore_frames),
            accept=self.accept
            + tuple(checked(Rule(p, p, origin=f"{origin}: accept")) for p in table.strings("accept")),
            fail_on=cast(FailOn, table.choice("fail-on", get_args(FailOn), self.fail_on)),
            encoding=table.get("encoding", str, self.encoding),
            workspaces=self.workspaces + table.strings("workspaces"),
            hosts=self.hosts + table.strings("hosts"),
            checks=self.checks + read_checks(table.tables("check"), self.root),
        )
        table.reject_unknown_keys()
        if config.disable != self.disable:
            from logdiff.redact.finders import FINDERS

            known = {name for rule in (*config.built_in_rules(), *config.user_rules) for name in rule.names}
            known |= {"secrets", *(finder.name for finder in FINDERS)}
            for name in set(config.disable) - known:
                raise LogdiffError(f"{origin}: disable: no rule or group is called {name!r}{suggest(name, known)}")
        for check in config.checks[len(self.checks) :]:
            config.for_check(check)  # to find mistakes in its settings now
        return config


def _this_machine() -> Machine:
    host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    user = next(filter(None, map(os.environ.get, ("LOGNAME", "USER", "USERNAME"))), "")
    return os.path.expanduser("~"), tuple(filter(None, (host, host.partition(".")[0]))), user
