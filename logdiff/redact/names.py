"""What a name says about its value."""

from __future__ import annotations

from functools import lru_cache

from logdiff.pcre import compiled
from logdiff.redact.looks import Look

_STEMS = r"pass|pwd?|psw|psk|secret|secure|token|key|cred|auth|sig|sess|jwt|salt|otp"
NAME = rf"(?<![\w.-])(?i:(?:api|access|secret|private|license) (?=key))?(?=[\w.-]{{0,64}}?(?i:{_STEMS}))[\w.-]{{1,96}}+"

# These patterns read a name in lower case, with a space between its words.
_PASSWORD = r"pass ?(?:word|wd|phrase|code)|\bpswd?|secret(?: ?(?:access ?)?key(?: base)?)?|(?<=\w )(?:pwd?|pass)"
_TOKEN = r"token|credentials?|(?:api|access|account|private|auth|signing|encryption|license|master|shared) ?key"
_AMBIGUOUS = r"\bpwd?|(?<!by|com|sur|low|high|multi)pass|\b(?:auth|creds?|psk|jwt|sig|otp|passwords|secure string)"
_KEY = r"(?<=\w )key|\b(?:amz|goog) signature|sess(?:ion)? ?id|\b(?:salt|secrets|tokens|api ?keys)"
_KINDS = ((_PASSWORD, Look.ANY), (_TOKEN, Look.LONG), (_AMBIGUOUS, Look.MIXED), (_KEY, Look.HEX))
_WEAK = r"\b(?:key|signature|session)$"
_ABOUT_ONE = (
    r"\b(?:file|path|dir|url|uri|endpoint|host|server|name|ref|arn|type|kind|mode|method|provider|policy|format|version"
    r"|algorithm|alg|encryption|length|len|size|count|limit|ttl|timeout|age|at|time|ms|expir\w+|status|result|error"
    r"|user|username|(?<!secret |session |sess )ids?|fingerprint|stdin|py|go|rs|rb|js|ts|java"
    r"|cc?|cpp|h|txt|json|ya?ml)$"
)
_NO_SECRET = (
    r"\b(?:cache|restore|primary|foreign|partition|sort|routing|idempotency|object|row|public|pub|host|gpg) keys?\b"
    r"|^(?:num|n|max|min|total|count)\b|\b(?:page|continuation|cancellation) token"
)


@lru_cache(4096)
def least_look(name: bytes) -> Look | None:
    """How much a value must look like a secret to be one under this name, if any can."""
    words = b" ".join(compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall(name)).lower()
    if compiled(f"{_ABOUT_ONE}|{_NO_SECRET}").search(words):
        return None
    for kind, least in _KINDS:
        if compiled(f"(?:{kind})$").search(words):
            return least
    if compiled(rf"(?:{_PASSWORD}|{_TOKEN})\b").search(words):  # DB_PASSWORD_PROD, SecretString
        return Look.LONG if name.isupper() else Look.MIXED
    return Look.RANDOM if compiled(rf"{_WEAK}|(?:{_KEY})\b").search(words) else None


def is_count(name: bytes, value: bytes) -> bool:
    """`tests_pass=40` counts, where `DB_PASS=4040` does not."""
    return name.endswith((b"pass", b"Pass")) and bool(compiled(r"\d{1,5}(?:[./]\d+)?%?").fullmatch(value))
