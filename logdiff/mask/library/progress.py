"""Signs of progress, which depend on when the program happened to look."""

from logdiff.mask.rule import Rule, in_group

_CURL_CLOCK = r"(?:--:--:--|<DURATION>|<TIMESTAMP>)"

RULES = in_group(
    "progress",
    Rule(
        "progress-line",
        r"^(?:(?:remote: )?(?:Counting|Compressing|Receiving|Resolving|Unpacking|Writing"
        r"|Updating) (?:objects|deltas|files): +\d+%(?![^\n]*done)"
        r"|Progress \(\d+\): |\(Reading database \.\.\. (?:\d+%)?$|Received \d+ of \d+ \(\d\d?\.\d%\)"
        r"|[^%\n]{1,120}+(?<!\d{3})(?<=\d)%\|[^|\n]{0,600}+\| "
        r"|[^\[\n]{0,120}+\[=*+>?[ -]{2,200}+\] +[\d.]+ ?[kKMG]?i?[Bb] ?/"
        r"|\[[\d,]+ / [\d,]+\] |(?:Analyzing|Loading): [^\n]{0,80}?packages? loaded"
        r"|[0-9a-f]{12}: (?:Waiting|Verifying Checksum|Downloading|Extracting))"
        r"(?![^\n]*?(?i:warning|error|failed)\W)(?<!(?i:warning|error|failed)\W.{0,240})",
        action="drop",
        why="An unfinished progress bar on a line of its own, as when output is not a terminal.",
        examples={"Receiving objects:  42% (21/50)": "", "fit:  23%|██   | 28/120": ""},
        near_misses=["Receiving objects: 100% (50/50), done.", "coverage: 42%"],
    ),
    Rule(
        "progress-counter",
        r"\[\K *\d{1,3}%(?=\])|^\[\K\d+(?=/\d+\] (?:Building|Compiling|Linking|Generating|CXX|CC|AR|LINK)\b)"
        r"|^ *\d+(?=/\d+ +(?:Test +#|\S[^\n]{0,200}? (?:OK|FAIL|SKIP|TIMEOUT|EXPECTEDFAIL) +<DURATION>))",
        "<PROGRESS>",
        why="How far a build or a test run had come when a job finished.",
        examples={
            "[ 23%] Building a.o": "[<PROGRESS>] Building a.o",
            "[3/17] Linking app": "[<PROGRESS>/17] Linking app",
        },
        near_misses=["[3/17] retry", "coverage 23%"],
    ),
    Rule(
        "progress-estimate",
        r"\[\K(?:[\d:]{5,8}|<TIMESTAMP>|<DURATION>)(?:<(?:[\d:]{5,8}|\?|<TIMESTAMP>|<DURATION>)"
        r"|(?=, +(?:<RATE>|\?)))(?:, +(?:<RATE>|\?\w+/s))?"
        rf"|^ *\d{{1,3}}(?: +[\d.]+[kMG]?){{7}}(?: +{_CURL_CLOCK}){{3}} +[\d.]+[kMG]?",
        "<PROGRESS>",
        why="The elapsed and remaining time of tqdm's bar, and curl's meter.",
        examples={"120/120 [00:04<00:00, 27.12it/s]": "120/120 [<PROGRESS>]"},
        near_misses=["slice [10:20]"],
    ),
)
