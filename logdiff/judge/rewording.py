"""Judge, word by word, a pair of lines that are not one message."""

from __future__ import annotations

import re
from collections import Counter

from logdiff.judge import words
from logdiff.judge.fields import RANDOM
from logdiff.judge.keys import fits, pieces_of
from logdiff.judge.lessons import VARIES, Lessons
from logdiff.judge.verdict import CLEAR, Ruling, Verdict
from logdiff.mask import golden
from logdiff.mask.message import Field
from logdiff.mask.randomness import differ_by_chance
from logdiff.mask.structure import Forms
from logdiff.mask.table import Table
from logdiff.mask.vocabulary import OUTCOME_WORD
from logdiff.report import Edit

SHUFFLED_WORDS = 3  # fewer that change places are more likely a swap

_BY_LOOKS = ("<TMP>", "<ID>")


class Rewording:
    def __init__(self, old: Table, new: Table, forms: Forms, lessons: Lessons) -> None:
        self.old, self.new, self.forms, self.lessons = old, new, forms, lessons

    def verdict(self, old: int, new: int) -> Verdict | None:
        if self.same_form(old, new) or _fits(self.old, old, self.new, new) or _fits(self.new, new, self.old, old):
            return None
        before, after = self.old.text(old), self.new.text(new)
        if self.lessons.fields:
            before, after = self._with_varying_alike(old, new)
        found = words.differences(before, after)
        edits = tuple(Edit(before[a:b], after[c:d]) for a, b, c, d in found)
        if not edits and self.lessons.fields:
            return None
        if self.lessons.runs < 2 and (why := _likely_noise(before, after)):
            return Verdict("changed", Ruling(True, why), edits, "")
        return Verdict("changed", CLEAR, edits, topic_after(before[: found[0].old_start]) if found else "")

    def same_form(self, old: int, new: int) -> bool:
        before, after = self.old.text(old), self.new.text(new)
        return before != after and self.forms.of_line(before) == self.forms.of_line(after)

    def _with_varying_alike(self, old: int, new: int) -> tuple[str, str]:
        """Reruns mask nothing in a new message. What they mask in the old one is no edit, if the new has its like."""
        layout = self.old.layout(old)
        varying = {slot: span for slot, span in enumerate(layout.values) if span.rule == VARIES}
        before, after = self.old.text(old), self.new.text(new)
        variations = [self.lessons.fields[Field(layout.message, slot)] for slot in varying]
        for a, b, c, d in reversed(words.differences(before, after) if varying else ()):
            if before[a:b] == "<VAR>" and any(variation.allows(after[c:d]) for variation in variations):
                after = after[:c] + before[a:b] + after[d:]
        if all("<VAR>" not in before[a:b] + after[c:d] for a, b, c, d in words.differences(before, after)):
            return before, after
        return _unmasked(self.old, old), _unmasked(self.new, new)


def topic_after(before: str) -> str:
    """The word before an edit, whatever number it holds."""
    return re.sub(r"\d+", "0", "".join(before[-40:].split()[-1:]))


def _fits(table: Table, row: int, other: Table, other_row: int) -> bool:
    """A rule that goes by looks misses a random name now and then, and rules differ between releases."""
    if not table.lines.golden and not any(span.placeholder in _BY_LOOKS for span in table.layout(row).values):
        return False
    pieces = [
        piece if isinstance(piece, str) or table.lines.golden or piece.placeholder in _BY_LOOKS else piece.placeholder
        for piece in pieces_of(table, row)
    ]
    return fits(golden.pattern_of(pieces), other, other_row)


def _unmasked(table: Table, row: int) -> str:
    """The normalized line with the values that vary among reruns."""
    layout = table.layout(row)
    return table.text(row, layout.with_values({n: s.kept() for n, s in enumerate(layout.values) if s.rule == VARIES}))


def _likely_noise(before: str, after: str) -> str:
    a, b = (re.findall(r"[\w+/=.*~-]+", text) for text in (before, after))
    lost, gained = list((Counter(a) - Counter(b)).elements()), list((Counter(b) - Counter(a)).elements())
    if not lost and not gained:
        return "its words are shuffled" if sum(map(str.__ne__, a, b)) >= SHUFFLED_WORDS else ""
    if len(lost) != len(gained) or OUTCOME_WORD.findall(before) != OUTCOME_WORD.findall(after):
        return ""
    return RANDOM if all(map(_differ_by_chance, lost, gained)) else ""


def _differ_by_chance(old: str, new: str) -> bool:
    """Whether two words differ only in parts that look random on both sides."""
    a, b = re.split(r"[/=.]", old), re.split(r"[/=.]", new)
    parts = [pair for pair in zip(a, b, strict=True) if pair[0] != pair[1]] if len(a) == len(b) else [(old, new)]
    return all(differ_by_chance(*pair) for pair in parts)
