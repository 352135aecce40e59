"""Options that several commands share, and the config that they add up to."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, get_args

import click

from logdiff.config import Config, FailOn, Order, load_config
from logdiff.config.settings import By
from logdiff.errors import LogdiffError
from logdiff.read.log import Log
from logdiff.read.source import open_file

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

LOG = click.Path(allow_dash=True, readable=False)


def together(*options: Decorator) -> Decorator:
    def decorate(function: Command) -> Command:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


rule_options = together(
    click.option("--config", type=click.Path(), metavar="FILE", help="Read this file, not the nearest logdiff.toml."),
    click.option("--mask", multiple=True, metavar="PATTERN", help="Mask the pattern's group, or all that it matches."),
    click.option("--keep", multiple=True, metavar="PATTERN", help="Protect what it matches from the built-in rules."),
    click.option("--drop", multiple=True, metavar="PATTERN", help="Leave out the lines that match."),
    click.option("--drop-block", multiple=True, nargs=2, metavar="FIRST LAST", help="Leave out blocks of lines."),
    click.option("--disable", multiple=True, metavar="NAME", help="Switch off a rule or a group of rules."),
    click.option("--encoding", metavar="NAME", help="The encoding of logs that have no BOM.  [default: utf-8]"),
)


comparison_options = together(
    click.option(
        "--by",
        type=click.Choice(get_args(By)),
        help="Compare lines, or messages if the runs had different traffic.  [default: line]",
    ),
    click.option(
        "--order", type=click.Choice(get_args(Order)), help="When the order of lines counts.  [default: auto]"
    ),
    click.option("--tolerance", metavar="AMOUNT", help="Let numbers differ by this much, as in 0.01 or 5%."),
    click.option(
        "--ignore-field", "ignore_fields", multiple=True, metavar="PATH", help="Ignore a JSON or logfmt field."
    ),
    click.option("--accept", multiple=True, metavar="PATTERN", help="List changes to these lines, but do not fail."),
    click.option("--fail-on", type=click.Choice(get_args(FailOn)), help="What gives exit status 1.  [default: change]"),
)


def make_config(options: dict[str, Any]) -> Config:
    """The config file with the command line on top. `options` holds the values of the options above."""
    return with_options(load_config(options.pop("config")), options)


def with_options(config: Config, options: dict[str, Any]) -> Config:
    for action in ("keep", "mask", "drop"):
        for pattern in options.pop(action):
            config = config.updated({"rule": [{"pattern": pattern, "action": action}]}, f"--{action}")
    for first, last in options.pop("drop_block"):
        config = config.updated({"rule": [{"pattern": first, "until": last, "action": "drop"}]}, "--drop-block")
    return config.updated({key.replace("_", "-"): value for key, value in options.items()}, "command line")


def open_logs(paths: Sequence[str], config: Config) -> list[Log]:
    if sum(path in ("-", "/dev/stdin") for path in paths) > 1:
        raise LogdiffError("standard input can stand for only one log")
    return [open_file(os.fspath(path), config.encoding) for path in paths]


output_options = together(
    click.option("-o", "--output", type=click.Path(), metavar="FILE", help="Write to this file."),
    click.option("--color", type=click.Choice(["auto", "always", "never"]), default="auto", help="When to use colour."),
    click.option("--width", type=click.IntRange(20), metavar="N", help="Columns.  [default: the terminal's]"),
    click.option("--no-pager", is_flag=True, help="Do not page long output."),
)
