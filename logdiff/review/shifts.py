"""Excuse line numbers that an edit merely shifted. No rerun can show that, but Git's diff does."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from logdiff.report import Edit, Hunk, Report, Row
from logdiff.review.checkouts import Checkout, Splice

_LABEL = "shifted line numbers"
_NUMBER = re.compile(r"(?<![\d.])(\d{1,9})(?!\.?\d)")
_LINE = r"(?:(?:at|on) )?(?i:line(?:_?no|_?number)?|ln|l)\W{0,3}"
_WORD = re.compile(r"[^\W\d]{3,}")
_STRING = re.compile(r"([\"'`])(.*?)\1")


class _Source:
    """A file that both sides have, with other content."""

    def __init__(self, path: Path, splices: Sequence[Splice]) -> None:
        self.splices = splices
        self.name = re.compile(rf"(?<!\w){re.escape(path.stem)}(?!\w)")
        self._file_name = re.escape(path.name)
        self._lines = cache(lambda: path.read_text("utf-8", "replace").split("\n") if path.is_file() else [])

    def explains(self, old: int, new: int, text: str) -> bool:
        """A count can move as a line did by chance, so the text must also be known to speak of that line."""
        if any(old in splice.old or splice.replaces(old, new) for splice in self.splices):
            return False
        shift = sum(len(splice.new) - len(splice.old) for splice in self.splices if splice.old.stop <= old)
        if new != old + shift or not 1 <= new <= len(self._lines()):
            return False
        is_position = re.search(rf"(?<!\w){self._file_name}(?:[^\w\s]{{1,2}}L?|\W+{_LINE})0*{new}(?!\d)", text)
        return bool(is_position) or self._wrote(new, text)

    def _wrote(self, number: int, text: str) -> bool:
        """Whether the statement on that line has the text's words, and the number stands apart from them."""
        line, following = [*self._lines()[number - 1 : number + 1], ""][:2]
        statement = line + following * line.rstrip().endswith(("(", ","))
        quoted = {word for _, string in _STRING.findall(statement) for word in _WORD.findall(string)}
        start = next((word.start() for word in _WORD.finditer(text) if word[0] in quoted), None)
        if start is None:
            return False
        in_header = re.search(rf"(?<!\d)0*{number}(?!\d| ?$)", text[:start])
        return bool(in_header or re.search(rf"\b{_LINE}0*{number}(?!\d)", text))


def without_shifts(report: Report, checkouts: Sequence[Checkout]) -> Report:
    sources = [
        _Source(checkout.repository.root / path, splices)
        for checkout in checkouts
        for path, splices in checkout.splices.items()
        if any(len(splice.old) != len(splice.new) for splice in splices)
    ]

    @cache
    def is_shift(edit: Edit, text: str) -> bool:
        before, after = _NUMBER.split(edit.old), _NUMBER.split(edit.new)
        if before[::2] != after[::2]:
            return False
        pairs = [(int(old), int(new)) for old, new in zip(before[1::2], after[1::2], strict=True) if old != new]
        meant = [source for source in sources if len(sources) == 1 or source.name.search(text)]
        return bool(pairs) and all(any(source.explains(*pair, text) for source in meant) for pair in pairs)

    shifted: dict[int, set[int]] = defaultdict(set)
    for row in (row for hunk in report.hunks for row in hunk.rows) if sources else ():
        if row.change is not None and row.new and row.edits and all(is_shift(e, row.new.text) for e in row.edits):
            shifted[row.change].add(row.new.number)
    excused = {
        index
        for index, numbers in shifted.items()
        if (change := report.changes[index]).kind == "changed" and len(numbers) == len(change.new) == len(change.old)
    }
    return _without(report, excused) if excused else report


def _without(report: Report, excused: set[int]) -> Report:
    kept = [index for index in range(len(report.changes)) if index not in excused]
    renumbered: dict[int | None, int] = {old: new for new, old in enumerate(kept)}

    def revised(row: Row) -> Row:
        if row.change in excused:
            return Row("same", row.old, row.new, folded=row.folded)
        return row._replace(change=renumbered.get(row.change))

    def hunks() -> Iterator[Hunk]:
        for hunk in report.hunks:
            if any(row.change in renumbered for row in hunk.rows):
                yield hunk._replace(rows=list(map(revised, hunk.rows)), heading=hunk.heading and revised(hunk.heading))

    changes = [report.changes[index] for index in kept]
    return report._replace(changes=changes, hunks=list(hunks()), ignored=[*report.ignored, _LABEL])
