"""Names and ports that the system hands out."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import IS
from logdiff.mask.randomness import is_unspeakable
from logdiff.mask.rule import Rule, Site, in_group

_TEMP_FOLDER = r"(?:[/\\](?:tmp|[Tt]emp|_temp|\.tmp|T|shm)[/\\]|[/\\]\.?te?mp[-_.])[^\s\"':,]*"
EPHEMERAL = range(32768, 65535)
_WELL_KNOWN = (*range(50050, 50060), 61616)


def _is_random_after_tmp(site: Site) -> bool:
    from_tempfile = len(site.value) == 8 and site.before.endswith(("/tmp", "\\tmp"))
    if from_tempfile and not re.search(r"(?:dir|file|path|data|name)s?$", site.value):
        return True
    from_mktemp = site.before.endswith(("tmp.", ".tmp")) and len(site.value) in (6, 10) and not site.value.islower()
    return from_mktemp or (is_unspeakable(site.value) and not re.fullmatch(r"[a-z_]+", site.value))


def _is_random_in_temp(site: Site) -> bool:
    if not site.follows(_TEMP_FOLDER):
        return False
    if site.value.isdigit():
        return len(site.value) > 6 or site.follows(r"(?:tmp|[Tt]emp)/[^/]+[-_.]")
    if re.fullmatch(r"[0-9a-f]{13,32}", site.value):
        return True
    from_tempfile = re.fullmatch(r"[a-z0-9_]{8}", site.value) and ("0" in site.value or site.before[-1] != "/")
    letters = site.value if site.value.islower() else site.value.replace("_", "")
    return is_unspeakable(site.value) and bool(from_tempfile or _is_no_word(letters))


def _is_from_mktemp(site: Site) -> bool:
    mixed = not site.value.islower() and not site.value.isupper()
    in_path = site.follows(r"/[\w.-]+")
    return bool(mixed and in_path) and _is_no_word(site.value) and is_unspeakable(site.value)


def _is_no_word(text: str) -> bool:
    return text.isalnum() and len(text) <= 12 and not re.fullmatch(r"[A-Z]*[a-z]+(?:[A-Z][a-z]+)*\d*|[A-Z]+\d*", text)


def _is_chosen_number(text: str) -> bool:
    return bool(re.fullmatch(r"20\d\d|\d+000|000\d+", text))


def could_be_handed_out(port: str) -> bool:
    return len(port) == 5 and port.isdigit() and int(port) in EPHEMERAL and int(port) % 1000 > 0


def is_configured(port: str) -> bool:
    return int(port) not in EPHEMERAL or int(port) % 100 == 0 or int(port) in _WELL_KNOWN


NAMES = in_group(
    "temporary",
    Rule(
        "temp-name",
        r"(?<![A-Za-z0-9])tmp(?:[-.]?\K[A-Za-z0-9]{6,12}\b|\K[a-z0-9_]{8}(?![a-z0-9])|_\K[A-Za-z0-9]{6,12}\b)",
        "<TMP>",
        decide=_is_random_after_tmp,
        why="The random part of a name from tempfile or mktemp.",
        examples={"/tmp/tmph75hd_yg/out.bin": "/tmp/tmp<TMP>/out.bin", "tmp.XIJRFky2KM": "tmp.<TMP>"},
        near_misses=["/tmp/out.bin", "tmp_directory"],
    ),
    Rule(
        "tool-temp-name",
        r"pytest-of-\K[\w.-]+[/\\]+pytest-\d+(?:[/\\]+popen-gw\d+)?|go-build\K\d+|\btmp-\K\d+(?:-[A-Za-z0-9]{3,20}){1,2}\b"
        r"|/tmp/[^ \n]{0,80}?\d{8}-\d{1,7}-\K[a-z\d]{4,7}\b",
        "<TMP>",
        family="temp-name",
        why="The folders of pytest, Go, Ruby and Node's tmp.",
        examples={"/tmp/pytest-of-ann/pytest-12/a": "/tmp/pytest-of-<TMP>/a"},
        near_misses=["pytest-8.1 started"],
    ),
)

RULES = in_group(
    "temporary",
    Rule(
        "pytest-folder",
        r"/pytest-of-[^/\s]+(?:/pytest-\d+)?(?:/popen-gw\d+)?/\w{1,40}?\K\d+\b",
        "<TMP>",
        family="temp-suffix",
        why="pytest numbers the folders of tests whose names start alike.",
        examples={"/tmp/pytest-of-ann/pytest-1/test_a0": "/tmp/pytest-of-<TMP>/test_a<TMP>"},
        near_misses=["/srv/test_a0"],
    ),
    Rule(
        "temp-suffix",
        r"[-_./]\K(?![A-Za-z]+\d{7}|\d{8}[-_]?\d{6}\b)(?:[A-Za-z0-9]{6,32}+|[a-z0-9_]{8}|\d{4,5})(?!\w)|(?<=[a-z])\d{7,20}(?!\w)"
        r"|/tmp/\K(?=\w*[A-Z])\w{10}\b|/tmp/[a-z]{2,16}\K(?=[a-z0-9]*[A-Z])[A-Za-z0-9]{6}\b",
        "<TMP>",
        "random",
        decide=_is_random_in_temp,
        unless=_is_chosen_number,
        when=r"[/\\](?:\.?[Tt]e?mp|_temp|T|shm)(?:\b|_)",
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
        r"[._-]\K(?=[a-z\d]*+[A-Z])[A-Za-z0-9]{6}(?=[/ \"']|$)",
        "<TMP>",
        "random",
        decide=_is_from_mktemp,
        why="Six random letters and digits at the end of a name in any folder, as `mktemp name.XXXXXX` gives.",
        examples={"/srv/stage.MnaqtU/site": "/srv/stage.<TMP>/site"},
        near_misses=["/srv/app.Config/site", "net/http.toJson"],
    ),
    Rule(
        "ephemeral-port",
        rf"(?:(?:\d\.\d+|localhost|\]|::\d?):|(?:\b[Pp]ort|PORT|_port|[a-z]Port)(?:{IS}| )|\d', |\.\d+[#/]"
        r"|\d\.\d+\.\d+\.\d+ )\K\d{5}(?!\w|\.\d)",
        "<PORT>",
        "random",
        unless=is_configured,
        why="A port from the range that the system hands out.",
        examples={"accepted 127.0.0.1:51234": "accepted 127.0.0.1:<PORT>"},
        near_misses=["listening on 127.0.0.1:8080", "grpc port 50051", "51234 rows"],
    ),
)
