"""Learn from several runs of the same code: first the fields, then the lines, then the order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from logdiff.align.alignment import Alignment
from logdiff.config import Config
from logdiff.learn.fields import field_rules
from logdiff.learn.lines import job_rules, optional_rules, order_rules
from logdiff.learn.patterns import name_for, template
from logdiff.learn.sites import Site, varying_sites
from logdiff.mask.rule import LEARNED, Rule
from logdiff.read.log import Log

_LINES_PER_MESSAGE = 200
_MAX_LINES = 20_000


def learn_rules(runs: Sequence[Log], config: Config) -> list[Rule]:
    """Rules under which these runs are the same, and as little else as possible."""
    taken = {name for rule in config.rules() for name in (rule.name, rule.group)}
    learned: list[Rule] = []

    def align(*more: Rule) -> list[Alignment]:
        extended = config._replace(user_rules=(*config.user_rules, *learned, *more))
        return [Alignment(runs[0], run, extended) for run in runs[1:]]

    def adopt(rules: Iterable[Rule]) -> bool:
        named = [rule._replace(name=name_for(rule.pattern, taken), origin=LEARNED) for rule in rules]
        learned.extend(named)
        return bool(named)

    alignments = align()
    if (sites := _sites(alignments)) and adopt(field_rules(sites, _representatives(alignments[0], sites))):
        alignments = align()
    if adopt(optional_rules(alignments)):
        alignments = align()
    by_job = job_rules(alignments)
    enough = by_job and not any(entry.moved for alignment in align(*by_job) for entry in alignment.old.entries)
    adopt(by_job if enough else order_rules(alignments))
    return learned


def _sites(alignments: Sequence[Alignment]) -> list[Site]:
    changed = [{pair.old.number: pair for pair in alignment.changed} for alignment in alignments]
    texts = {number: pair.old.text for pairs in changed for number, pair in pairs.items()}
    sites = []
    for number in _few_of_each_message(texts):
        runs = [texts[number]]
        for alignment, pairs in zip(alignments, changed, strict=True):
            if number in pairs:
                runs.append(pairs[number].new.text)
            elif alignment.opposite(alignment.old, number):
                runs.append(texts[number])
        sites += varying_sites(runs, alignments[0].forms)
    return sites


def _representatives(alignment: Alignment, sites: list[Site]) -> list[str]:
    """The varying lines that were studied, and a fair sample of the lines that never vary."""
    side = alignment.old
    varying = {pair.old.number for pair in alignment.changed}
    distinct = dict(zip(side.survey.keys, side.survey.numbers, strict=True)).values()
    steady = [number for number in distinct if number not in varying]
    steady = steady[:: len(steady) // _MAX_LINES + 1]
    side.log.load(steady)
    texts = {number: side.log.texts[number] for number in steady}
    return list(dict.fromkeys([*(site.text for site in sites), *map(texts.__getitem__, _few_of_each_message(texts))]))


def _few_of_each_message(texts: dict[int, str]) -> list[int]:
    messages: dict[str, list[int]] = {}
    for number in sorted(texts):
        messages.setdefault(template(texts[number]), []).append(number)
    spread = (numbers[:: len(numbers) // _LINES_PER_MESSAGE + 1] for numbers in messages.values())
    return sorted(islice((number for numbers in spread for number in numbers), _MAX_LINES))
