"""Run built-in rules over many lines at once. Each sees the untouched lines, and one place settles their overlaps."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from logdiff.mask.library.ci import WRAPPING
from logdiff.mask.message import Span, Spans, decode
from logdiff.mask.rule import Decide, Kind, Rule, Site
from logdiff.pcre import MARK, compiled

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
        # Marking the matches and cutting at the marks makes no object for each, and is several times as quick.
        pieces = compiled(pattern).sub(MARK + b"$0" + MARK, self.text).split(MARK)
        edges, starts = accumulate(map(len, pieces[:-1])), self.starts
        for start, end in zip(edges, edges, strict=True):
            if (index := bisect_right(starts, start) - 1) < len(self.lines):
                yield index, start - starts[index], end - starts[index]

    def lines_with(self, pattern: str) -> set[int]:
        return {index for index, _, _ in self.matches(f"(?:{pattern}).*")} if self.lines else set()

    def find(self, rules: Iterable[Rule], claimed: Sequence[Spans] = ()) -> list[Spans]:
        """The spans of each line, after those that are `claimed`."""
        found, starts = list(map(list, claimed or [()] * len(self.lines))), self.starts
        covered = bytearray(len(self.text))
        for at, spans in zip(starts, claimed, strict=False):
            for start, end, *_ in spans:
                covered[at + start : at + end] = b"\1" * (end - start)
        for rule in rules:
            for index, start, end in self.matches(rule.pattern):
                at = starts[index]
                is_free = covered.find(1, at + start, at + end) < 0 or rule.action == "drop"
                if is_free and (kind := _kind(rule, self.lines[index], start, end)):
                    found[index].append(Span(start, end, kind, rule.name, rule.placeholder))
                    covered[at + start : at + end] = b"\1" * (end - start)
        return list(map(tuple, found))

    def that_apply(self, rules: Iterable[Rule]) -> list[Rule]:
        return [rule for rule in rules if self.has(rule.when)]


def _kind(rule: Rule, line: bytes, start: int, end: int) -> Kind | None:
    if not rule.decide:
        return rule.kind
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
        found = whole.find(whole.that_apply(rule for rule in rules if rule.name in WRAPPING))
        self.cuts = {index: sorted(map(_as_cut, spans)) for index, spans in enumerate(found) if spans}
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
    return Span(span.start, span.end, "spelling", span.rule, note="clock") if span.kind == "clock" else span
