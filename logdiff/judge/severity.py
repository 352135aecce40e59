"""How alarming a line is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import compress

from logdiff.mask.spans import Sheet
from logdiff.mask.table import Rows, Table
from logdiff.mask.vocabulary import OUTCOME_WORD
from logdiff.pcre import compiled
from logdiff.report import Edit, Severity

# From the least to the most alarming.
PLAIN, WARNING, OUTCOME, TROUBLE, ERROR = range(5)
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "warning", "error", "error")

_EXCEPTION = r"[\w.:$]*\w(?:Error|Exception)"
_ERROR = (
    r"\b(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC|FAIL(?:ED|URE)?|ERR!?|SIG(?:SEGV|ABRT|BUS|KILL))(?![\w=-]|\.\w)"
    r"|(?i:(?<![\w/.-])(?:error|fatal|panic|failure)(?:\[\w+\]| [A-Z]+\d+)?:(?!:)|\[(?:error|fatal|crit|emerg)\]"
    r"|(?:level|severity)[^\w\n]{1,4}(?:error|fatal|crit|panic))"
    r"|^[EF]<TIMESTAMP>|^E {3}|^! [A-Z]|^ *+not ok\b|Traceback \(most|Segmentation fault|panicked at|(?:✕|✗|✖|✘) "
    r"|\w(?:Error|Exception)(?: \[\w+\])?:(?!:)|Failure/Error:|^ +\S+ +error  "
    # An exception's bare name is one that was raised only where it stands by itself.
    rf'|(?:^\W*+|: |" |(?:raised|threw|caught) ){_EXCEPTION}$|^\*\* \({_EXCEPTION}\)| \({_EXCEPTION}\)$'
)
# Before another noun, as in "error page", these only say what kind of thing that is.
_MISHAP = (
    r"(?:errors?|failures?|exception|crash)(?! (?!(?:in|on|at|of|for|from|with|while|when|during|is|was|were|has"
    r"|and|but|code|found|thrown|\w+ed|(?!handl|report|check|logg)\w+ing)\b)[a-z])"
)
_TROUBLE = (
    rf"(?i:(?<![\w/.-])(?:{_MISHAP}|fail(?:ed|s|ing)?|crashed|abort(?:ed|ing)?|killed|timed out|denied|refused"
    r"|can(?:no|')t|could(?: no|n')t|unable to|command not found|no such file|undefined (?:reference|symbol|method)"
    r"|exit(?:ed with|(?:ed with)? (?:code|status):?) -?[1-9]\d*|non-zero exit)"
    r'(?![\w/-]|\.\w)|(?:" |status[^\w\n]{1,3})5\d\d\b)|make\S*: \*\*\* '
    r"|^ *+[Ee]xpected\b|^No output has been|exceeded the maximum"
)
_WARNING = (
    r"(?i:(?<![\w/.-])(?:warn(?:ings?)?|deprecated|retry(?:ing)?|skipp(?:ed|ing))(?![\w/-]))"
    r"|[a-z]Warning\b|^W<TIMESTAMP>"
)
_ALL_CLEAR = (
    r"(?i:\b(?:(?:0|no|without) (?:errors?|fail\w*|warnings?|skipped)"
    r"|(?:errors?|fail\w*|warnings?|skipped)[^\w\n]{1,3}(?:0|null|none|false|nil))\b)"
    # A check or a test that passed may have any word in its name.
    r"|^(?: *+(?:✓|✔|√|ok \d|--- PASS:|\[ +OK \]) ?.*"
    r"|.*(?:\.\.\. ?(?:ok|OK|yes)| exited with 0\.| PASSED(?: +\[.*\])?))$"
)
# Each of the above holds one of these, which are much quicker to find.
_MAYBE = (
    r"(?i:err|fa[it]|crit|severe|panic|sig[sabk]|emerg|not |ex[cip]|crash|abort|kill|timed|denied|refus|n't|unable"
    r'|status|output has|warn|depr|retry|skipp|traceb|segmentation|no such|undefined|make)|^[EFW!][< ]|" \d|\xe2\x9c'
)
_CALM_LEVEL = r"\b(?:WARN(?:ING)?|DEBUG|TRACE)\b|\bwarning:"


def alarms(table: Table, rows: Rows) -> dict[int, int]:
    """The alarm of each of these rows that is not PLAIN."""
    groups = list(set(map(table.group_of.__getitem__, rows)))
    shapes = Sheet([table.groups[group].layout.text.encode() for group in groups])
    suspect = {groups[index] for index in shapes.lines_with(_MAYBE)}
    rows = list(compress(rows, map(suspect.__contains__, map(table.group_of.__getitem__, rows)))) if suspect else []
    example = dict(zip(map(table.keys.__getitem__, rows), rows, strict=True))
    text = "\n".join(table.texts(list(example.values()))).encode()
    cleared = Sheet(compiled(_ALL_CLEAR).sub(b"", text).split(b"\n") if rows else [])
    found = dict.fromkeys(cleared.lines_with(_WARNING), WARNING)
    if troubled := cleared.lines_with(_TROUBLE):
        calm = cleared.lines_with(_CALM_LEVEL)
        found |= {index: WARNING if index in calm else TROUBLE for index in troubled}
    found |= dict.fromkeys(cleared.lines_with(_ERROR), ERROR)
    by_key = {key: found[index] for index, key in enumerate(example) if index in found}
    return {row: by_key[table.keys[row]] for row in rows if table.keys[row] in by_key}


def alarm_of_edit(before: int, after: int, edits: Sequence[Edit]) -> int:
    if after > before or after == ERROR:
        return after
    outcome = any(
        OUTCOME_WORD.search(f"{old} {new}") or "0" in (*old.split(), *new.split()) or _is_status(old, new)
        for old, new, _ in edits
    )
    return OUTCOME if outcome or before >= TROUBLE or before > after else after


def _is_status(old: str, new: str) -> bool:
    return bool(re.fullmatch(r"[2-5][0-2]\d [2-5][0-2]\d", f"{old} {new}")) and old[0] != new[0]
