"""Learn from several runs of one side: the words, the fields, and last the lines and their order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from logdiff.config import Config
from logdiff.judge.judgement import Judgement
from logdiff.judge.lessons import Lessons, Variation
from logdiff.learn import fields, lines, openings
from logdiff.learn.masking import with_lessons
from logdiff.learn.study import Study
from logdiff.mask.message import Field, decode
from logdiff.mask.table import Table, taken


def with_reruns(study: Study, fit: Sequence[int], config: Config) -> Study:
    """`fit` are the indexes of the new runs that can teach."""
    olds, news = study.olds, study.news

    def open_fields(found: openings.Openings) -> None:
        nonlocal olds, news
        opened = partial(openings.opened, openings=found, forms=config.splitter().forms)
        olds, news = list(map(opened, olds)), list(map(opened, news))

    open_fields(openings.find_lists(olds if len(olds) > 1 else taken(news, fit)))
    open_fields(openings.find_words(olds))
    # A new line with a word that varies must be one message, or the new runs would not be seen to agree on it.
    open_fields(openings.find_words(taken(news, fit)))
    own_rules = {rule.name for rule in config.user_rules}
    learned = fields.learn_fields(olds, own_rules) if len(olds) > 1 else {}
    flaky = fields.flaky_outcomes(olds, learned)
    learned = {field: variation for field, variation in learned.items() if field not in flaky}
    variations = {field: [variation] for field, variation in learned.items()}
    for field, variation in fields.learn_fields(taken(news, fit), own_rules).items() if len(fit) > 1 else ():
        if _also_fits_the_old(field, variation, olds, learned):
            variations.setdefault(field, []).append(variation)
    olds, news = ([with_lessons(run, variations) for run in runs] for runs in (olds, news))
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
    return study._replace(olds=olds, news=news, lessons=lessons, judgements=judgements)


def _also_fits_the_old(
    field: Field, variation: Variation, olds: Sequence[Table], learned: dict[Field, Variation]
) -> bool:
    """What varies among the new runs is noise if the old values lie within it, unless the old runs show them steady."""
    if (len(olds) > 1 and field not in learned) or variation.by_row or variation.fixed or len(set(variation.seen)) < 2:
        return variation.is_set
    return all(variation.allows(decode(value)) for value in set(olds[0].values_of(field)))
