"""What a run measured about itself. What it was configured with looks alike, and stays."""

from logdiff.mask.library.fragments import DECIMAL, IS, NOT_A_SETTING, NUMBER, NUMBER_START
from logdiff.mask.rule import Rule, in_group

_SMALL_UNIT = r"(?:(?:[mnu]|µ|μ)?s(?:ecs?)?|(?:milli|micro|nano)?seconds?(?:\(s\))?|millis|micros|nanos)"
_LARGE_UNIT = r"(?:min(?:ute)?s?|h(?:ou)?rs?)"
DURATION = (
    rf"(?:\d{{1,3}}(?:[dhm] ?| ?{_LARGE_UNIT},? (?:and )?)(?=\d)){{0,3}}"
    rf"(?:{NUMBER} ?(?:{_SMALL_UNIT}|{_LARGE_UNIT}(?! +\d|:))|(?:(?<=\d[dh])|(?<=\d[dh] ))\d\d?[hm]"
    rf"|\d\d:\d\d (?:min|h))(?![\w=]|/[a-z]|-[a-z])"
)
_SIZE = r"(?: ?(?:[kKMGT]i?[Bb]?|[km]b|B|bytes)\b)"
_PER_TIME = r"(?:/(?:s|sec|second|min|ms)| per (?:second|sec))\b"

# The names of measured quantities, in fields and in the headings of tables.
TIME_NAME = (
    r"(?:elapsed|duration|latency|took|uptime|runtime|rtt|u?rt|dur|[us]time"
    r"|(?:response|request|exec|execution|run|wall|cpu|real|user|sys|system|total|processing"
    r"|query|build|load|compile|wait|self|cum|tot)[-_ ]?time"
    r"|time[-_ ]?(?:taken|spent|elapsed|ms|us|ns))"
)
RATE_NAME = r"(?:speed|throughput|[qrtf]ps|[gtm]flops|iops|[a-z]{1,16}+(?:[-_ ]per[-_ ]s(?:ec(?:ond)?)?|/s(?:ec)?))"
USAGE_NAME = (
    r"(?:(?:max|peak|vm)?[-_ ]?rss|(?:peak|used|free|available|resident)[-_ ]?(?:mem|memory|heap)"
    r"|(?:cpu|mem|memory|heap)[-_ ]?"
    r"(?:usage|used|use|peak|percent)|load average|maximum resident set size)"
)
_UNIT_SUFFIX = (
    r"(?:[-_ ]s|[-_ ]?(?:time|[mnu]s|secs?|seconds|millis|micros|[km]b|bytes"
    r"|avg|mean|p\d\d))?(?: ?[(\[][\w/%µ]{1,8}[)\]])?"
)
_NOT_CONFIGURED = (
    r"(?<!(?i:max|min|target|expected|lease|limit|timeout|allowed|default|video"
    r"|audio|clip|token|cache|lock)[-_ ]\w{2,24}\W{1,4})"
)

RULES = in_group(
    "measurements",
    Rule(
        "occasional-duration",
        r"^[ \t]*+(?:✓|✔|√|✕|✗|PASS|FAIL) [^\n]{1,400}\K \(\d+(?:\.\d+)? ?m?s\)$",
        why="Jest, Mocha and their kin print a test's time only when it was slow.",
        examples={"  ✓ adds (1 ms)": "  ✓ adds"},
        near_misses=["  ✓ adds (2 cases)"],
    ),
    Rule(
        "rate",
        rf"{NUMBER_START}(?=[\d.,e+]{{1,32}}+ ?[A-Za-zµ(])"
        rf"(?=(?:{NUMBER}) ?[\w()]{{1,16}}(?: \w{{1,16}})?(?:/| per )){NOT_A_SETTING}"
        rf"{NUMBER} ?(?:(?:[kKMG] )?[A-Za-z()]{{1,16}}{_PER_TIME}"
        rf"|(?:[mnu]|µ)?s/(?:it|op|step|batch|iter|epoch|sample)\b)"
        rf"|{NUMBER_START}{NUMBER}[kKM]?(?:/s(?:ec)?| ?(?:[kMG]bps|[qrtf]ps|[GTM]FLOP[Ss]))\b(?!=)"
        rf"(?<!(?i:limit|max|rate)[ =:]{{1,2}}\d{{1,6}}\D{{2,5}})",
        "<RATE>",
        tracks="measure",
        why="An amount per unit of time, or a time per step. The unit goes too, as it scales with the value.",
        examples={"read at 191.9 KiB/s": "read at <RATE>", "35804 ns/op": "<RATE>"},
        near_misses=["rate limit 100 req/s", "3 allocs/op"],
    ),
    Rule(
        "duration",
        rf"{NUMBER_START}(?=[\d.,:]{{1,32}}+(?:e[-+]?\d+)? ?(?:[mnushd]|µ|μ))(?<![A-Za-z]-|%){NOT_A_SETTING}"
        rf"(?!(?<=\S  |\| |   )[1-9]\d*[05]m?s(?:  | +\|)){DURATION}(?:,? \d{{1,3}} milliseconds?)?"
        r"(?! (?:time-?out|interval|limit|window|ttl|TTL|deadline)\b(?![=:]))",
        "<DURATION>",
        tracks="measure",
        why="A time with its unit, unless it is named as a setting or is a round time "
        "that the program plans to wait or lists in a table.",
        examples={"indexed 4 files in 870ms": "indexed 4 files in <DURATION>", "done in 1m 3s": "done in <DURATION>"},
        near_misses=["timeout=30s", "retrying in 5 seconds", "polling every 500ms", "a 30s timeout", "on k8s"],
    ),
    Rule(
        "clock-duration",
        rf"PT(?<!\wPT|(?i:timeout|interval|period|ttl)\W{{1,4}}PT)(?:\d+H)?(?:\d+M)?\d+\.\d+S\b|"
        rf"(?=\d\d?:\d\d)(?<![\w.]|\d:){NOT_A_SETTING}(?:0:\d\d:\d\d(?:\.\d+)?|\d\d?:\d\d\.\d+|(?<=(?i:time|elapsed|eta|took|in)\W{{1,3}})\d\d?:\d\d)(?![\d:])",
        "<DURATION>",
        tracks="measure",
        why="A time in the form of a stopwatch.",
        examples={"delta 0:00:00.007068": "delta <DURATION>", "Time: 00:01.250": "Time: <DURATION>"},
        near_misses=["ratio 1:10", "timeout=0:00:30"],
    ),
    Rule(
        "named-measurement",
        rf"(?:(?<![A-Za-z])|(?=[A-Z])(?<=[a-z]))(?=[A-Za-z]++(?:[-_/]| ?[(\[]|\\?[\"']"
        rf"|[ \t]*+[=:\d]| (?i:time|per|taken|spent|elapsed)))"
        rf"(?:(?i:{TIME_NAME}{_UNIT_SUFFIX})(?:{IS}| +(?=\d+\.\d))"
        rf"|(?i:{RATE_NAME}{_UNIT_SUFFIX})(?:{IS}| +(?=\d+\.\d))(?!(?:[1-9]\d?|[1-9]\d*0)(?![\d.,]\d|\d))"
        rf"|(?i:time|real|user|sys|cpu|wall|secs?|seconds|[mnu]s){IS}(?=\d+\.\d\d|\d+\.\d+e-)"
        rf"|(?:real|user|sys) +(?=\d+\.\d\d)|(?:in|after|time) (?=\d+\.\d{{3}}))(?=\d){_NOT_CONFIGURED}"
        rf"\K{NUMBER}x?(?![\w:/-]|\.\d| ?(?:[mnu]?s|sec\w*|min\w*|hours?|days?)\b)",
        "<NUM>",
        tracks="measure",
        why="A number whose name says that it is a time or a rate.",
        examples={"duration_ms: 10.01": "duration_ms: <NUM>", "Latency (us): 8.41": "Latency (us): <NUM>"},
        near_misses=[
            "max_duration=30",
            "latency: N/A",
            "learning_rate=0.01",
            "runtime: 3.11.7",
            "qps=500",
            "REPORTS=1",
        ],
    ),
    Rule(
        "access-log-time",
        r'HTTP/[\d.]+" \d{3} (?:\d+|-) "[^"\n]*+" "[^"\n]*+" \K\d+(?:\.\d+)?(?=$| [A-Za-z\"])'
        r'|HTTP/[\d.]+" \d{3} (?:\d+|-) \K\d+\.\d{3,}$'
        r"|\] \S+ \S+/\S+ \K\d+(?:/\d+){1,3}/\+?\d+(?= \+?\d+ )",
        "<NUM>",
        tracks="measure",
        why="How long a request took: the one number after the combined log format, and HAProxy's timers.",
        examples={'"GET / HTTP/1.1" 200 16 "-" "curl" 560': '"GET / HTTP/1.1" 200 16 "-" "curl" <NUM>'},
        near_misses=['"GET / HTTP/1.1" 200 16'],
    ),
    Rule(
        "resource-usage",
        r"(?<![A-Za-z])(?i:(?=[mpvrufachl])(?=m[ae]|pe|vm|rs|us|fr|av|re|cp|he|lo|fi))"
        rf"(?:(?i:{USAGE_NAME}{_UNIT_SUFFIX})(?:{IS}| +)"
        rf"|(?i:memory|mem|cpu){IS}(?=\d+\.\d+ ?[%kKMG]|\d+%)|Final Memory: )"
        rf"\K{NUMBER}(?:{_SIZE}|%|(?! [a-z]+s\b))(?:(?:/|, )\d+(?:\.\d+|M)){{0,2}}"
        r"|\b\d[\d.]{0,12}+(?=(?:user|system|%CPU|maxresident|avgtext|avgdata|inputs|outputs|major|minor)\b)",
        "<NUM>",
        why="Memory and processor use.",
        examples={"peak_rss=48.2MB": "peak_rss=<NUM>", "cpu: 93%": "cpu: <NUM>"},
        near_misses=["memory: 512M", "wrote 48.2MB", "heap usage: 16 allocs"],
    ),
    Rule(
        "timing-breakdown",
        rf"(?=\d)(?<!\w|[^.]\.)(?:(?=\d+\.\d){DECIMAL}(?=[=/,\]+])(?=[^\s()]{{0,100}}(?:<DURATION>|\] seconds))"
        r"|(?<=<NUM>\.\.)\d+\.\d+|(?<=\[)[\d,]+(?=\] m(?:illisecond)?s\b)"
        rf"|(?<=<DURATION> ± |<DURATION> \+/- ){DECIMAL}|{DECIMAL}(?= (?:±|\+/?-) <DURATION>| wallclock secs)"
        r"|(?<= <)\d+\.\d{6}(?=>$)|(?=\d++[ \t]++<RATE>)(?<=^Benchmark\S{1,200}[ \t]{1,30})\d+"
        r"|\d++\.\d+ usr [^()\n]{1,80} CPU(?=\)))",
        "<NUM>",
        why="Numbers that share a time's unit, and the times that strace, Go's benchmarks and Perl print without one.",
        examples={
            "rtt min/max = 0.03/0.05 ms": "rtt min/max = <NUM>/<DURATION>",
            "close(3) = 0 <0.000006>": "close(3) = 0 <<NUM>>",
        },
        near_misses=["version 1.5/2.0"],
    ),
)

TABLE_RULE = Rule(
    "table-measurement",
    "",  # tables span lines, so logdiff.mask.tables finds the cells
    "<NUM>",
    group="measurements",
    tracks="measure",
    why="A table's cell under a heading that names a time, a rate or resource use.",
    examples={"Trials | Latency (us)\n     4 |       8.4162": "Trials | Latency (us)\n     4 | <NUM>"},
    near_misses=["Trials | Weight\n     4 |   0.25"],
)
