"""Put findings into words."""

from __future__ import annotations

import re
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, pairwise
from unicodedata import category

from logdiff.explain.fields import field_edits
from logdiff.explain.finding import Finding
from logdiff.explain.grades import ECHO
from logdiff.explain.lines import Shown
from logdiff.explain.passages import are_neighbours
from logdiff.explain.weights import severity_of
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Verdict
from logdiff.mask.table import Rows
from logdiff.report import Change, Edit

_DETAILS = 6
_FIELD_REPORTS = 500  # deepdiff takes about a millisecond a pair


class Wording:
    def __init__(self, judgement: Judgement, old: Shown, new: Shown, raw: bool) -> None:
        self.judgement, self.old, self.new, self.raw = judgement, old, new, raw
        self._named: dict[Verdict, Sequence[Edit]] = {}

    def changes(self, findings: Sequence[Finding]) -> list[Change]:
        olds = [sorted(chain(f.copies, *(part.old for part in f.parts))) for f in findings]
        partner = self.judgement.old.partner.__getitem__
        news = [sorted(chain(map(partner, f.copies), *(part.new for part in f.parts))) for f in findings]
        old_texts, new_texts = self.old.texts(olds, self.raw), self.new.texts(news, self.raw)
        return list(map(self._change, findings, olds, news, old_texts, new_texts))

    def edits(self, verdict: Verdict, old: int, new: int) -> Sequence[Edit]:
        """In JSON and logfmt, the edits by the names of their fields."""
        if verdict not in self._named and len(self._named) < _FIELD_REPORTS and verdict.edits:
            tables = self.judgement.old.table, self.judgement.new.table
            texts = verdict.revealed or (tables[0].text(old), tables[1].text(new))
            a, b = map(self.judgement.lines.forms.record, texts)
            named = field_edits(a, b) if a and b and a.is_json == b.is_json and a.prefix == b.prefix else []
            if tables[0].layout(old).message == tables[1].layout(new).message:  # the others are noise
                named = [edit for edit in named if any(a in edit.old and b in edit.new for a, b, _ in verdict.edits)]
            self._named[verdict] = named or verdict.edits
        return self._named.get(verdict, verdict.edits)

    def _change(
        self, finding: Finding, olds: list[int], news: list[int], old_text: list[str], new_text: list[str]
    ) -> Change:
        verdict, lead_old, lead_new = finding.lead
        side, shown, row = (
            (self.judgement.new, self.new, lead_new[0]) if lead_new else (self.judgement.old, self.old, lead_old[0])
        )
        edits = self.edits(verdict, lead_old[0], row) if verdict.kind == "changed" else ()
        text, head = re.sub(" {3,}", "  ", shown.table.text(row).strip()), side.head(row)
        summary = finding.summary or lead_in(edits, verdict.remark if verdict.revealed else "") + text
        return Change(
            finding.kind,
            self.old.numbers(olds),
            self.new.numbers(news),
            severity_of(finding.weight),
            shortened(summary),
            old_text,
            new_text,
            list(edits),
            finding.times,
            "" if head == row or shown.sections.starts(range(head + 1, row + 1)) else shown.table.text(head),
            finding.accepted,
            likely_noise=finding.is_likely_noise,
            why=finding.why or verdict.ruling.why,
            section=shortened(shown.sections.name(row), 100),
            in_every_run=verdict.ruling.in_every_run,
            details=self._details(row, news, new_text) if finding.weight >= ECHO else [],
        )

    def _details(self, lead: int, rows: Rows, texts: Sequence[str]) -> list[str]:
        """The finding's next few lines, as far as they follow each other, without those that have no words."""
        start = stop = bisect_right(rows, lead)
        for pair in pairwise(rows[start - 1 : start + _DETAILS]):
            if not are_neighbours(self.judgement.new, *pair):
                break
            stop += 1
        worded = (shortened(text.expandtabs(2)) for text in texts[start:stop] if re.search(r"[^\WA-Z]", text))
        return textwrap.dedent("".join(f"{text}\n" for text in worded)).split("\n")[:-1]


def lead_in(edits: Sequence[Edit], otherwise: str = "") -> str:
    """What a summary says before it quotes its line."""
    detail = describe(edits, 24) or otherwise
    return f"{detail} in: " if detail else ""


def describe(edits: Sequence[Edit], width: int = 60) -> str:
    """Nothing for a line that was written anew, which is easier to read than its edits are."""
    edits = [edit for edit in edits if edit.path or re.search(r"[^\s.]", edit.old + edit.new)] or edits  # not padding
    if len(set(edits)) > 2 and any(not (path or (old and new)) for old, new, path in edits):
        return ""
    shown = list(dict.fromkeys(f"{edit.path + ': ' if edit.path else ''}{_sides(edit, width)}" for edit in edits))
    return ", ".join(shown[:4]) + (f", and {len(shown) - 4} more" if len(shown) > 4 else "")


def _sides(edit: Edit, width: int) -> str:
    old, new = edit.old.strip(), edit.new.strip()
    if old == new:
        old, new = (text.replace(" ", "·").replace("\t", "⇥") for text in (edit.old, edit.new))
    elif len(old) == len(new) <= 40 and not (old + new).isascii():
        # Letters of different scripts can look the same.
        a, b = next((a, b) for a, b in zip(old, new, strict=True) if a != b)
        if not (a + b).isascii() and not category(a) == category(b) == "So":  # as ✓ and ✗ do not
            return f"{old} → {new} (U+{ord(a):04X} → U+{ord(b):04X})"
    return f"{shortened(old, width) or '(nothing)'} → {shortened(new, width) or '(nothing)'}"


def shortened(text: str, length: int = 300) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
