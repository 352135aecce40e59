"""Pair the rows that are left over by how alike they are, so that an edit reads as one changed line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from logdiff.align import sequence
from logdiff.align.match import Match
from logdiff.align.side import NONE, Side
from logdiff.mask.message import Message
from logdiff.mask.rule import PLACEHOLDER
from logdiff.mask.table import Rows
from logdiff.mask.vocabulary import LEVEL

# Lines that share only a header are not alike; but a short message says too little to be judged without it.
_IN_HEADER = rf"[A-Z]?{PLACEHOLDER}|{LEVEL}\b(?:\]? +[\w.]+:(?= ))?|[\w./-]++:N\b|(?<=\[)[^\]]{{1,60}}\](?= \S)"
_HEADER = re.compile(rf"(?:(?:[ \t|:,\[\]-]|{_IN_HEADER})(?=.{{12}}))*+")
# Two digests are alike, whatever they hold.
_DIGEST = re.compile(r"\b(?=[\w:]{16})(?=[A-Za-z:]{0,8}\d)(?:[0-9A-Fa-f:]{16,}+|[A-Za-z0-9]{20,}+)")
_FIRST_WORD = re.compile(r"\W*\w\w+")
_ALIKE = 0.55  # unrelated sentences score up to about 0.45
_ALIKE_ALONE = 0.4  # for the only two lines in a gap; if they start alike, that is enough
_ALIKE_ELSEWHERE = 0.8  # for lines in different places of a sequential log
_THROUGHOUT = 8  # lines of one message that must differ for it to count as reworded
_COMPARISONS = 150_000
_ROUNDS = 3


class Pairs(NamedTuple):
    reworded: tuple[list[int], list[int]]  # old and new rows with the same values in another message
    edited: tuple[list[int], list[int]]
    displaced: set[int]  # the old rows of pairs that lie in different gaps
    exact: bool


class _Leftover(NamedTuple):
    row: int
    gap: int  # the last old row before it that stayed in place
    gist: str
    level: str
    message: Message


def pair_similar(match: Match) -> Pairs:
    """Messages that were reworded throughout pair by their values. Then the most alike lines go first."""
    old, new = match.old, match.new
    olds: Rows = old.unmatched()
    news: Rows = new.unmatched()
    if not olds or not news:
        return Pairs(([], []), ([], []), set(), True)
    successors, hopeless = _compare_messages(old, new, olds, news)
    reworded = _pair_reworded(old, new, olds, news, successors)
    olds, news = (
        _without(side, rows, done, hopeless)
        for side, rows, done in ((old, olds, reworded[0]), (new, news, reworded[1]))
    )
    if not olds or not news or len(olds) > _COMPARISONS:
        return Pairs(reworded, ([], []), set(), not olds or not news)
    old_left, new_left = _leftovers(match, old, olds), sorted(_leftovers(match, new, news), key=lambda line: line.gap)
    edited = list(_pair_lines(old_left, new_left, match.concurrent))
    displaced = {a.row for a, b in edited if a.gap != b.gap}
    return Pairs(reworded, ([a.row for a, _ in edited], [b.row for _, b in edited]), displaced, True)


def _compare_messages(old: Side, new: Side, olds: Rows, news: Rows) -> tuple[dict[Message, Message], set[Message]]:
    """For each frequent old message, the new one that is most like it; and the frequent messages that are like none."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import extractOne

    gists: list[dict[Message, str]] = []
    frequent: list[list[Message]] = []
    for side, rows in ((old, olds), (new, news)):
        lines: Counter[Message] = Counter()
        gists.append({})
        for group, copies in Counter(map(side.table.group_of.__getitem__, rows)).items():
            layout = side.table.groups[group].layout
            lines[layout.message] += copies
            if layout.message not in gists[-1]:
                gists[-1][layout.message] = gist_of(layout.text)
        frequent.append([message for message, copies in lines.items() if copies >= _THROUGHOUT])
    successors, hopeless = {}, set()
    for side_index, messages in enumerate(frequent):
        others = gists[1 - side_index]
        for message in messages[: _COMPARISONS * 10 // len(others)]:
            best = extractOne(
                gists[side_index][message], others, scorer=Indel.normalized_similarity, score_cutoff=_ALIKE
            )
            if message not in others and not best:
                hopeless.add(message)
            elif message not in others and best and not side_index:
                successors[message] = best[2]
    return successors, hopeless


def _pair_reworded(
    old: Side, new: Side, olds: Rows, news: Rows, successors: dict[Message, Message]
) -> tuple[list[int], list[int]]:
    if not successors:
        return [], []
    rows, keys = [], []
    for side, left, names in (
        (old, olds, successors),
        (new, news, {message: message for message in successors.values()}),
    ):
        rows.append(_rows_of(side, left, names))
        keys.append(side.table.value_keys(lambda layout: names[layout.message], rows[-1]))  # noqa: B023
    found = sequence.common(*keys)
    return [rows[0][index] for index in found.old], [rows[1][index] for index in found.new]


def _rows_of(side: Side, rows: Rows, messages: Container[Message]) -> Rows:
    return side.table.rows_where(lambda layout: layout.message in messages, rows)


def _without(side: Side, rows: Rows, done: Rows, hopeless: set[Message]) -> Rows:
    if len(done) == len(rows):
        return []
    return _rows_of(side, list(filterfalse(set(done).__contains__, rows)), side.table.messages.keys() - hopeless)


def _pair_lines(
    olds: list[_Leftover], news: list[_Leftover], concurrent: bool
) -> Iterator[tuple[_Leftover, _Leftover]]:
    """Each line is compared with as many near ones as a fixed budget allows."""
    sizes = Counter(line.gap for line in olds), Counter(line.gap for line in news)
    for _ in range(_ROUNDS):
        reach = max(1, _COMPARISONS // len(olds) // 2)
        old_taken, new_taken = set(), set()
        for _, i, j in sorted(_candidates(olds, news, reach, sizes, concurrent)):
            if i not in old_taken and j not in new_taken:
                old_taken.add(i)
                new_taken.add(j)
                yield olds[i], news[j]
        if not old_taken or reach >= len(news) or len(old_taken) in (len(olds), len(news)):
            return
        olds = [line for i, line in enumerate(olds) if i not in old_taken]
        news = [line for j, line in enumerate(news) if j not in new_taken]


def _candidates(
    olds: list[_Leftover], news: list[_Leftover], reach: int, sizes: Sequence[Counter[int]], concurrent: bool
) -> Iterator[tuple[float, int, int]]:
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import extract

    gists, gaps = [line.gist for line in news], [line.gap for line in news]
    rank = 0
    for i, old in enumerate(olds):
        rank = rank + 1 if i and olds[i - 1].gap == old.gap else 0
        first, last = bisect_left(gaps, old.gap), bisect_left(gaps, old.gap + 1)
        expected = min(first + rank, max(first, last - 1))
        start = max(0, expected - reach)
        is_alone = first < last and sizes[0][old.gap] == sizes[1][old.gap] == 1
        cutoff = _bar_alone(old, news[first]) if is_alone else _ALIKE
        near = gists[start : expected + reach + 1]
        scores = {
            start + k: score
            for _, score, k in extract(
                old.gist, near, scorer=Indel.normalized_similarity, limit=None, score_cutoff=cutoff
            )
        }
        if expected < len(news) and news[expected].message == old.message:
            scores.setdefault(expected, _ALIKE)
        for j, score in scores.items():
            score = (1 + score) / 2 if news[j].message == old.message else score
            if gaps[j] == old.gap:
                score += 0.02 if concurrent else 0.15
            elif score < (0.65 if concurrent else _ALIKE_ELSEWHERE):
                continue
            distance = abs(j - expected)
            yield distance / (distance + 4) * (0.001 if concurrent else 0.08) - score, i, j


def _bar_alone(old: _Leftover, new: _Leftover) -> float:
    if old.level != new.level:
        return _ALIKE
    first, other = _FIRST_WORD.match(old.gist), _FIRST_WORD.match(new.gist)
    return 0 if first and other and first[0] == other[0] else _ALIKE_ALONE


def _leftovers(match: Match, side: Side, rows: Rows) -> list[_Leftover]:
    places, moved = side.partner, match.moved
    found, gap, done = [], -1, 0
    for row, text in zip(rows, side.table.texts(rows), strict=True):
        olds = range(row - 1, done - 1, -1) if side is match.old else reversed(places[done:row])
        gap, done = next((i for i in olds if i != NONE and match.old.partner[i] != NONE and i not in moved), gap), row
        level = re.search(rf"\b{LEVEL}\b", text[:200])
        found.append(_Leftover(row, gap, gist_of(text), level[0] if level else "", side.table.layout(row).message))
    return found


def gist_of(text: str) -> str:
    text = text if len(text) <= 500 else text[:350] + text[-150:]
    return re.sub(r"([ .=_*-])(?<=\S.)\1+", r"\1", _DIGEST.sub("#" * 8, _HEADER.sub("", text, count=1)))
