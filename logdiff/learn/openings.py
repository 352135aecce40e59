"""Find the fields that have no digit to show them: a word that varies, and a list whose items change places."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from logdiff.align.sequence import unbalanced
from logdiff.mask.message import Layout, Message, Span, decode
from logdiff.mask.structure import Forms, split_items
from logdiff.mask.table import Group, Table, gathered
from logdiff.mask.user_rules import in_original
from logdiff.mask.vocabulary import OUTCOME_WORD

WORD, LIST = "varying-word", "varying-list"  # the rules of the spans that openings make

# A random token can hold the signs that elsewhere divide words, so there is a fine and a coarse way to cut a line.
_CELLS = (rb"[\w+~*\x80-\xff-]+|\S", rb"[\w+~*/=.\\\x80-\xff-]+|\S")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_NEIGHBOURS = 24
_LINES_PER_MESSAGE = 20


class Cell(NamedTuple):
    start: int
    end: int
    text: str  # with 0 for each value


class Openings(NamedTuple):
    """Lines as their cells. None stands for a word that varies."""

    words: Mapping[
        tuple[int, int], Mapping[tuple[int, ...], Collection[tuple[str | None, ...]]]
    ] = {}  # by cut and length; by holes
    lists: Collection[tuple[tuple[str, ...], tuple[str, ...]]] = ()  # the cells before a list, and those after it
    steady: Collection[Message] = ()  # messages that stay as they are


def opened(table: Table, openings: Openings, forms: Forms) -> Table:
    if not openings.words and not openings.lists:
        return table
    groups = []
    for group in table.groups:
        layout = group.layout
        if layout.is_silent or not (spans := _list_in(layout, openings) or _words_in(layout, openings)):
            groups.append(group)
            continue
        kept = [s for s in layout.spans if s.rule and not s.overlaps(spans)]
        groups.append(Group(table.lines, Layout.of(layout.shape, kept + spans, forms.of), group.rows))
    return Table(table.lines, groups, table.fired)


def find_lists(runs: Sequence[Table]) -> Openings:
    found = set()
    first = runs[0]
    for other in runs[1:]:
        differing = unbalanced(first.keys, other.keys) if first.keys != other.keys else set()
        theirs = {"".join(sorted(text)): text for _, text in _samples(other, differing)}
        for row, text in _samples(first, differing) if theirs else ():
            twin = theirs.get("".join(sorted(text)), text)
            if twin != text and (span := _reordered(text, twin)):
                layout = first.layout(row)
                start, end = (in_original(layout, len(text[:at].encode()), bool(n)) for n, at in enumerate(span))
                cells = _cells(layout, 0)
                if not any(value.placeholder and start <= value.start < end for value in layout.values):
                    found.add(
                        (_texts([c for c in cells if c.end <= start]), _texts([c for c in cells if c.start >= end]))
                    )
    widest_first = sorted(found, key=lambda each: (len(each[0] + each[1]), each))
    return Openings(lists=[each for each in widest_first if any(map(str.isalpha, each[0] + each[1]))])


def find_words(runs: Sequence[Table]) -> Openings:
    """Messages that differ in a few words are one message, if that makes their count steadier."""
    layouts = {message: groups[0].layout for run in runs for message, groups in run.messages.items()}
    counts = {m: tuple(sum(len(group.rows) for group in run.messages.get(m, ())) for run in runs) for m in layouts}
    unsteady = [message for message in layouts if len(set(counts[message])) > 1]
    steady = layouts.keys() - unsteady
    words: dict[tuple[int, int], dict[tuple[int, ...], set[tuple[str | None, ...]]]] = defaultdict(
        lambda: defaultdict(set)
    )
    for cut in range(len(_CELLS)):
        lines = {message: _texts(_cells(layouts[message], cut)) for message in unsteady}
        merged: set[Message] = set()
        for length, indexes in gathered(map(len, lines.values()), range(len(lines))).items():
            messages = [unsteady[index] for index in indexes]
            for holes in sorted(_candidate_holes(messages, lines, counts), key=len):
                left = [m for m in messages if m not in merged and _may_open(lines[m], holes)]
                for members in gathered((_template(lines[m], holes) for m in left), range(len(left))).values():
                    if _is_steadier([counts[left[index]] for index in members]):
                        alike = [lines[left[index]] for index in members]
                        needed = tuple(n for n in holes if len({cells[n] for cells in alike}) > 1) or holes
                        words[cut, length][needed].add(_template(alike[0], needed))
                        merged.update(left[index] for index in members)
        unsteady = [message for message in unsteady if message not in merged]
    return Openings({key: dict(value) for key, value in words.items()}, steady=steady)


def _candidate_holes(
    messages: Sequence[Message], lines: Mapping[Message, tuple[str, ...]], counts: Mapping[Message, tuple[int, ...]]
) -> set[tuple[int, ...]]:
    """Where a message differs from its nearest likeness, among those that other runs have more of."""
    found = set()
    for order in (messages, sorted(messages, key=lines.__getitem__), sorted(messages, key=lambda m: lines[m][::-1])):
        for index, message in enumerate(order):
            near = (other for other in order[index + 1 : index + _NEIGHBOURS] if counts[other] != counts[message])
            differing = [
                tuple(n for n, (a, b) in enumerate(zip(lines[message], lines[o], strict=True)) if a != b) for o in near
            ]
            words = sum(map(str.isalpha, lines[message]))
            found.update(sorted({holes for holes in differing if 0 < len(holes) <= max(1, words // 3)}, key=len)[:3])
    return found | {tuple(sorted({*a, *b})) for a in found for b in found if len(found) < 20 and set(a) & set(b)}


def _may_open(cells: Sequence[str], holes: Sequence[int]) -> bool:
    fixed = (cell for n, cell in enumerate(cells) if n not in holes)
    is_word = all((len(cells[n]) > 1 or cells[n].isalnum()) and not OUTCOME_WORD.fullmatch(cells[n]) for n in holes)
    return is_word and any(re.search(r"(?<![<A-Z])[A-Za-z]{2}", cell) for cell in fixed)


def _template(cells: Sequence[str], holes: Sequence[int]) -> tuple[str | None, ...]:
    return tuple(None if n in holes else cell for n, cell in enumerate(cells))


def _is_steadier(counts: Sequence[tuple[int, ...]]) -> bool:
    totals = list(map(sum, zip(*counts, strict=True)))
    return (
        len(counts) > 1
        and (max(totals) - min(totals)) * 3 <= sum(max(each) - min(each) for each in counts) - 1
        and min(totals) > 0
    )


def _words_in(layout: Layout, openings: Openings) -> list[Span]:
    for cut in () if layout.message in openings.steady else range(len(_CELLS)):
        cells = _cells(layout, cut)
        texts = _texts(cells)
        for holes, templates in openings.words.get((cut, len(cells)), {}).items():
            if _template(texts, holes) in templates and _may_open(texts, holes):
                return [Span(*cells[n][:2], "plain", WORD) for n in holes]
    return []


def _list_in(layout: Layout, openings: Openings) -> list[Span]:
    cells = _cells(layout, 0) if openings.lists else []
    texts = _texts(cells)
    for before, after in openings.lists:
        rest = len(cells) - len(after)
        if len(before) < rest and texts[: len(before)] == before and texts[rest:] == after:
            start, end = cells[len(before)].start, cells[rest - 1].end
            if not any(span.placeholder and start <= span.start < end for span in layout.values):
                return [Span(start, end, "plain", LIST)]
    return []


@lru_cache(4096)
def _cells(layout: Layout, cut: int) -> list[Cell]:
    flat = bytearray(layout.shape)
    for span in layout.spans:
        flat[span.start : span.end] = (b" " if span.kind == "spelling" else b"0") * (span.end - span.start)
    return [Cell(*cell.span(), decode(re.sub(b"0+", b"0", cell[0]))) for cell in re.finditer(_CELLS[cut], flat)]


def _texts(cells: Sequence[Cell]) -> tuple[str, ...]:
    return tuple(cell.text for cell in cells)


def _samples(table: Table, keys: Collection[int]) -> Iterator[tuple[int, str]]:
    for group in table.groups if keys else ():
        for row in [row for row in group.rows[: 10 * _LINES_PER_MESSAGE] if table.keys[row] in keys][
            :_LINES_PER_MESSAGE
        ]:
            yield row, table.text(row)


def _reordered(text: str, twin: str) -> tuple[int, int] | None:
    """The narrowest list around the differences that has the same items in both lines."""
    start, end = len(commonprefix([text, twin])), len(text) - len(commonprefix([text[::-1], twin[::-1]]))
    starts = [match.end() for match in re.finditer(r"[(\[{/]|[:=] *| ", text[: start + 1]) if match.end() <= start]
    ends = [end + match.start() for match in re.finditer(r"[)\]};'\"]|$", text[end:])]
    # A list starts at a bracket or after a label, if there is one; a bare space is the last resort.
    starts.sort(key=lambda left: (text[left - 1] == " " and text[:left].rstrip()[-1:] not in ":=", -left))
    ends = [*ends[:12], *ends[-1:], end + len(re.split(" ", text[end:])[0])]
    for left in starts[:8]:
        closer = _CLOSERS.get(text[left - 1])
        for right in sorted(ends, key=lambda right: text[right : right + 1] != closer):
            part, items = text[left:right], sorted(split_items(text[left:right]))
            balanced = all(part.count(a) == part.count(b) for a, b in _CLOSERS.items())
            if balanced and len(items) > 1 and sorted(split_items(twin[left:right])) == items:
                return left, right
    return None
