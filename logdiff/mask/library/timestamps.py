"""Moments in time. A date alone is data, and stays."""

from logdiff.mask.library.fragments import CLOCK, LEVEL, MONTH, NOT_A_SETTING, ZONE
from logdiff.mask.rule import Rule, in_group

_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? +)?"
_EPOCH = r"(?:1[4-9]|20)\d{8}"
_TIME_NAME = (
    r"(?:(?i:time|stamp|date|epoch|epoch_?seconds?|now|since|until|created|updated|modified|started|expires)"
    r"|\b(?:ts?|at|iat|exp)|_at|At|_ts)"
)

RULES = in_group(
    "timestamps",
    Rule(
        "iso-timestamp",
        r"\d{4}[-/.][01]\d[-/.][0-3]\d(?!.00:00:00(?!\.0*[1-9])(?<=(?i:expires|expiry|until|due|cutoff)\W{1,4}.{19}))"
        rf"(?:(?:[T_:-]|,? {{1,2}}){CLOCK}|[T_ -][0-2]\d[-._][0-5]\d[-._][0-6]\d(?:[._]\d{{3,9}})?"
        rf"|[T ][0-2]\d:[0-5]\d){ZONE}",
        "<TIMESTAMP>",
        why="A date with the year first, and a time.",
        examples={
            "2026-06-14 18:36:30,120 GET /": "<TIMESTAMP> GET /",
            "at=2026-06-14T18:36:30.5+02:00": "at=<TIMESTAMP>",
        },
        near_misses=["licence expires 2030-01-01", "licence expires 2030-01-01T00:00:00Z"],
    ),
    Rule(
        "month-timestamp",
        rf"\b{_WEEKDAY}(?:{MONTH} +\d\d?,?(?: \d{{4}},?)?(?: at)? +"
        rf"|\d\d?[ /-]{MONTH}[ /-]\d{{2,4}}[ :]+|\d\d? {MONTH} )"
        rf"(?:{CLOCK}|[0-2]?\d:[0-5]\d(?: ?[AP]M)?){ZONE}(?: 20\d\d\b)?",
        "<TIMESTAMP>",
        why="A date with the month's name, and a time: syslog, HTTP, access logs, `date`, java.util.logging.",
        examples={
            "Mar  9 23:59:58 started": "<TIMESTAMP> started",
            "[30/Jun/2026:23:10:01 +0000]": "[<TIMESTAMP>]",
            "Date: Sun, 14 Jun 2026 18:36:30 GMT": "Date: <TIMESTAMP>",
        },
        near_misses=["released on Jun 14, 2026"],
    ),
    Rule(
        "numeric-timestamp",
        rf"20\d\d年\d\d?月\d\d?日 ?{CLOCK}|"
        rf"(?:(?<![\w./-])\d\d?[/.-]\d\d?(?:[/.-]\d{{2,4}})?,? {{1,2}}(?<!\d\.\d |\d\.\d\d |\b\d/\d )"
        rf"|\b\d\d?\.\d\d?\.\d{{2,4}},? |(?<=\b[IWEFD])(?:20\d\d)?[01]\d[0-3]\d "
        rf"|\b(?:20)?\d\d[01]\d[0-3]\d[ -] ?|\b[01]\d[0-3]\d/)"
        rf"{CLOCK}{ZONE}",
        "<TIMESTAMP>",
        why="A date in digits, and a time: US and European forms, glog, logcat.",
        examples={"06/14/2026 06:36:30 PM up": "<TIMESTAMP> up", "E0614 18:36:30.120456 up": "E<TIMESTAMP> up"},
        near_misses=["step 06/14 done"],
    ),
    Rule(
        "compact-timestamp",
        r"(?<!\d)20[12]\d(?:0[1-9]|1[0-2])[0-3]\d[T_.-]?[0-2]\d[0-5]\d[0-5]\d(?:\.\d{3,9}|\d{3})?Z?(?!\d)"
        r"(?<!\d-\d{14}|\.0\.\d{14})(?!_[A-Za-z](?<=(?i:migrat)[^\n]{15,80}))"
        r"|(?<=[\[:])[01]\d[0-3]\d/[0-2]\d[0-5]\d[0-6]\d\.\d{3,6}(?=:)",
        "<TIMESTAMP>",
        why="A date and a time without separators, as in file names.",
        examples={"wrote run_20260614-183630.json": "wrote run_<TIMESTAMP>.json"},
        near_misses=["image 20260614.1", "x/net v0.0.0-20260614183630"],
    ),
    Rule(
        "time-of-day",
        rf"(?=\d)(?<![\w.]|[\dA-Fa-f:]:)(?={CLOCK})(?!0:){NOT_A_SETTING}{CLOCK}{ZONE}(?![\dA-Fa-f]|:[\dA-Fa-f])",
        "<TIMESTAMP>",
        why="A time without a date.",
        examples={"18:36:30.120 up": "<TIMESTAMP> up"},
        near_misses=["mac 00:11:22:33:44:55", "runs daily at 02:30", "timeout=00:00:30"],
    ),
    Rule(
        "epoch",
        rf"(?={_EPOCH}|1\.[4-9]\d{{6}})(?<![A-Za-z\d]|\d\.)"
        rf"(?:{_EPOCH}(?:\.\d{{1,9}}|(?:\d{{3}}){{1,3}})(?<!(?i:size|bytes|count|seed|_id)\W{{1,4}}\d{{13,19}})"
        rf"|(?:^|(?<=[\w>][-_.]|\[| \(|{_TIME_NAME}\W{{1,4}})){_EPOCH}|(?<={_TIME_NAME}\W{{1,4}})1\.\d+[eE]\+?0?9)"
        r"(?![A-Za-z\d]| bytes)",
        "<TIMESTAMP>",
        why="Time since 1970. Whole seconds need a name beside them, as they look like any other number.",
        examples={'{"ts":1781462190.12}': '{"ts":<TIMESTAMP>}', "model-1781462190.bin": "model-<TIMESTAMP>.bin"},
        near_misses=["size=1610612736", "crc 1747273711"],
    ),
    Rule(
        "relative-time",
        r"\[(?:(?<=^.|kernel: .)\K *\d+\.\d{3,9}|(?<=^(?:INFO|WARN|ERRO|DEBU|FATA).)\K\d{4})(?=\])"
        rf"|(?=\d)(?<![\w.])(?:(?<= m=\+)\d+\.\d+|(?<=nanoOfSecond\":)\d+"
        rf"|(?=\d++ ++\[[^\]\n]{{1,80}}\] +{LEVEL}\b)(?<=^(?:<TIMESTAMP>)? {{0,12}})\d+"
        r"|\d+\.\d{1,3}(?= |$)(?<=^#\d{1,4} [\d.]{3,9})|\d+ (?:second|minute|hour|day|week|month)s? ago\b)"
        r"|(?:About an?|Less than a) (?:second|minute|hour) ago\b",
        "<ELAPSED>",
        why="Time since the start, or before now: the kernel, Go's monotonic clock, logrus, log4j, BuildKit.",
        examples={"[   12.345678] eth0 up": "[<ELAPSED>] eth0 up", "built 3 minutes ago": "built <ELAPSED>"},
        near_misses=["weights [0.125]", "[12] eth0 up"],
    ),
    Rule(
        "datetime-repr",
        r"\bdatetime\(\K20\d\d(?:, \d+){5,6}",
        "<TIMESTAMP>",
        why="Python's repr of a moment that is given to the second.",
        examples={"datetime(2026, 6, 14, 18, 36, 30, 120456)": "datetime(<TIMESTAMP>)"},
        near_misses=["datetime(2026, 6, 14, 0, 0)"],
    ),
)
