"""Pair the logs of two folders by name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from logdiff.folders.members import Member

_COMPRESSED = re.compile(r"\.(?:gz|bz2|xz|zst)$")
# In GitHub's archives, the place of a job or a step among the others.
_ORDINAL = re.compile(r"(?<![^/])-?\d+_(?=[^/]*\.txt$)")
# Dates, process ids, run ids and digests.
_NOISE = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}[-_.]\d\d[-_.]\d\d(?:[T_ -]\d\d(?:[-_.:]?\d\d){1,2}Z?)?"
    r"|(?<![a-z])(?=[a-f]*\d)[0-9a-f]{7,}(?![a-z])|\d{4,}"
)
# A year as in windows-2022, a release as in ubuntu-2404, or a round number.
_CHOSEN = re.compile(r"20[0-4]\d|[1-3][02468]04|[1-9]\d?00+")


def counterparts(members: Sequence[Member], others: Sequence[Member]) -> dict[Member, Member]:
    """The most alike names pair first. Among equally alike ones, the first pairs with the first."""
    ours, theirs = (Counter(_title(member.name) for member in side) for side in (members, others))

    def closest(name: str) -> str:
        """Steps of one title keep their order as their ordinals shift. Those count only if a step came or went."""
        title = _title(name)
        return title if ours[title] == theirs[title] else name

    keys: list[Callable[[str], str]] = [closest, _title, lambda name: _NOISE.sub("*", _title(name))]
    found: dict[Member, Member] = {}
    for key in keys:
        taken = set(found.values())
        waiting: dict[str, list[Member]] = {}
        for other in reversed(others):
            if other not in taken:
                waiting.setdefault(key(other.name), []).append(other)
        for member in members:
            candidates = [] if member in found else waiting.get(key(member.name), [])
            for index in reversed(range(len(candidates))):
                if not _differ_by_choice(member.name, candidates[index].name):
                    found[member] = candidates.pop(index)
                    break
    return found


def _title(name: str) -> str:
    return _ORDINAL.sub("", _COMPRESSED.sub("", name))


def _differ_by_choice(name: str, other: str) -> bool:
    """Chance seldom gives both sides a number of the kind that people choose, such as a version or a size."""
    numbers = zip(_NOISE.findall(_title(name)), _NOISE.findall(_title(other)), strict=False)
    return any(a != b and _is_chosen(a) and _is_chosen(b) for a, b in numbers)


def _is_chosen(number: str) -> bool:
    return bool(_CHOSEN.fullmatch(number)) or (number.isdecimal() and int(number).bit_count() == 1)
