"""What CI services and container runtimes put around a program's output. No other rule sees it."""

from logdiff.mask.rule import CI, Rule, in_group

_SECOND = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
_STAMP = _SECOND + r"(?:\.\d+)?Z"
_JOB_AND_STEP = r"[^\t\n]*+\t[^\t\n]*+\t"
_SERVICE = r"[\w.-]+ +\| |\[pod/[^\]\n]+\] "
_LINE_START = rf"^(?:(?:{_JOB_AND_STEP})?\[?{_STAMP}\]?(?: \w\w[OE])?[ +])?"

RULES = in_group(
    CI,
    Rule(
        "gh-run-view",
        rf"^{_JOB_AND_STEP}(?={_SECOND}\.\d{{7}}Z)",
        kind="spelling",
        why="`gh run view --log` adds the job and the step, and often does not know the step.",
        examples={"build\tUNKNOWN STEP\t2026-06-14T18:36:30.1234567Z make all": "make all"},
        near_misses=["name\tsize\tstate"],
    ),
    Rule(
        "gitlab-prefix",
        rf"^{_STAMP} [0-9a-f]{{2}}[OE](?:[ +]|$)",
        kind="clock",
        why="GitLab's runner adds a time and a stream number.",
        examples={"2026-06-14T18:36:30.123456Z 01O make all": "make all"},
        near_misses=["01O make all"],
    ),
    Rule(
        "escape-residue",
        r"(?:section_(?:start|end):\d+:[\w.-]+(?:\[[a-z_=,]+\])?)?\[(?:\dK|\d[\d;]*m)",
        kind="spelling",
        when=r"\[\dK(?![\w-]{0,32}\])",
        why="What is left of colour codes and section markers in a log that was saved without its escape characters.",
        examples={"[0K[36;1mPreparing[0;m": "Preparing"},
        near_misses=["colour [1;m]", "size [4Kib]"],
    ),
    Rule(
        "cri-prefix",
        rf"^{_SECOND}(?:\.\d+)?(?:Z|[+-]\d\d:\d\d) std(?:out|err) [FP](?: |$)",
        kind="clock",
        why="Container runtimes add a time and a stream name.",
        examples={"2026-06-14T18:36:30.123456789+02:00 stderr F ready": "ready"},
        near_misses=["stdout F ready"],
    ),
    Rule(
        "runner-timestamp",
        rf"^(?:{_JOB_AND_STEP}|{_SERVICE})?\K(?:{_STAMP}(?: |$)){{1,3}}",
        kind="clock",
        # Go trims a fraction's final zeros, so once a log is seen to have these, any length must go.
        when=rf"^(?:{_JOB_AND_STEP}|{_SERVICE})?{_SECOND}\.\d{{7,9}}Z(?: |$)",
        why="GitHub Actions, Azure Pipelines, `docker logs -t` and `kubectl logs --timestamps` add a time.",
        examples={
            "2026-06-14T18:36:30.1234567Z make all": "make all",
            "web-1  | 2026-06-14T18:36:30.123456789Z ready": "web-1  | ready",
        },
        near_misses=["make all"],
    ),
    Rule(
        "jenkins-timestamp",
        rf"^(?:\[{_SECOND}\.\d{{3}}Z\](?: |$)){{1,2}}",
        kind="clock",
        why="Jenkins's Timestamper adds a time.",
        examples={"[2026-06-14T18:36:30.123Z] make all": "make all"},
        near_misses=["[INFO] make all"],
    ),
    Rule(
        "ci-heading",
        rf"{_LINE_START}\K(?:##\[(?:group|section|command)\]|::group::|\[command\])",
        kind="spelling",
        why="The marker goes and the heading stays.",
        examples={"##[group]Run make": "Run make"},
        near_misses=["##[warning]Cache not found"],
    ),
)
RULES += in_group(
    "layout",
    Rule(
        "trailing-space",
        r"(?<![ \t])[ \t]++$",
        kind="spelling",
        why="Editors and hooks add and remove it.",
        examples={"up \t": "up"},
        near_misses=["  up"],
    ),
)
WRAPPING = frozenset(rule.name for rule in RULES)

RULES += in_group(
    CI,
    Rule(
        "ci-marker",
        r"^(?:##\[endgroup\]|::endgroup::|section_(?:start|end):\d+:\S+|travis_(?:fold|time):(?:start|end):\S+"
        r"|\[Pipeline\] (?:[{}]|// \w+|\w+))$",
        action="drop",
        why="These lines only fold or time a section on the service's web page.",
        examples={"##[endgroup]": "", "travis_time:start:17e475e8": "", "[Pipeline] sh": ""},
        near_misses=["##[error]Process completed with exit code 1."],
    ),
)
