"""Secrets that are known by their name. Each function takes the text and the span of a name in it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, Look, is_plain, look
from logdiff.redact.names import least_look
from logdiff.redact.values import IS, PAIRED, QUOTE, Span, line_at, lines_after, secrets_at

_VALUE_IS = rf"(?:Parameter)?[Vv]alue{IS}"
_ELEMENT = r"""(?: [\w:]++="[^"\n]{0,200}+"){0,4}(?:><value|</key><string)?>(?=[^<\n]{1,512}+</)"""
# What stands between a name and its value, where the syntax leaves no doubt.
_HOLDS = "|".join(
    [
        IS,
        rf"{QUOTE}?(?:, ?| ){QUOTE}?{_VALUE_IS}",
        rf"\"?{_ELEMENT}|>(?=<!\[CDATA)",
        rf"{PAIRED}(?=b?.[^\"'\n]{{1,512}}+.\))",  # a tuple of two
        r"(?<=(?i:password)) (?='[^'\s]{1,512}+')",  # SQL
    ]
)

# The same in prose, tables and command lines.
_FOR_WHOM = r"(?: for(?: \S{1,64}?){1,2}?(?::(?= )|(?= is )))"
_BESIDE = rf"{_FOR_WHOM}?(?: (?:is|was|has been|set|changed|to):?){{0,3}}(?:[ \t|]{{1,80}}+|\.++(?= )|->|│){{1,4}}+"
_PROSE = r"(?<=: )[A-Za-z][a-z]*+ [a-z]++(?![\w=:])|(?<=\S= )[\w.-]++=[^=\s]"
_PASS_AS_RESULT = r"PASS:? "
_ANOTHER_FIELD = r"[\w.-]{1,64}+(?:=[^=\s]|:(?!\S)|\()|[\w./-]{1,128}+:\d"
_NO_ARGUMENT = r" ++(?:-|(?:is|was|has|or|and|for|must|to|option|flag) )|\W{3,4}--"

# A value that is apart from its name.
_AFTER_NAME_IS = r"""(?<=(?i:name|key)[\\"':= ]{2,8})"""
_VALUE_THEN_NAME = rf"{_VALUE_IS}(?={QUOTE}[^\n\"']*?{QUOTE}(?:,\s*+| ){QUOTE}?(?i:name|key){IS}{QUOTE}\z)"
_OWN_NAME = r"""=|\w=\\?["']|\w": |\w\\?": ?\\?"|(?i:id|sha|hash|digest|commit|sum|print|trace|request):? """
_AFTER_VALUE_IS = r"(?<=(?i:value)\W{1,4})"
_WORD_APART = r"""[^\s"'`\\,;:=<>()\[\]{}]{10,}+=*+(?![\w:(])"""
_NEARBY_WORD = rf"(?<=[\s\"'`>(\[,;=])(?:(?<!{_OWN_NAME})|{_AFTER_VALUE_IS})(?:(?<![A-Z] ){MASKED}|{_WORD_APART})"
_LAST_WORD = r"""(?<![^\s,])(?<![:=] )(?:"[^"\n]*+",?|'[^'\n]*+',?|[^\s,:=]++=*+)$"""


def named(text: bytes, start: int, end: int) -> list[Span]:
    name = text[start:end]
    least = least_look(name)
    if least is None:
        return []
    if compiled(_PASS_AS_RESULT).match(text, start):
        least = Look.RANDOM
    if holds := compiled(_HOLDS).match(text, end):
        found = [] if compiled(_PROSE).match(text, holds.end()) else secrets_at(text, holds.end(), least)
        found = [span for span in found if not _is_harmless(name, holds[0], text[slice(*span)], least)]
    else:
        found = _beside(text, name, end, least)
    return found or _value_before(text, start, least) or _nearby(text, end, least)


def _is_harmless(name: bytes, separator: bytes, value: bytes, least: Look) -> bool:
    if name.lower().endswith(b"pass"):  # tests_pass=1200 counts, where DB_PASS=1200 does not
        return bool(compiled(r"\d{1,3}" if name.isupper() else r"\d{1,5}(?:[./]\d+)?%?").fullmatch(value))
    if name.lower() == b"pwd":  # the working directory
        return bool(compiled(r"(?:/|~/|[A-Za-z]:[/\\])[^+=]*").fullmatch(value))
    if least == Look.LONG:  # unexpected token: return
        return name.isalpha() and separator == b": " and len(value) < 16 and value.isalpha() and value.islower()
    return least > Look.LONG and value.startswith(b"-----BEGIN")  # its markers tell whether it is private


def _beside(text: bytes, name: bytes, end: int, least: Look) -> list[Span]:
    """With no sign between them, what follows a name may as well be prose, another field or the next name in a list."""
    gap = compiled(f"({PAIRED})|{_BESIDE}").match(text, end)
    if not gap:
        return []
    if name.startswith(b"--"):
        return [] if compiled(_NO_ARGUMENT).match(text, end) else secrets_at(text, gap.end(), least)
    if compiled(_ANOTHER_FIELD).match(text, gap.end()):
        return []
    needed = max(least, Look.HEX) if least > Look.LONG else Look.LONG if gap[1] else Look.MIXED
    return [(start, end) for start, end in secrets_at(text, gap.end(), needed) if not is_plain(text[start:end])]


def _value_before(text: bytes, start: int, least: Look) -> list[Span]:
    """As in {"value": "…", "name": "PASSWORD"}."""
    if not compiled(_AFTER_NAME_IS).match(text, start):
        return []
    found = compiled(_VALUE_THEN_NAME).search(text, max(0, start - 512), start)
    return secrets_at(text, found.end(), least) if found else []


def _nearby(text: bytes, end: int, least: Look) -> list[Span]:
    """Whatever the syntax, a random word soon after a secret's name is that secret, unless it has a name of its own."""
    reach = compiled(r".{0,64}?(?=<SECRET>)|.{0,64}+\S{0,512}+").match(text, end).end()
    for word in islice(compiled(_NEARBY_WORD).finditer(text, end, reach), 4):
        if look(word[0]) >= (Look.HEX if least <= Look.LONG else Look.RANDOM):
            return [word.span()]
    return []


def below(text: bytes, start: int, end: int) -> list[Span]:
    """The name ends its line. Lines may have a prefix, so what is indented is told by the name's column."""
    least = least_look(text[start:end])
    if least is None or compiled(_PASS_AS_RESULT).match(text, start):
        return []
    column = start - line_at(text, start)[0] - (text[start - 1 : start] in (b'"', b"'"))
    if compiled(rf"{IS}[|>][-+]?$").match(text, end):
        return list(_block(text, end, column, least))
    line = next((line for line in islice(lines_after(text, end), 2) if line[0] < line[1]), None)
    if not line:
        return []
    if compiled(_AFTER_NAME_IS).match(text, start) and (value := compiled(rf"\b{_VALUE_IS}").search(text, *line)):
        return secrets_at(text, value.end(), Look.MIXED if text[start:end] == b"token" else least)
    if last_word := compiled(_LAST_WORD).search(text, *line):
        is_its_value = compiled(f"{IS}$").match(text, end) and text[line[0] + column : last_word.start()].isspace()
        return secrets_at(text, last_word.start(), max(least, Look.MIXED if is_its_value else Look.RANDOM))
    return []


def _block(text: bytes, end: int, column: int, least: Look) -> Iterator[Span]:
    """YAML's `name: |`. A key's markers stay, for the sake of the finder that reads them."""
    for start, stop in lines_after(text, end):
        indented = compiled(r" ++\K(?!-----BEGIN|.*: [|>][-+]?$).+").match(text, min(start + column, stop), stop)
        if not indented:
            return
        if look(indented[0]) >= least:
            yield indented.span()
