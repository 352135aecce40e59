"""Study all runs, judge each new one, and keep what they agree on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from logdiff.config import Config
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.learn.study import Study, study
from logdiff.mask.table import Table


class Evidence(NamedTuple):
    old: Table  # as each log alone is normalized
    news: Sequence[Table]
    study: Study
    judgements: Sequence[Judgement]  # of each new run
    differences: Sequence[Sequence[Difference]]  # to report in each new run's lines

    @property
    def is_local(self) -> bool:
        """Whether lines that were set aside, as all runs agree in them, would have had no say."""
        unrevised = self.study.olds[0] is self.old and self.study.news[0] is self.news[0]
        steady = not any(each.differences for each in self.study.judgements) and not self.study.remarks
        return unrevised and steady and all(each.is_local for each in (*self.judgements, *self.study.judgements))


def weigh(tables: Sequence[Table], old_runs: int, config: Config) -> Evidence:
    learned = study(tables[:old_runs], tables[old_runs:], config)
    judgements = [Judgement(learned.olds[0], new, config, learned.lessons) for new in learned.news]
    if len(judgements) == 1:
        differences = [judgements[0].differences]
    else:
        from logdiff.learn.confirm import confirmed

        differences = confirmed(judgements, learned.olds, learned.unfinished)
    return Evidence(tables[0], tables[old_runs:], learned, judgements, differences)
