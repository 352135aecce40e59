"""Signs of progress, which depend on when the program happened to look."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import SHUFFLE_SEED
from logdiff.mask.rule import Rule, Site, in_group

_MARKS = r"[.*FESIsxX]*+"
_STOPWATCH = r"(?:[\d:]{5,8}|--:--:--)"


def _is_calm(site: Site) -> bool:
    return not re.search(r"(?i)(?:warning|error|failed)\W", "".join(site))


RULES = in_group(
    "progress",
    Rule(
        "progress-line",
        r"^(?:(?:remote: )?[A-Z][a-z]+ing (?:objects|deltas|files): +\d+%(?![^\n]*done)|Progress \(\d+\): "
        r"|\(Reading database \.\.\. (?:\d+%)?$|Received \d+ of \d+ \(\d\d?\.\d%\)"
        r"|(?:Analyzing|Loading): [^\n]{0,80}?packages? loaded"
        r"|[0-9a-f]{12}: (?:Waiting|Verifying Checksum|Downloading|Extracting)).*",
        action="drop",
        decide=_is_calm,
        why="A frame of Git, Maven, dpkg, Bazel or Docker on a line of its own, as when output is not a terminal.",
        examples={"Receiving objects:  42% (21/50)": ""},
        near_misses=["Receiving objects: 100% (50/50), done.", "coverage: 42%"],
    ),
    Rule(
        "go-test-turn",
        r"^=== NAME .*",
        action="drop",
        family="progress-line",
        why="Go names a parallel test again whenever another one has printed in between.",
        examples={"=== NAME  TestRoutes/admin": ""},
        near_misses=["=== RUN   TestRoutes/admin"],
    ),
    Rule(
        "progress-frames",
        r"^(?:\[[\d,]+ / [\d,]+\] |[^\[\n]{0,120}+\[=*+>?[ -]{2,200}+\] +[\d.]+ ?[kKMG]?i?[Bb] ?/).*",
        action="drop",
        family="progress-line",
        least=3,
        decide=_is_calm,
        why="A run of counters or of bars.",
        examples={"[1 / 9] a\n[4 / 9] b\n[7 / 9] c": ""},
        near_misses=["[500 / 500] rows imported"],
    ),
    Rule(
        "progress-bar",
        "",
        action="drop",
        family="progress-line",
        when=r"\d%\|",
        why="A frame of a bar that is drawn again further on. The last frame stays.",
        examples={"fit:  23%|██   | 28/120\nfit: 100%|█████| 120/120": "fit: 100%|█████| 120/120"},
        near_misses=["disk /data  48%|##   | 500G"],
    ),
    Rule(
        "spinner",
        r"(?<![^ \n])\xe2[\xa0-\xa3][\x80-\xbf](?= )",
        "<PROGRESS>",
        family="progress-counter",
        why="A lone Braille pattern is the frame at which a spinner happened to stop.",
        examples={"⠙ 13 files checked": "<PROGRESS> 13 files checked"},
        near_misses=["⠓⠑⠇⠇⠕ is hello"],
    ),
    Rule(
        "progress-counter",
        r"(?:^|^\[gw\d+\] )\[\K[ \d]{2}\d%(?=\])| \[\K(?: [ \d]\d|\d{3})%(?=\]$)"
        r"|^\[\K\d+(?=/\d+\] (?:Building|Compiling|Linking|Generating|CXX|CC|AR|LINK) )"
        r"|^ *\d+(?=/\d+ +(?:Test +#|\S[^\n]{0,200}? (?:OK|FAIL|SKIP|TIMEOUT|EXPECTEDFAIL) +\d))",
        "<PROGRESS>",
        why="How far a build or a test run had come when a job finished.",
        examples={
            "[ 23%] Building a.o": "[<PROGRESS>] Building a.o",
            "[3/17] Linking app": "[<PROGRESS>/17] Linking app",
        },
        near_misses=["[3/17] retry", "coverage 23%", "battery [95%]"],
    ),
    Rule(
        "job-counter",
        r"^\[ *\K\d+(?=/\d+\] )",
        "<PROGRESS>",
        family="progress-counter",
        least=3,
        why="Which of so many jobs this one was, on line after line.",
        examples={"[1/3] a\n[2/3] b\n[3/3] c": "[<PROGRESS>/3] a\n[<PROGRESS>/3] b\n[<PROGRESS>/3] c"},
        near_misses=["[2/3] retry"],
    ),
    Rule(
        "failure-number",
        r"^ *\K\d+(?=\) [A-Za-z])",
        "<PROGRESS>",
        family="progress-counter",
        when=SHUFFLE_SEED,
        why="A runner that shuffles its tests numbers their failures in the order in which it met them.",
        examples={"Randomized with seed 41\n  2) Failure:": "Randomized with seed <SEED>\n  <PROGRESS>) Failure:"},
        near_misses=["  2) Failure:"],
    ),
    Rule(
        "test-marks",
        rf"^[.*]++(?=[A-Za-z])|[.*]++(?={_MARKS}(?:$| +\[))",
        kind="spelling",
        family="progress-counter",
        decide=lambda site: site.follows(rf"^(?:\S+\.py )?{_MARKS}"),
        when=SHUFFLE_SEED,
        why="The dots of shuffled tests that did not fail. The runner counts them at the end.",
        examples={"Randomized with seed 41\n..cache warm\n.F..": "Randomized with seed <SEED>\ncache warm\nF"},
        near_misses=["..cache warm", ".F.."],
    ),
    Rule(
        "progress-estimate",
        rf"\[\K{_STOPWATCH}(?:<(?:{_STOPWATCH}|\?)|(?=, +[\d.?]++\w++/\w))(?:, +[\d.?]++ ?\w++/\w+)?"
        rf"|^ *\d{{1,3}}(?: +[\d.]+[kMG]?){{7}}(?: +{_STOPWATCH}){{3}} +[\d.]+[kMG]?",
        "<PROGRESS>",
        why="The elapsed and remaining time of tqdm's bar, and curl's meter.",
        examples={"120/120 [00:04<00:00, 27.12it/s]": "120/120 [<PROGRESS>]"},
        near_misses=["slice [10:20]"],
    ),
)
