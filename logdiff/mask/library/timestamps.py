"""Moments in time. The one in a line's header is the log's clock, and the others are judged by it."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import CLOCK, MONTH, ZONE
from logdiff.mask.rule import Kind, Rule, Site, in_group
from logdiff.mask.vocabulary import LEVEL, SHORT_LEVEL

_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? +)?"
_THEN = r"(?:,? {1,2}| - | at )"  # between a date and its time
_CLOCK_FIELD = r'(?:"(?:@?timestamp|time|ts?|asctime|datetime|@t)": ?"?|(?:^| )(?:timestamp|time|ts?)="?)'
_HEADER = rf"(?:\W|\d|\b[A-Z](?![A-Za-z])|\b(?:{SHORT_LEVEL})\b|(?i:{LEVEL})\b|\[[^\]]*\]|^[\w.-]+ +\| )*+"
_TIME_NAME = (
    r"(?:(?i:time|stamp|date|epoch|epoch_?seconds?|_sec|now|since|until|created|updated|modified|started|expires)"
    r"|\b(?:ts?|at|iat|exp)|_at|At|_ts)\W{1,4}"
)


def _clock_or_time(site: Site) -> Kind:
    in_header = site.follows(f"^{_HEADER}") and not site.follows(r"\d:\d\d:\d\d.*|['\"]")
    return "clock" if in_header or site.follows(_CLOCK_FIELD) else "time"


def _epoch(site: Site) -> Kind | bool:
    """Whole seconds need a name or a place, as they look like any other number."""
    if site.follows(r"(?i)(?:size|bytes|count|seed|_id)\W{1,4}") or site.after.startswith(" bytes"):
        return False
    placed = site.follows(rf"^|\w[-_.]|\[$|{_TIME_NAME}")
    return _clock_or_time(site) if placed or len(site.value) > 10 else "date"


def _compact(site: Site) -> Kind | bool:
    """Migrations are numbered in this form too."""
    return "migrat" not in site.before.lower() and ("time" if site.before.strip("[") else "clock")


def _is_no_epoch(text: str) -> bool:
    return not re.match(r"1\.?[4-9]|20", text) or text.endswith("00000000000")


RULES = in_group(
    "timestamps",
    Rule(
        "midnight",
        rf"\d{{4}}[-/.]\d\d[-/.]\d\d[T ]00:00:00(?:\.0+)?(?!\d|[.,]\d){ZONE}",
        "<TIMESTAMP>",
        "time",
        family="iso-timestamp",
        exact=True,
        when="00:00:00",
        why="Midnight is a date in disguise, so it is data even where a clock would stand.",
        examples={"2026-06-14 00:00:00 up\n2026-06-14 00:00:01 on": "<TIMESTAMP> up\n<TIMESTAMP> on"},
        near_misses=["2025-01-01 00:00:00 | 40 orders"],
    ),
    Rule(
        "iso-timestamp",
        rf"\d{{4}}[-/.:]\d\d[-/.:]\d\d(?:(?:[T_:-]|{_THEN}){CLOCK}|[T_ /-]\d\d[-._]\d\d[-._]\d\d(?:[._]\d{{3,9}})?"
        rf"|[T_]\d{{6}}(?:\.\d+)?|[T ]\d\d:\d\d|T\d\d[-._]\d\d){ZONE}",
        "<TIMESTAMP>",
        decide=_clock_or_time,
        why="A date with the year first, and a time.",
        examples={
            "2026-06-14 18:36:30,120 GET /": "<TIMESTAMP> GET /",
            "at=2026-06-14T18:36:30.5+02:00": "at=<TIMESTAMP>",
            "wrote out/2026-06-14/18-36-30/job-2026-06-14T18.36": "wrote out/<TIMESTAMP>/job-<TIMESTAMP>",
        },
        near_misses=["licence expires 2030-01-01", "licence expires 2030-01-01T00:00:00Z"],
    ),
    Rule(
        "weekday",
        r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?=\d{4}-\d\d-\d\d[ T]\d|<TIMESTAMP)",
        kind="spelling",
        family="iso-timestamp",
        why="The day of the week says nothing that the date after it does not.",
        examples={"since Mon 2026-06-15 18:36:30 UTC": "since <TIMESTAMP>"},
        near_misses=["runs on Mon and Tue"],
    ),
    Rule(
        "month-timestamp",
        rf"\b{_WEEKDAY}(?:{MONTH} +\d\d?,?(?: \d{{4}},?)?(?: at)? +"
        rf"|\d\d?[ /-]{MONTH}(?:(?:[/-]\d{{2,4}}| \d{{4}})[ :]+| ))"
        rf"(?:{CLOCK}|\d?\d:\d\d(?: ?[AP]M)?){ZONE}(?: \d{{4}}(?![\d:.]| [A-Z]{{4}})(?: GMT)?)?",
        "<TIMESTAMP>",
        decide=_clock_or_time,
        why="A date with the month's name, and a time: syslog, HTTP, access logs, `date`, java.util.logging.",
        examples={
            "Mar  9 23:59:58 started": "<TIMESTAMP> started",
            "[30/Jun/2026:23:10:01 +0000]": "[<TIMESTAMP>]",
            "Date: Sun, 14 Jun 2026 18:36:30 GMT": "Date: <TIMESTAMP>",
            "root 42 Jun 14 18:36 a.txt": "root 42 <TIMESTAMP> a.txt",
        },
        near_misses=["released on Jun 14, 2026"],
    ),
    Rule(
        "numeric-timestamp",
        r"(?:\d{4}年\d\d?月\d\d?日 ?|(?<![\w./-])(?:\d\d?[/.-]\d\d?[/.-]\d{2,4}|\d\d[/-]\d\d|\d\d \d\d \d{4})"
        rf"{_THEN}"
        rf"|(?<=\b[IWEFD])(?:\d{{4}}){{1,2}} |\b(?:\d\d)?\d{{6}}[ -] ?|\b\d{{4}}/){CLOCK}(?::\d\d?(?![\d:]))?{ZONE}"
        r"|\d{4}年\d\d?月\d\d?日 ?\d\d?(?:时|時)\d\d分\d\d秒",
        "<TIMESTAMP>",
        decide=_clock_or_time,
        why="A date in digits, and a time: US and European forms, glog, logcat.",
        examples={"06/14/2026 06:36:30 PM up": "<TIMESTAMP> up", "E0614 18:36:30.120456 up": "E<TIMESTAMP> up"},
        near_misses=["step 06/14 done"],
    ),
    Rule(
        "time-of-day",
        rf"(?=\d)(?<![\w.]|[\dA-Fa-f:]:|\ds \(){CLOCK}{ZONE}(?![\dA-Fa-f]|:[\dA-Fa-f])",
        "<TIMESTAMP>",
        decide=_clock_or_time,
        why="A time without a date.",
        examples={"18:36:30.120 up": "<TIMESTAMP> up"},
        near_misses=["mac 00:11:22:33:44:55", "runs daily at 02:30", "runs daily at 02:30:00"],
    ),
    Rule(
        "relative-time",
        r"(?:^|kernel: )\[\K *\d+\.\d{3,9}(?=\])|^(?:INFO|WARN|ERRO|DEBU|FATA)\[\K\d{4}(?=\])| m=\+\K\d+\.\d+"
        r"|^#\d+ \K\d+\.\d{1,3}(?= |$)|(?:nanoOfSecond\":|tv_nsec[=:] ?)\K\d+",
        "<ELAPSED>",
        why="Time since the start: the kernel, logrus, Go's monotonic clock, BuildKit.",
        examples={"[   12.345678] eth0 up": "[<ELAPSED>] eth0 up"},
        near_misses=["weights [0.125]", "[12] eth0 up"],
    ),
    Rule(
        "time-ago",
        r"\b(?:\d+|About an?|Less than a) (?:second|minute|hour|day|week|month)s? ago\b",
        "<ELAPSED>",
        family="relative-time",
        why="Time before now.",
        examples={"built 3 minutes ago": "built <ELAPSED>"},
        near_misses=["3 commits ago"],
    ),
    Rule(
        "datetime-repr",
        r"\bdatetime\(\K\d{4}(?:, \d+){5,6}",
        "<TIMESTAMP>",
        "time",
        why="Python's repr of a moment that is given to the second.",
        examples={"datetime(2026, 6, 14, 18, 36, 30, 120456)": "datetime(<TIMESTAMP>)"},
        near_misses=["datetime(2026, 6, 14, 0, 0)"],
    ),
)

# These look like any other number, so rules with more to go by come first.
IN_DIGITS = in_group(
    "timestamps",
    Rule(
        "compact-timestamp",
        r"(?<!\d|\d[-.])\d{8}(?:[T_.-]?\d{6}(?:\.\d{3,9}|\d{3})?|[T_-]\d{4})Z?(?!\d)",
        "<TIMESTAMP>",
        decide=_compact,
        unless=lambda text: not re.match(r"20[12]\d[01]\d[0-3]\d\D?[0-2]\d[0-5]", text),
        why="A date and a time without separators, as in file names.",
        examples={"wrote run_20260614-183630.json": "wrote run_<TIMESTAMP>.json", "at 20260614-1836": "at <TIMESTAMP>"},
        near_misses=["image 20260614.1", "x/net v0.0.0-20260614183630"],
    ),
    Rule(
        "epoch",
        r"(?=\d)(?<![A-Za-z\d]|\d\.|[ {(\[=]-)"
        r"(?:\d{10}(?:\.\d{1,9}|(?:\d{3}){0,3})|\d\.\d{6,}[eE]\+?\d?\d)(?![A-Za-z\d])",
        "<TIMESTAMP>",
        decide=_epoch,
        unless=_is_no_epoch,
        why="Time since 1970. Whole seconds need a name beside them, or to follow the log's clock.",
        examples={'{"ts":1781462190.12}': '{"ts":<TIMESTAMP>}', "model-1781462190.bin": "model-<TIMESTAMP>.bin"},
        near_misses=["size=1610612736", "crc 1747273711"],
    ),
    Rule(
        "month-date",
        rf"\b{_WEEKDAY}(?:\d\d? {MONTH}|{MONTH} \d\d?,) \d{{4}}\b",
        "<DATE>",
        "date",
        family="date",
        why="The date of the run, with the month's name.",
        examples={"2026-06-14 18:36:30 r6 of Sun, 14 Jun 2026": "<TIMESTAMP> r6 of <DATE>"},
        near_misses=["released on Jun 14, 2026"],
    ),
    Rule(
        "date",
        r"(?=\d)(?<![\d.])(?:\d{4}[-/.]\d\d[-/.]\d\d|(?<![A-Za-z])\d{8}(?![A-Za-z]))(?!\d|\.\d)",
        "<DATE>",
        "date",
        unless=lambda text: not text.startswith(("19", "20")),
        why="The date of the run, as the log's clock or its other times show it. Any other date is data.",
        examples={"2026-06-14 18:36:30 wrote 2026-06-14.tar": "<TIMESTAMP> wrote <DATE>.tar"},
        near_misses=["wrote 2026-06-14.tar"],
    ),
)
