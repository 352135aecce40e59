"""Notice a comparison by line that should have been by message."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain, islice

from logdiff.report import Report

_HINT = "These logs look like one program under different traffic. To compare their messages, add `--by message`."
_LEAST_LINES = 100
_LEAST_FINDINGS = 10
_SAMPLE = 2000


def with_hint(report: Report) -> Report:
    """Traffic makes most lines differ, in many ways, while their wording stays."""
    differing = sum(len(change.old) + len(change.new) for change in report.changes)
    lines = report.old.lines, report.new.lines
    if min(lines) < _LEAST_LINES or len(report.changes) < _LEAST_FINDINGS or 2 * differing < sum(lines):
        return report
    old = _wordings(chain.from_iterable(change.old_text for change in report.changes), lines[0])
    new = _wordings(chain.from_iterable(change.new_text for change in report.changes), lines[1])
    recurring = sum(map(set(old).__contains__, new))
    is_traffic = 2 * recurring > len(new) >= 4 * len(set(new))
    return report._replace(remarks=[*report.remarks, _HINT]) if is_traffic else report


def _wordings(texts: Iterable[str], lines: int) -> list[str]:
    """Each line's first word, and the punctuation between the others, which may be names."""
    return [re.sub(r"(?<=\W)[\w.-]+", "", text) for text in islice(texts, 0, None, lines // _SAMPLE + 1)]
