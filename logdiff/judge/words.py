"""Find the words in which two lines differ."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import NamedTuple

from logdiff.mask.rule import PLACEHOLDER

_WORD = re.compile(rf"{PLACEHOLDER}|(?:(?<![\w)\]])-)?\d+(?:\.\d+)+\w*|N/A|\\?\w+|\s+|.", re.DOTALL)
_MAX_WORDS = 4000  # past this, what lies between the first and the last difference is one edit


class Difference(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def differences(old: str, new: str, pattern: re.Pattern[str] = _WORD) -> list[Difference]:
    """Spans that differ. Those that only a space or a sign keeps apart are joined."""
    from rapidfuzz.distance import LCSseq, Postfix, Prefix

    a, b = pattern.findall(old), pattern.findall(new)
    lead = Prefix.similarity(a, b)
    tail = Postfix.similarity(a[lead:], b[lead:])
    if max(len(a), len(b)) - lead - tail > _MAX_WORDS or min(len(a), len(b)) - lead - tail <= 1:
        blocks = [(lead, len(a) - tail, lead, len(b) - tail)] if a != b else []
    else:
        blocks = []
        for tag, i, next_i, j, next_j in LCSseq.opcodes(a, b).as_list():
            if tag == "equal":
                continue
            if blocks and i - blocks[-1][1] <= 1 and not "".join(a[blocks[-1][1] : i]).strip(" -_./"):
                i, _, j, _ = blocks.pop()
            blocks.append((i, next_i, j, next_j))
    old_at, new_at = [0, *accumulate(map(len, a))], [0, *accumulate(map(len, b))]
    return [Difference(old_at[i], old_at[next_i], new_at[j], new_at[next_j]) for i, next_i, j, next_j in blocks]
