"""Where the lines of the new log stand among those of the old."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from itertools import repeat

from logdiff.align.side import NONE
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask.table import scatter


class Places:
    def __init__(self, judgement: Judgement, differences: Iterable[Difference]) -> None:
        self._beside = array("i", judgement.new.partner)
        displaced = judgement.displaced
        for verdict, olds, news in differences:
            if verdict.kind != "changed":
                scatter(self._beside, news, repeat(NONE))
            else:
                scatter(self._beside, news, (NONE if row in displaced else row for row in olds) if displaced else olds)
        self._is_placed = bytes(map(NONE.__ne__, self._beside))

    def has(self, new: int) -> bool:
        return bool(self._is_placed[new])

    def before(self, new: int) -> int:
        """The old row that this new row follows, or NONE at the start."""
        previous = self._is_placed.rfind(1, 0, new)
        return NONE if previous < 0 else self._beside[previous]

    def of(self, difference: Difference) -> tuple[int, int]:
        """Sorts differences as the report lays them out."""
        _, olds, news = difference
        return (olds[0], -1) if olds else (self.before(news[0]), news[0])
