"""Group lines into events: a message with its traceback, a compiler's diagnostic, a dump."""

from __future__ import annotations

import re

from logdiff.mask.message import Layout, trait
from logdiff.mask.table import Table
from logdiff.mask.vocabulary import LEVEL
from logdiff.pcre import compiled

CONTINUES = re.compile(
    r"[ \t]|[})\]]+[,;]?$|Caused by:|Suppressed:|\.\.\. \d+ |created by |[EN>] {3}|[\w.$/*()]+\(.*\)$|\S+:N: note: "
    r"|During handling of the above|The above exception was"
)
HEADING = (
    r"^(?:(?:[=_*#]{2,}|---) [^\n]*\w[^\n]* [=_*#-]{2,}$|(?:TASK|PLAY|RUNNING HANDLER) \[|::group::"
    r"|(?:[^ \n]++ )?##\[group\])"
)
_LEVEL_FIRST = re.compile(rf"\W{{0,3}}{LEVEL}\b")
_HEADER_CHARACTERS = 51
_GRAVE = r"\b(?:ERROR|FATAL|CRITICAL|SEVERE)\b"
_STEP_BORDERS = ("$ ", 'The command "', "##[error]")
_TRACEBACK = "Traceback (most recent call last):"
_EXCEPTION = re.compile(r"[\w.$]*(?:Error|Exception|Exit|Interrupt|Warning)\b")
# What follows an exception or an opening line when a program prints code or a structure.
_DUMP = re.compile(
    r"[#@]|(?:class|def|func|define|module) |.*[:{]$|(?:Error message|Note|Hint|Details?|[A-Z]\w+ path): "
)
# These are indented, and events of their own all the same.
_RIGHT_ALIGNED = re.compile(r" +(?:[A-Z][a-z]+(?:ing|ed) \S+ v\d|[✓✔√✕✗] |--- [A-Z]{4}: |Start +\d+: |(?:PASS|FAIL) )")


def event_starts(table: Table) -> bytearray:
    """For each row, 1 if it is the first of an event."""
    headed = table.column_of(_starts_with_header)
    starts = bytearray(headed)
    if starts.count(1) == len(table.rows):
        return starts
    texts = table.column_of(lambda layout: layout.text)
    mostly_headed = starts.count(1) * 2 > len(table.rows)
    head = previous = ""
    takes_all = takes_dump = False
    for row in table.rows:
        text = texts[row]
        if not head or headed[row] or text.startswith(_STEP_BORDERS):
            joins = False
        elif text == _TRACEBACK:
            joins = (takes_all and "ERROR" in head) or previous.endswith(("exception:", "occurred:", "occurred"))
        else:
            joins = bool(
                takes_all
                or (CONTINUES.match(text) and not _RIGHT_ALIGNED.match(text))
                or (takes_dump and (_DUMP.match(text) or (previous[0] in " \t" and _EXCEPTION.match(text))))
            )
        if not joins:
            starts[row], head = 1, text
            takes_all = headed[row] and (mostly_headed or _opens(table.layout(row)))
            takes_dump = not takes_all and (text.endswith(":") or bool(_EXCEPTION.match(text)))
        previous = text
    return starts


@trait
def has_header(layout: Layout) -> bool:
    return "<TIMESTAMP>" in layout.text[:_HEADER_CHARACTERS] or bool(_LEVEL_FIRST.match(layout.text))


@trait
def is_heading(layout: Layout) -> bool:
    """Whether such a line starts a section: a step, a task or a group of tests."""
    return any(span.rule == "ci-heading" for span in layout.spans) or bool(re.search(HEADING, layout.text))


@trait
def _opens(layout: Layout) -> bool:
    return layout.text.endswith((":", "{", "[", ":N]")) or compiled(_GRAVE).search(layout.text.encode()) is not None


@trait
def _starts_with_header(layout: Layout) -> bool:
    if layout.is_silent or not has_header(layout):
        return False
    is_right_aligned = bool(layout.values) and layout.text.lstrip().startswith(("<TIMESTAMP>", "<PID>"))
    return is_right_aligned or layout.text[0] not in " \t"
