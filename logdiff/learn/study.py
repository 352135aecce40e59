"""Learn from the runs of both sides: the header, the words, the fields, and last the lines and their order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from logdiff.config import Config
from logdiff.judge.columns import fixed_fields, masked_columns, noisy_columns, with_fields_kept
from logdiff.judge.judgement import Judgement
from logdiff.judge.lessons import Lessons, Variation
from logdiff.learn import fields, lines, openings
from logdiff.learn.masking import with_lessons
from logdiff.learn.runs import UNFINISHED, why_unfit
from logdiff.learn.tokens import Tokens
from logdiff.mask.message import Field, decode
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
        revise(partial(masked_columns, columns=noisy_columns(olds[0], [*olds, *news][index], config.rules())))
    if len(olds) == 1 and news:
        revise(partial(with_fields_kept, fields=fixed_fields(olds[0], news[0])))
    if len(olds) < 2 and len(fit) < 2:
        return Study(olds, news, Lessons(), remarks, unfinished)
    for find in (openings.find_lists, openings.find_words):
        teachers = olds if len(olds) > 1 else [news[index] for index in fit]
        revise(partial(openings.opened, openings=find(teachers), forms=config.splitter().forms))
    own_rules = {rule.name for rule in config.user_rules}
    learned = fields.learn_fields(olds, own_rules) if len(olds) > 1 else {}
    flaky = fields.flaky_outcomes(olds, learned)
    learned = {field: variation for field, variation in learned.items() if field not in flaky}
    variations = {field: [variation] for field, variation in learned.items()}
    for field, variation in fields.learn_fields([news[n] for n in fit], own_rules).items() if len(fit) > 1 else ():
        if _also_fits_the_old(field, variation, olds, learned):
            variations.setdefault(field, []).append(variation)
    revise(partial(with_lessons, fields=variations))
    lessons = Lessons(len(olds), {field: each[0] for field, each in variations.items()}, flaky)
    judgements = [Judgement(olds[0], run, config, lessons) for run in olds[1:]]
    if judgements:
        shifts = lines.learn_shifts(judgements)
        lessons = lessons._replace(
            ties=lines.learn_ties(judgements, learned),
            fixed_order=lines.learn_fixed_order(olds),
            counts=lines.learn_counts(judgements),
            shifts=shifts,
            in_step=len(judgements) > 1 and not any(each.match.out_of_order for each in judgements),
            before=lines.learn_job_order(judgements, shifts),
        )
    return Study(olds, news, lessons, remarks, unfinished, judgements)


def _also_fits_the_old(
    field: Field, variation: Variation, olds: Sequence[Table], learned: dict[Field, Variation]
) -> bool:
    """What varies among the new runs is noise if the old values lie within it, unless the old runs show them steady."""
    if (len(olds) > 1 and field not in learned) or variation.by_row or variation.fixed or len(set(variation.seen)) < 2:
        return variation.is_set
    return all(variation.allows(decode(value)) for value in set(olds[0].values_of(field)))
