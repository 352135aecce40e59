"""How alarming a line is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from logdiff.mask.vocabulary import OUTCOME_WORD
from logdiff.report import Edit, Severity

# From the least to the most alarming.
PLAIN, WARNING, OUTCOME, TROUBLE, ERROR = range(5)
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "warning", "error", "error")

_ERROR = re.compile(
    r"\b(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC|FAIL(?:ED|URE)?|ERR!?|SIG(?:SEGV|ABRT|BUS|KILL))(?![\w=-]|\.\w)"
    r"|(?i:(?<![\w/.-])(?:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?:|\[(?:error|fatal|crit|emerg)\]"
    r"|(?:level|severity)\W{1,4}(?:error|fatal|crit|panic))"
    r"|^[EF]<TIMESTAMP>|^E {3}|^\s*not ok\b|Traceback \(most|\w(?:Error|Exception)(?::|$)"
    r"|Segmentation fault|panicked at|[✕✗✖] "
)
_TROUBLE = re.compile(
    r"(?i)(?<![\w/.-])(?:errors?|fail(?:ed|ures?|s|ing)?|exception|crash(?:ed)?"
    r"|abort(?:ed|ing)?|killed|timed out|denied|refused"
    r"|cannot|could not|couldn't|unable to|exit(?:ed with)? (?:code|status):? [1-9]\d*)(?![\w/-]|\.\w)"
    r"|(?:\" |status\W{1,3})5\d\d\b"
)
_WARNING = re.compile(
    r"(?i)(?<![\w/.-])(?:warn(?:ings?)?|deprecated|retry(?:ing)?|skipp(?:ed|ing))(?![\w/-])|[a-z]Warning\b|^W<TIMESTAMP>"
)
_ALL_CLEAR = re.compile(
    r"(?i)\b(?:0|no|without) (?:errors?|fail\w*|warnings?|skipped)\b"
    r"|\b(?:errors?|fail\w*|warnings?|skipped)\W{1,3}(?:0|null|none|false|nil)\b"
)
_CALM_LEVEL = re.compile(r"\b(?:WARN(?:ING)?|DEBUG|TRACE)\b|\bwarning:")


@lru_cache(4096)
def alarm(text: str) -> int:
    text = _ALL_CLEAR.sub("", text[:1000])
    if _ERROR.search(text):
        return ERROR
    if _TROUBLE.search(text):
        return WARNING if _CALM_LEVEL.search(text) else TROUBLE
    return WARNING if _WARNING.search(text) else PLAIN


def alarm_of_edit(old: str, new: str, edits: Sequence[Edit]) -> int:
    before, after = alarm(old), alarm(new)
    if after > before or after == ERROR:
        return after
    outcome = any(
        OUTCOME_WORD.search(f"{edit.old} {edit.new}")
        or "0" in (*edit.old.split(), *edit.new.split())
        or _is_status(edit)
        for edit in edits
    )
    return OUTCOME if outcome or before >= TROUBLE or before > after else after


def _is_status(edit: Edit) -> bool:
    return bool(re.fullmatch(r"[2-5][0-2]\d [2-5][0-2]\d", f"{edit.old} {edit.new}")) and edit.old[0] != edit.new[0]
