"""What further runs say about a golden file: which noise it should allow, and which differences are flaky."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from logdiff.comparison import compare_logs, tables_of
from logdiff.config import Config
from logdiff.config.lessons import golden_rules, with_golden_rules
from logdiff.golden.update import updated
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.learn.evidence import weigh
from logdiff.learn.rules import learn_rules
from logdiff.mask import patterns
from logdiff.mask.rule import Rule
from logdiff.read.log import Log
from logdiff.report import Change, Report, View

STEADY, FLAKY = "steady: a second run shows it too", "flaky: a second run does not agree"

# With a golden file for one of only two runs, a line that the other lacks is no proof that it comes and goes.
_FROM_ONE_RERUN = ("vary", "set", "thread", "unordered")


def lessons_of(logs: Sequence[Log], golden: Log | None, config: Config) -> list[Rule]:
    """The file's rules that have limits are left out, so that runs beyond those limits can widen them."""
    held = golden_rules(golden) if golden else ()
    unlimited = [rule for rule in held if not rule.tolerance and rule.action != "optional"]
    config = config.with_rules(unlimited)
    return learn_rules(tables_of(logs, config), config)[0]


def with_lessons(golden: Log, log: Log, config: Config) -> str | None:
    """The golden file's text once it allows what varies between it and a rerun. None if there is nothing to learn."""
    own = with_golden_rules(config, golden)
    judgement = weigh(tables_of([golden, log], own), 1, own).judgements[0]
    if not judgement.differences:
        return None
    alarming = list(_changed_alarms(judgement))
    learned = [
        rule
        for rule in lessons_of([golden, log], golden, config)
        if rule.action in _FROM_ONE_RERUN and not patterns.matching_lines(rule, alarming)
    ]
    return updated(golden, log, config, only=(), learned=learned) if learned else None


def with_second_opinion(report: Report, golden: Log, first: Log, second: Log, config: Config) -> Report:
    """The first run's report, in which each change is called steady or flaky."""
    both = compare_logs(golden, first, config, view=View(rows=0), reruns=[second])
    steady = {line for change in both.changes if change.in_every_run for line in _lines(change)}

    def judged(change: Change) -> Change:
        verdict = FLAKY if steady.isdisjoint(_lines(change)) else STEADY
        return change._replace(why="; ".join(filter(None, [change.why, verdict])))

    return report._replace(changes=list(map(judged, report.changes)))


def _changed_alarms(judgement: Judgement) -> Iterator[str]:
    """The new lines that are more or less alarming than they were."""
    old, new = judgement.old.table, judgement.new.table
    for _, olds, news in judgement.differences:
        before, after = severity.alarms(old, olds), severity.alarms(new, news)
        yield from (new.text(j) for i, j in zip(olds, news, strict=False) if before.get(i) != after.get(j))


def _lines(change: Change) -> list[tuple[str, int]]:
    return [*(("old", number) for number in change.old), *(("new", number) for number in change.new)]
