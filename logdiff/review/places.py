"""From a log line to the source line that wrote it."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from logdiff.read.log import Log
from logdiff.report import Change, Line, Place, Report
from logdiff.review.checkouts import Checkout
from logdiff.review.web import files_address

_LINES_PER_CHANGE = 200
_LINE_START = 2000
_POSITION = re.compile(
    r"""(?<![\w.@+~/\\-])([\w.@+~/\\-]++)
    (?: :\[? | \( | \#L                         # a.cc:7, A.java:[7,3], a.cpp(7), a.go#L7
      | :[A-Za-z_<][\w<>]*:                     # shop.cart:add:7
      | \W{1,4}(?:(?:on|at)\ )?line(?:no|_?[nN]umber)?\W{1,3}  # File "a.py", line 7; "file": "a.py", "lineno": 7
    )(\d{1,9})\b""",
    re.VERBOSE,
)


class Sources:
    """The working tree's files, as runs in `copies` name them."""

    def __init__(self, checkouts: Sequence[Checkout], copies: Sequence[Path]) -> None:
        self._copy = re.compile("|".join(re.escape(f"{copy.as_posix()}/") for copy in copies))
        self._by_name: dict[str, list[tuple[Checkout, str]]] = defaultdict(list)
        for checkout in checkouts:
            for path in checkout.files:
                self._by_name[posixpath.basename(path)].append((checkout, path))
        self._address = cache(files_address)
        self._length = cache(_count_lines)

    def places(self, text: str) -> Iterator[Place]:
        # Without the copy's path, which may hold any character, /./ marks a path that starts at the root.
        for name, number in _POSITION.findall(self._copy.sub("/./", text[:_LINE_START])):
            name = re.sub(r"\\+", "/", name)
            files = self._files(name) or (self._files(f"{name.replace('.', '/')}.py") if "." in name else [])
            if len(files) == 1 and (place := self._place(*files[0], int(number))):
                yield place

    def _files(self, name: str) -> list[tuple[Checkout, str]]:
        candidates = self._by_name.get(posixpath.basename(name), [])
        path = posixpath.normpath(name)
        if name.startswith("/"):
            whole = path.lstrip("/") if name.lstrip("/").startswith("./") else None
            return [(checkout, file) for checkout, file in candidates if checkout.prefix + file == whole]
        end = "/" + re.sub(r"^(\.\./)+", "", path)
        return [(checkout, file) for checkout, file in candidates if f"/{checkout.prefix}{file}".endswith(end)]

    def _place(self, checkout: Checkout, path: str, line: int) -> Place | None:
        if not 1 <= line <= self._length(checkout.repository.root / path):
            return None
        # The web has only the committed file, in which this line would be another one.
        address = path not in checkout.uncommitted and self._address(checkout.repository, not checkout.prefix)
        url = f"{address}/{checkout.head}/{quote(path)}#L{line}" if address else ""
        return Place(checkout.prefix + path, line, url, any(line in lines for lines in checkout.edited.get(path, ())))


def with_places(report: Report, sources: Sources, reruns: Mapping[str, Log]) -> Report:
    """`reruns` are the further runs of the new code, by name."""
    own: dict[int | None, list[str]] = defaultdict(list)
    heads: dict[int, str] = {}
    for hunk in report.hunks:
        seen: dict[str, Line] = {}
        for row in filter(None, [hunk.heading, *hunk.rows]):
            if row.new:
                own[row.change].append(row.new.original)
                seen[row.new.text] = row.new
            if row.change is not None and (event := report.changes[row.change].event) and event in seen:
                heads.setdefault(row.change, seen[event].original)
    for index, change in enumerate(report.changes):
        if change.rerun:  # which has no rows
            own[index] = _lines_in(reruns[change.rerun], change)
    changes = [
        change._replace(place=_best(own[index], sources) or _best(filter(None, [heads.get(index)]), sources))
        for index, change in enumerate(report.changes)
    ]
    return report._replace(changes=changes)


def _lines_in(log: Log, change: Change) -> list[str]:
    deque(log.raw_blocks(), 0)  # after which the log knows where its lines are
    return [line.decode(errors="replace") for line in log.lines(change.new[:_LINES_PER_CHANGE])]


def _best(lines: Iterable[str], sources: Sources) -> Place | None:
    """The first place that the branch touched, or else the first of all."""
    places = [place for line in list(lines)[:_LINES_PER_CHANGE] for place in sources.places(line)]
    return max(places, key=lambda place: place.touched, default=None)


def _count_lines(path: Path) -> int:
    try:
        with path.open("rb") as file:
            return sum(1 for _ in file)
    except OSError:
        return 0
