"""Name the test, task or CI step in which a line lies."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from logdiff.align.events import is_heading
from logdiff.mask.message import Layout, decode
from logdiff.mask.spans import Sheet
from logdiff.mask.table import Table
from logdiff.pcre import compiled


class _Level(NamedTuple):
    """Patterns for normalized lines. What a pattern in `first` matches is the section's name."""

    first: Sequence[str]
    last: Sequence[str]  # a task ends before such a line, and a step or a test with it


STOPPED = "No output has been received in|The job exceeded the max"  # Travis
STEP_END = (
    r"^(?:##\[error\](?:Process completed|The process .* failed|The operation was canceled)|ERROR: Job failed"
    rf"""|{STOPPED})|" (?:failed and )?exited with \d+(?: during .*)?\.$"""
)

_GROUP = "##[group]"
_STEPS = _Level(
    first=[
        r"^##\[group\]\KRun .+|^Post job cleanup",  # GitHub Actions
        r"^\$ \K\S.*",  # GitLab, Travis
        r"^\[Pipeline\] \{ \(\K.+(?=\)$)",  # Jenkins
    ],
    last=[STEP_END],
)
_TASKS = _Level(
    first=[
        r"^(?:TASK|PLAY|RUNNING HANDLER) \[\K.+(?=\])",  # Ansible
        r"^\[INFO\] --- \K.+(?= ---$)",  # Maven
        r"^> Task \K\S+",  # Gradle
        r"^Step \d+/\d+ : \K.+",  # Docker
        r"^(?!----)([=*#-])\1+ (?!test session starts|.*<DURATION>)\K.*\w.*(?= \1{2,}$)",  # any banner
    ],
    last=[r"^PLAY RECAP", r"^(?:\[INFO\] )?(?:BUILD [A-Z]+|Reactor Summary|FAILURE: )", r"^==+ .* ==+$"],
)
_TESTS = _Level(
    first=[
        r"^\S+\.py::[^\s\[]+(?:\[.*?\](?!\S))?|^_+ \K[^_ ].*(?= _+$)",  # pytest
        r"^(?:(?:ERROR|FAIL): )?\Ktest\w*(?= \([\w.]+\))",  # unittest
        r"^(?:=== (?:RUN|CONT|NAME) +|--- (?:FAIL|PASS|SKIP): )\K\S+",  # Go
        r"^(?:\d+: )?\[ RUN +\] \K\S+",  # GoogleTest
        r"^(?:\[INFO\] )?Running \K(?:[a-z]\w*\.)+[A-Z]\w*$",  # Surefire
        r"^---- \K\S+(?= stdout ----$)",  # Cargo
        r"^ *# Subtest: \K.+",  # TAP
        r"^  ● \K(?!Console$).+",  # Jest
        r"^##\[group\]\K.+",  # folded output, which is as short-lived as a test
    ],
    last=[
        r"(?:^|::.* )(?:PASSED|FAILED|SKIPPED|XFAIL|XPASS|ERROR)(?: \(.*\))?(?: +\[.*\])?$",
        r"^(?:ok|PASS|FAIL)(?:$|\s)|\.\.\. (?:ok|FAIL|ERROR|skipped.*)$|^Ran \d+ test|^failures:$",
        r"\[ +(?:OK|FAILED|SKIPPED) +\]|Tests run: \d|Results ?:$|^\d+\.\.\d+$|^Test Suites: |^ ?(?:PASS|FAIL) ",
        r"##\[endgroup\]|::endgroup::",
    ],
)


class Sections:
    """A test lies in a task, and a task in a step. The start or the end of one ends those within it."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def name(self, row: int) -> str:
        """Of the innermost section."""
        name, border = "", -1
        for level, (firsts, lasts) in zip((_STEPS, _TASKS, _TESTS), self._borders, strict=True):
            first, last = _latest(firsts, row), _latest(lasts, row if level is _TASKS else row - 1)
            if first > border and not self._has_ended(level, first, last, row):
                line = _marked(self._table.layout(first), self._table.text(first))
                name = decode(compiled("|".join(level.first)).search(line)[0]).strip()
            border = max(border, first, last)
        return name

    def starts(self, rows: range) -> list[int]:
        """Those of the rows at which a section starts."""
        within = (
            firsts[bisect_left(firsts, rows.start) : bisect_left(firsts, rows.stop)] for firsts, _ in self._borders
        )
        return sorted(chain.from_iterable(within))

    def step_up_to(self, row: int) -> range:
        """The step that this row ends. A script may print commands of its own, so one that the row quotes is taken."""
        firsts, lasts = self._borders[0]
        after, ending = _latest(lasts, row - 1), self._table.text(row)
        starts = firsts[bisect_right(firsts, after) : bisect_right(firsts, row)] or [after + 1]
        quoted = (start for start in reversed(starts) if f'"{self._table.text(start)[2:]}"' in ending)
        return range(next(quoted, starts[-1]), row + 1)

    def _has_ended(self, level: _Level, first: int, last: int, row: int) -> bool:
        if last > first or (last == first and level is _TESTS):  # a banner ends one task and starts the next
            return True
        # Where long logs agree, all lines but headings were set aside, and the section's end may be among them.
        numbers = self._table.lines.numbers
        has_gap = numbers[row] - numbers[first] != row - first
        return has_gap and (level is _TESTS or not is_heading(self._table.layout(first)))

    @cached_property
    def _borders(self) -> list[tuple[list[int], list[int]]]:
        """For each level, the first and the last rows of its sections."""
        groups = self._table.groups
        shapes = Sheet([_marked(group.layout, group.layout.text) for group in groups])

        def rows_with(patterns: Sequence[str]) -> list[int]:
            found = shapes.lines_with("|".join(patterns))
            return sorted(chain.from_iterable(groups[index].rows for index in found))

        return [(rows_with(level.first), rows_with(level.last)) for level in (_STEPS, _TASKS, _TESTS)]


def _marked(layout: Layout, text: str) -> bytes:
    """Normalizing takes the marker off a CI service's group, and this puts it back."""
    markers = (layout.shape[span.start : span.end] for span in layout.spans if span.rule == "ci-heading")
    return (_GROUP * any(b"command" not in marker for marker in markers) + text).encode()


def _latest(rows: Sequence[int], row: int) -> int:
    index = bisect_right(rows, row)
    return rows[index - 1] if index else -1
