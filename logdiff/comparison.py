"""The one comparison, which every interface calls."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from logdiff.align import skim, worker
from logdiff.align.skimmed import Skimmed
from logdiff.config import Config
from logdiff.config.lessons import with_golden_rules
from logdiff.mask import golden
from logdiff.mask.memory import Memory
from logdiff.mask.rule import SECRET, Rule
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Table
from logdiff.read.log import Log
from logdiff.report import Report, View

if TYPE_CHECKING:
    from logdiff.learn.evidence import Evidence

_LATER_STEPS = ("logdiff.explain.summary", "rapidfuzz")  # loaded while a second process reads a large log


def compare_logs(
    old: Log,
    new: Log,
    config: Config,
    baselines: Sequence[Log] = (),
    view: View | None = None,
    reruns: Sequence[Log] = (),
    *,
    skims: bool = True,
) -> Report:
    """`baselines` are more runs of the old code, and `reruns` more of the new.

    The skim changes no verdict, but the lines that it sets aside can have a say in how findings are grouped and ranked.
    """
    view, config = view or View(), with_golden_rules(config, old)
    if config.by == "message" and not golden.is_golden(old.sample(1, 100)):  # a golden file pins every line
        from logdiff.traffic.compare import compare_by_message

        return compare_by_message([old, *baselines], [new, *reruns], config, view)
    logs = [old, *baselines, new, *reruns]
    skimmed = _skimmed(logs, config, view) if skims else None
    from logdiff.explain.summary import explain
    from logdiff.learn.evidence import weigh
    from logdiff.traffic.hint import with_hint

    if skimmed:
        split = partial(config.splitter().split, memory=Memory())
        evidence = weigh(list(map(split, skimmed.excerpts)), 1 + len(baselines), config)
        if _is_enough(skimmed, evidence, config, view):
            report = explain(evidence, view, is_one_file=_is_one_file(old, new))
            return report._replace(is_skimmed=view.rows is not None)
    evidence = weigh(tables_of(logs, config), 1 + len(baselines), config)
    return with_hint(explain(evidence, view, is_one_file=_is_one_file(old, new)))


def tables_of(logs: Sequence[Log], config: Config) -> list[Table]:
    table_of = partial(_table, config.on_this_machine(), Memory())
    return worker.each([partial(table_of, log) for log in logs], logs, _LATER_STEPS)


def _table(config: Config, memory: Memory, log: Log) -> Table:
    table = config.splitter().split(Excerpt.whole(log), memory)
    table.keys, table.group_of  # noqa: B018 - so that a worker process does this work too
    return table


def _skimmed(logs: Sequence[Log], config: Config, view: View) -> Skimmed | None:
    if any(map(_reaches_far, config.user_rules)):
        return None
    return skim.skim(logs, {rule.name for rule in config.rules()}, view, _LATER_STEPS)


def _reaches_far(rule: Rule) -> bool:
    """Whether it makes a value count that the skim would pass over, or reaches further than its margins."""
    counts = rule.action == "keep" or rule.kind == "object" or rule.tolerance
    return bool(counts or rule.until or rule.placeholder == SECRET)


def _is_enough(skimmed: Skimmed, evidence: Evidence, config: Config, view: View) -> bool:
    """A patch counts the lines before each hunk, so it must know of all that are dropped."""
    if not evidence.is_local or skimmed.hides_namesakes(evidence.old, evidence.news[0]):
        return False
    return view.rows is not None or not skimmed.may_hide_dropped_lines(evidence.old, config.rules())


def _is_one_file(old: Log, new: Log) -> bool:
    in_files = isinstance(old.content, str) and isinstance(new.content, str)
    return old.name == new.name or (in_files and os.path.samefile(old.content, new.content))
