"""What the words around an amount say that it is: a setting, a plan or a measurement."""

from __future__ import annotations

import re
from collections.abc import Sequence

from logdiff.mask import quantities
from logdiff.mask.library.fragments import IS, NUMBER, SMALL_UNIT
from logdiff.mask.rule import Kind, Site
from logdiff.mask.vocabulary import LEVEL, MEASURING_WORDS, OUTCOME_WORD

_SETTING = (
    r"time[-_ ]?outs?|interval|period|ttl|limit|deadline|threshold|budget|quota|expir[a-z]{1,5}|lifetime|retention"
    r"|keep[-_ ]?alive|max[-_ ]?age|grace|cool[-_ ]?down|debounce|lease|window|frequency|granularity|resolution"
    r"|capped|throttled"
)
_PLAN = (
    r"every|sleep|sleeping|waiting|delay|delaying|back[-_ ]?off|backing off|retry|retrying|again|reconnecting|next"
    r"|timed out|within|than|up to|exceed[a-z]{0,3}|valid|heartbeat|poll|polling|target|(?:max|min)[-_ ]?[a-z]{3,12}"
)
_THEN = (
    r"""(?:[-_ ]?(?:ms|secs?|seconds|millis|duration|time)|(?:\.|"?: ?\{"?)[a-z]{2,12})?"""
    r"""(?: (?:of|is|to|set to|in|for|after|at))?[ =:("'\[]{1,4}"""
)
_OVER = r"(?i)\b(?:ready|complete|built|ran|sent|read|wrote|written|found|made|got|took|healthy|total)\b"

# The names of measured quantities, in fields and in the headings of tables.
TIME_NAME = (
    r"(?:elapsed|duration|latency|took|uptime|runtime|rtt|u?rt|dur|[us]time|time[-_ ]?(?:taken|spent|elapsed|ms|us|ns)"
    r"|(?:response|request|exec|execution|run|wall|cpu|real|user|sys|system|total|processing|query|build|load|compile"
    r"|wait|self|cum|tot)[-_ ]?time)"
)
RATE_NAME = r"(?:speed|throughput|[qrtf]ps|[gtm]flops|iops|[a-z]{1,16}+(?:[-_ ]per[-_ ]s(?:ec(?:ond)?)?| ?/ ?s(?:ec)?))"
USAGE_NAME = (
    r"(?:(?:max|peak|vm)?[-_ ]?rss|(?:peak|used|free|available|resident)[-_ ]?(?:mem|memory|heap)"
    r"|(?:cpu|mem|memory|heap)[-_ ]?(?:usage|used|use|peak|percent)|load average|maximum resident set size)"
)


def stance(site: Site) -> Kind:
    """What the words around an amount say that it is."""
    if site.follows(rf"(?i)(?:{'|'.join(MEASURING_WORDS)})(?:[-_ ]?time)?\W{{1,4}}"):
        return "measured"
    if site.follows(rf"(?:(?<![a-z])|(?=[A-Z]|time|interval))(?i:{_SETTING}){_THEN}"):
        return "setting"
    if site.precedes(rf"(?i) (?:{_SETTING})\b(?![=:])"):
        return "setting"
    if site.follows(f"(?i:{_PLAN}){_THEN}") or site.follows(r"[a-z]{3}ing (?:for )?") or site.precedes(" before "):
        return "planned"
    if site.before.endswith((" in ", " after ", "(in ")):
        clause = re.split(r"[,;] |: (?=\w+ \w)", site.before)[-1]
        # "Ready after 2s" is round as a rule, while a stopwatch seldom shows round milliseconds.
        may_be_set = clause.endswith(" after ") and not _has_ended(clause) and re.search(r"\.000|ms", site.value)
        return "planned" if _looks_ahead(clause) else "amount" if may_be_set else "measured"
    beside_a_result = site.before.endswith((" (", " [", "+")) or site.precedes(r"\W{0,2}(?:elapsed|passed|ago|total)\b")
    timed = site.follows(rf"(?i)(?:\b(?:time|eta|real|user|sys)|(?!dur){TIME_NAME}(?<!duration))\W+")
    if beside_a_result or timed:
        return "measured"
    return "planned" if site.follows(rf"(?i)\b(?:{_PLAN}|{_SETTING})(?: [a-z]+(?<!ed)){{1,3}}:? ") else "amount"


def _looks_ahead(clause: str) -> bool:
    """As "restarting in 5s" and "expires in 5s" do, while "restarted in 5s" and "4 files in 5s" look back."""
    if re.search(r"\b[a-z]{3,}s (?:in|after) $", clause) and "0" not in clause[-30:]:
        return True
    is_ongoing = re.search(rf"(?i)\b(?:\w{{2,}}ing|will|{_PLAN})\b(?<!warning)", clause)
    return bool(is_ongoing) and not _has_ended(clause)


def _has_ended(clause: str) -> bool:
    return bool(re.search(r"(?i)ed\b|done", clause))


def is_over(before: str) -> bool:
    """Whether the clause tells of a result: a verb in the past, an outcome, or how many things were done."""
    clause = re.sub(LEVEL, "", re.split(r"[,;] ", before[-80:])[-1])
    is_a_count = re.search(r"(?<![#:.\d])0+ [A-Za-z]", clause) and clause.endswith(" in ")
    return _has_ended(clause) or bool(is_a_count or OUTCOME_WORD.search(clause) or re.search(_OVER, clause))


def has_a_unit_of_time(before: str, values: Sequence[str], after: str) -> bool:
    """Whether the unit ends the name of these numbers, or stands a word away. That is too little to mask them."""
    site = Site(before, values[0], after)
    if not all(re.fullmatch(NUMBER, value) for value in values) or stance(site) in ("setting", "planned"):
        return False
    in_name = site.follows(rf"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:{SMALL_UNIT})(?<![^a-z]s)(?<!^s)\)?{IS}")
    is_apart = site.precedes(rf" [A-Za-z]+ (?:{SMALL_UNIT})\b(?<! s)")
    return (in_name or is_apart) and not _are_chosen(values)


def _are_chosen(values: Sequence[str]) -> bool:
    in_hundreds = any(re.fullmatch(r"\d+00", value) for value in values)
    return in_hundreds or all(len(value) > 1 and quantities.could_be_chosen(value) for value in values)
