"""Read a golden file as the log that it stands for.

A golden file is normalized text in which a placeholder can carry a tag for what still counts of its value:
<UUID#2> is the second object, <TID#1> the first thread, <DURATION.N> had decimals and <DURATION=0> was zero.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from logdiff.errors import LogdiffError
from logdiff.mask.rule import Rule, in_group

VERSION = 1
HEADER = f"# logdiff golden {VERSION}"
GROUP = "golden"
TAG = r"(?:#\d+|\.N|=0)"

_ZERO = rb"0(?: ?[^\d\s.,:]+)?|<\w+=0>"
ZERO = _ZERO.decode()
is_zero = re.compile(_ZERO).fullmatch
# Decimals that rounding alone could not turn into a bare 0.
has_decimals = re.compile(rb"(?!0\.(?:0\d{0,2}|0*[0-4])(?!\d))[^.]*\.").match


def is_golden(start: bytes) -> bool:
    return start.startswith(b"# logdiff golden ")


def tag_rules(name: str, start: bytes, rules: Sequence[Rule]) -> list[Rule]:
    """The rules that take a log's header and tags off, if it is a golden file that starts like this."""
    if not is_golden(start):
        return []
    if (header := start.partition(b"\n")[0].decode().rstrip()) != HEADER:
        raise LogdiffError(
            f"{name}: starts with {header[:40]!r}, but this logdiff reads only format {VERSION}; upgrade it"
        )
    tracked = {rule.placeholder: rule.tracks for rule in rules if rule.tracks}
    return in_group(
        GROUP,
        Rule("golden-header", f"^{HEADER}[ \\t]*$", action="drop"),
        *(
            Rule(f"tag-{text}", f"{re.escape(text[:-1])}{TAG}>", text, tracks=tracks)
            for text, tracks in tracked.items()
        ),
        Rule("other-tag", rf"<[A-Z][A-Z0-9_]*\K{TAG}(?=>)"),
    )
