"""The HTTP headers that hold credentials among other things."""

from __future__ import annotations

from collections.abc import Iterator

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, Look, look
from logdiff.redact.values import IS, PAIRED, QUOTE, Span

_HEADER_IS = rf"(?>{IS}|{QUOTE}, ?{QUOTE}?[Vv]alue{IS}|{PAIRED})(?:(?!{MASKED})\[)?(?:b?{QUOTE})?"

_KNOWN_SCHEME = r"(?i:bearer|basic|token|digest|negotiate|ntlm|oauth|api-?key|aws4-hmac-sha256)"
_SCHEME = rf"{_KNOWN_SCHEME}|[A-Z][\w-]{{1,24}}(?= \S{{8}}| {MASKED})"
_PARAMETER = r"""\w++=(?:\\?"[^"\n]++"|[^\s,"'=][^\s,"'\\]*+)"""
_CREDENTIAL = (
    rf"{MASKED}|{_PARAMETER}(?:, ?{_PARAMETER})*+|(?![a-z]{{1,15}} |(?<![A-Za-z] )[a-z]++$)[\w.~+/=:|%-]{{4,}}+"
)
AUTHORIZATION = rf"(?i:authorization){_HEADER_IS}(?:(?:{_SCHEME})(?: ++|%20))?+\K(?:{_CREDENTIAL})"
BEARER = rf"\b[Bb]earer \K(?:{MASKED}|(?=[a-z]{{0,64}}+[A-Z\d._-][\w.~+/=-])[\w.~+/-]{{8,}}+=*+(?!\w))"

_COOKIE = r"""[^\s;"'\\]++(?:(?<==)"[^\s"]*+"|(?<==\w{3},) [^;\n"']*+)?"""
_NEXT_COOKIE = rf"(?:; ?|{QUOTE}, ?{QUOTE}(?=[\w.-]++=))"
COOKIES = rf"(?i:cookies?)(?:{_HEADER_IS}| (?=\w++=))\K{_COOKIE}(?:{_NEXT_COOKIE}{_COOKIE})*+"
_COOKIE_ATTRIBUTES = (b"path", b"domain", b"expires", b"max-age", b"samesite")


def cookies(text: bytes, start: int, end: int) -> Iterator[Span]:
    """The first cookie is the one that a server sets. Later ones may be attributes and preferences."""
    for cookie in compiled(r"""(; ?)?+(?:([\w.%-]{1,64})="?)?\K[^;"'\\]++""").finditer(text, start, end):
        is_later, name, value = cookie[1], cookie[2] or b"", cookie[0]
        if compiled(r"(?i)sess|sid|auth|csrf|remember").search(name):
            least = Look.LONG
        else:
            least = Look.MASKED if len(value) < 8 else Look.LONG if name and not is_later else Look.MIXED
        if name.lower() not in _COOKIE_ATTRIBUTES and look(value) >= least:
            yield cookie.span()
