"""What the comparison needs of a CI service. GitLab's pipeline is a run here."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple, Protocol, TypeAlias

from logdiff.ci.address import Address
from logdiff.ci.steps import Markers
from logdiff.post.api import Api

Outcome: TypeAlias = Literal["unfinished", "passed", "failed", "other"]


class Run(NamedTuple):
    id: int
    url: str
    branch: str
    commit: str
    created: datetime
    finished: bool


class Job(NamedTuple):
    id: int
    name: str
    url: str
    outcome: Outcome
    has_log: bool = True  # as far as can be told without asking for it


class Service(Protocol):
    api: Api
    markers: Markers

    def look_up(self, address: Address) -> tuple[Run, list[Job]]:
        """The run, and those of its jobs that the address stands for."""

    def base_branches(self, run: Run) -> Iterator[str]:
        """Where to look for passing runs, the best place first."""

    def passing_runs(self, like: Run, branch: str, earlier: bool) -> Iterator[Run]:
        """Those of the branch's own code from before the given run, or else from after it. The newest comes first."""

    def jobs(self, run: Run) -> list[Job]: ...

    def log(self, job: Job) -> bytes:
        """Empty if it is gone."""
