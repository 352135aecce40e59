"""Find the same job in the last passing runs of the base branch."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from logdiff.ci.logs import JobLog, fetch_log
from logdiff.ci.progress import waiting_for
from logdiff.ci.service import Job, Run, Service
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.post.api import unless_refused
from logdiff.post.job_log import say
from logdiff.read.log import Log

_WANTED = 3
_RUNS_SEARCHED = 30  # each costs a call


class Baseline(NamedTuple):
    run: Run
    log: JobLog


class Unavailable(LogdiffError):
    """This job cannot be compared, though others of its run may be."""


class Baselines:
    """The search for one run's jobs, which share the lists of runs and of their jobs."""

    def __init__(self, service: Service, run: Run, base: str | None, config: Config) -> None:
        self._service, self._run, self._config = service, run, config
        self._branches = [base] if base else list(dict.fromkeys(service.base_branches(run)))
        self._searches: dict[tuple[str, bool], tuple[list[Run], Iterator[Run]]] = {}
        self._jobs = cache(service.jobs)

    def of(self, job: Job, log: Log) -> list[Baseline]:
        """The newest first. Later runs may hold the very change that broke the job, or its cure, so they come last."""
        for branch, earlier in product(self._branches, (True, False)):
            if found := list(islice(self._matching(job, log, self._passing_runs(branch, earlier)), _WANTED)):
                return found
        raise Unavailable(f"no baseline: {self._why_none(job)}; --base BRANCH looks elsewhere")

    def _matching(self, job: Job, log: Log, runs: Iterator[Run]) -> Iterator[Baseline]:
        for run in runs:
            with waiting_for(f"{job.name} in {run.url}"):
                fetched = [fetch_log(self._service, same, self._config) for same in self._namesakes(job, run)]
            if fetched and None not in fetched:
                closest = _closest(list(filter(None, fetched)), log)
                if not closest.cut_off:
                    say(f"{job.name}: passed in {closest.log.name}")
                    yield Baseline(run, closest)

    def _passing_runs(self, branch: str, earlier: bool) -> Iterator[Run]:
        """Each run is listed once, and only when a job needs it."""
        search = islice(self._service.passing_runs(self._run, branch, earlier), _RUNS_SEARCHED)
        listed, rest = self._searches.setdefault((branch, earlier), ([], search))
        yield from listed
        for run in rest:
            listed.append(run)
            yield run

    def _namesakes(self, job: Job, run: Run) -> list[Job]:
        with unless_refused(404):  # the run was deleted meanwhile
            return [other for other in self._jobs(run) if other.name == job.name and other.outcome == "passed"]
        return []

    def _why_none(self, job: Job) -> str:
        runs = [run for listed, _ in self._searches.values() for run in listed]
        branches = " or ".join(self._branches)
        if not runs:
            return f"there is no passing run of {branches}"
        if any(self._namesakes(job, run) for run in runs):
            return f"its logs in the passing runs of {branches} have expired, or were erased or cut off"
        return f"no job of that name passed in the last passing runs of {branches} ({len(runs)} searched)"


def _closest(namesakes: list[JobLog], log: Log) -> JobLog:
    """Jobs can share a name, as when a long one from a matrix is cut. Their logs tell them apart."""
    if len(namesakes) == 1:
        return namesakes[0]
    words = _words(log)
    return max(namesakes, key=lambda other: len(words & _words(other.log)))


def _words(log: Log) -> set[bytes]:
    return {word for block in log.blocks() for word in block.text.split()}
