"""Places in source code, which move whenever someone edits the lines above them."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import IS
from logdiff.mask.rule import Rule, Site, in_group
from logdiff.mask.vocabulary import LEVEL

_LISTED = """
    c cc cpp cxx cs cu cuh clj cljs cljc cmake cjs cr css cts h hh hpp hxx hs hrl html py pyx pyi pxi pxd php pl pm ps0
    proto pas go gradle groovy rs rb rake java js jsx jl t ts tsx tf tcl m mjs mts mm ml mk kt kts scala swift sh sql
    svelte sol sv scss s ex exs erl erb el lua dart d zig nim nix v vue vb vhd f fs f00 bzl bazel bash bats inc inl ipp
    tcc feature R S yml yaml rst md tex adoc xml toml robot j0 less elm purs rkt scm lisp awk asm odin gleam mojo star
    bicep
"""
_EXTENSIONS = frozenset(_LISTED.split())
_ANY_EXTENSION = r"\.[A-Za-z]\w{0,6}+"
_COUNTRIES = "cc|py|rs|pl|pm|sh|ml|mk|mm|tf|cr|cu|sv"
_LINE = r"\d++(?:[:.]\d++(?![.\w]))?(?:-\d++(?:[:.]\d++)?)?"
_COUNTER = (
    r"(?i)\b(?:localhost|epoch|step|rank|batch|iter|attempt|retry|retries|try|code|status|port|count|id|shard|partition"
    r"|part|page|size|total|n|job|task|user|gpu|cuda|cpu|device|node|slot|level|round|seq|offset|version|v):"
)
_BUILD_FILE = r"(?:Makefile|CMakeLists\.txt|Dockerfile|BUILD|meson\.build|<anonymous>|<string>|<stdin>|node:[a-z_/]+)"


def _is_no_line(text: str) -> bool:
    return text == "0"


def _follows_a_source_file(site: Site) -> bool:
    return not _EXTENSIONS.isdisjoint(re.findall(r"\.([A-Za-z]\w*)", site.before[-60:])[-1:])


def _line_or_port(site: Site) -> bool:
    """Some extensions are also countries."""
    host = rf"(?:[ =@\"'][a-z\d-]+\.(?!pb\.)|://|(?:dial|host|tcp|connect\w* to)[ =])[a-z\d.-]+\.(?:{_COUNTRIES}):"
    return _follows_a_source_file(site) and not (
        site.value.isdigit() and site.follows(host) and not site.precedes(r"\]")
    )


def _follows_a_module(site: Site) -> bool:
    """A logger's name stands in the header. One without a dot must be set off from the message too."""
    header = rf"(?:{LEVEL}\]?[ |:-]+|\| |:\d\d(?:[.,]\d+)?Z?\]? )[\[(]?"
    if not site.follows(rf"{header}[A-Za-z_][\w.:<>]*:") or site.follows(
        rf"{_COUNTER}|\.(?:com|org|net|io|local|internal):"
    ):
        return False
    return site.precedes(r"[\])]| [-|] ") or (site.follows(r"\w[.:][\w<>]+:") and len(site.value) < 4)


RULES = in_group(
    "positions",
    Rule(
        "file-line",
        rf"{_ANY_EXTENSION}:\K{_LINE}",
        "N",
        decide=_line_or_port,
        unless=_is_no_line,
        why="A line, and perhaps a column, after a source file's name.",
        examples={"[task_scheduler.cc:196]": "[task_scheduler.cc:N]", "src/a.rs:98:5: oops": "src/a.rs:N: oops"},
        near_misses=["dial db.example.rs:5432", "https://example.sh:8443/"],
    ),
    Rule(
        "file-bracket",
        rf"{_ANY_EXTENSION}(?:\(\K\d+(?:, ?\d+){{0,3}}(?=\))|:\[\K\d+,\d+(?=\])|(?:#L| @ )\K\d+"
        r"|:\K\([\d,]+\)-\([\d,]+\))",
        "N",
        decide=_follows_a_source_file,
        why="The forms of MSVC, TypeScript, PHP, Maven, ExUnit, GHC and links to code.",
        examples={"a.cpp(12,5): warning C4101": "a.cpp(N): warning C4101", "A.java:[82,44] oops": "A.java:[N] oops"},
        near_misses=["called retry(3)"],
    ),
    Rule(
        "line-word",
        rf"""{_ANY_EXTENSION}(?:["']?[,:]? ?(?:on |at |- \S+ )?\(?line:? |\W{{1,4}}line(?:{IS}|,))"""
        r"\K\d+(?:,? col(?:umn)? \d+)?",
        "N",
        decide=_follows_a_source_file,
        why="A line number that is spelled out beside a source file.",
        examples={"died at a.pl line 98.": "died at a.pl line N."},
        near_misses=["bad record on line 12"],
    ),
    Rule(
        "line-field",
        rf"""(?:File \\?"[^"\n]{{1,400}}", line |\b(?:lineno|line_?[nN]umber|line_no){IS}|\[L#)\K\d+"""
        r"|line \K\d+(?= of file \S+\.[fF]\w*)",
        "N",
        family="line-word",
        why="A line number in a frame of Python or Fortran, or in a field of its own.",
        examples={'File "<stdin>", line 98': 'File "<stdin>", line N', '"lineno": 39': '"lineno": N'},
        near_misses=['"lines": 39'],
    ),
    Rule(
        "build-file-line",
        rf"{_BUILD_FILE}:\K{_LINE}(?![\w/])|(?:\w:[\w<>]+|:\d\d [\w.]+):\K(?<=[A-Za-z_>]:)\d+(?=\] | - )",
        "N",
        family="module-line",
        why="A line after the name of a build file, of code that has no file, or of a function in a header.",
        examples={"[Makefile:12: all]": "[Makefile:N: all]"},
        near_misses=["Makefiles:12"],
    ),
    Rule(
        "module-line",
        rf"[A-Za-z_>]\d?:\K{_LINE}(?![\w/]|\.\d)",
        "N",
        decide=_follows_a_module,
        unless=_is_no_line,
        least=3,
        why="A line after a logger's name, on line after line. A lone one may be a port or a count.",
        examples={
            "INFO a.db:28 up\nINFO a.db:31 on\nINFO a.ui:9 off": "INFO a.db:N up\nINFO a.db:N on\nINFO a.ui:N off"
        },
        near_misses=["INFO redis.cache:6379 is up", "INFO rows:12 done\n" * 2 + "INFO rows:12 done"],
    ),
    Rule(
        "bare-position",
        rf"^ +\K\d+:\d+(?= +(?:warning|error) )|Z {{1,2}}{LEVEL} (?:[^\n]{{0,180}} )?[a-z_:]{{2,40}}: \K\d+(?=: )",
        "N",
        why="A position whose file is named elsewhere: ESLint, and Rust's tracing.",
        examples={"  3:47  warning  no-any": "  N warning  no-any"},
        near_misses=["retry: 3: failed"],
    ),
    Rule(
        "code-offset",
        r"(?:\d |:N |[\w)>])\+\K\dx[0-9a-f]{1,8}\b",
        "0x<OFFSET>",
        why="An offset into compiled code, in a stack frame.",
        examples={"main.go:15 +0x78": "main.go:N +0x<OFFSET>"},
        near_misses=["delta +0x10"],
    ),
    Rule(
        "gutter",
        "",
        "N",
        why="The line number beside a compiler's excerpt of the source.",
        examples={"a.rs:98:5\n98 | go();": "a.rs:N\n  N | go();"},
        near_misses=["  0 | main | 64 | done", "see a.py:N\n count | state\n    0 | failed"],
    ),
    Rule(
        "gutter-width",
        r"^ ++(?=--> |::: |= (?:note|help): )",
        "  ",
        "spelling",
        why="A gutter is as wide as its longest line number.",
        examples={"    --> a.rs:103:5": "  --> a.rs:N"},
        near_misses=["    total = 3"],
    ),
    Rule(
        "gutter-margin",
        "",
        "    ",
        "spelling",
        why="The lines of an excerpt that have no number follow the gutter's width.",
        examples={"a.c:103\n103 | go();\n      | ^^": "a.c:N\n  N | go();\n    | ^^"},
        near_misses=["      | ^^"],
    ),
    Rule(
        "excerpt-line",
        "",
        "N",
        why="The line numbers of an excerpt without a gutter that follows a source position.",
        examples={"main () at a.c:12\n12\t  return 0;": "main () at a.c:N\nN\t  return 0;"},
        near_misses=["see a.c:N\n12 files checked"],
    ),
    Rule(
        "python-underline",
        "",
        action="drop",
        when=r"[~^] *$",
        why="Each version of Python underlines the code in a traceback in its own way.",
        examples={'  File "a.py", line 9\n    go()\n    ~~^^': '  File "a.py", line N\n    go()'},
        near_misses=["go()\n^^^^"],
    ),
)
