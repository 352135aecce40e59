"""Amounts that a run may have measured. The words around one only hint at what it is; its value decides."""

from __future__ import annotations

import re

from logdiff.mask import quantities
from logdiff.mask.library.fragments import DECIMAL, DURATION, IS, NUMBER, NUMBER_START
from logdiff.mask.library.stance import RATE_NAME, TIME_NAME, USAGE_NAME, is_over, stance
from logdiff.mask.rule import Kind, Rule, Site, in_group

_UNIT_NAME = r"[-_ ]s|[-_ ]?(?:time|[mnu]s|secs?|seconds|millis|micros|[km]b|bytes|avg|mean|p\d\d)"
_UNIT = rf"(?:{_UNIT_NAME})?(?: ?[(\[][\w/%µ]{{1,8}}[)\]])?"
_SHARED_UNIT = r"(?:[=/,+][\w.=/,+]{0,80}?|/ +| (?:±|\+/?-) )\d[\d.]* ?(?:[mnu]?s|[GTM]FLOPS)\b|[^\s()]{0,80}\] seconds"
_SIZE = r"(?: ?(?:[kKMGT]i?[Bb]?|[km]b|B|bytes)\b)"
_CONFIGURED = r"max|min|target|expected|lease|limit|timeout|allowed|default|video|audio|clip|token|cache|lock"


def _duration(site: Site) -> Kind | bool:
    # In brackets at the start of a line it is the log's own clock, which may be a simulation's.
    if site.follows(r"[A-Za-z]-|%|\b[a-z]?id=") or (site.before.rstrip() == "[" and site.after.startswith("]")):
        return False
    kind = "measured" if site.before.endswith(" in ") and re.fullmatch(r"0+\.0+ms", site.value) else stance(site)
    # Minutes and hours without a word for them may as well be metres, millicores or megabytes.
    return kind if kind == "measured" or not re.fullmatch(r"[\d.,]+[hm]", site.value) else "setting"


def _stopwatch(site: Site) -> Kind | bool:
    if (re.fullmatch(r"[\W\d]*", site.before) and site.value.count(":") == 2) or site.precedes(r" ?[AaPp][Mm]\b"):
        return False  # a clock
    if site.follows(r"(?:\ds \(|\d ?[-+])") or (site.before.endswith("[") and len(site.value) <= 5):
        return False  # a part of a duration, of a zone or of a slice
    kind = stance(site)
    named = kind != "amount" or site.follows(r"(?i)duration\W+")
    of_a_day = site.value.count(":") == 2 and site.follows(r"(?i)(?:\btime|\bat|\beta|after)\W+|[(\[]|ing ")
    by_form = re.fullmatch(r"0:00:00(?:\.0+)?|0+:00\.0+", site.value)
    return kind if (named and not of_a_day and (kind == "measured" or len(site.value) > 5)) or by_form else False


def _rate(site: Site) -> Kind:
    return "setting" if stance(site) == "setting" else "amount"


def _named_number(site: Site) -> Kind | bool:
    if site.follows(rf"(?i)(?:{_CONFIGURED})[-_ ]\w+\W{{1,4}}"):
        return False
    may_be_set = site.follows(rf"(?i)(?:\bduration|{RATE_NAME})\W+")
    return "amount" if may_be_set else "measured"


STOPWATCHES = in_group(
    "measurements",
    Rule(
        "occasional-duration",
        r"^[ \t]*+(?:✓|✔|√|✕|✗|PASS|FAIL) [^\n]{1,400}\K \(\d+(?:\.\d+)? ?m?s\)$"
        r"|(?:\d s|>)\K, estimated (?:\d+ s|<DURATION>)$",
        kind="spelling",
        why="Jest, Mocha and their kin print a test's time only when it was slow, and an estimate only at times.",
        examples={"  ✓ adds (1 ms)": "  ✓ adds"},
        near_misses=["  ✓ adds (2 cases)"],
    ),
    Rule(
        "clock-duration",
        r"(?=\d)(?<![\w.]|\d:|\d[ ,]|\d, |\d  )\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: (?:min|h)\b)?(?![\d:])",
        "<DURATION>",
        decide=_stopwatch,
        why="A time in the form of a stopwatch.",
        examples={"delta 0:00:00.007068": "delta <DURATION>", "Time: 00:01.250": "Time: <DURATION>"},
        near_misses=["ratio 1:10", "timeout=0:00:30"],
    ),
)

RULES = in_group(
    "measurements",
    Rule(
        "rate",
        rf"{NUMBER_START}{NUMBER}(?: ?(?:[kKMG] |(?<= )[a-z]{{3,16}}(?<!s) )?[A-Za-z()]{{1,16}}"
        r"(?:/(?:s|sec|second|min|ms)| per (?:second|sec))"
        r"| ?(?:[mnu]|µ)?s/(?:it|op|step|batch|iter|epoch|sample)"
        r"| /sec|[kKM]?(?:/s(?:ec)?| ?(?:[kMG]bps|[qrtf]ps|[GTM]FLOP[Ss])))\b(?!=)",
        "<RATE>",
        decide=_rate,
        unless=re.compile(r"\d5\D+").fullmatch,  # as round as 60 is
        why="An amount per unit of time, or a time per step. The unit goes too, as it scales with the value.",
        examples={"read at 191.9 KiB/s": "read at <RATE>", "35804 ns/op": "<RATE>", "5817 useful rows/s": "<RATE>"},
        near_misses=["rate limit 100 req/s", "3 allocs/op", "37 files MB/s"],
    ),
    Rule(
        "open-duration",
        rf" (?:in|after) \K(?=\d+ ?(?:s|min)){DURATION}",
        "<DURATION>",
        "measured",
        family="duration",
        decide=lambda site: stance(site) == "measured" and not is_over(site.before),
        unless=bool,
        why="Masks nothing. Whole seconds in which something happens may be a plan, if no word says that it has.",
        examples={"autoboot in 10 seconds, or ready in 12s": "autoboot in 10 seconds, or ready in <DURATION>"},
        near_misses=["redial after 8s"],
    ),
    Rule(
        "duration-after",
        rf" after \K(?=\d+ ?(?:s|min)){DURATION}",
        "<DURATION>",
        "measured",
        family="duration",
        decide=lambda site: stance(site) == "measured",
        unless=lambda text: (quantities.number(text) or 0) % 5 == 0,
        why="What happened after a multiple of five seconds more likely met a limit than a stopwatch.",
        examples={"ready after 12s": "ready after <DURATION>"},
        near_misses=["released after 600s"],
    ),
    Rule(
        "duration",
        rf"{NUMBER_START}{DURATION}(?: \(\d+:\d\d:\d\d\))?|\bPT(?:\d+H)?(?:\d+M)?{DECIMAL}S\b",
        "<DURATION>",
        decide=_duration,
        why="A time with its unit, however it is spelled. A round one stays, unless the line says it was measured.",
        examples={"indexed 4 files in 870ms": "indexed 4 files in <DURATION>", "done in 1m 3s": "done in <DURATION>"},
        near_misses=["timeout=30s", "retrying in 5 seconds", "polling every 500ms", "locked for 30 minutes", "on k8s"],
    ),
    Rule(
        "named-measurement",
        rf"(?:(?<![A-Za-z])|(?=[A-Z])(?<=[a-z]))(?i:{TIME_NAME}|{RATE_NAME})(?i:{_UNIT})(?:{IS}| +(?=\d+\.\d))"
        rf"\K{NUMBER}x?(?![\w:/-]|\.\d| ?(?:hours?|days?)\b)",
        "<NUM>",
        decide=_named_number,
        why="A number whose name says that it is a time or a rate.",
        examples={"duration_ms: 10.01": "duration_ms: <NUM>", "Latency (us): 8.41": "Latency (us): <NUM>"},
        near_misses=["max_duration=30", "latency: N/A", "learning_rate=0.01", "runtime: 3.11.7", "qps=500"],
    ),
    Rule(
        "named-decimal",
        rf"(?:(?<![A-Za-z])(?i:time|real|user|sys|cpu|wall|secs?|seconds|[mnu]s){IS}(?=\d+\.\d\d|\d+\.\d+e-)"
        rf"|\b(?:real|user|sys) +(?=\d+\.\d\d)|\b(?:in|after|time) (?=\d+\.\d{{3}})|running for (?=\d+\.\d))"
        rf"\K{NUMBER}(?![\w:/-]|\.\d)",
        "<NUM>",
        "amount",
        family="named-measurement",
        why="A vaguer name is enough for a number with many decimals.",
        examples={"real 0.42": "real <NUM>"},
        near_misses=["user=42", "balance after 75.000"],
    ),
    Rule(
        "access-log-time",
        r'HTTP/[\d.]+" \d{3} (?:\d+|-) (?:"[^"\n]*+" "[^"\n]*+" \K\d+(?:\.\d+)?(?=$| [A-Za-z"<])|\K\d+\.\d{3,}$)'
        r"|\] \S+ \S+/\S+ \K\d+(?:/\d+){1,3}/\+?\d+(?= \+?\d+ )",
        "<NUM>",
        "measured",
        why="How long a request took: the one number after the combined log format, and HAProxy's timers.",
        examples={'"GET / HTTP/1.1" 200 16 "-" "curl" 560': '"GET / HTTP/1.1" 200 16 "-" "curl" <NUM>'},
        near_misses=['"GET / HTTP/1.1" 200 16'],
    ),
    Rule(
        "resource-usage",
        rf"(?<![A-Za-z])(?:(?i:{USAGE_NAME}{_UNIT})(?:{IS}| +)|(?i:memory|mem|cpu){IS}(?=\d+\.\d+ ?[%kKMG]|\d+%|\d+M/))"
        rf"\K{NUMBER}(?:{_SIZE}|%|(?! [a-z]+s\b))(?:(?:/|, )\d+(?:\.\d+|M)){{0,2}}",
        "<NUM>",
        "amount",
        why="Memory and processor use.",
        examples={"peak_rss=48.2MB": "peak_rss=<NUM>", "cpu: 93%": "cpu: <NUM>"},
        near_misses=["memory: 512M", "max_rss=2048MB", "wrote 48.2MB", "heap usage: 16 allocs"],
    ),
    Rule(
        "time-command",
        r"\b\d[\d.]{0,12}+(?=(?:user|system|%CPU|maxresident|avgtext|avgdata|inputs|outputs|major|minor)\b)"
        r"|\b\d+(?= wallclock secs)|\b\d++\.\d+ usr [^()\n]{1,80} CPU(?=\))",
        "<NUM>",
        family="resource-usage",
        why="What GNU time and Perl's Benchmark print.",
        examples={"0.42user 0.01system": "<NUM>user <NUM>system"},
        near_misses=["42 users"],
    ),
    Rule(
        "timing-breakdown",
        rf"{NUMBER_START}(?:\d++\.\d++(?={_SHARED_UNIT})"
        r"|(?<=\[)[\d,]+(?=\] m(?:illisecond)?s\b)|(?<=s ± |s \+/- )\d[\d.]*|(?<= <)\d+\.\d{6}(?=>$))"
        r"|^Benchmark\S+[ \t]+\K\d+(?=[ \t]+[\d.]+ ns/op)|\d\.\.\K\d+\.\d+(?= rows=\d+ loops)",
        "<NUM>",
        "measured",
        why="Numbers that share a time's unit, and the times that strace and Go's benchmarks print without one.",
        examples={
            "rtt min/max = 0.03/0.05 ms": "rtt min/max = <NUM>/<DURATION>",
            "close(3) = 0 <0.000006>": "close(3) = 0 <<NUM>>",
        },
        near_misses=["version 1.5/2.0"],
    ),
    Rule(
        "table-measurement",
        "",
        "<NUM>",
        "measured",
        why="A table's cell under a heading that names a time, a rate or resource use.",
        examples={"Trials | Latency (us)\n     4 |       8.4162": "Trials | Latency (us)\n     4 | <NUM>"},
        near_misses=["Trials | Weight\n     4 |   0.25"],
    ),
)
