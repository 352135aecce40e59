"""Put a log's text on a terminal: as text, with nothing hidden, and in colour if wanted."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from logdiff.mask.visible import visible
from logdiff.render import Style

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


def paint(pieces: Iterable[Piece], style: Style) -> str:
    return "".join(
        f"\x1b[{_CODES[look]}m{visible(text)}\x1b[0m" if style.colour and text and look in _CODES else visible(text)
        for text, look in pieces
    )


def columns(character: str) -> int:
    return 0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")
