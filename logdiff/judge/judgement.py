"""Match two tables, and judge all that differs between them."""

from __future__ import annotations

from collections import Counter
from functools import partial
from itertools import compress

from logdiff.align.match import Match
from logdiff.align.pairing import Pairs, pair_similar
from logdiff.align.side import NONE, Side
from logdiff.config import Config
from logdiff.judge import keys, leftovers
from logdiff.judge.excuses import excused
from logdiff.judge.lessons import Lessons
from logdiff.judge.lines import LineJudge
from logdiff.judge.objects import hidden_differences
from logdiff.judge.order import judge_order
from logdiff.judge.verdict import Difference
from logdiff.mask.message import Field
from logdiff.mask.table import Table


def match_tables(judge: LineJudge, config: Config, loose: set[Field]) -> Match:
    """`loose` fields take no part in the match."""
    unifier = keys.Unifier(keys.loosened(judge.old, loose), keys.loosened(judge.new, loose))
    if unifier.keys[0] != unifier.keys[1]:
        unifier.by_form(judge.forms)
        unifier.by_values(partial(judge.agree, loose), judge.may_agree)
        if judge.old.lines.golden:
            unifier.by_placeholders()
    sides = Side(judge.old, unifier.keys[0], config), Side(judge.new, unifier.keys[1], config)
    return Match(*sides, config.order, bool(judge.lessons.shifts))


class Judgement:
    def __init__(self, old: Table, new: Table, config: Config, lessons: Lessons) -> None:
        if lessons.in_step:  # then names in brackets are those of loggers, and not of threads
            config = config._replace(disable=(*config.disable, "named-thread"))
        self.config = config
        self.lessons = lessons
        self.lines = LineJudge(old, new, config, lessons)
        unsettled = set() if self.lines.tolerances or old.keys == new.keys else keys.unsettled_fields(old, new)
        self.match = match = match_tables(self.lines, config, unsettled | lessons.loose)
        self.old, self.new = match.old, match.new
        self.excused: Counter[str] = Counter()  # lines that may come and go, by the rule that says so
        pairs = pair_similar(match)
        self.displaced = pairs.displaced
        self.exact = match.exact and pairs.exact
        changed = self._changed(pairs)
        if lessons.runs < 2:
            changed = excused(changed, match)
        moved = list(judge_order(match, lessons))
        self.differences = _each_row_once([*changed, *hidden_differences(match, lessons), *moved])
        self.differences = leftovers.with_leftovers(self.differences, match, config, lessons, self.excused)
        # Whether lines that were set aside could have had a say.
        self.is_local = not (unsettled or match.out_of_order or self.lines.used_evidence)

    def _changed(self, pairs: Pairs) -> list[Difference]:
        """Pairs that turn out to be no clear change are linked, so that their order is judged too."""
        old, new = self.old, self.new
        olds, news = self._matched_and_unequal()
        changed = [
            *self.lines.reworded(*pairs.reworded),
            *self.lines.differences(olds + pairs.edited[0], news + pairs.edited[1], self.match.out_of_order),
        ]
        differing = {row for verdict, rows, _ in changed if not verdict.ruling.likely_noise for row in rows}
        for before, after in (pairs.reworded, pairs.edited):
            for i, j in compress(zip(before, after, strict=True), (row not in differing for row in before)):
                old.partner[i], new.partner[j] = j, i
                if i in pairs.displaced and not self.match.concurrent:
                    self.match.moved.add(i)
        return changed

    def _matched_and_unequal(self) -> tuple[list[int], list[int]]:
        old, new = self.old.table, self.new.table
        partner, before, after = self.old.partner, old.keys, new.keys
        olds = [i for i, j in enumerate(partner) if j != NONE and before[i] != after[j]]
        if any(span.note for table in (old, new) for group in table.groups for span in group.layout.values):
            was, now = (t.column_of(lambda layout: [span.note for span in layout.values]) for t in (old, new))
            olds = sorted({*olds, *(i for i, j in enumerate(partner) if j != NONE and was[i] != now[j])})
        return olds, [partner[row] for row in olds]


def _each_row_once(differences: list[Difference]) -> list[Difference]:
    """Clear changes come first, so that likely noise in the same line cannot hide one."""
    olds: set[int] = set()
    news: set[int] = set()
    kept = []
    for verdict, old, new in sorted(differences, key=lambda difference: difference.verdict.ruling.likely_noise):
        if not olds.isdisjoint(old) or not news.isdisjoint(new):
            free = [i not in olds and j not in news for i, j in zip(old, new, strict=True)]
            old, new = list(compress(old, free)), list(compress(new, free))
        if old:
            kept.append(Difference(verdict, old, new))
            olds.update(old)
            news.update(new)
    return kept
