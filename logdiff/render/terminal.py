"""Put a log's text on a terminal: as text, with nothing hidden, and in colour if wanted."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from logdiff.render import Style

_SUSPECT = re.compile(r"[^\t -~]")
# Letters and marks that Unicode counts as printable, and that show nothing.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]")
_CODES = {
    "dim": "2",
    "bold": "1",
    "removed": "31",
    "added": "32",
    "removed-word": "1;7;31",
    "added-word": "1;7;32",
    "moved": "35",
    "remark": "36",
    "error": "1;31",
    "warning": "33",
}


class Piece(NamedTuple):
    text: str
    look: str = ""


def visible(text: str) -> str:
    """The text with control and invisible characters spelled out, so that it can neither act nor hide."""
    return text if text.isascii() and text.isprintable() else _SUSPECT.sub(_spell, text)


def paint(pieces: Iterable[Piece], style: Style) -> str:
    return "".join(
        f"\x1b[{_CODES[look]}m{visible(text)}\x1b[0m" if style.colour and text and look in _CODES else visible(text)
        for text, look in pieces
    )


def columns(character: str) -> int:
    return 0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    if character.isprintable() and not _BLANK.match(character):
        return character
    return "␍" if character == "\r" else f"‹U+{ord(character):04X}›"
