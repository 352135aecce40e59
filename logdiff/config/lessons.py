"""The rules that a golden file's header holds: what reruns showed of that one log."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from logdiff.config.rules import read_rule
from logdiff.config.settings import Config
from logdiff.config.table import Table
from logdiff.errors import LogdiffError
from logdiff.mask import golden
from logdiff.mask.rule import Rule
from logdiff.read.log import BLOCK_BYTES, Log

_NAME_WITHOUT_VALUE = re.compile(
    rb'(?im)(?<!\S)"?(?:name|key)"?: \S{0,64}(?:pass|pwd|secret|token|key|credential)\S{0,20}$(?!\n.*value"?: )'
)


def with_golden_rules(config: Config, log: Log) -> Config:
    return config.with_rules(golden_rules(log))


def golden_rules(log: Log) -> Sequence[Rule]:
    if not golden.is_golden(log.sample(1, 100)):
        return ()
    header = golden.header(log.name, log.sample(1, 4 * BLOCK_BYTES))
    return _for_dropped_secrets(log) if golden.version(header) == 1 else list(_rules(header[1:], log.name))


def _for_dropped_secrets(log: Log) -> list[Rule]:
    """Format 1 left out the line with a secret's value, where the line above it named the secret."""
    dropped = sum(len(_NAME_WITHOUT_VALUE.findall(block.text)) for block in log.blocks())
    keys = {"action": "optional", "pattern": r'[Vv]alue"?: .?<SECRET>', "missing": 0, "extra": dropped}
    return [read_rule(Table({"name": "secret-below-its-name"} | keys, log.name), 1)] if dropped else []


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
