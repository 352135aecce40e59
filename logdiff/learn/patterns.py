"""Write patterns that a person can read."""

from __future__ import annotations

import re
from collections.abc import Collection

_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")
_DIGITS = re.compile(r"\d+(?!x<)")


def literal(text: str) -> str:
    return re.sub(r"  +", " *", _SPECIAL.sub(r"\\\g<0>", text))


def any_digits(text: str) -> str:
    """Matches the text with any numbers in it."""
    return r"\d+".join(map(literal, _DIGITS.split(text)))


def template(text: str) -> str:
    """What the lines of one message have in common."""
    return _DIGITS.sub("0", text)


def like(values: Collection[str]) -> str:
    """Matches values with the characters, and the length, that these have."""
    seen = set("".join(values))
    lengths = sorted(map(len, values))
    lower, upper, digits = (bool(seen.intersection(chars)) for chars in map(_characters, ("az", "AZ", "09")))
    signs = {character for character in seen if not (character.isascii() and character.isalnum())}
    if lengths[0] < lengths[-1] and all(re.fullmatch(r"[a-z]+(?:_[a-z]+)+", value) for value in values):
        return r"[A-Za-z]\S*"  # names that someone chose follow no alphabet
    if not lower and not upper:
        ranges = "0-9" * digits
    elif digits and lower != upper and seen - signs <= set("0123456789abcdefABCDEF"):
        ranges = "0-9" + ("a-f" if lower else "A-F")
    else:
        ranges = "a-z" * lower + "A-Z" * upper + "0-9" * (digits or (lower and upper and lengths[0] >= 6))
        if lower and upper and lengths[0] >= 11:  # base64 rarely shows both of its signs in a few samples
            signs |= set("+/" if signs & set("+/") else "_-")
    escaped = "".join("\\" * (sign in "\\]^[-") + sign for sign in sorted(signs))
    size = f"{{{lengths[0]}}}" if lengths[0] == lengths[-1] and ranges != "0-9" else "+" if lengths[0] else "*"
    return f"[{ranges}{escaped}]{size}".replace("[0-9]", r"\d")


def name_for(text: str, taken: set[str]) -> str:
    """A rule's name, from the words of its pattern."""
    words = re.findall(r"[A-Za-z]{2,}", re.sub(r"\\.|<[A-Z_]+>|\[.*?\]|\(\?.*?\)", " ", text))
    base = "-".join(words[:3]).lower() or "line"
    name = next(name for n in range(1, len(taken) + 2) if (name := base + f"-{n}" * (n > 1)) not in taken)
    taken.add(name)
    return name


def _characters(bounds: str) -> list[str]:
    return list(map(chr, range(ord(bounds[0]), ord(bounds[1]) + 1)))
