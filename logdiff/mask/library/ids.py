"""Random names for requests and objects. Which one a line refers to still counts."""

from logdiff.mask.library.fragments import IS, SHUFFLE_SEED
from logdiff.mask.rule import Rule, in_group

_HEX = "[0-9a-fA-F]"
_OF_A_RUN = (
    r"(?i:req|request|trace|span|parent|correlation|session|conn|connection|txn?|transaction|invocation|execution|run"
    r"|call|message|msg|event|container|operation)"
)
_OF_CONTENT = r"(?i:commit|build|image|git|rev|revision|tree|blob|key|model|version|layer)"
_PREFIX = r"(?:[a-z]{2,8}[-_](?=[\w-]{8}))?+"  # as in req_8f3a…
_ANY_ID = rf"(?:{IS}| ){_PREFIX}(?![0-]++(?!\w)|[a-z_-]++(?!\w)(?<![a-f]{{8}})|\d{{1,7}}+(?![\w-]))\K[\w-]{{6,128}}+"
_HEX_ID = r"(?=[a-f]{0,31}\d)(?=\d{0,31}[a-f])[0-9a-f]{6,32}\b"
_GENERATED = "[bcdfghjklmnpqrstvwxz2456789]"  # what Kubernetes adds to the name of a pod
# Letters and digits that alternate, or cases that do, as no word or counter has them.
_RANDOM = r"(?=[\w-]{0,40}?(?:\d[A-Za-z]+\d|[a-z]\d+[A-Za-z]|[A-Z]\d+[A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]))"
_RANDOM_ID = rf"(?:{IS}| #?){_PREFIX}{_RANDOM}\K[A-Za-z0-9]{{8,64}}+(?![\w-])"

RULES = in_group(
    "ids",
    Rule(
        "uuid",
        rf"{_HEX}{{8}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{12}}(?!{_HEX})(?<!0000-0000-0000-.{{12}})",
        "<UUID>",
        tracks="object",
        why="A UUID, other than the nil one.",
        examples={"job_3f2b8c1e-9a4d-4e6f-8b1a-2c3d4e5f6a7b done": "job_<UUID> done"},
        near_misses=["owner 00000000-0000-0000-0000-000000000000"],
    ),
    Rule(
        "request-id",
        rf"(?:[Ii][Dd](?=\W)(?:(?<={_OF_A_RUN}[-_. ]?..|\b[rsc]id){_ANY_ID}|(?<=\buid)\W{{1,4}}\K{_HEX_ID}"
        rf"|(?<=\b..|\b[a-z]id|[-_.]..|[a-z]I.)(?<!{_OF_CONTENT}[-_. ]?..){_RANDOM_ID})"
        rf"|(?<![A-Za-z])(?i:(?=r[ue]|s[pe]|t[rxa]|jo|no|id|co))(?:(?i:idempotency[-_]?key|nonce|traceparent){_ANY_ID}"
        rf"|(?i:run|req|request|trace|span|sess|session|txn|job|task|container)(?:{_RANDOM_ID}|[-_]\K{_HEX_ID}))"
        rf"|\[(?=[0-9a-f]{{7,32}}\])(?<=^.|\].|\] .|[\dZ] .|[A-Z]{{4}} .)\K{_HEX_ID}"
        rf"|-{_GENERATED}{{8,10}}-\K{_GENERATED}{{5}}(?![\w-])|\b0[01][0-9A-HJKMNP-TV-Z]{{24}}\b(?<!\d{{16}}))(?!/|\.\w)",
        "<ID>",
        tracks="object",
        why="A value that is named as the id of a request, trace, session or run; "
        "under a vaguer name, one that looks random.",
        examples={"span_id=0c33116e07d10a7a": "span_id=<ID>", "run=3RE4PH73DU4G ok": "run=<ID> ok"},
        near_misses=["order_id=1027", "request_id=None", "job=nightly2026", "commit_id=e7e2dcff542de953"],
    ),
    Rule(
        "shuffle-seed",
        rf"{SHUFFLE_SEED}\K\d+",
        "<SEED>",
        why="The seed with which a test runner shuffles its tests.",
        examples={"Randomized with seed 52398": "Randomized with seed <SEED>"},
        near_misses=["training with seed 7"],
    ),
)
