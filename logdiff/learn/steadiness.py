"""How well several runs of the new code bear a finding out."""

from __future__ import annotations

import re

from logdiff.report import Change

_IN_SOME_RUNS = re.compile(r"\bin \d+ of \d+ new runs\b")


def shows_in_every_run(change: Change) -> bool:
    return not change.rerun and not _IN_SOME_RUNS.search(change.why)
