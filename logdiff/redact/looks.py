"""What a value's own form says about whether it is a secret."""

from __future__ import annotations

from enum import IntEnum
from functools import lru_cache

from logdiff.pcre import compiled

SECRET = b"<SECRET>"
JUDGED_BYTES = 256
# A value that the CI service masked must equal the real one, which a local run prints.
MASKED = r"(?:<SECRET>|\*{3,}+(?! [A-Z]++ \*)|\[(?:MASKED|REDACTED|secure)\])"

_ABSENT = r"none|null|nil|undefined|unset|missing|empty|blank|n/a|not[-_ ]?(?:set|found|provided)|filtered|hidden"
_OUTCOME = (
    r"true|false|yes|no|on|off|ok|set|present|found|granted|denied|allowed|accepted|rejected|refused|revoked|expired"
    r"|(?:in)?valid|(?:in)?correct|wrong|required|optional|(?:en|dis)abled|(?:un)?changed|updated|created|reset"
    r"|success(?:ful)?|passed|fail(?:ed|ure)?|error|skipped|pending|unknown|(?:un)?authorized|forbidden|sensitive"
    r"|done|str|string|bytes"
)
_REFERENCE = r"<[A-Za-z_ ]+>|\$[{(].*|\$[A-Z_]+|\{\{.*|%[sv]|[A-Za-z_.]+[(\[][A-Za-z_.(\[]*"
_VERSION = r"[v^~]?\d{1,3}\.\d{1,3}\.\d{1,3}(?:[-+][\w.+-]+)?"
_NO_SECRET = rf"(?i:\(?(?:{_ABSENT}|{_OUTCOME})[.!)]?)|{_REFERENCE}|[[:punct:] ]*|-----BEGIN[A-Z -]*|{_VERSION}"
_WORD = r"(?:(?![A-Za-z]*?[^\W\d_aeiouyAEIOUY]{6})(?:[A-Z]{1,15}+|[a-z]{1,20}+|[A-Za-z][a-z]++(?:[A-Z][a-z]{2,}+)*+))"
_JOINED = rf"(?=.*[A-Za-z]{{2}})[-_./ ]*+(?:(?:{_WORD}(?:\d{{1,3}}+[a-z]?+)?+|\d{{1,4}}+)(?:[-_./ :]++|$)){{2,}}+"
_PATH = r"(?:~|\.\.?|[A-Z]:)?(?:[/\\]++[\w.@-]++)++/?"
_PLAIN = f"{_WORD}[.:=]?|{_JOINED}|{_PATH}"
_MIXED = r"(?=.*[A-Za-z]{2})(?=.*[\d!@#$%^&*])(?![\d.]++[A-Za-z]{1,3}$)|[\da-f]{8}-[\da-f-]{27}$"
# Three letters or more that can be pronounced.
_SPOKEN = (
    r"(?:[A-Z]|(?<![A-Za-z]))(?=[a-z]*[aeiouy]|(?<=[AEIOU]))(?![a-z]*[^\W\dA-Zaeiouy]{4})[a-z]{2,}+(?<=[A-Za-z]{3})"
)
_NUMBER = r"(?:0x)?(?:[\da-f]+|[\dA-F]+)|(?:\d++[A-Za-z]{0,2}+)(?:\d{2,}+[A-Za-z]{0,2}+)++"
_BASE64 = r"(?=(?:.*?(?:[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Z][a-z]?\d)){2})(?!.*?[a-z]{6}|/[a-z]++/)[\w+/-]{12,64}=*"
_STRONG_PASSWORD = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!@#$%^&*])[^\s./=]{8,64}"


class Look(IntEnum):
    """From least to most like a secret. The less a name says, the more its value must."""

    NOTHING = 0  # missing, an outcome, or a variable that stands for the value
    ANY = 1
    LONG = 2  # six bytes or more
    MIXED = 3  # letters with digits or signs, as people make passwords
    HEX = 4  # a key, but as likely a digest or an id
    RANDOM = 5
    MASKED = 6


def look(value: bytes) -> Look:
    return _look(value[:JUDGED_BYTES])


@lru_cache(1024)
def _look(value: bytes) -> Look:
    if compiled(MASKED).match(value):
        return Look.MASKED
    if compiled(_NO_SECRET).fullmatch(value):
        return Look.NOTHING
    if len(value) < 6:
        return Look.ANY
    if is_plain(value) or b"://" in value:
        return Look.LONG
    if _is_random(value) or compiled(_STRONG_PASSWORD).fullmatch(value):
        return Look.RANDOM
    if compiled(r"(?:0x|sha\d+=)?[\da-fA-F]{16,}").fullmatch(value):
        return Look.HEX
    return Look.MIXED if compiled(_MIXED).match(value) else Look.LONG


def is_plain(value: bytes) -> bool:
    """Whether it is a word, words joined by signs, or a path: more likely the name of a thing than a secret."""
    return len(value) < JUDGED_BYTES and bool(compiled(_PLAIN).fullmatch(value)) and not _is_random(value)


def _is_random(value: bytes) -> bool:
    """Whether cases and digits take turns in it, and spell fewer words than they do in an identifier."""
    if compiled(_BASE64).fullmatch(value):  # whose signs would cut it into pieces too short to judge
        value = value.translate(None, b"-_/")
    for run in compiled(r"[A-Za-z0-9+]{10,64}").findall(value):
        pieces = compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").subn(b"", run)[1]
        unspoken = len(compiled(_SPOKEN).sub(b"", run))
        if pieces > 3 and max(unspoken * 2, pieces * 2.2) > len(run) and not compiled(_NUMBER).fullmatch(run):
            return True
    return False
