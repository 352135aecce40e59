"""The Python interface. A `str` is a log's text, `bytes` are a file's content, and a `Path` is a file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from logdiff.comparison import compare_logs
from logdiff.config import Config, load_config
from logdiff.mask.normalized import NormalizedLog
from logdiff.read.source import Source, open_log
from logdiff.report import Report, View

ConfigSource: TypeAlias = "str | os.PathLike[str] | Config | None"


def compare(
    old: Source,
    new: Source,
    *,
    baseline: Iterable[Source] = (),
    config: ConfigSource = None,
    context: int = 3,
    raw: bool = False,
    **settings: Any,
) -> Report:
    """Compare two logs. `baseline` holds more runs of the old code, which show what is noise.

    `config` names a config file; by default the nearest one is read, as the command does. Other keywords are that
    file's keys, with `_` for `-`, and `rules` for its list of rules. Raises LogdiffError for input that cannot be used.
    """
    resolved = resolve_config(config, **settings)
    if isinstance(baseline, str | bytes | os.PathLike):
        baseline = [baseline]
    reruns = [open_log(run, resolved.encoding, "baseline") for run in baseline]
    logs = open_log(old, resolved.encoding, "old"), open_log(new, resolved.encoding, "new")
    return compare_logs(*logs, resolved, reruns, View(context, raw))


def normalize(log: Source, *, config: ConfigSource = None, **settings: Any) -> str:
    """The log's text with its noise masked. The keywords are those of `compare`."""
    resolved = resolve_config(config, **settings)
    return "".join(NormalizedLog(open_log(log, resolved.encoding), resolved.rules()).stream())


def resolve_config(config: ConfigSource = None, **settings: Any) -> Config:
    keys = {"rule" if key == "rules" else key.replace("_", "-"): value for key, value in settings.items()}
    return (config if isinstance(config, Config) else load_config(config)).updated(keys, "logdiff")
