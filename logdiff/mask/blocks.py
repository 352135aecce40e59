"""Find the lines of blocks that a rule drops."""

from __future__ import annotations

from collections.abc import Sequence

from logdiff.mask import engine, patterns
from logdiff.mask.rule import CI, USER, Rule
from logdiff.read.log import Log


class _Finder:
    """Follows one rule through a log. A block that never ends is kept, since a crash may be what cut it short."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.found: list[range] = []
        self.start: int | None = None
        self.body_end = 0

    def feed(self, first: int, text: bytes) -> None:
        rule = self.rule
        if self.start is None and rule.group != USER and not patterns.occurs(rule.pattern, text):
            return
        lines = patterns.decode(text).split("\n")[:-1]
        starts, ends, body = (
            {index for index, _ in patterns.first_matches(rule._replace(pattern=pattern), lines)} if pattern else set()
            for pattern in (rule.pattern, rule.until, rule.body)
        )
        for index in sorted(starts | ends | body):
            number = first + index
            if self.start is not None and index in ends:
                # A key's first and last line stay, to show that there was one.
                self.found.append(range(self.start + 1, number) if rule.body else range(self.start, number + 1))
                self.start = None
            elif index in starts:
                self.abandon()
                self.start, self.body_end = number, number + 1
            elif number == self.body_end and index in body:
                self.body_end += 1

    def abandon(self) -> None:
        if self.start is not None:
            self.found.append(range(self.start + 1, self.body_end))


def find_blocks(log: Log, rules: Sequence[Rule]) -> dict[int, str]:
    """The number of each line in a dropped block, with the rule that drops it."""
    finders = [_Finder(rule) for rule in rules if rule.until]
    needs = "|".join(finder.rule.needs or "^" for finder in finders) or "^(?!)"
    if not sum(patterns.occurs(needs, data) for _, data in log.raw_blocks()):  # to the end, which counts the lines
        return {}
    # Users write their patterns for the program's own lines.
    unwrap = [rule for rule in rules if rule.group == CI] if any(f.rule.group == USER for f in finders) else []
    for first, text in log.blocks():
        unwrapped = engine.apply(unwrap, text).text
        for finder in finders:
            finder.feed(first, unwrapped)
    for finder in finders:
        finder.abandon()
    return {number: finder.rule.name for finder in finders for block in finder.found for number in block}
