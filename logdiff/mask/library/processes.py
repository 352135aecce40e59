"""Ids of processes and threads. Where one labels its line, it tells the threads apart."""

from logdiff.mask.library.fragments import IS, LEVEL
from logdiff.mask.rule import Rule, in_group

_ANY_LEVEL = rf"(?:(?i:{LEVEL})\b)"
_HEADER = rf"(?:<TIMESTAMP>|<ELAPSED>|<DURATION>|<PID>|<TID>|\b{_ANY_LEVEL})[\] |:-]{{0,12}}"
_AFTER_LEVEL = rf"^[^\n]{{0,48}}?\b{LEVEL}\]? +"
_POOL = (
    r"(?:(?i:worker|thread|consumer|producer|executor|exec|runner)|Process|Task|Dummy|\bgw|ThreadPoolExecutor-\d{1,4}|asyncio|nio|epoll"
    r"|EventLoopGroup-\d{1,4}|boundedElastic|parallel|scheduling)"
)

RULES = in_group(
    "processes",
    Rule(
        "thread-column",
        rf"<TIMESTAMP>(?: +{LEVEL})?(?: +\d{{1,7}})? \K *\d{{1,20}}(?= [\w./-]+:N\]"
        rf"| [VDIWEF] | --- \[| +\[?{_ANY_LEVEL})"
        r"|<TIMESTAMP>[^ \n]{0,24}\[\d{1,7}[\]:]\[?\K\d{1,7}(?=\])"
        r"|\b(?:9[34]|1[2-4]\d)\d{12}\b(?<![.-]\d{14}|[.-]\d{15})",
        "<TID>",
        tracks="thread",
        why="The thread in a header of glog, logcat or Spring Boot, and a POSIX thread's handle in decimal.",
        examples={
            "I0614 18:36:30.120456  9871 a.cc:12] up": "I<TIMESTAMP> <TID> a.cc:N] up",
            "on thread 140204178486976": "on thread <TID>",
        },
        near_misses=["9871 rows"],
    ),
    Rule(
        "process-column",
        r"(?=\d)(?<![\w.])(?:"
        rf"(?=\d{{2,7}}(?:[\])]|[:/][A-Za-z<]))(?![1-5]\d\d\] [A-Z]{{3,7}} /)(?<={_HEADER}[\[(] {{0,6}})\d+"
        rf"|(?=\d\] \[?{_ANY_LEVEL})(?<={_HEADER}\[)\d"
        rf"|(?<=^\[)(?:\d{{4,7}}(?=\] )|\d{{1,3}}(?=\] \[?(?:<TIMESTAMP>|{_ANY_LEVEL})))"
        r"|(?<=[\w)]\[)(?=\d{1,7}\]:(?: |$)|\d{3,7}\] )(?<!make\[)"
        r"(?:(?<=<TIMESTAMP> (?:\S{1,64} )?[\w./()-]{1,80}\[)|(?=\d{3})(?<=^[\w./()-]{1,80}\[))\d+"
        r"|(?<=^==|^--)\d{1,7}(?===|--)|(?<=<TIMESTAMP> #)\d{1,7}(?=\])|(?<=\] )\d{1,7}#\d{1,7}(?=: )"
        r"|(?<=Process[\[(:]|Thread[\[(:]|<WORKER>[\[(:]|\(node:)\d{2,7}\b|(?<=<)0\.\d{1,7}\.\d(?=>)"
        r"|(?<=\w\[)\d{2,7}:\d{2,9}(?=\] )(?<=<TIMESTAMP> [^\n]{1,80})|(?<=\] )\d{1,7}(?= +- <TIMESTAMP>)"
        r"|^\d{1,7}(?=:(?:[MCSX]|signal-handler) )|^\d{4,7}(?= +<TIMESTAMP>)|\d{2,7}(?= +<TID>)"
        r"|(?<=<TIMESTAMP> [|-] |<TIMESTAMP>\] [|-] )(?![1-5]\d\d )\d{3,7}(?= [|-] ))",
        "<PID>",
        tracks="thread",
        why="The process in a header: syslog, PostgreSQL, nginx, Redis, Ruby, Valgrind and the like.",
        examples={
            "Mar  9 23:59:58 box cron[812]: run": "<TIMESTAMP> <HOST> cron[<PID>]: run",
            "==21419==ABORTING": "==<PID>==ABORTING",
        },
        near_misses=["args[2]: missing value", "[3] third step", "make[1]: Entering directory"],
    ),
    Rule(
        "steady-column",
        rf"{_AFTER_LEVEL}\K(?![1-5]\d\d )\d{{3,7}}(?= )",
        "<PID>",
        tracks="thread",
        when=rf"{_AFTER_LEVEL}(\d{{3,7}}) [^\n]*+(?:\n[^\n]*+){{0,12}}?\n{_AFTER_LEVEL}\1 [^\n]*+"
        rf"(?:\n[^\n]*+){{0,12}}?\n{_AFTER_LEVEL}\1 ",
        why="A number right after the level, if line after line has the same one there.",
        examples={"INFO 4711 up\nWARN 4711 slow\nINFO 4711 down": "INFO <PID> up\nWARN <PID> slow\nINFO <PID> down"},
        near_misses=["INFO 4711 rows"],
    ),
    Rule(
        "numbered-thread",
        r"\[(?<=^.|<TIMESTAMP> .|<TIMESTAMP>\] .|[A-Z]{4} ."
        r"|[A-Z]{4}  .)[A-Za-z][A-Za-z.@-]{1,60}+\K(?:\d{6,10}-)?(?<=-)\d{1,4}(?=\])",
        "<WORKER>",
        tracks="thread",
        when=r"\[ *main\]",
        why="The number that ends a name, where other lines of the log say `[main]`.",
        examples={"[main] up\n[qtp584634336-13] GET /": "[main] up\n[qtp<WORKER>] GET /"},
        near_misses=["[shard-13] up"],
    ),
    Rule(
        "thread-field",
        rf"(?:(?<![A-Za-z])(?i:tid|thread(?:[-_ ]?id)?|goroutine|lwp)(?<!(?:max|min|num|per)[-_]thread){IS}"
        rf"|[\[:](?i:tid|thread) +|\bThreadId\()"
        r"\K(?:(?:0x)?\d[\da-f]{0,19}|(?<=(?i:tid)=)[a-z\d]{2,12})\b",
        "<TID>",
        tracks="thread",
        why="A field that holds a thread's id.",
        examples={"tid=4711 up": "tid=<TID> up"},
        near_misses=["threads=4", "max_thread=4"],
    ),
    Rule(
        "process-field",
        r"(?:(?<![A-Za-z])(?:pid|PID|[Pp]rocess(?:[-_ ]?[Ii][Dd])?)(?<!(?:max|min|num|per)[-_]process)"
        r"(?:\\?[\"']: ?|[=:])|\[(?:pid|PID):? +)\K[1-9]\d{0,6}\b",
        "<PID>",
        tracks="thread",
        why="A field that holds a process's id.",
        examples={'{"pid":4711}': '{"pid":<PID>}'},
        near_misses=["processes=4", "pid=0"],
    ),
    Rule(
        "worker-number",
        rf"(?=\d)(?<=[-_# =drwDR])(?=\d{{1,4}}+(?![\w.%]|-\d|-thread| (?:of|threads|workers)\b))"
        rf"(?:(?<=[-_#])(?<={_POOL}.)"
        rf"|(?<=[drwDR][ =#]|[drwDR]| #)(?<=(?<![\w-])(?i:worker|thread)(?:[ =]|_id=| #)?|\[gw))"
        r"(?<!(?:max|min|num|per)[-_ ]worker.)\d+",
        "<WORKER>",
        tracks="thread",
        why="A pool deals its jobs to whichever worker is free.",
        examples={
            "[pool-1-thread-3] billed 7": "[pool-1-thread-<WORKER>] billed 7",
            "[gw1] PASSED": "[gw<WORKER>] PASSED",
        },
        near_misses=["workers=4", "task 3 done"],
    ),
    Rule(
        "process-mention",
        r"(?:(?<![A-Za-z])(?i:p?pid|pgid|lwp|tid|process id|thread id)(?: is|s)?[\"']?[ =:(#]{1,4}"
        r"|\bgoroutine |thread '[^'\n]{1,200}' \("
        r"|(?:\b(?i:process|child|thread|worker|server)[ :\[(#]{1,3}"
        r"|(?:SIG[A-Z]+|signal)\b[^\n]{0,24}? from |/proc/)(?=\d{3})"
        r")\K[1-9]\d{0,6}(?![\w%]|[.,]\d| (?:[a-z]+(?<![aiu]s|ss|exits|starts)s|of)\b)",
        "<PID>",
        why="A process or thread that a message talks about.",
        examples={
            "started with PID 3038": "started with PID <PID>",
            "goroutine 20 [running]:": "goroutine <PID> [running]:",
        },
        near_misses=["process 1500 records", "process 12 started"],
    ),
    Rule(
        "postgres-session",
        r"(?<![\w.])[5-7][0-9a-f]{7}\.[0-9a-f]{1,6}(?![\w.])(?<=<PID>\W{1,3}.{10,15})",
        "<SESSION>",
        why="PostgreSQL's session id is a time and a process id in hexadecimal.",
        examples={"18:36:30 [19325] 6b390e96.4b7d LOG: up": "<TIMESTAMP> [<PID>] <SESSION> LOG: up"},
        near_misses=["object 6b390e96.4b7d"],
    ),
)

ECHO_RULE = Rule(
    "process-echo",
    "",  # the ids differ from log to log, so logdiff.mask.normalized finds them
    "<PID>",
    group="processes",
    why="A number of four digits or more that is a process or thread id in some line's header.",
    examples={"==21419== wrote core.21419": "==<PID>== wrote core.<PID>"},
    near_misses=["wrote core.21419"],
)
