"""Where a run happened: temporary names, ports, folders, and this machine's own names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from logdiff.mask.library.fragments import IS
from logdiff.mask.rule import Rule, in_group

EPHEMERAL_PORT = r"(?:3(?:27[7-9]\d|276[89]|2[89]\d\d|[3-9]\d{3})|[45]\d{4}|6[0-4]\d{3}|65[0-5]\d\d)"

_SEP = r"(?:/|\\{1,2})"
_PATH_START = r"(?:(?<![\w.~/\\>-])|(?<=file://)|(?<= -[IL])|(?<=\\n))"
_NAME = r"[\w.@-]+"
_NAME_END = r"(?![\w-]|\.\w)"
_IN_TEMP = r"(?<=(?:[/\\](?:tmp|[Tt]emp|_temp|\.tmp|T|shm)[/\\]|[/\\]\.?te?mp[-_.])[^\s\"':,]{0,160})"
_UNSPEAKABLE = (
    r"(?=\w{0,10}?(?:\d_?[A-Za-z]|[b-df-hj-np-tv-xz]{4}|q[^u\W]|[jv][b-df-hj-np-tv-z]|[b-df-hj-np-tv-z][jqxz]"
    r"|[a-z][A-Z](?![a-z]{3})|[A-Z]{2}[a-z]|__|_\b))"
)
_NO_WORD = r"(?![A-Z]*[a-z]+(?:[A-Z][a-z]+)*\d*\b|[A-Z]+\d*\b)"
# Accounts that many machines have are more likely data than the name of whoever runs logdiff.
_COMMON_NAMES = {"root", "admin", "user", "test", "guest", "app", "postgres", "localhost"}

TEMPORARY = in_group(
    "temporary",
    Rule(
        "temp-folder",
        r"(?=[/<]|[A-Z]:)" + _PATH_START + r"(?:(?:/private)?/var/folders/[\w+-]{2}/[\w+-]+/T"
        r"|(?:<HOME>|[A-Za-z]:[/\\]+Users[/\\]+[\w.~-]+)[/\\]+AppData[/\\]+Local[/\\]+Temp)\b",
        "/tmp",
        why="The temporary folder of macOS and of Windows is written as on Linux.",
        examples={"/var/folders/zz/k3j2h4g5/T/out.bin": "/tmp/out.bin"},
        near_misses=["/var/folders/index"],
    ),
    Rule(
        "temp-name",
        r"(?<![A-Za-z0-9])(?:tmp\K(?![a-z]*(?:dir|file|path|data|name)s?\b)[a-z0-9_]{8}(?![a-z0-9])(?<=[/\\]tmp.{8})|tmp\.\K[A-Za-z0-9]{10}\b|\.tmp\K[A-Za-z0-9]{6}\b"
        rf"|tmp[-_.]?\K(?![a-z]+\b){_UNSPEAKABLE}[A-Za-z0-9]{{6,12}}\b|tmp-\K(?:<TIMESTAMP>|\d+)(?:-[A-Za-z0-9]{{3,20}}){{1,2}}\b"
        r"|pytest-of-\K[\w.-]+[/\\]+pytest-\d+(?:[/\\]+popen-gw\d+)?|go-build\K\d+)",
        "<TMP>",
        why="The random part of a name from tempfile, mktemp, pytest or Go.",
        examples={"/tmp/tmph75hd_yg/out.bin": "/tmp/tmp<TMP>/out.bin", "tmp.XIJRFky2KM": "tmp.<TMP>"},
        near_misses=["/tmp/out.bin", "tmp_directory"],
    ),
    Rule(
        "temp-suffix",
        r"(?=[-_./\d])(?:/pytest-of-<TMP>/\w{1,40}?\K\d+\b|"
        rf"[-_./](?=\w{{6}})\K(?:{_UNSPEAKABLE}(?:(?:(?<!/)|(?=[a-z_]{{0,7}}\d))[a-z0-9_]{{8}}|{_NO_WORD}[A-Za-z0-9]{{6,12}})(?!\w)"
        r"|(?=[a-f]*\d)[0-9a-f]{13,32}\b)|(?<!\d)(?!000)\d{7,20}(?!\d)"
        r"|[-_.]\K[1-9]\d{3,6}(?!\w)(?<=(?:tmp|[Tt]emp)/[^/\s]{1,60})(?<!\D20\d\d|000)(?:-[a-z0-9]{4,8}\b)?"
        rf"|/tmp/[a-z]{{2,16}}\K(?=[A-Za-z0-9]{{6}}\b)(?=[a-z0-9]*[A-Z]){_UNSPEAKABLE}\w{{6}}){_IN_TEMP}",
        "<TMP>",
        needs=r"[/\\](?:\.?[Tt]e?mp|_temp|T|shm)\b|/tmp_",
        why="A part of a name below a temporary folder that looks random.",
        examples={"/tmp/sync-q0stok9y/a.bin": "/tmp/sync-<TMP>/a.bin", "/tmp/syncer1270238954": "/tmp/syncer<TMP>"},
        near_misses=[
            "/tmp/app-settings",
            "/tmp/model_resnet50",
            "/srv/sync-q0stok9y",
            "/tmp/a/export.csv",
            "/tmp/a/SourceKt.java",
        ],
    ),
    Rule(
        "mktemp-suffix",
        rf"[._-]\K(?=[A-Za-z0-9]{{6}}(?:[/\s\"']|$))(?=[A-Z\d]*+[a-z])(?=[a-z\d]*+[A-Z]){_NO_WORD}{_UNSPEAKABLE}\w{{6}}"
        r"(?<=/[\w.-]{1,40}[._-]\w{6})",
        "<TMP>",
        why="Six random letters and digits at the end of a name in any folder, as `mktemp name.XXXXXX` gives.",
        examples={"/srv/stage.MnaqtU/site": "/srv/stage.<TMP>/site"},
        near_misses=["/srv/app.Config/site", "net/http.toJson"],
    ),
    Rule(
        "ephemeral-port",
        rf"(?=[3-6]\d{{4}})(?<!\w)(?!\d\d000|5005\d|61616|65535)(?={EPHEMERAL_PORT}(?!\w|\.\d))"
        rf"(?<=(?:\d\.\d{{1,3}}|localhost|\]|::1?|<HOST>):"
        rf"|(?:(?<![A-Za-z])(?i:port)|[a-z]Port)(?:{IS}| )|\d', |\.\d{{1,3}}[#/])\d+",
        "<PORT>",
        why="A port from the range that the system hands out.",
        examples={"accepted 127.0.0.1:51234": "accepted 127.0.0.1:<PORT>"},
        near_misses=["listening on 127.0.0.1:8080", "grpc port 50051", "51234 rows"],
    ),
)


def machine_rules(workspaces: Sequence[str], home: str, hosts: Sequence[str], user: str) -> list[Rule]:
    """The rules that depend on the machine that logdiff runs on."""
    hosts = [host for host in hosts if host not in _COMMON_NAMES]
    host = _any(map(re.escape, hosts))
    distinctive_host = _any(re.escape(host) for host in hosts if len(host) > 4 and not host.isalpha())
    login = _any([re.escape(user)] if user and user not in _COMMON_NAMES else [])
    return in_group(
        "machine",
        Rule(
            "workspace",
            rf"(?=[/\\]|[A-Za-z]:){_PATH_START}(?:{_any(map(_folder, workspaces))}|/github/workspace"
            rf"|(?:/home/runner/work|/Users/runner/work|/__w|[A-Z]:{_SEP}a){_SEP}(?!_){_NAME}{_SEP}{_NAME}|/home/vsts/work/\d+/s"
            rf"|/(?:home/travis/build|builds)/{_NAME}/{_NAME}|/(?:var/lib/jenkins|var/jenkins_home|home/jenkins(?:/agent)?)/workspace/{_NAME}"
            rf"){_NAME_END}",
            "<WORKSPACE>",
            why="The project's folder here, those named in `workspaces`, and where CI services check code out.",
            examples={
                "/home/runner/work/shop/shop/src/a.c": "<WORKSPACE>/src/a.c",
                "D:\\a\\shop\\shop\\src": "<WORKSPACE>/src",
            },
            near_misses=["/srv/shop/src/a.c"],
        ),
        Rule(
            "home",
            rf"(?=[/\\]|[A-Za-z]:){_PATH_START}(?<!GET |POST |PUT |HEAD |DELETE "
            rf"|PATCH )(?:{_any(map(_folder, [home] if home.strip('/') else []))}{_NAME_END}"
            rf"|(?:/home/{_NAME}|/Users/{_NAME}|/root)(?=/)|[A-Za-z]:{_SEP}Users{_SEP}[\w.~-]+)",
            "<HOME>",
            why="A home folder on Linux, macOS or Windows.",
            examples={"/Users/ann/.cache": "<HOME>/.cache", "C:\\Users\\ann\\.cache": "<HOME>/.cache"},
            near_misses=["GET /home/news/today", "redirect to /home/about"],
        ),
        Rule(
            "path-separator",
            r"\\{1,2}(?=[\w.<])(?:(?<=(?:<WORKSPACE>|<HOME>|(?<![\w\\])[A-Z]:|/tmp)(?:[\\][\w.<>\\-]{0,200})?\\)"
            r"|(?<=[\w.]\\|[\w.]\\\\)(?!(?<!\\\\)(?:x[0-9a-f]{2}|u[0-9a-f]{4}|[nrt](?<=\"[^\"\n]{2,200})))"
            r"(?=(?:[\w.-]{1,80}+\\{1,2}){0,12}+[\w.-]{0,80}\w\.[A-Za-z]\w{0,5}\b))",
            "/",
            why="A backslash in a Windows path. Other backslashes stay.",
            examples={"src\\net\\cfg.c: separator is '\\t'": "src/net/cfg.c: separator is '\\t'"},
            near_misses=['"done\\nsee a.txt"'],
        ),
        Rule(
            "host-name",
            rf"{host}{_NAME_END}(?<=(?<![\w.-]){distinctive_host}|(?:@|://|\bon |(?i:host(?:name)?)(?:{IS}| )){host})"
            rf"|<TIMESTAMP> \K(?!\[?[A-Z]{{3,8}}\b)[\w.-]++(?= [\w./()-]++\[(?:\d+|<PID>)\]: )",
            "<HOST>",
            why="This machine's name and those in `hosts`, where they stand as "
            "a host, and the host in a syslog header.",
            examples={"Mar  9 23:59:58 box cron[812]: run": "<TIMESTAMP> <HOST> cron[<PID>]: run"},
            near_misses=["host=db.example.com"],
        ),
        Rule(
            "user-name",
            rf"(?={login}{_NAME_END})(?<![\w.-])(?:(?=[^@\s]+@<HOST>)"
            rf"|(?<=(?i:\buser(?:name)?|\blogin|\bowner|\blogname)(?:{IS}| [\"']?)"
            rf"|\b(?:running|logged in) as )){login}",
            "<USER>",
            why="The name of whoever runs logdiff, where it stands as a user.",
            examples={f"user={user}": "user=<USER>"} if user and user not in _COMMON_NAMES else {},
            near_misses=["user=postgres", "worker started"],
        ),
    )


def _any(patterns: Iterable[str]) -> str:
    """Matches any of these or, if there are none, a byte that UTF-8 never has."""
    return "(?:{})".format("|".join(sorted(set(patterns), key=lambda pattern: (-len(pattern), pattern))) or "\\xff")


def _folder(path: str) -> str:
    """Matches the folder with either separator, doubled or not."""
    return _SEP.join(map(re.escape, re.split(r"[/\\]+", path.rstrip("/\\"))))
