"""Signs that lines come from several threads, services or parallel jobs. These rules see normalized shapes."""

from logdiff.mask.library.fragments import SHUFFLE_SEED
from logdiff.mask.rule import Rule, in_group
from logdiff.mask.vocabulary import LEVEL

TIMED_ROW = r"\| <NUM> |<NUM> <NUM> <NUM> |^ *<DURATION> [^\d<]"

RULES = in_group(
    "concurrency",
    Rule(
        "service-prefix",
        rf"^(?:<TIMESTAMP> )?\K(?!{LEVEL} )"
        r"(?:[A-Za-z][\w.-]{1,80}+(?= +\|(?: |$))(?! +\|[^|\n]{0,80}\|)|\[pod/[^\]\n]+\]"
        r"|#\d+(?= (?:\[|DONE|CACHED|<ELAPSED>|sha256:|[a-z]+ing )))"
        r"|^[\w@/-]{1,80}:(?:build|test|lint|dev)(?=: )",
        action="thread",
        why="The service or step before each line of Docker Compose, foreman, kubectl, BuildKit or Turborepo.",
        examples={"web-1  | ready": "web-1"},
        near_misses=["main | 64 | done", "INFO | done"],
    ),
    Rule(
        "named-thread",
        rf"^(?:<[A-Z]+>|{LEVEL}|[\[\] |:-]){{0,16}}[\[(] *\K(?!{LEVEL}\b)[A-Za-z][\w .#-]{{0,60}}(?=[\])])"
        r"|\bMain(?:Thread|Process)\b",
        action="thread",
        when=r"[\[(\"=] *main[\])\"] ?|\bMain(?:Thread|Process)\b|[\[(](?i:[\w-]*(?:thread|worker))-[\d<]",
        why="A thread's name, in a log whose header has a place for one.",
        examples={"INFO [main] up": "main"},
        near_misses=["INFO [db] up"],
    ),
    Rule(
        "thread-name-field",
        r"thread(?<!\w.{6})(?:Name|_name)?(?:\": ?|=)\"?\K[A-Za-z][\w.-]{0,60}+(?![<(])"
        r"|^\[\Krank\d+(?=\])|^(?:ok|changed|skipping|fatal|failed): \[\K[^\]\n]+",
        action="thread",
        why="A field that names the thread, the rank of a distributed job, or the host of an Ansible task.",
        examples={'{"thread":"reader","msg":"up"}': "reader", "[rank0]: up": "rank0"},
        near_misses=['{"threads":4}'],
    ),
    Rule(
        "diagnostic-file",
        r"^(?:In file included from )?\K[^\s:]{1,400}+(?=:N: (?:warning|error|note|fatal error)\b"
        r"|: (?:In|At) [a-z]+ |:N[:,]$)",
        action="thread",
        why="A parallel build prints each file's diagnostics whenever its compiler gets to them.",
        examples={"src/a.c:12:3: warning: unused": "src/a.c"},
        near_misses=["src/a.c: 3 lines"],
    ),
    Rule(
        "parallel-build",
        r"^(?:\[<PROGRESS>(?:/\d+)?\] | +(?:Compiling|Checking|Downloaded|Downloading|Fresh|Documenting) \S+ v\d"
        r"|> Task :"
        r"|(?:/[\w/]{1,60}/)?(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?) [^\n]*-o |libtool: "
        r"|mv -f \S+\.Tpo |  (?:CC|CXX|CCLD|CXXLD|AR) +\S"
        r"|g?make\[\d+\]: (?:Entering|Leaving) )",
        action="unordered",
        why="Jobs that Make, CMake, Ninja, Cargo and Gradle run at the same time.",
        examples={"   Compiling libc v0.2.1": "", "[ 23%] Building a.o": ""},
        near_misses=["Compiling the report"],
    ),
    Rule(
        "parallel-fetch",
        r"^(?:(?:\[INFO\] )?Download(?:ing|ed)(?: from [\w.-]+)?: |go: (?:downloading|finding|extracting) |Get:\d+ "
        r"|[0-9a-f]{12}: (?:Pull|Download|Already|Layer)|Copying blob "
        r"| ?(?:Container|Network|Volume) \S+ +[A-Z][a-z]+$)",
        action="unordered",
        family="parallel-build",
        why="What Maven, Go, apt and Docker fetch or start at the same time.",
        examples={"go: downloading x/net v0.1.0": ""},
        near_misses=["go: no such package"],
    ),
    Rule(
        "parallel-tests",
        r"^(?:X?(?:PASS|FAIL|SKIP): \S+$|test \S[^\n]{0,400} \.\.\. (?:ok|FAILED|ignored)"
        r"|---- \S+ stdout ----|=== (?:CONT|PAUSE) "
        r"| +--- (?:PASS|FAIL|SKIP): |(?:ok|FAIL|\?) *\t"
        r"| ?(?:PASS|FAIL) +\S+\.[cm]?[jt]sx?\b|\[gw<WORKER>\] |<PROGRESS>/\d+ | +Start +\d+: "
        r"| +(?:PASS|FAIL) \[ ?<DURATION>\]|//\S+ +(?:\(cached\) )?(?:PASSED|FAILED))",
        action="unordered",
        why="Tests that Cargo, Go, Jest, pytest-xdist, CTest, Meson and Bazel run at the same time.",
        examples={"test parse::empty ... ok": "", "PASS src/cart.test.js": ""},
        near_misses=["test the connection"],
    ),
    Rule(
        "timed-rows",
        TIMED_ROW,
        action="unordered",
        why="The rows of a table of measurements are often sorted by them.",
        examples={"Rule | Time (ms) | Calls\nsemi | 4.48 | 7": ""},
        near_misses=["semi | 7 | 3"],
    ),
    Rule(
        "xdist-start",
        r"^\S+\.py::\S",
        action="unordered",
        when=r"^\[gw[\d<]",
        why="pytest-xdist names each test when some worker starts it.",
        examples={"a.py::test_x\n[gw0] PASSED a.py::test_x": ""},
        near_misses=["a.py::test_x PASSED"],
    ),
    Rule(
        "shuffled-tests",
        r"^.",
        action="unordered",
        when=SHUFFLE_SEED + r"(?:\d\d|<SEED>)",
        why="Every line of a test run that says that it was shuffled.",
        examples={"Randomized with seed 52398": ""},
        near_misses=["training with seed 7"],
    ),
)
