"""Tell a table's measurements from its counts by the headings of its columns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from logdiff.mask import patterns
from logdiff.mask.library.measurements import RATE_NAME, TABLE_RULE, TIME_NAME, USAGE_NAME
from logdiff.mask.patterns import Span

_MEASURED = (
    rf"(?i:(?<![a-z])(?:{TIME_NAME}|{RATE_NAME}|{USAGE_NAME}|time|[mnu]?sec(?:ond)?s"
    rf"|[mnu]s|percall|%cpu|%mem)(?![a-z])|\(s\))"
)
# A heading has columns, the name of a measurement, and no number that stands alone.
_HEADING = TABLE_RULE._replace(
    pattern=r"^(?=(?:[^\d\n]++|(?<=[A-Za-z])\d++|\d++(?:\.\d+)?%)*+$)(?=[^\n]{0,400}?(?:\S  +\S|[|\t,]|│))"
    rf"[^\n]{{0,400}}?{_MEASURED}"
)
_STATISTIC = r"(?i)\W*(?:min|max|mean|avg|average|median|std ?dev|iqr|p\d\d|\d\d%|iterations|rounds|cpu|relative)\W*$"
_SETTING = r"(?i)time[-_ ]?out|limit|interval|budget|target|max[-_ ]"
_NUMBER = r" *[-+]?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?(?:%|[kKMG]i?B?)?(?= *(?:\([\d.>]+\) *)?$)"
_CELLS = (r"[^|│┃]+", r"[^\t]+", r"[^ ]+(?: [^ ]+)*", r"[^,]+", r"[^ ]+")
_VALUE = re.compile(r"^[ ($+-]*\d|<[A-Z]+>|N/A")

RULER = re.compile(r"[-=+|_*: \u2500-\u257f]{4,}")


def measured_cells(lines: Sequence[str]) -> Iterator[tuple[int, Span]]:
    """The line index and span of each number that stands under the name of a measurement."""
    done = 0
    for heading, _ in patterns.first_matches(_HEADING, lines):
        if heading < done:
            continue
        for index in range(heading + 1, len(lines)):
            if RULER.fullmatch(lines[index]):
                continue
            found = _measured_in_row(lines[heading], lines[index])
            if found is None:
                break
            done = index + 1
            for span in found:
                yield index, span


def _measured_in_row(heading: str, row: str) -> list[Span] | None:
    """None if the line is no row of this table."""
    for cell, measured in _layouts(heading):
        cells = list(re.finditer(cell, row))
        # The last column may be empty, or free text.
        if (
            len(cells) == len(measured)
            or ("|" in cell and len(cells) == len(measured) - 1)
            or (cell == _CELLS[-1] and len(cells) > len(measured) > 2 and not measured[-1])
        ):
            values = sum(bool(_VALUE.search(found[0])) for found in cells)
            if values < (2 if cell == _CELLS[-1] else 1) or (cell == _CELLS[-2] and ", " in row):
                return None
            numbers = (
                re.compile(_NUMBER).match(row, *c.span()) for c, wanted in zip(cells, measured, strict=False) if wanted
            )
            # The padding goes with the number, as it follows the number's width.
            return [(_padding_start(row, number.start(), number.end()), number.end()) for number in numbers if number]
    return None


@cache
def _layouts(heading: str) -> list[tuple[str, list[bool]]]:
    """Each way to split the heading into columns, with whether each column is a measurement."""
    layouts = []
    for cell in _CELLS:
        names = re.findall(cell, heading)
        if len(names) > 1 and all(len(name.split()) <= 6 and not re.search(r"[:=] ?[\d<]", name) for name in names):
            measured = [
                bool(re.search(_MEASURED, name) or re.match(_STATISTIC, name)) and not re.search(_SETTING, name)
                for name in names
            ]
            layouts.append((cell, measured))
    layouts.sort(key=lambda layout: (layout[0] != _CELLS[0], -len(layout[1])))
    # Single spaces divide columns only where wider gaps show that this is a table at all.
    return layouts if "  " in heading.strip() else [layout for layout in layouts if layout[0] != _CELLS[-1]]


def _padding_start(row: str, start: int, end: int) -> int:
    digits = end - len(row[start:end].lstrip())
    before = len(row[:digits].rstrip(" "))
    return min(digits, before + 1) if before else 0
