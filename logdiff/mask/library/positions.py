"""Places in source code, which move whenever someone edits the lines above them."""

from logdiff.mask.library.fragments import IS, LEVEL
from logdiff.mask.rule import Rule, in_group

_EXTENSION = (
    r"(?:c(?:c|pp|xx|s|u|uh|lj[sc]?|make|js|r|ss|ts)?|h(?:h|pp|xx|s|rl|tml)?|p(?:y[xi]?|x[id]|hp|[lm]|s1|roto|as)|go|gradle|groovy"
    r"|r(?:[sb]|ake)|j(?:ava|sx?|l)|t(?:sx?|f|cl)?|m(?:js|ts|m|l|k)?|k(?:ts?)|s(?:cala|wift|h|ql|velte|ol|v|css)?|e(?:xs?|rl|rb|l)"
    r"|lua|dart|d|zig|nim|nix|v(?:ue|b|hd)?|f(?:s|90)?|b(?:zl|azel|ash|ats)|in[cl]|ipp|tcc|feature|[RS]|ya?ml|rst|md|tex|adoc|xml|toml|robot|j2|less|elm|purs|rkt|scm|lisp|awk|asm|odin|gleam|mojo|star|bicep)"
)
# Some extensions are also countries, and then the number may be a port.
_NOT_A_HOST = (
    r"(?!(?=(?:\d{4,5}|443|80|2[125]|53)(?![\d\]]|:\d))(?<=\.(?:cc|py|rs|pl|pm|sh|ml|mk|tf|cr|cu|sv|mm):)"
    r"(?<=(?:[ =@\"'][a-z\d-]{1,20}\.(?!pb\.)|://"
    r"|(?:dial|host|tcp|connect to|connecting to|connected to)[ =])[a-z\d.-]{1,30}\...:)"
    r")"
)
_IN_HEADER = rf"(?:{LEVEL}\]?[ |:-]{{1,12}}|\| |<TIMESTAMP>\]? )[\[(]?"
_COUNTER = (
    r"(?i:localhost|epoch|step|rank|batch|iter|attempt|retry|retries|try|code|status|port|count|id|shard|partition|part|page"
    r"|size|total|n|job|task|user|gpu|cuda|cpu|device|node|slot|level|round|seq|offset|version|v)"
)
_DIGITS = r"\d++(?:[:.]\d++(?![.\w]))?(?:-\d++(?:[:.]\d++)?)?"

RULES = in_group(
    "positions",
    Rule(
        "file-line",
        rf"\.{_EXTENSION}:(?=\d){_NOT_A_HOST}\K{_DIGITS}",
        "N",
        why="A line, and perhaps a column, after a source file's name.",
        examples={"[task_scheduler.cc:196]": "[task_scheduler.cc:N]", "src/a.rs:98:5: oops": "src/a.rs:N: oops"},
        near_misses=["dial db.example.rs:5432", "https://example.sh:8443/"],
    ),
    Rule(
        "file-bracket",
        rf"\.{_EXTENSION}(?:\(\K\d+(?:, ?\d+){{0,3}}(?=\))|:\[\K\d+,\d+(?=\])|(?:#L| @ )\K\d+)|\[L#\K\d+(?=\])",
        "N",
        why="The forms of MSVC, TypeScript, PHP, Maven, ExUnit and links to code.",
        examples={"a.cpp(12,5): warning C4101": "a.cpp(N): warning C4101", "A.java:[82,44] oops": "A.java:[N] oops"},
        near_misses=["called retry(3)"],
    ),
    Rule(
        "line-word",
        rf"""(?:File \\?"[^"\n]{{1,400}}", line |\.{_EXTENSION}["']?(?:[,:]? (?:on |at )?\(?|:)line:? """
        rf"""|\.{_EXTENSION} - \S{{1,200}} \(line """
        rf"|\b(?:lineno|line_?[nN]umber|line_no){IS}|\.{_EXTENSION}\W{{1,4}}line{IS})\K\d+(?:,? col(?:umn)? \d+)?",
        "N",
        why="A line number that is spelled out beside a source file, or in a field of its own.",
        examples={'File "db.py", line 98, in save': 'File "db.py", line N, in save', '"lineno": 39': '"lineno": N'},
        near_misses=["bad record on line 12"],
    ),
    Rule(
        "module-line",
        rf":(?=\d)(?<=[A-Za-z_>].|[A-Za-z_]\d.)(?={_DIGITS}(?![\w/]|\.\d))(?<!\.com:|\.org:|\.net:|\.io:|\.local:|\.internal:)(?:"
        r"(?<=Makefile:|CMakeLists\.txt:|Dockerfile:|BUILD:|meson\.build:|<anonymous>:|<string>:|<stdin>:|node:[a-z_/]{1,80}:)"
        rf"|(?<={_IN_HEADER}[A-Za-z_]\w{{0,40}}(?:[.:][\w.<>]{{1,80}}){{1,2}}:)(?<!\b{_COUNTER}:)"
        rf"|(?=\d+(?:[\])]| [-|] ))(?<={_IN_HEADER}[A-Za-z_]\w{{0,60}}:)(?<!\b{_COUNTER}:))\K{_DIGITS}",
        "N",
        why="A line after a logger's or a module's name, or after a build file's.",
        examples={"INFO  shop.cart:28 added": "INFO  shop.cart:N added", "[Makefile:12: all]": "[Makefile:N: all]"},
        near_misses=[
            "INFO listening on db:5432",
            "INFO localhost:8080 is up",
            "INFO rows:12 done",
            "INFO [epoch:3] done",
        ],
    ),
    Rule(
        "bare-position",
        r"line \K\d+(?= of file \S+\.[fF]\w*)|\.[eh]rl\"\},\{line,\K\d+|\.hs:\K\(\d+,\d+\)-\(\d+,\d+\)|"
        r"^ +\K\d+:\d+(?= +(?:warning|error) )"
        rf"|: \K\d+(?=: )(?<=<TIMESTAMP> {{1,2}}{LEVEL} (?:[^\n]{{0,180}} )?[a-z_:]{{2,40}}: \d{{1,5}})",
        "N",
        why="A position whose file is named elsewhere, or in a form of its own: "
        "ESLint, Rust's tracing, Fortran, Erlang, GHC.",
        examples={"  3:47  warning  no-any": "  N  warning  no-any"},
        near_misses=["retry: 3: failed"],
    ),
    Rule(
        "gutter",
        r"^ *+(?:>\K *+|\K)\d{1,6}(?= ?\|(?: |$))(?![^\n]{0,400}\S +\| [^\n]{0,400} \|(?: |$))",
        "N",
        when=rf"\.{_EXTENSION}[:(]\d|^ *\| +\^",
        why="The line number beside a compiler's excerpt of the source.",
        examples={"a.rs:98:5\n98 | go();": "a.rs:N\n  N | go();"},
        near_misses=["  0 | main | 64 | done"],
    ),
    Rule(
        "gutter-width",
        r"^(?: *+(?=N ?\|(?: |$))| ++(?=--> |::: |= (?:note|help): ))",
        "  ",
        why="A gutter is as wide as its longest line number.",
        examples={"    --> a.rs:103:5": "  --> a.rs:N"},
        near_misses=["    total = 3"],
    ),
    Rule(
        "gutter-margin",
        r"^ ++(?=\|(?: |$))",
        "    ",
        when=r"^ *(?:> *)?(?:\d+|N) ?\|(?: |$)",
        why="The lines of an excerpt that have no number follow the gutter's width.",
        examples={"a.c:103\n103 | go();\n      | ^^": "a.c:N\n  N | go();\n    | ^^"},
        near_misses=["      | ^^"],
    ),
    Rule(
        "code-offset",
        r"(?:(?<=:N )|(?<=[\w)>]))\+0x\K[0-9a-f]{1,8}\b",
        "<OFFSET>",
        why="An offset into compiled code, in a stack frame.",
        examples={"main.go:15 +0x78": "main.go:N +0x<OFFSET>"},
        near_misses=["delta +0x10"],
    ),
)

EXCERPT_RULE = Rule(
    "excerpt-line",
    "",  # excerpts span lines, so logdiff.mask.excerpts finds the numbers
    "N",
    group="positions",
    why="The line numbers of an excerpt that follows a source position.",
    examples={"main () at a.c:12\n12\t  return 0;": "main () at a.c:N\nN\t  return 0;"},
    near_misses=["see a.c:N\n12 files checked"],
)
