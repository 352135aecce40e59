"""Learn from how the reruns match the first run: lines that come and go or change places, and values that agree."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, combinations, pairwise
from operator import ne

from logdiff.align.events import is_heading
from logdiff.align.sequence import singles
from logdiff.align.side import NONE
from logdiff.judge import order
from logdiff.judge.judgement import Judgement
from logdiff.judge.lessons import Range, Variation
from logdiff.mask.message import Field, Message
from logdiff.mask.structure import split_items
from logdiff.mask.table import Table
from logdiff.mask.vocabulary import OUTCOME_WORD

_LOOSE_PER_STEP = 4
_FEW = 8
_NEAR_ROWS = 3
_COMPARISONS = 500_000
_LEAST_JOBS = 3
_ROW_OF_AMOUNTS = 4
_LEAST_ITEMS = 3  # fewer keep their order by chance


def learn_counts(judgements: Sequence[Judgement]) -> dict[int, Range]:
    occasional = set(chain.from_iterable(map(_spare_keys, judgements)))
    if not occasional:
        return {}
    sides = [judgements[0].old, *(judgement.new for judgement in judgements)]
    copies = [Counter(side.keys_of(side.rows)) for side in sides]
    found = {}
    for key in occasional:
        counts = [each[key] for each in copies]
        low, high = min(counts), max(counts)
        if judgements[0].config.is_history and not low and sum(map(ne, counts, counts[1:])) == 1:
            continue  # it came or went for good
        reach = 2 * (high - low) + 1
        found[key] = Range(max(low - reach, min(low, 1)), high + reach)  # a line that every run has must not vanish
    return found


def _spare_keys(judgement: Judgement) -> Iterator[int]:
    """A line whose outcome flips is flaky, which is not the same as noise."""
    old, new = judgement.old, judgement.new
    flaky = {field.message for field in judgement.lessons.flaky}
    for verdict, olds, news in judgement.differences:
        flips = any(OUTCOME_WORD.findall(edit.old) != OUTCOME_WORD.findall(edit.new) for edit in verdict.edits)
        is_one_word = len(verdict.edits) == 1 and " " not in (verdict.edits[0].old + verdict.edits[0].new).strip()
        is_flaky = verdict.kind == "changed" and old.table.layout(olds[0]).message in flaky
        if verdict.kind != "moved" and not (flips and is_one_word) and not is_flaky:
            yield from (old.keys[row] for row in olds if old.partner[row] == NONE)
            yield from (new.keys[row] for row in news if new.partner[row] == NONE)


def learn_shifts(judgements: Sequence[Judgement]) -> dict[Message, Range]:
    table = judgements[0].old.table
    loose = {table.layout(row).message for judgement in judgements for row in _loose_rows(judgement)}
    loose |= _kin(table, loose)
    passed: dict[Message, list[int]] = {message: [0] for message in loose}
    for judgement in judgements if loose else ():
        for row, steps in order.shifts(judgement.match, loose)[0].items():
            passed[table.layout(row).message].append(steps)
    # The more lines race, the less a few runs show of where each can land.
    least = 1 + len(loose) // _LOOSE_PER_STEP
    if len(loose) <= _FEW and len(judgements) > 1 and not any(map(any, passed.values())):
        least = 0  # the few that race stayed between the same steady events
    found = {}
    for message, seen in passed.items():
        reach = least + max(seen) - min(seen)
        found[message] = Range(min(seen) - reach, max(seen) + reach)
    return found


def _kin(table: Table, loose: set[Message]) -> set[Message]:
    """Messages that kept their place by luck: they are much like a loose one, or lie between loose lines."""
    if not loose:
        return set()
    found = loose | _alike(table, loose)
    rows = sorted(row for message in found for row in table.rows_of(message))
    between = (row for a, b in pairwise(rows) if b - a <= _NEAR_ROWS for row in range(a + 1, b))
    return found | {
        layout.message for layout in map(table.layout, between) if not (layout.is_silent or is_heading(layout))
    }


def _alike(table: Table, loose: set[Message]) -> set[Message]:
    """Much the same words, about another job. Those that most messages have, as a header's, make none alike."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import extractOne

    words = {
        message: re.findall(r"[A-Za-z]+", groups[0].layout.text)[:100] for message, groups in table.messages.items()
    }
    usual = {word for word, n in Counter(chain.from_iterable(map(set, words.values()))).items() if n * 2 > len(words)}
    own = {message: [word for word in each if word not in usual] for message, each in words.items() if len(each) >= 3}
    known = sorted(own[message] for message in loose if message in own)[:: len(loose) * len(own) // _COMPARISONS + 1]
    return {
        m for m in own if extractOne(own[m], known, scorer=Indel.distance, score_cutoff=max(2, len(own[m]) * 2 // 3))
    }


def _loose_rows(judgement: Judgement) -> Iterator[int]:
    """The rows that moved and, where many did, those that they moved among."""
    match = judgement.match
    if match.concurrent if match.moved else True:
        yield from match.moved
        return
    for region in order.regions(match):
        moved = [row for row in region if row in match.moved]
        yield from region if len(moved) * 4 >= len(region) else moved


def learn_job_order(judgements: Sequence[Judgement], loose: Collection[Message]) -> frozenset[tuple[Message, Message]]:
    table = judgements[0].old.table
    kept: Counter[tuple[Message, Message]] = Counter()
    broken = set()
    for job in order.jobs(table, sorted(row for message in loose for row in table.rows_of(message))):
        pairs = {(a, b): (table.layout(a).message, table.layout(b).message) for a, b in combinations(job[:12], 2)}
        kept.update(set(pairs.values()))
        for (first, second), pair in pairs.items():
            if any(NONE != each.old.partner[second] < each.old.partner[first] for each in judgements):
                broken.add(pair)
    return frozenset(p for p, jobs in kept.items() if jobs >= _LEAST_JOBS and p not in broken and p[::-1] not in kept)


def learn_ties(judgements: Sequence[Judgement], fields: Mapping[Field, Variation]) -> list[list[tuple[int, int]]]:
    """Values of different messages that vary together. Where a line has copies, which was matched is an accident."""
    old = judgements[0].old
    varying = [field for field, variation in fields.items() if len(set(variation.seen)) > 1 and not variation.is_set]
    # In a row of statistics, some agree with those of another row by chance.
    crowded = Counter(field.message for field in varying if fields[field].is_amount)
    varying = [field for field in varying if crowded[field.message] < _ROW_OF_AMOUNTS or not fields[field].is_amount]
    if len(varying) < 2:
        return []
    once = singles(old.keys_of(old.rows), old.rows)
    in_step = not any(each.match.out_of_order or each.differences for each in judgements)
    places = defaultdict(list)
    for message, slot in varying:
        for row in old.table.rows_of(message):
            runs = [(old.table, row), *((each.new.table, each.old.partner[row]) for each in judgements)]
            if (in_step or old.keys[row] in once) and all(
                r != NONE and t.layout(r).message == message for t, r in runs
            ):
                values = tuple(table.value(r, table.layout(r).values[slot]) for table, r in runs)
                if len(set(values)) == len(values) and min(map(_telling_length, values)) + len(values) >= 5:
                    places[values].append((row, slot))
    return [sorted(tie) for tie in places.values() if len({old.table.layout(row).message for row, _ in tie}) > 1]


def _telling_length(value: str) -> int:
    """Two times of 0.01s agree by chance."""
    return len(value.lstrip("0.").rstrip("ms"))


def learn_fixed_order(runs: Sequence[Table]) -> frozenset[Message]:
    """Messages with plain items in braces that every run wrote in one order."""
    found = set()
    for message, groups in runs[0].messages.items() if len(runs) > 2 else ():
        braces = re.search(r"\{([^{}:=]+)\}", groups[0].layout.text)
        if braces and len(split_items(braces[1])) >= _LEAST_ITEMS and not groups[0].layout.text.count("{") > 1:
            texts = {tuple(group.layout.text.split()) for run in runs for group in run.messages.get(message, ())}
            if len(texts) == 1 and all(message in run.messages for run in runs):
                found.add(message)
    return frozenset(found)
