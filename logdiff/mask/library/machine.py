"""Where a run happened: folders, and this machine's own names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from logdiff.mask.library.fragments import AFTER_CLOCK, IS
from logdiff.mask.rule import Rule, Site, in_group

_SEP = r"(?:/|\\{1,2})"
_NAME = r"[\w.@-]+"
_NAME_END = r"(?![\w-]|\.\w)"
_CHECKOUTS = (
    "/github/workspace",
    rf"(?:/home/runner/work|/Users/runner/work|/__w|[A-Z]:{_SEP}a){_SEP}(?!_){_NAME}{_SEP}{_NAME}",
    r"/home/vsts/work/\d+/s",
    rf"/(?:home/travis/build|builds)/{_NAME}/{_NAME}",
    rf"/(?:var/lib/jenkins|var/jenkins_home|home/jenkins(?:/agent)?)/workspace/{_NAME}",
)
# Accounts that many machines have are more likely data than the name of whoever runs logdiff.
_COMMON_NAMES = {"root", "admin", "user", "test", "guest", "app", "postgres", "localhost"}


def _starts_a_path(site: Site) -> bool:
    continues = site.follows(r"[\w.~/\\>-]") and not site.follows(r"(?:file://| -[IL]|\\n)")
    return not continues and not site.follows(r"\b(?:GET|POST|PUT|HEAD|DELETE|PATCH) ")


def _separates_folders(site: Site) -> bool:
    if site.follows(r"(?:(?<![\w\\])[A-Z]:|/tmp|<WORKSPACE>|<HOME>)(?:\\[\w.\\-]*)?"):
        return True
    in_string = site.after[0] in "nrt" and '"' in site.before
    escape = site.value == "\\" and (in_string or site.precedes(r"x[0-9a-f]{2}|u[0-9a-f]{4}"))
    to_a_file = site.precedes(r"(?:[\w.-]++\\{1,2})*+[\w.-]*\w\.[A-Za-z]\w{0,5}\b")
    return bool(site.follows(r"[\w.]") and to_a_file and not escape)


def _stands_as_a_host(site: Site) -> bool:
    distinctive = len(site.value) > 4 and not site.value.isalpha() and not site.follows(r"[\w.-]")
    return distinctive or bool(site.follows(rf"(?:@|://|\bon |(?i:host(?:name)?)(?:{IS}| ))"))


def _stands_as_a_user(site: Site) -> bool:
    named = rf"(?:(?i:\buser(?:name)?|\blogin|\bowner|\blogname)(?:{IS}| [\"']?)|\b(?:running|logged in) as )"
    return bool(site.follows(named) or site.precedes(r"@[\w-]+(?![\w-]|\.\w)"))


def rules(workspaces: Sequence[str], home: str, hosts: Sequence[str], user: str) -> list[Rule]:
    logins = [user] if user and user not in _COMMON_NAMES else []
    homes = [home] if home.strip("/") else []
    temp_folder = Rule(
        "temp-folder",
        r"(?:(?:/private)?/var/folders/[\w+-]{2}/[\w+-]+/T|[A-Za-z]:[/\\]+Users[/\\]+[\w.~-]+[/\\]+AppData[/\\]+Local[/\\]+Temp)\b",
        "/tmp",
        "spelling",
        group="temporary",
        decide=_starts_a_path,
        why="The temporary folder of macOS and of Windows is written as on Linux.",
        examples={"/var/folders/zz/k3j2h4g5/T/out.bin": "/tmp/out.bin"},
        near_misses=["/var/folders/index"],
    )
    own, ci, *others = in_group(
        "machine",
        Rule(
            "workspace",
            _any(map(_folder, workspaces)) + _NAME_END,
            "<WORKSPACE>",
            "spelling",
            exact=any(map(_has_digits, workspaces)),
            decide=_starts_a_path,
            why="The project's folder here, and those named in `workspaces`.",
            examples={f"{folder}/src/a.c": "<WORKSPACE>/src/a.c" for folder in workspaces[:1]},
            near_misses=["/srv/elsewhere/src/a.c"],
        ),
        Rule(
            "ci-workspace",
            _any(_CHECKOUTS) + _NAME_END,
            "<WORKSPACE>",
            "spelling",
            family="workspace",
            decide=_starts_a_path,
            why="Where CI services check code out.",
            examples={
                "/home/runner/work/shop/shop/src/a.c": "<WORKSPACE>/src/a.c",
                "D:\\a\\shop\\shop\\src": "<WORKSPACE>/src",
            },
            near_misses=["/srv/shop/src/a.c"],
        ),
        Rule(
            "home",
            rf"{_any(map(_folder, homes))}{_NAME_END}|(?:/home/{_NAME}|/Users/{_NAME}|/root)(?=/)"
            rf"|[A-Za-z]:{_SEP}Users{_SEP}[\w.~-]+",
            "<HOME>",
            "spelling",
            exact=_has_digits(home),
            decide=_starts_a_path,
            why="A home folder on Linux, macOS or Windows.",
            examples={"/Users/ann/.cache": "<HOME>/.cache", "C:\\Users\\ann\\.cache": "<HOME>/.cache"},
            near_misses=["GET /home/news/today", "redirect to /home/about"],
        ),
        Rule(
            "path-separator",
            r"\\{1,2}(?=[\w.<])",
            "/",
            "spelling",
            decide=_separates_folders,
            why="A backslash in a Windows path. Other backslashes stay.",
            examples={"src\\net\\cfg.c: separator is '\\t'": "src/net/cfg.c: separator is '\\t'"},
            near_misses=['"done\\nsee a.txt"'],
        ),
        Rule(
            "syslog-host",
            rf"{AFTER_CLOCK} \K(?!\[?[A-Z]{{3,8}}\b)[\w.-]++(?= [\w./()-]++\[(?:\d+|<PID\S*>)\]: )",
            "<HOST>",
            family="host-name",
            why="The host in a syslog header.",
            examples={"Mar  9 23:59:58 box cron[812]: run": "<TIMESTAMP> <HOST> cron[<PID>]: run"},
            near_misses=["box cron: run"],
        ),
        Rule(
            "host-name",
            _any(re.escape(host) for host in hosts if host not in _COMMON_NAMES) + _NAME_END,
            "<HOST>",
            exact=any(map(_has_digits, hosts)),
            decide=_stands_as_a_host,
            why="This machine's name and those in `hosts`, where they stand as a host.",
            examples={f"host={host}": "host=<HOST>" for host in hosts[:1] if host not in _COMMON_NAMES},
            near_misses=["host=db.example.com"],
        ),
        Rule(
            "user-name",
            rf"(?<![\w.-]){_any(map(re.escape, logins))}{_NAME_END}",
            "<USER>",
            exact=_has_digits(user),
            decide=_stands_as_a_user,
            why="The name of whoever runs logdiff, where it stands as a user.",
            examples={f"user={login}": "user=<USER>" for login in logins},
            near_misses=["user=postgres", "worker started"],
        ),
    )
    return [own, ci, temp_folder, *others]


def _has_digits(name: str) -> bool:
    return any(map(str.isdigit, name))


def _any(patterns: Iterable[str]) -> str:
    """Matches any of these or, if there are none, a byte that UTF-8 never has."""
    return "(?:{})".format("|".join(sorted(set(patterns), key=lambda pattern: (-len(pattern), pattern))) or "\\xff")


def _folder(path: str) -> str:
    """Matches the folder with either separator, doubled or not."""
    return _SEP.join(map(re.escape, re.split(r"[/\\]+", path.rstrip("/\\"))))
