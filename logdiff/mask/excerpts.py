"""Find the line numbers and the underlines around excerpts of source code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from logdiff.mask.context import Context, Found

_GUTTER = r"^ *+(?:> *+)?(?:\d{1,6}|N) ?\|(?: |$)"
_IN_GUTTER = re.compile(r" *+(?:>( *+(?:\d{1,6}|N)) ?|(\d{1,6}|N) ?)?\|(?: |$)|\.\.\.")
_NUMBERED = r"^[ >]*+(\d{1,6})(?=:?(?:[ \t]|$))"
_POSITION = re.compile(r"\.[A-Za-z]\w*(?::|\(|\W{1,3}line )[\dN]")
_UNDERLINE = re.compile(r" +[~^]")
_MAX_EXCERPT = 40


def gutter_numbers(context: Context) -> Iterator[Found]:
    for row, line in _gutters(context):
        if line[1]:
            yield Found(row, *line.span(1))
        elif line[2]:
            yield from (Found(row, 0, line.start(2), "spelling"), Found(row, *line.span(2)))


def gutter_margins(context: Context) -> Iterator[Found]:
    return (Found(row, 0, line[0].index("|")) for row, line in _gutters(context) if line[0].lstrip()[0] == "|")


def numbered_lines(context: Context) -> Iterator[Found]:
    """A bare excerpt follows a position, and is numbered in steps of one, underlined, or set off by a tab."""
    done = 0
    for start in context.rows_with(_NUMBERED):
        if start < done or not _follows_a_position(context, start):
            continue
        found: list[tuple[int, re.Match[str]]] = []
        underlined = False
        for row in range(start, min(len(context.shapes), start + _MAX_EXCERPT)):
            number = re.match(_NUMBERED, context.line(row))
            if number and (not found or int(number[1]) == int(found[-1][1][1]) + 1):
                found.append((row, number))
            elif _UNDERLINE.match(context.shapes[row]):
                underlined = True
            else:
                break
        if found and (underlined or len(found) > 2 or context.shapes[start].startswith("\t", found[0][1].end())):
            done = found[-1][0] + 1
            yield from (Found(row, *number.span(1)) for row, number in found)


def python_underlines(context: Context) -> Iterator[Found]:
    for row in context.rows_with(r"^[ |]*+[~^]++$"):
        if row >= 2 and context.shapes[row - 2].lstrip(" |").startswith('File "'):
            yield Found(row)


def _gutters(context: Context) -> Iterator[tuple[int, re.Match[str]]]:
    """The lines of each excerpt that follows a position or points at its code. Other such lines are a table."""
    shapes, done = context.shapes, 0
    for row in context.rows_with(_GUTTER):
        if row < done:
            continue
        start = row - sum(1 for _ in takewhile(lambda n: _IN_GUTTER.match(shapes[n]), range(row - 1, -1, -1)))
        lines = list(takewhile(bool, (_IN_GUTTER.match(shapes[n]) for n in range(start, len(shapes)))))
        done = start + len(lines)
        points = any(re.match(r" *(?:>|\| *[\^~])", shape) for shape in shapes[start:done])
        if points or _follows_a_position(context, start):
            yield from ((n, line) for n, line in enumerate(lines, start) if line)


def _follows_a_position(context: Context, row: int) -> bool:
    return any(map(_POSITION.search, list(filter(None, context.shapes[max(0, row - 2) : row]))[-1:]))
