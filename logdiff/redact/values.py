"""Where a value starts and ends, however it is wrapped or escaped."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, Look, look

Span: TypeAlias = tuple[int, int]

QUOTE = r"""(?:\\{0,15}+["'`]|&quot;|&\#3[49];|%2[27]|\\{1,4}u002[27]|\\x22)"""
_WRAPPER = rf"(?:(?:Some|Optional|Secret\w*+)[(\[]|[\w.]++\((?={QUOTE})|<!\[CDATA\[|\[ ?|[({{](?!{QUOTE}|\{{))"
_OPENING = rf"(?!{MASKED})({_WRAPPER}{{0,3}}+)(?:[bur]?({QUOTE}))?"
_NEXT_FIELD = r"""[&;][\w -]{1,40}=|,[\w.-]{1,40}=[^=\s]|%26\w{1,40}%3D|</|\\++[nrt"']|["'`](?!\w)|&quot;"""
_BARE = rf"{MASKED}|<[A-Za-z_ ]+>|(?![=>\[{{(])(?:(?!{_NEXT_FIELD})(?:[^\s,;)}}\]]|[,;)}}\]]{{1,8}}+(?=[^\s\"'\\])))++"
_BRACKETED = r"[^\s\"':=)}\]]++=*+(?=[)}\]])|(?<=\{)[^\n\"':=}]++(?=\};)"
_NEXT_ITEM = rf"{QUOTE}, ?(?={QUOTE})"
_BECOMES = rf"{QUOTE} [-=]> (?={QUOTE})"
_JUDGED_BYTES = 256
_MOST_ITEMS = 16


def secrets_at(text: bytes, start: int, least: Look) -> list[Span] | None:
    """Of the value that starts here, the rest of its list and what it changes to: those that look enough like secrets.

    None if no value starts here. Only a value that passes is read to its end, which keeps the time linear.
    """
    found: list[Span] = []
    in_list = False
    for item in range(_MOST_ITEMS):
        opening = compiled(_OPENING).match(text, start)
        wrappers, quote, start = (opening[1], opening[2], opening.end()) if opening else (b"", None, start)
        pattern = compiled(_until(quote) if quote else _BRACKETED if wrappers else _BARE)
        if not (value := pattern.match(text, start, start + _JUDGED_BYTES)):
            return found if item else None
        if look(value[0]) >= least:
            value = pattern.match(text, start) or value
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


def lines_after(text: bytes, position: int) -> Iterator[Span]:
    start = text.find(b"\n", position) + 1
    while start and (end := text.find(b"\n", start)) >= 0:
        yield start, end
        start = end + 1
