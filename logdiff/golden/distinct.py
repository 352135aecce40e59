"""Find the few distinct changes among the findings of many golden files."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from logdiff.mask.visible import visible
from logdiff.render.prose import count
from logdiff.report import Report

_THREAD = re.compile(r"^\[(?:thread-|pid )\S+\] ")
_WORD = re.compile(r"\w+|[^\w\s]")
_VALUE = re.compile(r"(?<!\w)(?:'[^']*'|\"[^\"]*\")(?![\w:])|\d+(?:\.\d+)*")
_PLAIN_WORD = re.compile(r"[^\w<]*[^\W\d_]+(?:[-'][^\W\d_]+)*\W*")
_HEAD_WORDS = 3  # a level, a logger's name and the first word of a message
_VALUES_OF_A_FIELD = 4  # lines that differ in one word are one message, once that word takes so many forms
_LISTED = 10
_COUNTS_IN_HEADLINE = 5

_Shape = tuple[str, ...]


class Finding(NamedTuple):
    """A change in one golden file, as plain data that another process can send."""

    golden: str
    position: int  # among the changes of that file's report
    kind: str
    severity: str
    summary: str
    old: Sequence[str]  # normalized, each once
    new: Sequence[str]


def findings(golden: str, report: Report) -> list[Finding]:
    return [
        Finding(
            golden, at, change.kind, change.severity, change.summary, _once(change.old_text), _once(change.new_text)
        )
        for at, change in enumerate(report.changes)
        if not change.accepted
    ]


def grouped(found: Sequence[Finding]) -> list[list[Finding]]:
    """Those that do the same thing to the same messages, whatever values these hold. The widest group comes first."""
    alike: dict[Hashable, list[Finding]] = {}
    for finding in found:
        alike.setdefault((finding.kind, _edit(finding)), []).append(finding)
    groups = [group for candidates in alike.values() for group in _by_message(candidates)]
    return sorted(groups, key=lambda group: -len(files_of(group)))


def files_of(group: Iterable[Finding]) -> list[str]:
    return _once(finding.golden for finding in group)


def other_lines(group: Sequence[Finding]) -> list[str]:
    """What the rest of a group has and its first finding lacks. Other words come before other numbers."""
    first = {*group[0].old, *group[0].new}
    lines = [line for line in _once(line for each in group for line in each.new or each.old) if line not in first]
    examples = {_shape(line): line for line in reversed([*first, *lines])}
    return sorted(lines, key=lambda line: examples[_shape(line)] != line)


def headline(groups: Sequence[Sequence[Finding]]) -> str:
    counts = [len(files_of(group)) for group in groups]
    if len(counts) > _COUNTS_IN_HEADLINE or max(counts) == 1:
        counts = [len(files_of(finding for group in groups for finding in group))]
    others = ", ".join(f"in {number:,}" for number in counts[:-1]) + " and " * (len(counts) > 1)
    return f"{count(len(groups), 'distinct change')}, {others}in {count(counts[-1], 'golden file')}"


def describe(group: Sequence[Finding]) -> str:
    return visible(f"{count(len(files_of(group)), 'file'):>10}  {group[0].kind:9} {group[0].summary[:200]}")


def summary(found: Sequence[Finding]) -> Iterator[str]:
    """The lines that close a failed run."""
    if not (groups := grouped(found)):
        return
    yield f"{headline(groups)}:"
    yield from map(describe, groups[:_LISTED])
    if len(groups) > _LISTED:
        yield f"  and {len(groups) - _LISTED:,} more"
    yield "To review each change once, run: logdiff accept"


def _edit(finding: Finding) -> Hashable:
    """What a finding does to its lines. Here values count: 3 → 4 is another change than 3 → 0."""
    if finding.kind != "changed":
        # Only the summary says whether a line comes more or less often.
        return finding.severity, finding.kind == "repeated" and finding.summary.partition(":")[0]
    return words if any(words := _lost_and_gained(finding)) else _VALUE.sub("0", finding.summary)


def _lost_and_gained(finding: Finding) -> tuple[frozenset[str], frozenset[str]]:
    old, new = (Counter(_WORD.findall(" ".join(lines))) for lines in (finding.old, finding.new))
    return frozenset(old - new), frozenset(new - old)


def _by_message(candidates: Sequence[Finding]) -> Iterable[list[Finding]]:
    shapes = list(map(_shapes, candidates))
    messages = _messages({shape for each in shapes for shape in each})
    groups: dict[Hashable, list[Finding]] = {}
    for finding, own in zip(candidates, shapes, strict=True):
        groups.setdefault(frozenset(map(messages.__getitem__, own)), []).append(finding)
    return groups.values()


def _shapes(finding: Finding) -> list[_Shape]:
    lost, gained = _lost_and_gained(finding)
    if finding.kind != "changed" or not any(word.isalpha() for word in lost | gained):
        return list(map(_shape, (*finding.old, *finding.new)))
    words, lines = (gained, finding.new) if gained else (lost, finding.old)
    return [_up_to_first_value(_shape(line), words) for line in lines]


def _up_to_first_value(shape: _Shape, reworded: frozenset[str]) -> _Shape:
    """A reworded message is known by its start. After the first value come arguments, in any number."""
    unseen = set(reworded)
    for at, word in enumerate(shape):
        if not unseen and at >= _HEAD_WORDS and not _PLAIN_WORD.fullmatch(word):
            return shape[:at]
        unseen.difference_update(_WORD.findall(word))
    return shape


def _shape(line: str) -> _Shape:
    return tuple(_VALUE.sub("0", _THREAD.sub("", line)).split())


def _messages(shapes: set[_Shape]) -> dict[_Shape, Hashable]:
    """What each shape says, without the one word, if any, that the others show to be a value."""

    def without_each_word(shape: _Shape) -> list[int]:
        return [hash((shape[:at], shape[at + 1 :])) for at in range(len(shape))] if 2 < len(shape) < 100 else []

    forms = Counter(rest for shape in shapes for rest in without_each_word(shape))
    best = {shape: max(without_each_word(shape), key=forms.__getitem__, default=0) for shape in shapes}
    return {shape: rest if forms[rest] >= _VALUES_OF_A_FIELD else shape for shape, rest in best.items()}


def _once(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
