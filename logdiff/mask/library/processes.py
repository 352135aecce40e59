"""Ids of processes and threads, where their name or their place shows what they are."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import AFTER_CLOCK, IS
from logdiff.mask.rule import Kind, Rule, Site, in_group
from logdiff.mask.vocabulary import LEVEL

_ANY_LEVEL = rf"(?:\[(?i:{LEVEL}|note)\b|{LEVEL}\b|(?i:{LEVEL}):)"
_POOL = (
    r"(?:(?i:worker|thread|consumer|producer|executor|exec|runner)|Process|Task|Dummy|ThreadPoolExecutor-\d+|asyncio"
    r"|nio|epoll|EventLoopGroup-\d+|boundedElastic|parallel|scheduling)"
)
_NO_LIMIT = r"(?<!(?:max|min|num|per)[-_ ])"


def _is_zero(text: str) -> bool:
    return text == "0"


def _mention(site: Site) -> Kind | bool:
    """After `pid` a number is one. After `process` it may as well be a count: "process 1500 new orders"."""
    if site.follows(r"(?i)(?:p?pid|pgid|lwp|tid| id|goroutine|/proc/|' \()(?: is|s)?\W*"):
        return "process"
    counts = site.precedes(r" (?:of\b|(?:[a-z]+ )?[a-z]+(?<![aiu]s|ss)(?<!exits)(?<!starts)s\b)")
    return len(site.value) >= 3 and not counts and "label"


def _may_be_a_handle(site: Site) -> bool:
    """Fourteen digits are more often a date and a time."""
    if len(site.value) == 14:
        return site.follows(r"(?i)(?:\b(?:thr|tid|ident)\w*\W+|\[)")
    return not site.follows(r"(?i)\b(?!thr|tid|ident)[a-z]+(?:[=:] ?|: )|^[^\d]*[a-z] (?<!thread )")


RULES = in_group(
    "processes",
    Rule(
        "thread-column",
        rf"{AFTER_CLOCK}(?: +\d{{1,7}})? \K *\d{{1,20}}(?= [\w./-]+:\d+\]| [VDIWEF] | --- \[| +{_ANY_LEVEL})"
        rf"|{AFTER_CLOCK}[^ \n]{{0,24}}\[\d{{1,7}}[\]:]\[?\K\d{{1,7}}(?=\])",
        "<TID>",
        "thread",
        why="The thread in a header of glog, logcat or Spring Boot.",
        examples={"I0614 18:36:30.120456  9871 a.cc:12] up": "I<TIMESTAMP> <TID> a.cc:N] up"},
        near_misses=["9871 rows"],
    ),
    Rule(
        "thread-handle",
        r"(?<![\w./-])\d{14,15}\b",
        "<TID>",
        "thread",
        family="thread-column",
        decide=_may_be_a_handle,
        unless=lambda text: not re.fullmatch(r"(?:9[34]|1[2-4]\d)\d{12}", text),
        why="A POSIX thread's handle in decimal.",
        examples={"on thread 140204178486976": "on thread <TID>"},
        near_misses=["card 378282246310005"],
    ),
    Rule(
        "bracketed-pid",
        rf"{AFTER_CLOCK}[ |:-]{{0,4}}(?:[\[(] *|#)\K(?:\d{{2,7}}(?=[\])]|[:/][A-Za-z\d])|\d(?=\] {_ANY_LEVEL}))"
        rf"|^\[\K(?:\d{{4,7}}(?=\] )|\d{{1,3}}(?=\] (?:\[?\d{{4}}\W|{_ANY_LEVEL})))",
        "<PID>",
        "thread",
        family="process-column",
        decide=lambda site: not site.precedes(r"\] [A-Z]{3,7} /"),
        why="A number in brackets beside the time: PostgreSQL, Gunicorn, Ruby and the like.",
        examples={"18:36:30 [19325] LOG: up": "<TIMESTAMP> [<PID>] LOG: up"},
        near_misses=["[3] third step", "ERROR [1062] query failed"],
    ),
    Rule(
        "syslog-pid",
        rf"(?:{AFTER_CLOCK} (?:\S+ )?[\w./()-]+\[\K\d{{1,7}}|^[\w./()-]+(?<!make)\[\K\d{{3,7}})"
        r"(?=\](?::| [(<])|:\d+\] )",
        "<PID>",
        "thread",
        family="process-column",
        why="The number after a program's name, as syslog writes it.",
        examples={"Mar  9 23:59:58 box cron[812]: run": "<TIMESTAMP> <HOST> cron[<PID>]: run"},
        near_misses=["test_add[312] PASSED", "args[2]: missing value", "make[1]: Entering directory"],
    ),
    Rule(
        "leading-pid",
        r"^(?:==|--)\K\d{1,7}(?===|--)|^\d{1,7}(?=:(?:[MCSX]|signal-handler) )|^\d{4,7}(?= +\d\d:\d\d:\d\d)"
        r"|\] \K\d{1,7}(?:#\d{1,7}(?=: )|(?= +- \d\d/))",
        "<PID>",
        "thread",
        family="process-column",
        why="The process at the start of a line: Valgrind, the sanitizers, Redis, strace, nginx, Nest.",
        examples={"==21419==ABORTING": "==<PID>==ABORTING"},
        near_misses=["12: twelfth"],
    ),
    Rule(
        "runtime-pid",
        r"(?:(?:Process|Thread|(?:Process|Thread|Worker)-\d+)[\[(:]|\(node:)\K\d{2,7}\b|<\K\d\.\d{1,7}\.\d(?=>)",
        "<PID>",
        "thread",
        family="process-column",
        why="How Python, Node and Erlang print a process.",
        examples={"(node:4711) Warning: old": "(node:<PID>) Warning: old"},
        near_misses=["node:12 is up"],
    ),
    Rule(
        "bare-pid",
        rf"{AFTER_CLOCK}(?: [|-] \K\d{{3,7}}(?= [|-] )| +\K\d{{2,7}}(?= +\d+ [VDIWEF] ))"
        r"| \K\d{3,7}(?= \d{15} )",
        "<PID>",
        "label",
        family="process-column",
        why="A number in a column of its own, right after the time or right before a thread's handle.",
        examples={"18:36:30 | 4711 | up": "<TIMESTAMP> | <PID> | up", "a 4711 140204178486976 up": "a <PID> <TID> up"},
        near_misses=["up | 4711 | rows"],
    ),
    Rule(
        "numbered-thread",
        rf"(?:^|{AFTER_CLOCK} +|[A-Z]{{4}} +)\[[A-Za-z][A-Za-z.@-]{{1,60}}+\K(?:\d{{6,10}}-)?(?<=-)\d{{1,4}}(?=\])",
        "<WORKER>",
        "thread",
        when=r"\[ *main\]",
        why="The number that ends a name, where other lines of the log say `[main]`.",
        examples={"[main] up\n[qtp584634336-13] GET /": "[main] up\n[qtp<WORKER>] GET /"},
        near_misses=["[shard-13] up"],
    ),
    Rule(
        "thread-field",
        rf"(?:(?<![A-Za-z]){_NO_LIMIT}(?i:tid|thread(?:[-_ ]?id)?|goroutine|lwp){IS}"
        r"|[\[:](?i:tid|thread) +|\bThreadId\()\K(?:\dx)?(?=[a-z]{0,11}\d)[\da-z]{1,20}\b",
        "<TID>",
        "thread",
        decide=lambda site: "label" if site.follows(r"(?i)thread[-_ ]?id[^\w(]+") else True,
        why="A field that holds a thread's id.",
        examples={"tid=4711 up": "tid=<TID> up"},
        near_misses=["threads=4", "max_thread=4", "tid=acme"],
    ),
    Rule(
        "lettered-thread",
        r"\btid=\K[a-z]{2,12}\b",
        "<TID>",
        "thread",
        family="thread-field",
        least=3,
        why="A thread's id in base 36, on line after line.",
        examples={"tid=aem a\ntid=abq b\ntid=aem c": "tid=<TID> a\ntid=<TID> b\ntid=<TID> c"},
        near_misses=["tenant tid=acme"],
    ),
    Rule(
        "process-field",
        rf"(?:(?<![A-Za-z]){_NO_LIMIT}(?:pid|PID|[Pp]rocess(?:[-_ ]?[Ii][Dd])?)(?:\\?[\"']: ?|[=:])|\[(?:pid|PID):? +"
        r'|"process": ?\{"id": ?)\K\d{1,7}\b',
        "<PID>",
        "thread",
        unless=_is_zero,
        why="A field that holds a process's id.",
        examples={'{"pid":4711}': '{"pid":<PID>}', '{"process": {"id": 47}}': '{"process": {"id": <PID>}}'},
        near_misses=["processes=4", "pid=0"],
    ),
    Rule(
        "worker-number",
        rf"(?:{_POOL}[-_#]|(?<![\w-]){_NO_LIMIT}(?i:worker|thread)(?: #?|_id=)?|\[gw)"
        r"\K\d{1,4}+(?![\w.%]|-\d|-thread| (?:of|threads|workers)\b)",
        "<WORKER>",
        "thread",
        why="A pool deals its jobs to whichever worker is free.",
        examples={
            "[pool-1-thread-3] billed 7": "[pool-1-thread-<WORKER>] billed 7",
            "[gw1] PASSED": "[gw<WORKER>] PASSED",
        },
        near_misses=["workers=4", "task 3 done"],
    ),
    Rule(
        "worker-field",
        rf"(?<![\w-])(?i:worker)(?:_id)?{IS}\K\d{{1,4}}+(?![\w.%])",
        "<WORKER>",
        "thread",
        family="worker-number",
        least=3,
        why="A field that numbers the worker, on line after line. A lone one may be how many there are.",
        examples={"worker=1 a\nworker=2 b\nworker=1 c": "worker=<WORKER> a\nworker=<WORKER> b\nworker=<WORKER> c"},
        near_misses=["config: worker=16"],
    ),
    Rule(
        "process-mention",
        r"(?:(?<![A-Za-z])(?i:p?pid|pgid|lwp|tid|process id|thread id)(?: is|s)?[\"']?[ =:(#]{1,4}|\bgoroutine |/proc/"
        r"|\b(?i:process|child|thread|worker|server)(?:[ :\[(#]{1,3}| '[^'\n]{1,200}' \()"
        r"|(?:SIG[A-Z]+|signal)\b[^\n]{0,24}? from )\K\d{1,7}(?![\w%]|[.,]\d)",
        "<PID>",
        decide=_mention,
        unless=_is_zero,
        why="A process or thread that a message talks about.",
        examples={
            "started with PID 3038": "started with PID <PID>",
            "goroutine 20 [running]:": "goroutine <PID> [running]:",
        },
        near_misses=["process 1500 records", "process 12 started", "server: 503 Service Unavailable"],
    ),
    Rule(
        "postgres-session",
        r"\[\d+\]\W{1,3}\K[0-9a-f]{8}\.[0-9a-f]{1,6}(?![\w.])",
        "<SESSION>",
        why="PostgreSQL's session id is a time and a process id in hexadecimal.",
        examples={"18:36:30 [19325] 6b390e96.4b7d LOG: up": "<TIMESTAMP> [<PID>] <SESSION> LOG: up"},
        near_misses=["object 6b390e96.4b7d"],
    ),
)
