"""Look once more at the lines that changed: one is likely noise if chance can account for each word that differs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress
from operator import ne
from typing import NamedTuple

from logdiff.align.match import Match
from logdiff.judge import severity
from logdiff.judge.fields import DEALT, RANDOM
from logdiff.judge.verdict import CLEAR, Difference, Ruling
from logdiff.mask.library.stance import has_a_unit_of_time
from logdiff.mask.randomness import differ_by_chance, is_unspeakable, names_content
from logdiff.mask.rule import PLACEHOLDER
from logdiff.mask.vocabulary import OUTCOME_WORD, is_http_status

# A random token can hold the signs that elsewhere divide words, so there is a fine and a coarse way to cut a line.
_CUTS = [re.compile(rf"((?:{character}++|{PLACEHOLDER}|(?<=\d)\.(?=\d))++)") for character in (r"[^\W_]", r"[\w+*~.-]")]
_DRAWN = re.compile(r"<(?:TMP|ID)>")
_MOST_PAIRS = 5000
_LEAST_DEALT = 3  # lines; two that trade a value are more likely an outcome that moved
_DISTINCTIVE = 4  # digits
_REACH = 60  # characters


class Swap(NamedTuple):
    """A word of the old line, the one in its place in the new line, and the text on either side."""

    before: str
    old: str
    new: str
    after: str

    @property
    def name(self) -> str:
        """A number is the same thing only after the same word or sign."""
        return "".join(re.findall(r"(?:[^\W\d]+\W*|\S)$", self.before)) if (self.old + self.new).isdigit() else "word"


def excused(differences: Sequence[Difference], match: Match) -> list[Difference]:
    if not any(map(_is_doubtful, differences)):
        return list(differences)
    excuses = _Excuses(differences, match)
    return [excuses.applied(each) if _is_doubtful(each) else each for each in differences]


def _is_doubtful(difference: Difference) -> bool:
    return difference.verdict.ruling == CLEAR and bool(difference.verdict.edits)


class _Excuses:
    def __init__(self, differences: Sequence[Difference], match: Match) -> None:
        self._tables = match.old.table, match.new.table
        verdicts = (d.verdict for d in differences if d.verdict.ruling.likely_noise)
        self._known = {edit[:2]: verdict.ruling.why for verdict in verdicts for edit in verdict.edits}
        pairs = [pair for d in differences for pair in zip(d.old[:_MOST_PAIRS], d.new, strict=False)][:_MOST_PAIRS]
        self._dealt = _dealt([next(self._cuts(*pair), []) for pair in pairs]) if match.out_of_order else set()

    def applied(self, difference: Difference) -> Difference:
        verdict, olds, news = difference
        if any(span.kind == "kept" for span in self._tables[0].layout(olds[0]).values):
            return difference
        for swaps in self._cuts(olds[0], news[0]):
            by_edit = [[s for s in swaps if s.old in old and s.new in new] for old, new, _ in verdict.edits]
            reasons = [self._why(swap) for swap in chain.from_iterable(by_edit)]
            is_an_outcome = DEALT in reasons and severity.alarms(self._tables[1], news[:1])
            if all(by_edit) and all(reasons) and not is_an_outcome:
                return difference._replace(verdict=verdict._replace(ruling=Ruling(True, reasons[0]), topic=""))
        return difference

    def _why(self, swap: Swap) -> str:
        before, old, new, after = swap
        if OUTCOME_WORD.search(f"{old} {new}") or (is_http_status(old) and is_http_status(new)):
            return ""
        if {(swap.name, old), (swap.name, new)} <= self._dealt:
            return DEALT
        if _are_drawn(old, new) and not names_content(before):
            return RANDOM
        if has_a_unit_of_time(before, (old, new), after):
            return "it may be a time that was measured"
        return self._known.get((old, new), "") if old.isdigit() and len(old) >= _DISTINCTIVE else ""

    def _cuts(self, old_row: int, new_row: int) -> Iterator[list[Swap]]:
        """For each way to cut the two lines in which only words differ, those words."""
        old, new = self._tables[0].text(old_row), self._tables[1].text(new_row)
        for olds, news in ((cut.split(old), cut.split(new)) for cut in _CUTS):
            if list(map(str.strip, olds[::2])) == list(map(str.strip, news[::2])):
                places = zip(accumulate(map(len, olds), initial=0), olds, news, strict=False)
                yield [
                    Swap(old[max(0, at - _REACH) : at], a, b, old[at + len(a) : at + len(a) + _REACH])
                    for at, a, b in compress(places, map(ne, olds, news))
                    if a.strip() != b.strip()
                ]


def _dealt(lines: Sequence[Sequence[Swap]]) -> set[tuple[str, str]]:
    """The words that some lines lose and others gain, each with its name."""
    swaps = list(chain.from_iterable(lines))
    traded = {(s.name, s.old) for s in swaps if s.name} & {(s.name, s.new) for s in swaps}
    trades = Counter(name for line in lines for name in {s.name for s in line if (s.name, s.old) in traded})
    return {(name, word) for name, word in traded if trades[name] >= _LEAST_DEALT}


def _are_drawn(old: str, new: str) -> bool:
    """A rule that goes by looks may mask a random name on one side, and miss it on the other."""
    if _DRAWN.search(old) or _DRAWN.search(new):
        return all(map(_may_be_a_drawn_name, (old, new)))
    return differ_by_chance(old, new)


def _may_be_a_drawn_name(word: str) -> bool:
    is_masked = re.fullmatch(rf"\w*{_DRAWN.pattern}", word)
    return bool(is_masked) or (word.isalnum() and (is_unspeakable(word) or is_unspeakable(word.lower())))
