"""Find the measurements that became a bare 0, which their mask would hide."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from logdiff.align.sides import Side
from logdiff.mask import tags
from logdiff.mask.normalized import Value


def zeroed(old: Side, new: Side) -> list[tuple[int, int]]:
    """Matched lines in which a measurement has decimals on one side and is a bare 0 on the other."""
    pairs = set()
    zeros = {side: Counter(side.log.zeros) | Counter(side.survey.zeros) for side in (old, new)}
    for side, other_side in ((old, new), (new, old)):
        for number, times in zeros[side].items():
            if (other := side.opposite(number, other_side)) and zeros[other_side][other] != times:
                pairs.add((number, other) if side is old else (other, number))
    old.log.load(here for here, _ in pairs)
    new.log.load(there for _, there in pairs)
    before, after = old.log.values["measure"], new.log.values["measure"]
    return [(here, there) for here, there in sorted(pairs) if _traded(before.get(here, ()), after.get(there, ()))]


def _zeros(values: Sequence[Value]) -> int:
    return sum(bool(tags.is_zero(text)) for _, text in values)


def _traded(before: Sequence[Value], after: Sequence[Value]) -> bool:
    """Whether one side has more zeros, and the other more numbers with decimals."""
    old, new = (sum(bool(tags.has_decimals(text)) for _, text in values) for values in (before, after))
    return (_zeros(after) - _zeros(before)) * (new - old) < 0
