"""Where a value starts and ends, however it is wrapped or escaped."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from logdiff.pcre import compiled
from logdiff.redact.looks import JUDGED_BYTES, MASKED, Look, look

Span: TypeAlias = tuple[int, int]

QUOTE = r"""(?:\\{0,15}+["'`]|&quot;|&\#3[49];|%2[27]|\\{1,4}u002[27]|\\x22)"""
IS = rf"{QUOTE}?(?:\]|%5[Dd]|\.{{3,80}}+)?[ \t]{{0,40}}+(?>=>|:=|=(?!=)|:(?!:)|%3[ADad]|：)[ \t]{{0,40}}+"
ARGUMENT_GAP = r"""(?: ++|["'], ?(?=["']))"""  # in a shell or in a list
PAIRED = rf"{QUOTE}, ?(?=b?{QUOTE})"

_WRAPPER = rf"(?:(?:Some|Optional|String|Secret[A-Za-z]*+)[(\[]|<!\[CDATA\[|!!\w++ |\[ ?|[({{](?!{QUOTE}|\{{))"
_OPENING = rf"(?!{MASKED})({_WRAPPER}{{0,3}}+)(?:[burN]?({QUOTE}))?"
_NEXT_FIELD = (
    r"""[&;][\w -]{1,40}=|,[\w.-]{1,40}=[^=\s]|%26\w{1,40}%3D|</|\\++[nrt"']|["'`](?!\w)|(?<=[(\[])["']|&quot;"""
)
_BARE_BYTE = r"""[^\s,;)}\]]|[,;)}\]]{1,8}+(?=[^\s"'\\])"""  # closing signs count only within a value
_BARE = rf"(?:{MASKED}|<[A-Za-z_ ]+>)(?!\w)|(?![=>\[{{(]|\*{{3}} )(?:(?!{_NEXT_FIELD})(?:{_BARE_BYTE}))++"
_BRACKETED = "|".join(
    [
        r"[^\s\"':=)}\]]++=*+(?=[)}\]](?!\w))",
        r"(?<=\{)[^\n\"':=}]++(?=\};)",  # ODBC's way to quote
        r"[^\s\"':=,]{6,}+(?!\S)",  # the bracket was the password's first character
    ]
)
_NEXT_ITEM = rf"{QUOTE}, ?(?={QUOTE})"
_BECOMES = rf"{QUOTE} [-=]> (?={QUOTE})"
_LONGEST = 65536  # well within the steps that PCRE2 allows one match
_MOST_ITEMS = 16


def secrets_at(text: bytes, start: int, least: Look) -> list[Span]:
    """Of the value that starts here, the rest of its list and what it changes to: those that look enough like secrets.

    Only a value that passes is read to its end, which keeps the time linear.
    """
    found: list[Span] = []
    in_list = False
    for _ in range(_MOST_ITEMS):
        opening = compiled(_OPENING).match(text, start)
        wrappers, quote, start = (opening[1], opening[2], opening.end()) if opening else (b"", None, start)
        pattern = compiled(_until(quote) if quote else _BRACKETED if wrappers else _BARE)
        if not (value := pattern.match(text, start, start + JUDGED_BYTES)):
            break
        if look(value[0]) >= least:
            value = pattern.match(text, start, start + _LONGEST) or value
            if value.end() == start + _LONGEST:
                return [*found, (start, line_at(text, start)[1])]
            found.append(value.span())
        in_list = in_list or b"[" in wrappers
        if not (following := compiled(_NEXT_ITEM if in_list else _BECOMES).match(text, value.end())):
            break
        start = following.end()
    return found


def _until(quote: bytes) -> str:
    """A quote ends where it comes again with the same escaping, or else with the line."""
    doubled = r"|''(?=\w)" if quote == b"'" else ""
    return rf"(?:(?!\Q{quote.decode()}\E)(?:\\\\|\\?.){doubled})*+"


def line_at(text: bytes, position: int) -> Span:
    """The line around a position, without its line feed."""
    end = text.find(b"\n", position)
    return text.rfind(b"\n", 0, position) + 1, len(text) if end < 0 else end


def lines_before(text: bytes, position: int) -> Iterator[Span]:
    start = line_at(text, position)[0]
    while start:
        start, end = line_at(text, start - 1)
        yield start, end


def lines_after(text: bytes, position: int) -> Iterator[Span]:
    start = text.find(b"\n", position) + 1
    while start and (end := text.find(b"\n", start)) >= 0:
        yield start, end
        start = end + 1
