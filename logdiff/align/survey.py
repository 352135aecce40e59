"""One pass over a whole log, in which no Python code runs per line.

Lines that are equal under some of the rules are equal under all, provided that the rules that protect a value apply.
So a long log is surveyed with just the rules that fire in a sample of it. The lines that then differ get the rest.
"""

from __future__ import annotations

import heapq
from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, count
from operator import itemgetter

from xxhash import xxh3_64_intdigest

from logdiff.align import clock
from logdiff.align.identity import Mentions
from logdiff.mask import engine, patterns, tags
from logdiff.mask.engine import DROPPED, Captured
from logdiff.mask.normalized import NormalizedLog
from logdiff.mask.rule import Rule
from logdiff.read.log import BLOCK_BYTES

LONG_PAUSE_SECONDS = 20
_KEPT_TIMES = 500
_DROPPED = patterns.encode(DROPPED)
# Among masked measurements, one to a line: a bare zero, and what may be two seconds or more.
_NOTABLE = (
    rf"^(?:{tags.ZERO})$|^(?:(?:[2-9]|1\d)[\d.]*+ ?s|[1-9][\d.]*+ ?(?:m(?![si])|min|h|d)"
    rf"|(?:\d{{4}}|\d+,\d)[\d.,]*+ ?m[si]|\d{{7}}[\d.]*+ ?\D|\d+:).*"
)


class Survey:
    def __init__(self, log: NormalizedLog, also: Collection[str] = ()) -> None:
        """`also` names rules to apply whether or not the sample shows them."""
        self.log = log
        self.numbers: Sequence[int] = range(1, 1)  # of the lines that are neither blank nor dropped
        self.keys = array("Q")
        self.mentions = Mentions(array("i"), array("i"))
        self.zeros: list[int] = []  # lines with a measurement of exactly 0
        self.long_durations: list[tuple[float, int]] = []
        self.pauses: list[clock.Pause] = []
        self.dropped = array("i")
        self.fired: Counter[str] = Counter()
        self.is_short = log.log.size <= BLOCK_BYTES
        rules = log.line_rules if self.is_short else self._rules_that_matter(also)
        self.skipped = {rule.name for rule in log.line_rules} - {rule.name for rule in rules}
        first_mentions: dict[int, int] = {}
        carried = b""
        for first, text in log.blocks():
            masked = log.mask(text) if self.is_short else engine.apply(rules, text)
            self.fired.update(masked.fired)
            lines = self._add_lines(first, masked.text)
            self._add_mentions(lines, [c for c in masked.captured if c.rule.tracks == "object"], first_mentions)
            for captured in masked.captured:
                if captured.rule.tracks == "measure":
                    self._add_measures(lines, captured)
            found = clock.pauses(carried + text, first - bool(carried), LONG_PAUSE_SECONDS)
            self.pauses = heapq.nlargest(_KEPT_TIMES, [*self.pauses, *found])
            carried = text[text.rfind(b"\n", 0, -1) + 1 :]

    def _rules_that_matter(self, also: Collection[str]) -> list[Rule]:
        fired = engine.apply(self.log.line_rules, self.log.log.sample(16, 4096)).fired
        return [
            rule for rule in self.log.line_rules if rule.name in fired or rule.name in also or engine.protects(rule)
        ]

    def _add_lines(self, first: int, text: bytes) -> range:
        if _DROPPED[:1] in text:
            self.dropped.extend(compress(count(first), map(_DROPPED.__eq__, text.split(b"\n"))))
            text = text.replace(_DROPPED, b"")
        lines = text.split(b"\n")
        lines.pop()
        self.keys.fromlist(list(map(xxh3_64_intdigest, filter(None, lines))))
        if len(self.keys) == first - 1 + len(lines):
            self.numbers = range(1, len(self.keys) + 1)
        else:
            self.numbers = self.numbers if isinstance(self.numbers, array) else array("i", self.numbers)
            self.numbers.fromlist(list(compress(count(first), lines)))
        return range(first, first + len(lines))

    def _add_mentions(self, block: range, captured: list[Captured], first_mentions: dict[int, int]) -> None:
        lines: list[int] = []
        values: list[bytes] = []
        for each in sorted(captured, key=lambda each: each.rule.placeholder):
            lines += each.lines(block.start, len(block))
            values += each.values
        if len(captured) > 1:
            ordered = sorted(zip(lines, values, strict=True), key=itemgetter(0))
            lines, values = list(map(itemgetter(0), ordered)), list(map(itemgetter(1), ordered))
        start = len(self.mentions.lines)
        self.mentions.lines.fromlist(lines)
        self.mentions.objects.fromlist(
            list(map(first_mentions.setdefault, map(xxh3_64_intdigest, values), count(start)))
        )

    def _add_measures(self, block: range, captured: Captured) -> None:
        marked, found = patterns.substitute(_NOTABLE, b"!", b"\n".join(captured.values))
        if not found:
            return
        notable = map(b"!".__eq__, marked.split(b"\n"))
        for line, value in compress(
            zip(captured.lines(block.start, len(block)), captured.values, strict=True), notable
        ):
            if tags.is_zero(value):
                self.zeros.append(line)
            elif seconds := clock.duration_seconds(value):
                self.long_durations.append((seconds, line))
        self.long_durations = heapq.nlargest(_KEPT_TIMES, self.long_durations)
