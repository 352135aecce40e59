"""What the comparison of tallies finds, before its examples are read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from logdiff.report import Edit, Kind
from logdiff.traffic.tally import EXAMPLES, Example, Tally
from logdiff.traffic.templates import Template


class Across(NamedTuple):
    """One template in every run. The first of each side is the log that the report is about."""

    template: Template
    olds: Sequence[Tally]
    news: Sequence[Tally]


class Finding(NamedTuple):
    kind: Kind
    template: Template
    old: Sequence[Example]  # the most telling first
    new: Sequence[Example]
    counts: tuple[int, int]  # of its old and its new lines
    headline: str = ""
    doubt: str = ""  # why it is likely noise, unless it is alarming
    edits: Sequence[Edit] = ()
    variants: int = 1  # so many of its first examples are of different messages
    run: int = 0  # the new run that its examples are from


def examples(tally: Tally) -> list[Example]:
    return [example for _, example in tally.examples]


def joined(findings: Sequence[Finding]) -> Finding:
    """One finding for several, with an example of each before a second of any."""

    def in_turn(lists: list[Sequence[Example]]) -> list[Example]:
        return [some[nth] for nth in range(EXAMPLES) for some in lists if nth < len(some)][:EXAMPLES]

    return findings[0]._replace(
        old=in_turn([finding.old for finding in findings]),
        new=in_turn([finding.new for finding in findings]),
        counts=(sum(f.counts[0] for f in findings), sum(f.counts[1] for f in findings)),
        variants=sum(finding.variants for finding in findings),
        doubt=min(finding.doubt for finding in findings),
    )
