"""Find the lines of a job's log that are the runner's routine: its preamble, the checkout and the clean-up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from logdiff.read.log import Log


class Markers(NamedTuple):
    """What a service's runner writes in a log, as patterns for one line with its terminal codes."""

    step: bytes  # starts a step, and captures its name
    routine: bytes  # the names of the steps that are not the job's own
    failure: bytes  # in the step that failed
    end: bytes | None = None  # of the step named %s, if the job's script can start steps within one
    cut_off: bytes | None = None  # the notice that the rest of the log was not kept


GITHUB = Markers(
    step=rb"^\S+Z (##\[group\]Run .*|Post job cleanup\.|Print service container logs|Cleaning up orphan processes)",
    routine=rb"##\[group\]Run actions/checkout@|Post job|Cleaning up",
    failure=rb"^\S+Z ##\[error\]",
)
GITLAB = Markers(
    step=rb"section_start:\d+:([\w.-]+)",
    routine=rb"resolve_secrets|prepare_(?:executor|script)|get_sources|(?:restore|archive)_cache"
    rb"|(?:download|upload)_artifacts|cleanup_file_variables",
    failure=rb"\x1b\[31;1m(?:ERROR|FATAL): ",
    end=rb"section_end:\d+:%s(?![\w.-])",
    cut_off=rb"Job's log exceeded limit of \d+ bytes",
)


class _Step(NamedTuple):
    lines: range
    routine: bool
    failed: bool


def routine_lines(log: Log, markers: Markers) -> list[range]:
    """A step that failed is no routine, nor is any if the job's own steps were never reached."""
    steps = list(_steps(log, markers))
    if all(step.routine for step in steps):
        return []
    return [step.lines for step in steps if step.routine and not step.failed]


def _steps(log: Log, markers: Markers) -> Iterator[_Step]:
    starts, fails = re.compile(markers.step).search, re.compile(markers.failure).search
    first, routine, failed, number = 1, True, False, 0
    awaited_end = None
    for number, line in _raw_lines(log):
        if awaited_end and awaited_end.search(line):
            awaited_end = None
        if not awaited_end and (start := starts(line)):
            yield _Step(range(first, number), routine, failed)
            first, routine, failed = number, bool(re.match(markers.routine, start[1])), False
            if markers.end and not routine:
                awaited_end = re.compile(markers.end % re.escape(start[1]))
        failed = failed or bool(fails(line))
    yield _Step(range(first, number + 1), routine, failed)


def _raw_lines(log: Log) -> Iterator[tuple[int, bytes]]:
    """Cleaning would remove GitLab's markers."""
    for block in log.raw_blocks():
        yield from enumerate(block.text.removesuffix(b"\n").split(b"\n"), block.first)
