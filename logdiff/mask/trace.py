"""Work out which rule masked which part of a line. This is slow, so it is for the lines that are shown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from logdiff.mask import engine, patterns
from logdiff.mask.normalized import NormalizedLog
from logdiff.mask.patterns import Span
from logdiff.mask.rule import SECRETS, Rule


class Mask(NamedTuple):
    """A span of the original line, as `NormalizedLog.originals` gives it."""

    start: int
    end: int
    rule: str
    placeholder: str


class _Line:
    def __init__(self, original: str) -> None:
        self.text = original
        self.origin = list(range(len(original) + 1))  # where each character of `text` came from
        self.masks: list[Mask] = []

    def replace(self, spans: Sequence[tuple[Span, Rule]]) -> None:
        for (start, end), rule in sorted(spans, key=lambda item: item[0], reverse=True):
            if self.text[start:end] == rule.placeholder:
                continue
            first, last = self.origin[start], self.origin[end]
            self.masks = [mask for mask in self.masks if not first <= mask.start < last]
            self.masks.append(Mask(first, last, rule.name, rule.placeholder))
            self.text = self.text[:start] + rule.placeholder + self.text[end:]
            self.origin[start:end] = [first] * len(rule.placeholder)

    def apply(self, rule: Rule) -> None:
        spans = patterns.spans(rule, self.text)
        if engine.protects(rule):
            for start, end in spans:
                self.text = self.text[:start] + engine.shield(self.text[start:end]) + self.text[end:]
        elif rule.action == "drop":
            self.replace([((0, len(self.text)), rule)])
        else:
            self.replace([(span, rule) for span in spans])


def trace(log: NormalizedLog, numbers: Sequence[int]) -> list[list[Mask]]:
    """The masks of each of these lines, from left to right. The numbers should ascend."""
    originals = log.originals(numbers)
    lines = list(map(_Line, originals))
    fired = log.mask(patterns.encode("\n".join([*originals, ""]))).fired
    for rule in log.line_rules:
        if rule.name in fired and rule.group != SECRETS:
            for index in patterns.matching_lines(rule, [line.text for line in lines]):
                lines[index].apply(rule)
    texts = [engine.unshield(line.text) for line in lines]
    for stage in log.late_spans(texts):
        for index, spans in stage.items():
            lines[index].replace(spans)
            texts[index] = engine.unshield(lines[index].text)
    return [
        [Mask(0, len(original), log.hidden[number], "")]
        if number in log.hidden
        else sorted(line.masks + _redactions(original))
        for number, original, line in zip(numbers, originals, lines, strict=True)
    ]


def _redactions(original: str) -> list[Mask]:
    found, start = [], 0
    while (start := original.find("<SECRET>", start)) >= 0:
        found.append(Mask(start, start + len("<SECRET>"), SECRETS, "<SECRET>"))
        start += 1
    return found
