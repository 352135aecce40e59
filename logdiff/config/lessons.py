"""The rules that a golden file's header holds: what reruns showed of that one log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from logdiff.config.rules import read_rule
from logdiff.config.settings import Config
from logdiff.config.table import Table
from logdiff.errors import LogdiffError
from logdiff.mask import golden
from logdiff.mask.rule import Rule
from logdiff.read.log import BLOCK_BYTES, Log


def with_golden_rules(config: Config, log: Log) -> Config:
    rules = golden_rules(log)
    return config._replace(user_rules=(*config.user_rules, *rules)) if rules else config


def golden_rules(log: Log) -> Sequence[Rule]:
    if not golden.is_golden(log.sample(1, 100)):
        return ()
    return list(_rules(golden.header(log.name, log.sample(1, 4 * BLOCK_BYTES))[1:], log.name))


def _rules(lines: Sequence[str], name: str) -> Iterator[Rule]:
    for number, line in enumerate(lines, 2):
        import tomllib

        try:
            keys = tomllib.loads(f"rule = {{ {line.removeprefix(golden.LESSON)} }}")["rule"]
        except tomllib.TOMLDecodeError as error:
            raise LogdiffError(f"{name}: line {number} is no valid rule: {error}") from error
        yield read_rule(Table({"name": "learned"} | keys, f"{name}: line {number}"), number)._replace(
            name=f"learned-{number - 1}"
        )
