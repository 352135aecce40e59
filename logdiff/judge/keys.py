"""Decide which lines may stand for each other. This only guides the match: every value that differs is still judged."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, islice, repeat

from logdiff.align.events import has_header
from logdiff.align.sequence import unbalanced
from logdiff.judge.columns import header_columns
from logdiff.mask import golden
from logdiff.mask.message import Field, Layout, Span, decode
from logdiff.mask.placeholders import WILDCARD
from logdiff.mask.rule import SECRET
from logdiff.mask.structure import Forms
from logdiff.mask.table import Group, Revision, Rows, Table, gathered, taken
from logdiff.mask.visible import visible

LOOSE = "<LOOSE>"

_LEAST_LINES = 3
_LOOK_AHEAD = 16
_CANDIDATES = 64
_SKIPS = sorted(
    ((a, b) for a in range(_LOOK_AHEAD) for b in range(_LOOK_AHEAD) if a == b or min(a, b) < 2),
    key=lambda skip: (max(skip), abs(skip[0] - skip[1])),
)
_WORD = re.compile(r"\w+")


def loosened(table: Table, fields: Collection[Field]) -> Table:
    """The table with these fields left out of its keys."""

    def study(group: Group) -> Iterator[Revision]:
        for slot, span in enumerate(group.layout.values):
            if Field(group.layout.message, slot) in fields:
                yield slot, span._replace(placeholder=LOOSE)

    return table.revised(study) if fields else table


def unsettled_fields(old: Table, new: Table) -> set[Field]:
    """The fields in which most lines have a value that the other log lacks."""
    found = _dealt_labels(old, new)
    for message in old.messages.keys() & new.messages.keys():
        groups = old.messages[message], new.messages[message]
        lines = min(sum(len(group.rows) for group in side) for side in groups)
        if lines < _LEAST_LINES or _shared(old.keys_of(message), new.keys_of(message)) * 2 >= lines:
            continue
        for slot in range(len(message.pieces) - 1):
            before, after = ([group.layout.values[slot] for group in side] for side in groups)
            field = Field(message, slot)
            # A golden file may have placeholders throughout a field that the rules in force do not mask.
            is_stored = all(span.rule == golden.RULE for span in before)
            is_plain = all(span.kind == "plain" for span in (after if is_stored else before + after))
            if is_plain and _shared(old.values_of(field), new.values_of(field)) * 2 < lines:
                found.add(field)
    return found


def _dealt_labels(old: Table, new: Table) -> set[Field]:
    """The numbers in the header, if most lines that differ do so only in those, as when a pool deals its work anew."""
    layouts = (groups[0].layout for groups in old.messages.values() if has_header(groups[0].layout))
    fields = {Field(layout.message, slot) for layout in layouts for slot in header_columns(layout)}
    if len(fields) < 2:
        return set()
    differing = len(old.rows) - _shared(old.keys, new.keys)
    lines = sum(len(group.rows) for message in {field.message for field in fields} for group in old.messages[message])
    if differing < (least := max(_LEAST_LINES, differing / 2, lines / 5)):
        return set()
    still = len(old.rows) - _shared(loosened(old, fields).keys, loosened(new, fields).keys)
    return fields if differing - still >= least else set()


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    if old == new:
        return len(old)
    before, after = Counter(old), Counter(new)
    return sum(map(min, before.values(), map(after.get, before, repeat(0))))


class Unifier:
    """Gives lines that differ and still say the same the same key, so that the match is built on them too."""

    def __init__(self, old: Table, new: Table) -> None:
        self.tables = old, new
        self.keys = array("Q", old.keys), array("Q", new.keys)

    def by_form(self, forms: Forms) -> None:
        """Items that differ only in their digits are in order only once the digits are known."""
        left = self._left(lambda layout: forms.may_rearrange(layout.text))
        known: dict[str, int] = {}
        for table, keys, rows in zip(self.tables, self.keys, left, strict=True):
            for row, text in zip(rows, table.texts(rows), strict=True):
                keys[row] = known.setdefault(forms.of_line(text), keys[row])

    def by_values(self, agree: Callable[[int, int], bool], may_agree: Callable[[Span], bool]) -> None:
        """Walk the lines of each message in step. After a mismatch, go on from the nearest pair that agrees."""
        messages = {g.layout.message for t in self.tables for g in t.groups if any(map(may_agree, g.layout.values))}
        left = self._left(lambda layout: layout.message in messages)
        olds, news = (
            gathered((t.layout(row).message for row in rows), rows) for t, rows in zip(self.tables, left, strict=True)
        )
        for message in olds.keys() & news.keys():
            self._walk(olds[message], news[message], agree)

    def by_placeholders(self) -> None:
        """Exact matches come first, and then the strictest golden line picks first."""
        old, new = self.tables
        olds, news = self._left(lambda layout: True)
        surplus = Counter(map(self.keys[1].__getitem__, news))
        surplus.subtract(map(self.keys[0].__getitem__, olds))
        free = [row for row in news if surplus[self.keys[1][row]] > 0]
        words = {row: {"", *_WORD.findall(" ".join(_views(new, row)))} for row in free}
        with_word: dict[str, dict[int, None]] = {"": {}}
        for row in free:
            for word in words[row]:
                with_word.setdefault(word, {})[row] = None
        stored = [row for row in olds if surplus[self.keys[0][row]] < 0 and _is_open(old.layout(row), new)]
        for row in sorted(stored, key=lambda row: -len(old.text(row).replace(WILDCARD, ""))):
            pieces = pieces_of(old, row)
            candidates = min((with_word.get(word, {}) for word in _whole_words(pieces)), key=len, default=with_word[""])
            pattern = golden.pattern_of(pieces) if candidates else None
            for other in list(islice((r for r in candidates if surplus[self.keys[1][r]] > 0), _CANDIDATES)):
                if pattern and fits(pattern, new, other):
                    surplus[self.keys[1][other]] -= 1
                    self.keys[1][other] = self.keys[0][row]
                    for word in words[other]:
                        del with_word[word][other]
                    break

    def _left(self, wanted: Callable[[Layout], bool]) -> list[list[int]]:
        """The rows of wanted layouts whose keys the two logs do not have equally often."""
        rows = [table.rows_where(lambda layout: not layout.is_silent and wanted(layout)) for table in self.tables]
        if not all(rows):
            return [[], []]
        keys = [taken(keys, each) for keys, each in zip(self.keys, rows, strict=True)]
        differing = unbalanced(*keys).__contains__
        return [list(compress(each, map(differing, own))) for each, own in zip(rows, keys, strict=True)]

    def _walk(self, olds: Rows, news: Rows, agree: Callable[[int, int], bool]) -> None:
        i = j = misses = 0
        while i < len(olds) and j < len(news):
            for a, b in _SKIPS if misses < _LOOK_AHEAD else _SKIPS[:1]:
                if i + a < len(olds) and j + b < len(news):
                    old, new = olds[i + a], news[j + b]
                    if self.keys[0][old] == self.keys[1][new] or agree(old, new):
                        self.keys[1][new], i, j, misses = self.keys[0][old], i + a, j + b, 0
                        break
            else:
                misses += 1
            i, j = i + 1, j + 1


def fits(pattern: golden.LinePattern, table: Table, row: int) -> bool:
    return pattern.fits(*_views(table, row))


def _views(table: Table, row: int) -> list[str]:
    """The line as it is normalized, and with its own values."""
    layout = table.layout(row)
    unmasked = layout.with_values({slot: span.kept() for slot, span in enumerate(layout.values)})
    return [visible(table.text(row, view)) for view in (layout, unmasked)]


def _is_open(layout: Layout, new: Table) -> bool:
    placeholders = [span.placeholder for span in layout.values]
    return WILDCARD in placeholders or layout.message not in new.messages


def pieces_of(table: Table, row: int) -> list[str | Span]:
    """The normalized line, cut at its masked values."""
    pieces: list[str | Span] = []
    line, text, done = table.lines.line(row), "", 0
    for span in table.layout(row).spans:
        if span.placeholder or span.kind == "spelling":
            text += decode(line[done : span.start])
            done = span.end
            is_escape = span.rule == golden.RULE and decode(line[span.start : span.end]) == "‹"
            if span.kind == "spelling" and not is_escape:
                text += span.placeholder
            else:
                pieces += [text, golden.ESCAPE if is_escape else span]
                text = ""
    pieces.append(text + decode(line[done:]))
    return list(_in_format_1(pieces)) if table.lines.golden == 1 else pieces


def _in_format_1(pieces: Sequence[str | Span]) -> Iterator[str | Span]:
    """Its placeholders stand for more, and what it holds as a secret may be none by today's rules."""
    secret = Span(0, 0, "noise", golden.FORMAT_1_RULE, SECRET)
    for piece in pieces:
        if isinstance(piece, str):
            yield from (secret if part == SECRET else part for part in re.split(f"({SECRET})", piece))
        else:
            yield piece._replace(rule=golden.FORMAT_1_RULE) if piece.placeholder else piece


def _whole_words(pieces: Sequence[str | Span]) -> Iterator[str]:
    """The words that a line which fits must have. One that touches a placeholder may be part of a longer word."""
    for index, piece in enumerate(pieces):
        if isinstance(piece, str):
            for word in _WORD.finditer(visible(piece)):
                if (word.start() or not index) and (word.end() < len(word.string) or index == len(pieces) - 1):
                    yield word[0]
