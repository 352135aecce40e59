"""In GitHub Actions, show each finding beside the changed source line that wrote it."""

from __future__ import annotations

import sys
from collections import Counter

from logdiff.mask.visible import visible
from logdiff.post.job_log import defused, in_github_actions
from logdiff.report import Report

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_PER_LEVEL = 10  # the runner drops the rest


def annotate(report: Report) -> None:
    """The runner reads standard error too, and there the commands stay out of the report."""
    if not in_github_actions():
        return
    used: Counter[str] = Counter()
    for change in report.changes:
        level = _LEVELS[change.severity]
        if change.place and change.place.touched and not change.accepted and used[level] < _PER_LEVEL:
            used[level] += 1
            file = _escaped(change.place.path).replace(":", "%3A").replace(",", "%2C")
            properties = f"file={file},line={change.place.line},title=Log output {change.kind}"
            print(f"::{level} {properties}::{_escaped(change.summary)}", file=sys.stderr)


def _escaped(text: str) -> str:
    return defused(visible(text)).replace("%", "%25")
