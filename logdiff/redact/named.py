"""Secrets that are known by their name. Each function takes the text and the span of a name in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, Look, is_plain, look
from logdiff.redact.names import is_count, least_look
from logdiff.redact.values import QUOTE, Span, line_at, lines_after, secrets_at

_IS = rf"{QUOTE}?\]?[ \t]{{0,40}}+(?:=>|:=|=(?!=)|:(?!:)|%3[ADad])[ \t]{{0,40}}+"
_VALUE_IS = rf"(?:Parameter)?[Vv]alue{_IS}"
_ELEMENT = r"""(?: [\w:]++="[^"\n]{0,200}+"){0,4}>(?=(?:<!\[CDATA\[)?[^<\n]++</)"""
_HOLDS = rf"{_IS}|{QUOTE}?(?:, ?| ){QUOTE}?{_VALUE_IS}|{_ELEMENT}| (?='[^'\s]++')"
_PAIRED = rf"{QUOTE}, ?(?=b?{QUOTE})"
_BESIDE = r"(?: (?:is|was|to|set to|changed to):?)?(?:[ \t|]|\.{3,}+|->|│){1,80}+"
_PROSE = r"(?<=: )[A-Za-z][a-z]*+ [a-z]++(?![\w=:])|(?<= )[\w.-]++=[^=\s]"
_NO_ARGUMENT = r"-|(?:is|or|and|must|to|option|flag) "
_NEARBY_WORD = rf"{MASKED}|(?<![^\s\"'`>(\[,])[^\s\"'`\\,;:=<>()\[\]{{}}]{{10,}}+=*+(?![\w:(])"
_NEARBY_BYTES = 64
_HEADER_IS = rf"(?:{_IS}|{_PAIRED})(?:(?!{MASKED})\[)?(?:b?{QUOTE})?"

_SCHEME = r"(?i:bearer|basic|token|digest|negotiate|ntlm|oauth|api-?key|aws4-hmac-sha256)|[A-Z][\w-]{1,24}(?= \S{8})"
_PARAMETER = r"""\w++=(?:\\?"[^"\n]++"|[^\s,"'=][^\s,"'\\]*+)"""
_CREDENTIAL = rf"{MASKED}|{_PARAMETER}(?:, ?{_PARAMETER})*+|(?![a-z]{{1,15}}\b(?: |$))[\w.~+/=:|%-]{{4,}}+"
AUTHORIZATION = rf"(?i:authorization){_HEADER_IS}(?:(?:{_SCHEME})(?: ++|%20))?+\K(?:{_CREDENTIAL})"
BEARER = rf"\b[Bb]earer \K(?:{MASKED}|(?=[a-z]{{0,64}}+[A-Z\d._-][\w.~+/=-])[\w.~+/=-]{{8,}}+)"

_COOKIE = r"""[^\s;"'\\]++(?:(?<==)"[^\s"]*+"|(?<==\w{3},) [^;\n"']*+)?"""
COOKIES = rf"(?i:cookies?){_HEADER_IS}\K{_COOKIE}(?:; ?{_COOKIE})*+"
_COOKIE_ATTRIBUTES = (b"path", b"domain", b"expires", b"max-age", b"samesite")


def named(text: bytes, start: int, end: int) -> Iterable[Span]:
    name = text[start:end]
    least = least_look(name)
    if least is None or compiled(r"PASS:? |(?:OLD)?PWD=(?:/|[A-Z]:)").match(text, start):
        return ()
    if holds := compiled(_HOLDS).match(text, end):
        if compiled(_PROSE).match(text, holds.end()):
            return ()
        if (found := secrets_at(text, holds.end(), least)) is not None:
            return [span for span in found if not _is_harmless(name, holds[0], text[slice(*span)], least)]
    elif beside := compiled(f"({_PAIRED})|{_BESIDE}").match(text, end):
        if name.startswith(b"--"):
            return () if compiled(_NO_ARGUMENT).match(text, beside.end()) else _at(text, beside.end(), least)
        found = _at(text, beside.end(), max(least, Look.LONG if beside[1] else Look.MIXED))
        if found and _stands_alone(text, found[0], quoted=bool(beside[1])):
            return found
    return _value_before(text, start, least) or _nearby(text, end)


def _is_harmless(name: bytes, separator: bytes, value: bytes, least: Look) -> bool:
    is_word_in_prose = least == Look.LONG and separator == b": " and value.isalpha() and value.islower()
    is_pem = least > Look.LONG and value.startswith(b"-----BEGIN")  # its markers tell whether it is private
    return (is_word_in_prose and len(value) < 16) or is_pem or is_count(name, value)


def _stands_alone(text: bytes, span: Span, quoted: bool) -> bool:
    """With no sign between them, what follows a name may as well be the next field, or the next name in a list."""
    value = text[slice(*span)]
    if quoted:
        return not is_plain(value)
    return not compiled(r"[\w.-]++(?:=[^=]|:$|\()|[\w./-]+:\d+").match(value)


def _at(text: bytes, start: int, least: Look) -> list[Span]:
    return secrets_at(text, start, least) or []


def _looking(text: bytes, spans: Iterable[Span], least: Look) -> list[Span]:
    return [(start, end) for start, end in spans if look(text[start:end]) >= least]


def _value_before(text: bytes, start: int, least: Look) -> list[Span]:
    """As in {"value": "…", "name": "PASSWORD"}."""
    pattern = rf"{_VALUE_IS}(?={QUOTE}[^\n]*?{QUOTE}(?:,\s*+| ){QUOTE}?(?i:name|key){_IS}{QUOTE}[^\s\"']*+\z)"
    if not compiled(r"(?<=(?i:name|key)[\\\"':= ]{2,8})").match(text, start):
        return []
    found = compiled(pattern.replace(r"[^\n]*?", r"[^\n\"']*?")).search(text, max(0, start - 512), start)
    return _at(text, found.end(), least) if found else []


def _nearby(text: bytes, end: int) -> list[Span]:
    """Whatever the syntax, a random word soon after a secret's name is that secret, unless it has a name of its own."""
    reach = compiled(rf".{{0,{_NEARBY_BYTES}}}+\S{{0,512}}+").match(text, end).end()
    for word in compiled(_NEARBY_WORD).finditer(text, end, reach):
        has_name = compiled(rf"(?<=\w={QUOTE.replace('+', '')}|\w\": ?\"|_id: )").match(text, word.start())
        if not has_name and look(word[0]) >= Look.RANDOM:
            return [word.span()]
    return []


def below(text: bytes, start: int, end: int) -> Iterator[Span]:
    """The name ends its line. Lines may have a prefix, so what is indented is told by the name's column."""
    least = least_look(text[start:end])
    ending = compiled(rf"(?:{_IS}([|>][-+]?)?|({QUOTE}?,?))$").match(text, end)
    if least is None or not ending:
        return
    first = line_at(text, start)[0]
    column = start - first - (text[start - 1 : start] in (b'"', b"'"))
    for line_start, line_end in lines_after(text, end):
        if ending[2] is not None:
            is_name = compiled(r"(?<=(?i:name|key)\"?: [\"']?)").match(text, start)
            value = is_name and compiled(rf"(?<![\w-]){_VALUE_IS}").search(text, line_start, line_end)
            needed = least if text[start:end].lower() != b"token" else Look.MIXED
            yield from _at(text, value.end(), needed) if value else ()
        elif ending[1]:
            if indented := compiled(r" ++\K.+").match(text, min(line_start + column, line_end), line_end):
                yield from _looking(text, [indented.span()], least)
                continue
        elif alone := compiled(r"(?:^|(?<![:=]) )\K(?:[\"'].*[\"'],?|[^\s:=]++=*)$").search(text, line_start, line_end):
            is_indented = text[line_start + column : alone.start()].isspace()
            needed = max(least, Look.MIXED) if is_indented else Look.RANDOM
            yield from _at(text, alone.start(), needed)
        return


def cookies(text: bytes, start: int, end: int) -> Iterator[Span]:
    """The first cookie is the one that a server sets. Later ones may be attributes and preferences."""
    for cookie in compiled(r'(; ?)?+(?:([\w.%-]{1,64})="?)?\K[^;"]++').finditer(text, start, end):
        is_later, name, value = cookie[1], cookie[2] or b"", cookie[0]
        least = Look.MASKED if len(value) < 8 else Look.MIXED if is_later or not name else Look.LONG
        if name.lower() not in _COOKIE_ATTRIBUTES and look(value) >= least:
            yield cookie.span()


def argument(text: bytes, start: int, end: int) -> Iterable[Span]:
    return _at(text, end, Look.ANY)


def whole(text: bytes, start: int, end: int) -> Iterable[Span]:
    return _looking(text, [(start, end)], Look.ANY)
