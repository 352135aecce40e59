"""Grade errors by their wording. One that says what went wrong outweighs its echoes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from logdiff.explain.sections import STEP_END, STOPPED
from logdiff.judge import severity
from logdiff.mask.message import Layout
from logdiff.mask.table import Rows, Table

# These go on from the calmer alarms. A program may log a CAUSE and carry on, while the last two are the word of a test
# runner, a compiler or a linter.
FAMILIAR, ECHO, FAILURE, CAUSE, FAILED_TEST, REASON = range(severity.TROUBLE, severity.TROUBLE + 6)

_READ = 1000  # characters of a line

TALLY = re.compile(
    r"(?i)\b0+ (?:\w+ )?(?:fail(?:ed|ing|ures?)|errors?|problems?)\b|\b(?:fail\w*|errors?)[:=] ?0+(?:$|[,)]|\. )"
    r"|\b(?:failing tests|test failures|tests failed)\b"
)
LISTS_TESTS = re.compile(
    r"(?i)^\W*(?:(?:0+\) )?failures?|failed tests|there w\w+ 0+ (?:failure|error)s?):$|^ *0+ failing$"
)
FRAME = re.compile(r'[ |\t]*(?:File ".*", line |at (?:\w+ )?\S+(?: ?\(.*\))?$)')
_EXIT = re.compile(
    r"(?i)\bexit(?:ed)?(?: with)?(?: code| status)?:? -?0|non-zero exit|^\S*make\S*: \*\*\* \[.*\] Error"
)
_HEARSAY = re.compile(
    r"(?i)\b(?:(?:sub)?commands?|recipe|script)\b.*\b(?:failed|returned)\W*(?:$|with\b|\d)|failed for task"
    r"|\bprevious errors?|^\w+ aborted!$"
    r"|^\W*(?:\w+\W+){0,3}\b(?:see|refer to|re-?run|for more information|help 0)\b"  # advice
)
_STOCK_WORDS = re.compile(
    r"(?i)<[A-Z.]+>|##\[\w+\]|Traceback \(most.*|\b(?:err(?:ors?)?|fail\w*|fatal|exception|abort\w*|info|build|tests?"
    r"|compilation|task|job|finished|with|in|an?|the|there|w?[ae]re|some)\b"
)
_CLOCK = re.compile(r"^\[?<[A-Z]+>\]? ")
_NPM = re.compile(r"npm (?:ERR!|error)")  # starts each line of its notice that a script failed
_NAMES_A_TEST = re.compile(
    r"^ *(?:(?:--- )?FAIL: +\D|ERROR: \w+ \(|not ok\b|\[ +FAILED +\] +\D|[✕✗] |# +Failed test)"
    r"|<<< [A-Z]+!$|\S > .* FAILED$|\.\.\. ?\W?(?i:fail(?:ed)?)\W?$"
)
_GIVES_A_REASON = re.compile(
    r"^E {3}|^\W*[Ee]xpected\b|Assertion(?:Failed)?Error|\b[Aa]ssert(?:ion)?\b.* failed|Failed asserting|Failure/Error:"
    r"|(?::N|\(N\)|:\[N\]):? (?:fatal )?error\b|^\[ERROR\] \S+:\[N\]|^error\[|^ +\S+ +error  |^panic: |panicked at"
    rf"|^! [A-Z]|: undefined reference|{STOPPED}"
)
_DIAGNOSTIC = re.compile(rb"\w\.[A-Za-z]+:0+:0+: (?!note|info|hint)\S")  # in a shape


def graded(table: Table, rows: Rows, alarms: Sequence[int], old: Table) -> Iterator[int]:
    kinds = list(zip(map(table.group_of.__getitem__, rows), map(alarms.__getitem__, rows), strict=True))
    layouts = {kind: table.groups[kind[0]].layout for kind in set(kinds)}
    grades = {kind: _grade(layout, kind[1], old) for kind, layout in layouts.items()}
    by_npm = [kind for kind, layout in layouts.items() if _NPM.match(layout.text)]
    if any(_EXIT.search(layouts[kind].text) for kind in by_npm):
        grades |= dict.fromkeys(by_npm, ECHO)
    return map(grades.__getitem__, kinds)


def is_diagnostic(layout: Layout, old: Table) -> bool:
    """Whether it says something new about a column of a source line."""
    return bool(_DIAGNOSTIC.search(layout.shape)) and layout.message not in old.messages


def _grade(layout: Layout, alarm: int, old: Table) -> int:
    text, is_new = _CLOCK.sub("", layout.text[:_READ]), layout.message not in old.messages
    if is_new and _GIVES_A_REASON.search(text):
        return REASON
    if re.search(STEP_END, text) or not re.search(r"[^\W\d_]", _STOCK_WORDS.sub("", text)):
        return ECHO
    if is_new and _NAMES_A_TEST.search(text):
        return FAILED_TEST
    if _EXIT.search(text) or TALLY.search(text) or _HEARSAY.search(text):
        return ECHO
    return FAMILIAR if not is_new else CAUSE if alarm == severity.ERROR else FAILURE
