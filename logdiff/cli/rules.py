from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from logdiff.cli.options import make_config, output_options, rule_options
from logdiff.cli.output import Output
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.mask.rule import USER, Rule
from logdiff.redact.finders import FINDERS
from logdiff.render import Style
from logdiff.render.terminal import Piece, paint


@click.command("rules")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@rule_options
@output_options
def command(names: tuple[str, ...], **options: Any) -> None:
    """List the rules in force, each with an example.

    Name a rule or a group to see also what it leaves alone, and its pattern.

    \b
    Examples:
      logdiff rules
      logdiff rules duration secrets
    """
    output = Output(options)
    groups: dict[str, list[Rule]] = {}
    config = make_config(options)
    rules = [*_secret_rules(config), *config.rules()]
    for name in set(names) - {name for rule in rules for name in rule.names}:
        raise LogdiffError(f"no rule or group in force is called {name!r}")
    for rule in rules:
        if not names or not set(names).isdisjoint(rule.names):
            groups.setdefault(rule.group, []).append(rule)
    output.write(line + "\n" for group in groups.values() for line in _describe(group, bool(names), output.style))


def _secret_rules(config: Config) -> Iterator[Rule]:
    for finder in FINDERS:
        rule = Rule(
            finder.name, "", why=finder.why, group="secrets", examples=finder.examples, near_misses=finder.near_misses
        )
        if set(rule.names).isdisjoint(config.disable):
            yield rule


def _describe(group: list[Rule], in_full: bool, style: Style) -> Iterator[str]:
    yield paint([Piece(group[0].group, "bold")], style)
    for rule in group:
        yield paint(
            [Piece(f"  {rule.name:20} ", "remark"), Piece(rule.why or f"{rule.action}, from {rule.origin}")], style
        )
        details = [_example(rule, *example) for example in list(rule.examples.items())[: None if in_full else 1]]
        if in_full:
            details += [f"leaves: {line}" for line in rule.near_misses]
        if (in_full or rule.group == USER) and rule.pattern:
            details.append(f"pattern: {rule.pattern}")
        for detail in details:
            yield paint([Piece(" " * 23 + detail.replace("\n", " ⏎ "), "dim")], style)
    yield ""


def _example(rule: Rule, line: str, result: str) -> str:
    if rule.action == "thread":
        return f"{line}  →  written by {result}"
    return f"{line}  →  {result or ('in any order' if rule.action == 'unordered' else 'dropped')}"
