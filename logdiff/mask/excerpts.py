"""Find the line numbers beside an excerpt of source code that has no gutter bar, as gdb, tsc and Ansible print it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from logdiff.mask import patterns
from logdiff.mask.library.positions import EXCERPT_RULE
from logdiff.mask.patterns import Span

_NUMBERED = r"^[ >]*+(\d{1,6})(?=:?(?:[ \t]|$))"
_CANDIDATE = EXCERPT_RULE._replace(pattern=_NUMBERED)
_POSITION = re.compile(r"\.\w+(?::|\(|\W{1,3}line )N\b")
_UNDERLINE = re.compile(r" +[~^]")


def numbered_lines(lines: Sequence[str]) -> Iterator[tuple[int, Span]]:
    """An excerpt follows a source position, and is numbered in steps of one, underlined, or set off by a tab."""
    done = 0
    for start, _ in patterns.first_matches(_CANDIDATE, lines):
        if start < done or not any(map(_POSITION.search, list(filter(None, lines[max(0, start - 2) : start]))[-1:])):
            continue
        found: list[tuple[int, re.Match[str]]] = []
        underlined = False
        for index in range(start, min(len(lines), start + 40)):
            number = re.match(_NUMBERED, lines[index])
            if number and (not found or int(number[1]) == int(found[-1][1][1]) + 1):
                found.append((index, number))
            elif _UNDERLINE.match(lines[index]):
                underlined = True
            else:
                break
        if found and (underlined or len(found) > 2 or lines[start].startswith("\t", found[0][1].end())):
            done = found[-1][0] + 1
            yield from ((index, number.span(1)) for index, number in found)
