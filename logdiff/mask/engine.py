"""Apply rules, in order, to a run of whole lines. No line is added or removed: a dropped one becomes DROPPED."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, repeat
from operator import contains
from typing import NamedTuple

from logdiff.mask import patterns
from logdiff.mask.patterns import decode, encode
from logdiff.mask.rule import USER, Rule

# Lone surrogates never come out of a decoder, so none of these can collide with a log's own text.
DROPPED = "\udfff"
_CUT = "\udffd"
_SHIELD = {code: 0xD800 + code for code in range(128)}
_UNSHIELD = {shielded: code for code, shielded in _SHIELD.items()}


class Captured(NamedTuple):
    """The values that one tracking rule masked."""

    rule: Rule
    values: list[bytes]
    between: list[bytes]

    def lines(self, first: int, line_count: int) -> Iterator[int]:
        """The line of each value, in a text of so many lines that starts at line `first`."""
        if line_count == len(self.values) and all(map(contains, self.between[1:], repeat(ord("\n")))):
            return iter(range(first, first + line_count))  # one on each line: common, and quicker to see
        breaks = map(bytes.count, self.between, repeat(b"\n"))
        return islice(accumulate(breaks, initial=first), 1, len(self.values) + 1)


class Masked(NamedTuple):
    text: bytes
    captured: list[Captured]
    fired: dict[str, int]  # how often each rule matched


def sees_original(rule: Rule) -> bool:
    """Whether apply() is the place where the rule runs."""
    return bool(rule.pattern) and not rule.until and (rule.action in ("mask", "drop") or protects(rule))


def protects(rule: Rule) -> bool:
    # A number that has a tolerance must reach the comparison unmasked.
    return rule.action == "keep" or rule.tolerance is not None


def apply(rules: Iterable[Rule], data: bytes) -> Masked:
    captured, shielded = [], False
    fired: dict[str, int] = {}
    for rule in rules:
        data, matches = _apply_user(rule, data) if rule.group == USER else _apply_built_in(rule, data)
        if not matches:
            continue
        fired[rule.name] = fired.get(rule.name, 0) + matches
        shielded = shielded or protects(rule)
        if rule.tracks:
            parts = data.split(encode(_CUT) if rule.group == USER else b"\xff")
            captured.append(Captured(rule, parts[1::2], parts[::2]))
            data = encode(rule.placeholder).join(captured[-1].between)
    if shielded:
        data = encode(unshield(decode(data)))
    return Masked(data, captured, fired)


def shield(text: str) -> str:
    """Text of the same length that no rule matches."""
    return text.translate(_SHIELD)


def unshield(text: str) -> str:
    return text.translate(_UNSHIELD)


def _apply_built_in(rule: Rule, data: bytes) -> tuple[bytes, int]:
    if rule.needs and not patterns.occurs(rule.needs, data):
        return data, 0
    if rule.action == "drop":
        return patterns.substitute(f"{rule.pattern}.*", encode(DROPPED), data)
    return patterns.substitute(rule.pattern, b"\xff$0\xff" if rule.tracks else encode(rule.placeholder), data)


def _apply_user(rule: Rule, data: bytes) -> tuple[bytes, int]:
    if protects(rule):
        return patterns.rewrite(rule, data, shield)
    if rule.action == "mask":
        return patterns.rewrite(
            rule, data, (lambda text: _CUT + text + _CUT) if rule.tracks else lambda _: rule.placeholder
        )
    lines = decode(data).split("\n")
    hits = [index for index in patterns.matching_lines(rule, lines) if lines[index] not in ("", DROPPED)]
    for index in hits:
        lines[index] = DROPPED
    return encode("\n".join(lines)), len(hits)
