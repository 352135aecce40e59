"""What a name says about its value."""

from __future__ import annotations

from functools import lru_cache

from logdiff.pcre import compiled
from logdiff.redact.looks import Look

_STEMS = (
    r"pass|pw|psw|psk|secret|secure|token|key|cred|auth|sig|sess|jwt|otp|_pat|webhook|bearer|mnemonic|_assertion"
    r"|login|(?<=[?&])code|(?:sid|salt|hmac|license|ticket|encrypt)[\"']?[=:]"
)
_NAME_START = r"(?:(?<![\w.-])(?!(?<=\\)[nr]|(?<=<)SECRET>)|(?<=\\[nr]))"
_CODES = "access|backup|recovery|security|verification|confirmation|one-time"
_TWO_WORDS = rf"(?i:(?:api|access|secret|private|license) key|(?:{_CODES}) code\b)"
_REST = r"[\w-]{0,96}+(?:\.[\w-]{1,96}+){0,12}+"
NAME = rf"{_NAME_START}(?:{_TWO_WORDS}|(?=[\w.-]{{0,64}}?(?i:{_STEMS}))){_REST}"

# These patterns read a name in lower case, with a space between its words.
_PASSWORD = (
    r"pass ?(?:wor[dt]|wd|phrase|code)(?: confirm(?:ation)?| again)?|\b(?:pswd?|requirepass)"
    r"|(?<!old)pwd|(?<=\w )(?:pw|pass)|secret(?: ?(?:access ?)?key| string| value)?"
)
_TOKEN = (
    rf"token|credentials?|mnemonic|(?:{_CODES.replace('-', ' ')}) code"
    r"|(?:api|app|access|account|private|auth|signing|encryption|license|master|shared|subscription) ?key"
)
_AMBIGUOUS = (
    r"pw|\b(?:bearer|creds?|psk|jwt|sig|otp|passwords|secure string)|(?<!by|com|sur|low|high|multi)pass|.auth(?<!oauth)"
)
_KEY = r"(?<=\w )key|\b(?:auth|login|secrets|tokens|api ?keys)|(?:amz|goog|hub) signature|sess(?:ion)?id|(?<= )pat"
_WEAK = (
    r"\b(?:key|signature|session(?: id)?|sid|code|assertion|webhook(?: url)?|salt|hmac|license|ticket|encrypt"
    r"|authorization)"
)
_KINDS = {
    _PASSWORD: Look.ANY,
    _TOKEN: Look.LONG,
    _AMBIGUOUS: Look.MIXED,
    _KEY: Look.HEX,
    _WEAK: Look.RANDOM,
}
_ABOUT_A_SECRET = (
    r"\b(?:file|path|dir|url|uri|endpoint|host|server|name|ref|arn|type|kind|mode|method|provider|policy|format|version"
    r"|algorithm|alg|encryption|length|len|size|count|limit|ttl|timeout|age|at|time|ms|expir\w+|status|result|error"
    r"|user|username|(?<!secret )ids?|fingerprint|stdin|py|go|rs|rb|js|ts|java|cc?|cpp|h|txt|json|ya?ml)$"
)
_NO_SECRET = (
    r"\b(?:cache|restore|primary|foreign|partition|sort|routing|idempotency|object|row|public|pub|host|gpg) keys?\b"
    r"|\b(?:page|continuation|cancellation) token"
)
_COUNT_OR_FLAG = r"(?:num|max|min|total|count|is|has|use|needs?|requires?) "


@lru_cache(4096)
def least_look(name: bytes) -> Look | None:
    """How much a value must look like a secret to be one under this name, if any can."""
    words = b" ".join(compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall(name)).lower()
    if compiled(_NO_SECRET).search(words):
        return None
    for kind, least in _KINDS.items():
        if compiled(f"(?:{kind})$").search(words):
            return Look.RANDOM if compiled(_COUNT_OR_FLAG).match(words) else least
    if compiled(_ABOUT_A_SECRET).search(words):
        return None
    if compiled(rf"(?:{_PASSWORD}|{_TOKEN})\b").search(words):  # DB_PASSWORD_PROD, SecretString
        return Look.LONG if name.isupper() and not compiled(_COUNT_OR_FLAG).match(words) else Look.MIXED
    return Look.RANDOM if compiled(rf"(?:{_KEY}|{_AMBIGUOUS})\b|\bauth(?!or)").search(words) else None
