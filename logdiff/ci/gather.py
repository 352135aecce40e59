"""From an address to the logs to compare."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from logdiff.ci.access import service_for, site_of
from logdiff.ci.address import Address, read_address
from logdiff.ci.baselines import Baseline, Baselines, Unavailable
from logdiff.ci.logs import JobLog, fetch_log
from logdiff.ci.progress import waiting_for
from logdiff.ci.service import Job, Run, Service
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.post.api import Refused

_ADVICE = {
    401: "the token is wrong or has expired",
    403: "the token needs actions: read on GitHub, or read_api on GitLab",
    404: "there is no such job or run there, or the token may not see it",
}


class Case(NamedTuple):
    name: str
    new: JobLog
    baselines: list[Baseline]  # the newest first


class Gathered(NamedTuple):
    run: Run
    cases: list[Case]  # at least one
    problems: dict[str, str]  # why each other job cannot be compared


def gather(url: str, config: Config, base: str | None = None, api_url: str | None = None) -> Gathered:
    address = read_address(url)
    service = service_for(address, api_url)
    try:
        with waiting_for(url):
            run, jobs = _chosen(service, address)
            baselines = Baselines(service, run, base, config)
        cases, problems = [], {}
        for name, job in _named_apart(jobs).items():
            try:
                new = _log_of(service, job, config)
                cases.append(Case(name, new, baselines.of(job, new.log)))
            except Unavailable as reason:
                problems[name] = f"{name}: {reason}"
    except Refused as error:
        raise LogdiffError("; ".join(filter(None, [str(error), _ADVICE.get(error.status)]))) from error
    if not cases:
        first, *others = problems.values()
        raise LogdiffError(first + f" (none of the {len(jobs)} failed jobs could be compared)" * bool(others))
    return Gathered(run, cases, problems)


def _chosen(service: Service, address: Address) -> tuple[Run, list[Job]]:
    run, jobs = service.look_up(address)
    if site_of(address.host) not in (site_of(service.api.url), site_of(run.url)):
        raise LogdiffError(f"the address is on {address.host}, but the API at {service.api.host} is another site's")
    if address.job:
        if jobs[0].outcome == "unfinished":
            raise LogdiffError(f"{jobs[0].name}: the job is still running or waiting; try again when it has finished")
        return run, jobs
    if failed := sorted((job for job in jobs if job.outcome == "failed"), key=lambda job: job.id):
        return run, failed
    if not run.finished:
        raise LogdiffError("the run is still running, and no job has failed so far")
    raise LogdiffError("no job of this run failed; to compare one all the same, give the job's address")


def _named_apart(jobs: list[Job]) -> dict[str, Job]:
    names = Counter(job.name for job in jobs)
    return {job.name + f" #{job.id}" * (names[job.name] > 1): job for job in jobs}


def _log_of(service: Service, job: Job, config: Config) -> JobLog:
    with waiting_for(job.url):
        if log := fetch_log(service, job, config):
            return log
    raise Unavailable("the job has no log: it never ran, or its log has expired or was erased")
