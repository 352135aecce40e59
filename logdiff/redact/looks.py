"""What a value's own form says about whether it is a secret."""

from __future__ import annotations

from enum import IntEnum

from logdiff.pcre import compiled

SECRET = b"<SECRET>"
# A value that the CI service masked must equal the real one, which a local run prints.
MASKED = r"(?:<SECRET>|\*{3,}+|\[(?:MASKED|REDACTED|secure)\])"

_ABSENT = r"none|null|nil|undefined|unset|missing|empty|blank|n/a|not[-_ ]?(?:set|found|provided)|filtered|hidden"
_OUTCOME = (
    r"true|false|yes|no|on|off|ok|set|present|found|granted|denied|allowed|accepted|rejected|refused|revoked|expired"
    r"|(?:in)?valid|(?:in)?correct|wrong|required|optional|(?:en|dis)abled|(?:un)?changed|updated|created|reset"
    r"|success(?:ful)?|passed|fail(?:ed|ure)?|error|skipped|pending|unknown|(?:un)?authorized|forbidden|sensitive"
)
_REFERENCE = r"<[A-Za-z_ ]+>|\$[{(].*|\$[A-Za-z_]+|\{\{.*|%[sv]|[A-Za-z_.]+[(\[][A-Za-z_.(\[]*"
_NO_SECRET = rf"(?i:\(?(?:{_ABSENT}|{_OUTCOME})[.!)]?)|{_REFERENCE}|[[:punct:] ]*|-----BEGIN[A-Z -]*"
_WORD = r"(?:(?![A-Za-z]*?[^\W\d_aeiouyAEIOUY]{6})(?:[A-Z]{1,15}+|[a-z]{1,20}+|[A-Za-z][a-z]++(?:[A-Z][a-z]{2,}+)*+))"
_JOINED = rf"(?=.*[A-Za-z]{{2}})[-_./ ]*+(?:(?:{_WORD}\d{{0,3}}+|\d{{1,4}}+)(?:[-_./ :]++|$)){{2,}}+"
_PATH = r"(?:~|\.\.?|[A-Z]:)?(?:[/\\]++[\w.@-]++)++/?"
_PLAIN = f"{_WORD}|{_JOINED}|{_PATH}"


class Look(IntEnum):
    """From least to most like a secret. The less a name says, the more its value must."""

    NOTHING = 0  # missing, an outcome, or a variable that stands for the value
    ANY = 1
    LONG = 2
    MIXED = 3  # letters with digits or signs, as people make passwords
    HEX = 4  # a key, but as likely a digest or an id
    RANDOM = 5
    MASKED = 6


def look(value: bytes) -> Look:
    if compiled(MASKED).fullmatch(value):
        return Look.MASKED
    if compiled(_NO_SECRET).fullmatch(value):
        return Look.NOTHING
    if len(value) < 6:
        return Look.ANY
    if is_plain(value) or b"://" in value:
        return Look.LONG
    if _is_random(value):
        return Look.RANDOM
    if compiled(r"[\da-fA-F]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}").search(value):
        return Look.HEX
    mixed = compiled(r"(?=.*[A-Za-z]{2})(?=.*[\d!@#$%^&*])(?![\d.]++[A-Za-z]{1,3}$)").match(value)
    return Look.MIXED if mixed else Look.LONG


def is_plain(value: bytes) -> bool:
    """Whether it is a word, words joined by signs, or a path: more likely the name of a thing than a secret."""
    return len(value) < 256 and bool(compiled(_PLAIN).fullmatch(value)) and not _is_random(value)


def _is_random(value: bytes) -> bool:
    """Whether cases and digits take turns more often than they do in any identifier."""
    for run in compiled(r"[A-Za-z0-9+]{10,64}").findall(value[:256]):
        pieces = compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").subn(b"", run)[1]
        if pieces * 2.6 > len(run) and not compiled(r"(?:0x)?(?:[\da-f]+|[\dA-F]+)").fullmatch(run):
            return True
    return False
