"""Lines that differ and still say the same: close numbers, a placeholder against its kind of value, a wildcard."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from logdiff.align.entry import Entry
from logdiff.mask import patterns
from logdiff.mask.kinds import KINDS, WILDCARD
from logdiff.mask.rule import PLACEHOLDER, Rule, Tolerance

# Not a part of a word, of a hexadecimal number or of a version.
NUMBER = re.compile(r"(?<![\w.])(?:(?<![\w)\]]-)-)?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?(?!\.\d|[A-Za-z]+\d)")
_PLACEHOLDER = re.compile(rf"{PLACEHOLDER}|(?:(?<=\w[:(])|(?<=line ))N\b")
_PLAIN_WORD = re.compile(r"(?<![\w-])[a-z]{3,}(?![\w-])")
_PLACEHOLDER_STARTS = {"<", "N"}
_LOOK_AHEAD = 16
_CANDIDATES = 64


class Leniency:
    def __init__(self, rules: Sequence[Rule], tolerance: Tolerance | None) -> None:
        self._tolerance = tolerance
        self._rules = [rule for rule in rules if rule.tolerance]
        self._has_tolerance = bool(tolerance or self._rules)
        self._kinds = KINDS | {"N": r"\d+(?::\d+)?"}
        self.used: Counter[str] = Counter()

    @cached_property
    def _common_length(self) -> Callable[[str, str], int]:
        from rapidfuzz.distance import Prefix

        return Prefix.similarity

    def allows(self, old: Entry, new: Entry) -> bool:
        return self._equal(old.text, new.text) or self._equal(old.form, new.form)

    def unify(self, olds: Sequence[Entry], news: Sequence[Entry], golden: bool) -> None:
        """Give lines that say the same the same key, so that the alignment is built on them too."""
        if self._has_tolerance:
            shapes = {entry: NUMBER.sub("0", entry.form) for side in (olds, news) for entry in side}
            # Under a wide tolerance any line of a message fits any other, so the line before it decides at first.
            for reach in (1, 0):
                groups: dict[tuple[str, str], tuple[list[Entry], list[Entry]]] = {}
                for side, entries in enumerate((olds, news)):
                    for entry in filter(shapes.__contains__, entries):
                        before = NUMBER.sub("0", entries[entry.index - 1].form) if reach and entry.index else ""
                        groups.setdefault((before, shapes[entry]), ([], []))[side].append(entry)
                for old_group, new_group in groups.values():
                    if Counter(entry.key for entry in old_group) != Counter(entry.key for entry in new_group):
                        for entry in self._unify_numbers(old_group, new_group):
                            del shapes[entry]
        if golden:
            self._unify_kinds(olds, news)
        if templates := [entry for entry in olds if WILDCARD in entry.text]:
            self._unify_wildcards(templates, olds, news)

    def _unify_numbers(self, olds: list[Entry], news: list[Entry]) -> Iterator[Entry]:
        """Walk two lists of one message in step. After a mismatch, go on from the nearest pair that agrees."""
        skips = sorted(
            ((a, b) for a in range(_LOOK_AHEAD) for b in range(_LOOK_AHEAD) if a == b or min(a, b) < 2),
            key=lambda skip: (max(skip), abs(skip[0] - skip[1])),
        )
        i = j = misses = 0
        while i < len(olds) and j < len(news):
            for a, b in skips if misses < _LOOK_AHEAD else skips[:1]:
                if i + a < len(olds) and j + b < len(news):
                    old, new = olds[i + a], news[j + b]
                    if old.key == new.key or self.allows(old, new):
                        new.key, i, j, misses = old.key, i + a, j + b, 0
                        yield from (old, new)
                        break
            else:
                misses += 1
            i, j = i + 1, j + 1

    def _unify_kinds(self, olds: Sequence[Entry], news: Sequence[Entry]) -> None:
        """A golden file may have been recorded under other rules, and then no line of it need look like its partner."""
        old_keys, new_keys = {entry.key for entry in olds}, {entry.key for entry in news}
        waiting: dict[tuple[str, ...], dict[int, Entry]] = {}
        for old in olds:
            if old.key not in new_keys:
                waiting.setdefault(tuple(_PLAIN_WORD.findall(old.text)), {}).setdefault(old.key, old)
        for new in news if waiting else ():
            if new.key not in old_keys:
                candidates = islice(waiting.get(tuple(_PLAIN_WORD.findall(new.text)), {}).values(), _CANDIDATES)
                new.key = next((old.key for old in candidates if self.allows(old, new)), new.key)

    def _unify_wildcards(self, templates: list[Entry], olds: Sequence[Entry], news: Sequence[Entry]) -> None:
        """Exact matches come first, and then the strictest wildcard picks first."""
        surplus = Counter(entry.key for entry in news)
        surplus.subtract(entry.key for entry in olds)
        free = [entry for entry in news if surplus[entry.key] > 0]
        for old in sorted(templates, key=lambda entry: -len(entry.text.replace(WILDCARD, ""))):
            fitting = [new for new in free if surplus[new.key] > 0 and _fits(old.text, new.text)]
            if fitting:
                new = min(fitting, key=lambda entry: abs(entry.index - old.index))
                surplus[new.key] -= 1
                new.key = old.key

    def _equal(self, old: str, new: str) -> bool:
        i = j = 0
        for _ in range(1000):
            same = self._common_length(old[i:], new[j:])
            if i + same == len(old) and j + same == len(new):
                return True
            if not self._has_tolerance and not _PLACEHOLDER_STARTS & {
                old[i + same : i + same + 1],
                new[j + same : j + same + 1],
            }:
                return False
            after = (
                self._past_placeholder(old, i + same, new, j + same)
                or self._past_placeholder(new, j + same, old, i + same)[::-1]
                or self._past_number(old, i + same, new, j + same, same)
            )
            if not after:
                return False
            i, j = after
        return False

    def _past_placeholder(self, text: str, at: int, other: str, other_at: int) -> tuple[int, ...]:
        placeholder = _PLACEHOLDER.match(text, at)
        kind = placeholder and self._kinds.get(placeholder[0])
        value = kind and re.compile(kind).match(other, other_at)
        return (placeholder.end(), value.end()) if placeholder and value else ()

    def _past_number(self, old: str, i: int, new: str, j: int, same: int) -> tuple[int, ...]:
        if not self._has_tolerance:
            return ()
        for back in range(min(same, 40), -1, -1):
            a, b = NUMBER.match(old, i - back), NUMBER.match(new, j - back)
            if a and b and a.end() >= i and b.end() >= j and a[0] != b[0]:
                for name, tolerance in self._tolerances(old, a.end()):
                    if tolerance.allows(float(a[0]), float(b[0])) and (not name or self._covers(name, new, b)):
                        self.used[name] += 1
                        return a.end(), b.end()
                break
        return ()

    def _tolerances(self, text: str, number_end: int) -> list[tuple[str, Tolerance]]:
        """A rule's tolerance replaces the global one, which has no name."""
        own = [
            (rule.name, rule.tolerance)
            for rule in self._rules
            if rule.tolerance and any(start < number_end <= end for start, end in patterns.spans(rule, text))
        ]
        return own or ([("", self._tolerance)] if self._tolerance else [])

    def _covers(self, name: str, text: str, number: re.Match[str]) -> bool:
        spans = (span for rule in self._rules if rule.name == name for span in patterns.spans(rule, text))
        return any(start <= number.start() and number.end() <= end for start, end in spans)


def _fits(template: str, text: str) -> bool:
    first, *middle, last = template.split(WILDCARD)
    if not text.startswith(first):
        return False
    position = len(first)
    for piece in middle:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return text.endswith(last, position)
