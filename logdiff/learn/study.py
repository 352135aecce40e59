"""Learn from the runs of both sides: first what any two logs show of their tokens and header, then what reruns add."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from logdiff.config import Config
from logdiff.judge.columns import masked_columns, noisy_columns
from logdiff.judge.fixed import fixed_fields, with_fields_kept
from logdiff.judge.judgement import Judgement
from logdiff.judge.lessons import Lessons
from logdiff.learn.runs import UNFINISHED, why_unfit
from logdiff.learn.tokens import Tokens
from logdiff.mask.library.evidence import ECHO, HEADER_LABEL
from logdiff.mask.masking import with_echoes
from logdiff.mask.table import Table


class Study(NamedTuple):
    """The tables, revised by all that was learned."""

    olds: Sequence[Table]
    news: Sequence[Table]
    lessons: Lessons
    remarks: Sequence[str] = ()
    unfinished: frozenset[int] = frozenset()  # the new runs that stopped too early to confirm or refute anything
    judgements: Sequence[Judgement] = ()  # of each other old run against the first


def study(olds: Sequence[Table], news: Sequence[Table], config: Config) -> Study:
    unfit = {run: why for runs in (olds, news) for run in runs[1:] if (why := why_unfit(runs[0], run))}
    remarks = [f"Nothing was learned from {run.lines.name}, as it {why}." for run, why in unfit.items()]
    olds = [run for run in olds if run not in unfit]
    fit = [index for index, run in enumerate(news) if run not in unfit]
    unfinished = frozenset(index for index, run in enumerate(news) if unfit.get(run) in UNFINISHED)

    def revise(change: Callable[[Table], Table]) -> None:
        nonlocal olds, news
        olds, news = list(map(change, olds)), list(map(change, news))

    revise(Tokens([*olds, *news], config).completed)
    for index in range(1, len(olds) + bool(news)):
        columns = noisy_columns(olds[0], [*olds, *news][index], config.rules())
        revise(partial(masked_columns, columns=columns))
        if HEADER_LABEL in columns.values() and ECHO in config.rules():
            revise(with_echoes)
    if news:
        fixed = fixed_fields(olds[0], news[0])
        steady = {field for field in fixed if all(run.values_of(field) == olds[0].values_of(field) for run in olds)}
        revise(partial(with_fields_kept, fields=steady))
    found = Study(olds, news, Lessons(), remarks, unfinished)
    if len(olds) < 2 and len(fit) < 2:
        return found
    from logdiff.learn.reruns import with_reruns

    return with_reruns(found, fit, config)
