"""Pair the lines that are left over by how alike they are, so that an edit reads as one changed line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from logdiff.align.entry import Entry
from logdiff.mask import patterns
from logdiff.mask.library.fragments import LEVEL
from logdiff.mask.rule import PLACEHOLDER

# Lines that share only a header are not alike; but a short message says too little to be judged without it.
_HEADER = (
    rf"^(?:(?:[ \t|:,\[\]-]|[A-Z]?{PLACEHOLDER}|{LEVEL}\b|[\w./-]++:N\b|(?<=\[)[^\]\n]{{1,60}}\](?= \S))(?=.{{12}}))++",
    "",
)
# Two digests are alike, whatever they hold.
_DIGEST = (r"\b(?=[\w:]{16})(?=[A-Za-z:]{0,8}\d)(?:[0-9A-Fa-f:]{16,}+|[A-Za-z0-9]{20,}+)", "#" * 8)
_FIRST_WORD = re.compile(r"^\W*\w\w+")
_ALIKE = 0.55  # unrelated sentences score up to about 0.45
_ALIKE_ALONE = 0.4  # for the only two lines in a gap; if they start alike, that is enough
_ALIKE_ELSEWHERE = 0.8  # for lines in different places of a sequential log
_COMPARISONS = 150_000
_ROUNDS = 3
_SKIPS = [(0, 0), (1, 1), *(skip for n in range(1, 17) for skip in ((n, 0), (0, n)))]


class Leftover(NamedTuple):
    entry: Entry
    gap: int  # the old index of the last line before it that stayed in place
    message: str


class Pair(NamedTuple):
    old: Entry
    new: Entry
    in_place: bool


def pair_similar(olds: Sequence[Entry], news: Sequence[Entry], concurrent: bool) -> list[Pair]:
    """The most alike pair first. Each line is compared with as many near ones as a fixed budget allows."""
    old_left, new_left = _leftovers(olds, is_old=True), _leftovers(news, is_old=False)
    new_left.sort(key=lambda line: line.gap)
    sizes = Counter(line.gap for line in old_left), Counter(line.gap for line in new_left)
    if len(old_left) > _COMPARISONS // 10:
        return _pair_in_step(old_left, new_left)
    pairs: list[Pair] = []
    for _ in range(_ROUNDS):
        if not old_left or not new_left:
            break
        reach = max(1, _COMPARISONS // len(old_left) // 2)
        taken: set[Entry] = set()
        for _, i, j in sorted(_candidates(old_left, new_left, reach, sizes, concurrent)):
            old, new = old_left[i], new_left[j]
            if old.entry not in taken and new.entry not in taken:
                taken |= {old.entry, new.entry}
                pairs.append(Pair(old.entry, new.entry, old.gap == new.gap))
        if not taken or reach >= len(new_left):
            break
        old_left, new_left = ([line for line in side if line.entry not in taken] for side in (old_left, new_left))
    return pairs


def _pair_in_step(olds: list[Leftover], news: list[Leftover]) -> list[Pair]:
    """With this many lines left, only those that are much alike and come in the same order are paired."""
    from rapidfuzz.distance.Indel import normalized_similarity

    pairs = []
    i = j = misses = 0
    while i < len(olds) and j < len(news):
        for a, b in _SKIPS if misses < 4 or not misses % 64 else _SKIPS[:1]:
            if i + a < len(olds) and j + b < len(news):
                old, new = olds[i + a], news[j + b]
                if normalized_similarity(old.message, new.message) >= _ALIKE_ELSEWHERE:
                    pairs.append(Pair(old.entry, new.entry, old.gap == new.gap))
                    i, j, misses = i + a, j + b, 0
                    break
        else:
            misses += 1
            if olds[i].gap != news[j].gap:  # let the side that lags catch up
                i, j = (i, j - 1) if olds[i].gap < news[j].gap else (i - 1, j)
        i, j = i + 1, j + 1
    return pairs


def _candidates(
    olds: list[Leftover], news: list[Leftover], reach: int, sizes: tuple[Counter[int], Counter[int]], concurrent: bool
) -> list[tuple[float, int, int]]:
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import extract

    messages, gaps = [line.message for line in news], [line.gap for line in news]
    found = []
    rank = 0
    for i, old in enumerate(olds):
        rank = rank + 1 if i and olds[i - 1].gap == old.gap else 0
        first, last = bisect_left(gaps, old.gap), bisect_left(gaps, old.gap + 1)
        expected = min(first + rank, max(first, last - 1))
        start = max(0, expected - reach)
        alone = sizes[0][old.gap] == sizes[1][old.gap] == 1
        near = messages[start : expected + reach + 1]
        cutoff = _ALIKE
        if alone:
            cutoff = (
                0 if _FIRST_WORD.findall(old.message) == _FIRST_WORD.findall(messages[first]) != [] else _ALIKE_ALONE
            )
        for _, score, k in extract(
            old.message, near, scorer=Indel.normalized_similarity, limit=None, score_cutoff=cutoff
        ):
            j = start + k
            if gaps[j] == old.gap:
                score += 0.02 if concurrent else 0.15
            elif score < (0.65 if concurrent else _ALIKE_ELSEWHERE):
                continue
            distance = abs(j - expected)
            found.append((distance / (distance + 4) * (0.001 if concurrent else 0.08) - score, i, j))
    return found


def _leftovers(entries: Sequence[Entry], is_old: bool) -> list[Leftover]:
    left, gaps, gap = [], [], -1
    for entry in entries:
        if entry.partner is None:
            left.append(entry)
            gaps.append(gap)
        elif not entry.moved:
            gap = entry.index if is_old else entry.partner.index
    texts = [entry.form if len(entry.form) <= 500 else entry.form[:350] + entry.form[-150:] for entry in left]
    return list(map(Leftover, left, gaps, patterns.replace_in(texts, _HEADER, _DIGEST)))
