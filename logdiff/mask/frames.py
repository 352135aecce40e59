"""Find the frames of progress bars that were printed a line at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logdiff.mask.context import Context, Found

_BAR = r"^[^%\n]{0,120}+(?<=\d)%\|[^|\n]{0,600}+\| "


def redrawn_bars(context: Context) -> Iterator[Found]:
    latest: dict[str, int] = {}
    for row in context.rows_with(_BAR):
        label = re.sub(r"\s*\d+%\|.*", "", context.line(row))
        earlier = latest.get(label)
        if earlier is not None and not re.search(r"(?i)100%\||(?:warning|error|failed)\W", context.line(earlier)):
            yield Found(earlier)
        latest[label] = row
