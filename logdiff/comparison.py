"""The one comparison, which every interface calls."""

from __future__ import annotations

from collections.abc import Sequence

from logdiff.align.alignment import Alignment
from logdiff.config import Config
from logdiff.explain.summary import explain
from logdiff.mask.rule import Rule
from logdiff.read.log import Log
from logdiff.report import Report, View


def compare_logs(old: Log, new: Log, config: Config, reruns: Sequence[Log] = (), view: View | None = None) -> Report:
    """`reruns` are more runs of the old code. Whatever varies among them is noise."""
    learned: list[Rule] = []
    if reruns:
        from logdiff.learn.reruns import learn_rules

        learned = learn_rules([old, *reruns], config)
    alignment = Alignment(old, new, config._replace(user_rules=(*config.user_rules, *learned)))
    lessons = [f"{next(iter(rule.examples)).strip()[:200]} ({rule.why})" for rule in learned]
    return explain(alignment, view or View(), lessons if reruns else None)
