"""Tell a table's measurements from its counts by the headings of its columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from logdiff.mask.context import Context, Found
from logdiff.mask.library.stance import RATE_NAME, TIME_NAME, USAGE_NAME
from logdiff.mask.rule import Kind
from logdiff.mask.structure import RULER

_MEASURED = (
    rf"(?i:(?<![a-z])(?:{TIME_NAME}|{RATE_NAME}|{USAGE_NAME}|time|[mnu]?sec(?:ond)?s"
    rf"|[mnu]s|percall|%cpu|%mem)(?![a-z])|\(s\))"
)
# A heading has columns, the name of a measurement, and no number that stands alone.
_HEADING = (
    r"^(?=(?:[^\d\n]++|(?<=[A-Za-z])\d++|\d++(?:\.\d+)?%)*+$)(?=[^\n]{0,400}?(?:\S  +\S|[|\t,]|│))"
    rf"[^\n]{{0,400}}?{_MEASURED}"
)
_STATISTIC = r"(?i)\W*(?:min|max|mean|avg|average|median|std ?dev|iqr|p\d\d|\d\d%|iterations|rounds|cpu|relative)\W*$"
_SETTING = r"(?i)time[-_ ]?out|limit|interval|budget|target|max[-_ ]"
_NUMBER = r" *[-+]?\d[\d,]*(?:\.\d+)?(?:[eE][-+]?\d+)?(?:%|[kKMG]i?B?)?(?= *(?:\([\d.>]+\) *)?$)"
_CELLS = (r"[^|│┃]+", r"[^\t]+", r"[^ ]+(?: [^ ]+)*", r"[^,]+", r"[^ ]+")
_VALUE = re.compile(r"^[ ($+-]*\d|<[A-Z]+\S*>|N/A")


def measured_cells(context: Context) -> Iterator[Found]:
    """Each number that stands under the name of a measurement."""
    lines, done = context.shapes, 0
    for heading in context.rows_with(_HEADING):
        if heading < done:
            continue
        for index in range(heading + 1, len(lines)):
            if RULER.fullmatch(lines[index]):
                continue
            found = _measured_in_row(lines[heading], lines[index])
            if found is None:
                break
            done = index + 1
            yield from (Found(index, start, end, kind) for start, end, kind in found)


@lru_cache(1024)
def _measured_in_row(heading: str, row: str) -> list[tuple[int, int, Kind]] | None:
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
                (re.compile(_NUMBER).match(row, *c.span()), k) for c, k in zip(cells, measured, strict=False) if k
            )
            return [(number.end() - len(number[0].lstrip()), number.end(), kind) for number, kind in numbers if number]
    return None


@lru_cache(1024)
def _layouts(heading: str) -> list[tuple[str, list[Kind | None]]]:
    """Each way to split the heading into columns, with the kind of each column that is a measurement."""
    layouts = []
    for cell in _CELLS:
        names = re.findall(cell, heading)
        if len(names) > 1 and all(len(name.split()) <= 6 and not re.search(r"[:=] ?[\d<]", name) for name in names):
            layouts.append((cell, list(map(_kind, names))))
    layouts.sort(key=lambda layout: (layout[0] != _CELLS[0], -len(layout[1])))
    # Single spaces divide columns only where wider gaps show that this is a table at all.
    return layouts if "  " in heading.strip() else [layout for layout in layouts if layout[0] != _CELLS[-1]]


def _kind(name: str) -> Kind | None:
    if re.search(_SETTING, name):
        return None
    # A vague heading may stand over limits and plans too, and those are round.
    if re.fullmatch(r"(?i) *\w+ time *", name) and not re.search(TIME_NAME, name.lower()):
        return None
    return "amount" if re.match(_STATISTIC, name) else "measured" if re.search(_MEASURED, name) else None
