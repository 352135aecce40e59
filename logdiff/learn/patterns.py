"""Write patterns that a person can read."""

from __future__ import annotations

import re
import string

from logdiff.judge.lessons import Variation

_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")
_CLASSES = (
    ("a-z", string.ascii_lowercase),
    ("A-Z", string.ascii_uppercase),
    ("0-9", string.digits),
    ("a-f", "abcdef"),
    ("A-F", "ABCDEF"),
)


def literal(text: str) -> str:
    """Spaces and dots that fill a column may be as many as it takes."""
    return re.sub(r"( |\\\.(?=\\\.\\\.\\\.))\1+", r"\1+", _SPECIAL.sub(r"\\\g<0>", text))


def of_values(variation: Variation) -> str:
    """Matches what the variation allows, or more if a tolerance goes with it."""
    if variation.is_set:
        return ".*?"
    if variation.is_amount and not variation.is_limited:
        return "|".join(sorted({re.sub(r"\d[\d\\.,]*", r"[\\d.,]+", literal(value)) for value in variation.seen}))
    if variation.is_amount:
        signed = "-?" * any(each.low < 0 for each in [*variation.by_row.values(), variation.bounds] if each)
        is_plain = variation.is_whole and "," not in "".join(variation.seen)
        return signed + (r"\d+" if is_plain else r"\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?")
    if not variation.alphabet:
        return "|".join(map(literal, sorted(variation.choices, key=lambda choice: (-len(choice), choice))))
    left, ranges = set(variation.alphabet), ""
    for name, members in _CLASSES:
        if left.issuperset(members):
            left, ranges = left.difference(members), ranges + name
    signs = "".join("\\" * (sign in "\\]^[-") + sign for sign in sorted(left))
    shortest, longest = (max(0, variation.lengths[n] - len(variation.prefix)) for n in (0, -1))
    size = f"{{{shortest}}}" if shortest == longest else f"{{{shortest},{longest}}}"
    return literal(variation.prefix) + f"[{ranges}{signs}]{size}".replace("[0-9]", r"\d")


def name_for(text: str, taken: set[str]) -> str:
    """A rule's name, from the words of its pattern."""
    words = re.findall(r"[A-Za-z]{2,}", re.sub(r"\\.|<[A-Z_]+>|\[.*?\]|\(\?.*?\)", " ", text))
    base = "-".join(words[:3]).lower() or "line"
    name = next(name for n in range(1, len(taken) + 2) if (name := base + f"-{n}" * (n > 1)) not in taken)
    taken.add(name)
    return name
