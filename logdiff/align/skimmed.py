"""What a skim left of the logs, and whether the lines that it set aside could have had a say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from logdiff.align.forms import Form
from logdiff.mask.library.ci import WRAPPING
from logdiff.mask.message import Span, decode
from logdiff.mask.rule import USER, Rule
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Table
from logdiff.mask.user_rules import Originals
from logdiff.pcre import compiled
from logdiff.read.log import Log

_MAX_LEADS = 200
_LEAD_BYTES = 64


class Skimmed(NamedTuple):
    excerpts: list[Excerpt]
    first: Log
    forms: Sequence[Form]
    has_secrets: bool

    def hides_namesakes(self, old: Table, new: Table) -> bool:
        """Whether a port or an id differs, and others after the same word were set aside. They may show it is fixed."""
        differing = _named_ids(old) - _named_ids(new)
        leads = {lead for lead, id in differing if not any(compiled(f.pattern).search(lead + id) for f in self.forms)}
        if not leads or len(leads) > _MAX_LEADS:
            return bool(leads)
        lead = compiled("|".join(re.escape(decode(lead)) for lead in sorted(leads)))
        in_excerpt = len(lead.findall(old.lines.text))
        everywhere = (match for _, text in self.first.blocks() for match in lead.finditer(text))
        return any(islice(everywhere, in_excerpt, None))

    def may_hide_dropped_lines(self, old: Table, rules: Sequence[Rule]) -> bool:
        """Behind a CI prefix, or in a private key, such lines cannot be told without the rules."""
        signs = [rule.pattern or rule.when for rule in rules if rule.action == "drop" and rule.group != USER]
        if self.has_secrets or any(span.rule in WRAPPING for group in old.groups for span in group.layout.spans):
            return True
        return any(
            any(compiled(sign).search(text) for sign in signs) or Originals(text, rules).dropped()
            for _, text in self.first.blocks()
        )


def _named_ids(table: Table) -> set[tuple[bytes, bytes]]:
    """Each masked value that may be fixed, after the word that leads to it."""
    return {
        (text[max(map(text.rstrip(b' "').rfind, b" ,")) + 1 :], id)
        for group in table.groups
        for span in group.layout.values
        if span.may_be_fixed
        for text, id in zip(
            group.column(Span(max(0, span.start - _LEAD_BYTES), span.start)), group.column(span), strict=True
        )
    }
