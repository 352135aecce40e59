"""Run users' patterns: on `regex`, a line at a time and under a time limit, so that none can hang or span lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress, count
from typing import TYPE_CHECKING

from logdiff.errors import LogdiffError
from logdiff.mask.placeholders import FORMS
from logdiff.mask.rule import PLACEHOLDER, Rule

if TYPE_CHECKING:
    import regex

SECONDS_PER_LINE = 2

_ANY_DIGIT_OR_COUNT = re.compile(r"(?<![\\-])(?:0-9(?=[^\[\]]*\])|\{\d*,?\d*\}(?![^\[\]]*\]))")
_NAMES_A_DIGIT = re.compile(r"\d|\\[gNLpP]|\(\?P=")  # as itself, by its name or by an earlier group


def matching_lines(rule: Rule, lines: Sequence[str]) -> list[int]:
    search = partial(compiled(rule).search, timeout=SECONDS_PER_LINE)
    try:
        return list(compress(count(), map(search, lines)))
    except TimeoutError:
        raise _too_slow(rule) from None


def spans(rule: Rule, line: str) -> list[tuple[int, int]]:
    """What the rule picks out of a line: its outermost groups, or the whole match if it has none."""
    pattern = compiled(rule)
    groups = range(1, pattern.groups + 1) or [0]
    found: list[tuple[int, int]] = []
    try:
        for match in pattern.finditer(line, timeout=SECONDS_PER_LINE):
            for start, end in map(match.span, groups):
                if end > start >= (found[-1][1] if found else 0):
                    found.append((start, end))
    except TimeoutError:
        raise _too_slow(rule) from None
    return found


def byte_spans(rule: Rule, line: str) -> list[tuple[int, int]]:
    found = spans(rule, line)
    return found if line.isascii() else [(len(line[:a].encode()), len(line[:b].encode())) for a, b in found]


def compiled(rule: Rule) -> regex.Pattern[str]:
    return _compiled(rule.pattern, sees_placeholders(rule))


def tells_digits_apart(rule: Rule) -> bool:
    """Whether the rule might treat two lines differently that differ only in their digits."""
    return bool(_NAMES_A_DIGIT.search(_ANY_DIGIT_OR_COUNT.sub("", rule.pattern + rule.until)))


def sees_placeholders(rule: Rule) -> bool:
    return rule.action not in ("mask", "keep", "drop")


@lru_cache(4096)
def _compiled(pattern: str, normalized: bool) -> regex.Pattern[str]:
    import regex

    def or_its_value(found: re.Match[str]) -> str:
        return f"(?:{found[0]}|{FORMS[found[0]]})" if found[0] in FORMS else found[0]

    # Whether a value is masked can turn on the value, and a pattern should not.
    return regex.compile(re.sub(rf"(?<![?P]){PLACEHOLDER}", or_its_value, pattern) if normalized else pattern)


def _too_slow(rule: Rule) -> LogdiffError:
    return LogdiffError(f"{rule.origin or rule.name}: the pattern took over {SECONDS_PER_LINE} seconds on one line")
