"""Group lines into events: a message with its traceback, a compiler's diagnostic, a dump."""

from __future__ import annotations

import re
from collections.abc import Sequence

from logdiff.align.entry import Entry
from logdiff.mask import patterns
from logdiff.mask.library.fragments import LEVEL

CONTINUES = re.compile(
    r"[ \t]|[})\]]+[,;]?$|Caused by:|Suppressed:|\.\.\. \d+ |created by |[EN>] {3}|[\w.$/*()]+\(.*\)$|\S+:N: note: "
    r"|During handling of the above|The above exception was"
)
_HEADER = rf"^(?:.{{0,40}}?<TIMESTAMP>|[^\w\n]{{0,3}}{LEVEL}\b)"
_OPENS = re.compile(r"(?:[:{\[]|:N\])$|\b(?:ERROR|FATAL|CRITICAL|SEVERE)\b")
_TRACEBACK = "Traceback (most recent call last):"
_EXCEPTION = re.compile(r"[\w.$]*(?:Error|Exception|Exit|Interrupt|Warning)\b")
# What follows an exception or an opening line when a program prints code or a structure.
_DUMP = re.compile(
    r"[#@]|(?:class|def|func|define|module) |.*[:{]$|(?:Error message|Note|Hint|Details?|[A-Z]\w+ path): "
)
# These are indented, and events of their own all the same.
_RIGHT_ALIGNED = re.compile(r" +(?:[A-Z][a-z]+(?:ing|ed) \S+ v\d|[✓✔√✕✗] |--- [A-Z]{4}: |Start +\d+: |(?:PASS|FAIL) )")


def group_events(entries: Sequence[Entry]) -> None:
    """Set each entry's head."""
    headed = set(patterns.lines_with(_HEADER, [entry.text for entry in entries]))
    mostly_headed = len(headed) * 2 > len(entries)
    head: Entry | None = None
    takes_all = takes_dump = False
    previous = ""
    for entry in entries:
        text, has_header = entry.text, entry.index in headed
        if head is None or (has_header and text[0] not in " \t"):
            joins = False
        elif text == _TRACEBACK:
            joins = (takes_all and "ERROR" in head.text) or previous.endswith(("exception:", "occurred:", "occurred"))
        else:
            joins = bool(
                takes_all
                or (CONTINUES.match(text) and not _RIGHT_ALIGNED.match(text))
                or (takes_dump and (_DUMP.match(text) or (previous[0] in " \t" and _EXCEPTION.match(text))))
            )
        if joins and head:
            entry.head = head
        else:
            head = entry
            takes_all = has_header and (mostly_headed or bool(_OPENS.search(text)))
            takes_dump = not takes_all and (text.endswith(":") or bool(_EXCEPTION.match(text)))
        previous = text
