"""Random names for requests and objects. Which one a line refers to still counts."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import IS, SHUFFLE_SEED
from logdiff.mask.randomness import is_jumbled, looks_random, names_content
from logdiff.mask.rule import Rule, Site, in_group

_HEX = "[0-9a-fA-F]"
_OF_A_RUN = (
    r"(?i:req|request|trace|span|parent|correlation|session|conn|connection|txn?|transaction|invocation|execution|run"
    r"|call|message|msg|event|container|operation)"
)
_PREFIX = r"(?:[a-z]{2,8}[-_](?=[\w-]{8}))?+"  # as in req_8f3a…
_GENERATED = "[bcdfghjklmnpqrstvwxz0-9]"  # what Kubernetes adds to the name of a pod


def _is_named_id(site: Site) -> bool:
    if site.follows(
        rf"(?:{_OF_A_RUN}[-_. ]?(?i:id)|\b[rsc]id|(?i:idempotency[-_]?key|nonce|traceparent))\W+(?:\w+[-_])?"
    ):
        return looks_random(site.value) or bool(re.fullmatch(r"[\d-]{8,}|[a-f]{8,}", site.value))
    is_long = len(site.value) >= (7 if site.follows(r"\buid\W+") else 8)  # as Monolog's is
    return is_long and site.value.isalnum() and looks_random(site.value) and not names_content(site.before)


def _is_random(site: Site) -> bool:
    return looks_random(site.value)


def _is_a_tag(site: Site) -> bool:
    """The names of loggers and threads stand in the same place."""
    return looks_random(site.value) and (
        bool(re.fullmatch(r"[0-9a-f-]+|\d\d[0-9A-Z]{24}", site.value)) or is_jumbled(site.value)
    )


def _is_nil(text: str) -> bool:
    return text.startswith("00000000") and not text[:23].strip("0-")


RULES = in_group(
    "ids",
    Rule(
        "uuid",
        rf"{_HEX}{{8}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{12}}(?!{_HEX})",
        "<UUID>",
        "object",
        unless=_is_nil,
        why="A UUID, other than the nil one. In a comparison, also a field of random ones without their dashes.",
        examples={"job_3f2b8c1e-9a4d-4e6f-8b1a-2c3d4e5f6a7b done": "job_<UUID> done"},
        near_misses=["owner 00000000-0000-0000-0000-000000000000"],
    ),
    Rule(
        "request-id",
        rf"(?:(?:\b[a-z]?id|[-_.]id|I[Dd])|(?i:idempotency[-_]?key|nonce|traceparent))(?:{IS}| #?|\('){_PREFIX}"
        r"\K[\w-]{6,128}+(?!/|\.\w)",
        "<ID>",
        "object",
        decide=_is_named_id,
        unless=_is_nil,
        why="A value that is named as an id, and looks random or belongs to a request, trace, session or run.",
        examples={"span_id=0c33116e07d10a7a": "span_id=<ID>"},
        near_misses=["order_id=1027", "request_id=None", "operationId=getOrder", "commit_id=e7e2dcff542de953"],
    ),
    Rule(
        "run-name",
        rf"(?<![A-Za-z])(?i:run|req|request|trace|span|sess|session|txn|job|task|container)"
        rf"(?:(?:{IS}| #?){_PREFIX}\K[A-Za-z0-9]{{8,64}}+|[-_]\K[0-9a-f]{{6,32}})(?![\w/-]|\.\w)",
        "<ID>",
        "object",
        family="request-id",
        decide=_is_random,
        why="A name that looks random, for a run, a request or a job.",
        examples={"run=3RE4PH73DU4G ok": "run=<ID> ok"},
        near_misses=["job=nightly2026", "job exportCSVReport"],
    ),
    Rule(
        "header-id",
        r"(?:^|\] ?|[\dZ>] |[A-Z]{4} )\[\K(?:[0-9a-f]{7,32}|[\w-]{10,32})(?=\])"
        r"|\b\d\d[0-9A-HJKMNP-TV-Z]{24}\b|\bRoot=\d-\K[0-9a-f]{8}-[0-9a-f]{24}\b",
        "<ID>",
        "object",
        family="request-id",
        decide=_is_a_tag,
        why="A random tag in a line's header, a ULID, and a trace of AWS X-Ray.",
        examples={"INFO [9f3ac1d27b] done": "INFO [<ID>] done", "INFO [W2jy52lpAagv] done": "INFO [<ID>] done"},
        near_misses=["INFO [defaced] done", "INFO [S3UploadV2Job] done", "INFO [io-pool-a-ctx] done"],
    ),
    Rule(
        "pod-name",
        rf"[a-z]-\K(?!\d+-\d+\b){_GENERATED}{{8,10}}-{_GENERATED}{{5}}(?![\w-])",
        "<ID>",
        "object",
        family="request-id",
        why="What Kubernetes adds to a deployment's name, which is new with each rollout.",
        examples={"pod shop-7d9f8b6c5d-x2k4p": "pod shop-<ID>"},
        near_misses=["pod shop-frontend-green"],
    ),
    Rule(
        "shuffle-seed",
        rf"{SHUFFLE_SEED}\K\d+",
        "<SEED>",
        "random",
        why="The seed with which a test runner shuffles its tests.",
        examples={"Randomized with seed 52398": "Randomized with seed <SEED>"},
        near_misses=["training with seed 7"],
    ),
)

TOKEN = Rule(
    "random-token",
    rf"(?<![\w+-])(?:(?:{_HEX}{{2}}:){{4,}}{_HEX}{{2}}|[0-9a-f]{{2}}/[0-9a-f]{{6,}}|[0-9a-f]{{8}}(?:-[0-9a-f]{{4,}})+"
    r"|(?=[\w+-]{0,40}?(?:[g-zA-Z]\d+[A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]|\d[-_+]\w*[a-f]\d))[\w+-]{12,256}+)(?![\w+-])"
    r"|^(?=[+*]*+\.)[.+*]{21,}+$",
    kind="plain",
    group="ids",
    decide=lambda site: bool(re.search(r"[:.]|^0{8}-0{4}$", site.value)) or looks_random(site.value.replace("/", "")),
    why="Masks nothing. A token that looks random is one value, whatever signs it holds and even without a digit. "
    "So is a row of dots.",
)
