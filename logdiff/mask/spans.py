"""Run built-in rules over many lines at once. Each sees the untouched lines, and one place settles their overlaps."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from logdiff.mask.library.ci import WRAPPING
from logdiff.mask.message import Span, decode
from logdiff.mask.rule import Decide, Kind, Rule, Site
from logdiff.pcre import compiled

_SITE_BYTES = 160


class Sheet:
    """Lines in one piece of text."""

    def __init__(self, lines: Sequence[bytes]) -> None:
        self.lines = lines
        self.text = b"\n".join([*lines, b""])
        self.starts = list(accumulate(map((1).__add__, map(len, lines)), initial=0))

    def has(self, pattern: str) -> bool:
        return not pattern or compiled(pattern).search(self.text) is not None

    def matches(self, pattern: str) -> Iterator[tuple[int, int, int]]:
        """The line of each match, and where in that line it starts and ends."""
        for match in compiled(pattern).finditer(self.text):
            start, end = match.span()
            index = bisect_right(self.starts, start) - 1
            if index < len(self.lines):
                yield index, start - self.starts[index], end - self.starts[index]

    def lines_with(self, pattern: str) -> set[int]:
        return {index for index, _, _ in self.matches(f"(?:{pattern}).*")} if self.lines else set()

    def find(
        self, rules: Iterable[Rule], taken: Mapping[int, Sequence[Span]] = {}, copies: Sequence[int] | None = None
    ) -> dict[int, list[Span]]:
        """The spans of each line, after those that are `taken`. A line may stand for so many `copies`."""
        found = defaultdict(list, {index: list(spans) for index, spans in taken.items()})
        covered = bytearray(len(self.text))

        def cover(index: int, start: int, end: int) -> None:
            covered[self.starts[index] + start : self.starts[index] + end] = b"\1" * (end - start)

        for index, spans in taken.items():
            for span in spans:
                cover(index, span.start, span.end)
        for rule in rules:
            if not self.has(rule.when):
                continue
            hits = [
                (index, start, end, kind)
                for index, start, end in self.matches(rule.pattern)
                if rule.action == "drop" or covered.find(1, self.starts[index] + start, self.starts[index] + end) < 0
                if (kind := self._kind(rule, index, start, end))
            ]
            if sum(copies[hit[0]] if copies else 1 for hit in hits) >= rule.least:
                for index, start, end, kind in hits:
                    found[index].append(Span(start, end, kind, rule.name, rule.placeholder))
                    cover(index, start, end)
        return dict(found)

    def _kind(self, rule: Rule, index: int, start: int, end: int) -> Kind | None:
        if not rule.decide:
            return rule.kind
        line = self.lines[index]
        parts = line[max(0, start - _SITE_BYTES) : start], line[start:end], line[end : end + _SITE_BYTES // 2]
        verdict = _decided(rule.decide, *parts)
        return rule.kind if verdict is True else verdict or None


@lru_cache(4096)
def _decided(decide: Decide, *parts: bytes) -> Kind | bool:
    return decide(Site(*map(decode, parts)))


class Unwrapped:
    """Lines without what a CI service put around them, and the way back to the whole lines."""

    def __init__(self, lines: Sequence[bytes], rules: Iterable[Rule]) -> None:
        whole = Sheet(lines)
        found = whole.find(rule for rule in rules if rule.name in WRAPPING)
        self.cuts = {index: sorted(map(_as_cut, spans)) for index, spans in found.items()}
        self.sheet = Sheet([self.body(index, line) for index, line in enumerate(lines)]) if self.cuts else whole

    def body(self, index: int, line: bytes) -> bytes:
        for cut in reversed(self.cuts.get(index, ())):
            line = line[: cut.start] + line[cut.end :]
        return line

    def in_whole_line(self, index: int, spans: Sequence[Span]) -> list[Span]:
        """Spans of the body, with the cuts that lie outside them."""
        if not (cuts := self.cuts.get(index)):
            return list(spans)
        placed = []
        for span in spans:
            start, end = span[:2]
            for cut in cuts:
                start, end = (
                    at + (cut.end - cut.start) * moves
                    for at, moves in ((start, cut.start <= start), (end, cut.start < end))
                )
            placed.append(span._replace(start=start, end=max(start, end)))
        return placed + [cut for cut in cuts if not any(span.start < cut.start < span.end for span in placed)]


def _as_cut(span: Span) -> Span:
    return span._replace(kind="spelling", note="clock") if span.kind == "clock" else span
