"""Spell out the characters that would act on a terminal, or that show nothing."""

from __future__ import annotations

import re

_SUSPECT = re.compile(r"[^\t -~]")
# Letters and marks that Unicode counts as printable, and that show nothing.
_BLANK = "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]"


def visible(text: str) -> str:
    if text.isprintable() and (text.isascii() or not re.search(_BLANK, text)):
        return text
    return _SUSPECT.sub(_spell, text)


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    if character.isprintable() and not re.match(_BLANK, character):
        return character
    return "␍" if character == "\r" else f"‹U+{ord(character):04X}›"
