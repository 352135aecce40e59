"""The runs, jobs and logs of GitHub Actions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any
from urllib.parse import urlencode

from logdiff.ci.address import Address
from logdiff.ci.service import Job, Outcome, Run
from logdiff.ci.steps import GITHUB
from logdiff.post.api import Api, unless_refused

_OUTCOMES: dict[str, Outcome] = {"success": "passed", "failure": "failed", "timed_out": "failed"}
_BRANCH_EVENTS = ("push", "schedule", "workflow_dispatch")  # other runs can bear a branch's name and test other code
_PULL_EVENTS = ("pull_request", "pull_request_target")
_LOG_IS_GONE = (404, 410, 500)
# A list has no promised order and ends at 1,000 runs, so it is read whole, for ever longer periods. No log is older.
_DAYS_BACK = (0, 1, 7, 49, 400)


class GitHub:
    markers = GITHUB

    def __init__(self, api: Api, repository: str) -> None:
        self.api = api
        self._repository = f"/repos/{repository}"
        self._actions = f"{self._repository}/actions"
        self._details: dict[Run, Any] = {}  # of the runs that were looked up

    def look_up(self, address: Address) -> tuple[Run, list[Job]]:
        job = self.api.call("GET", f"{self._actions}/jobs/{address.job}") if address.job else None
        path = f"{self._actions}/runs/{job['run_id'] if job else address.run}"
        path += f"/attempts/{address.attempt}" * bool(address.attempt)
        details = self.api.call("GET", path)
        self._details[run := _run(details)] = details
        return run, [_job(job)] if job else self._jobs(path)

    def base_branches(self, run: Run) -> Iterator[str]:
        details = self._details[run]
        default = self.api.call("GET", self._repository)["default_branch"]
        if queued := re.fullmatch(r"gh-readonly-queue/(.+)/pr-\d+-\w+", run.branch):
            yield queued[1]
        elif details["event"] in _PULL_EVENTS:
            yield _listed_base(details) or self._base_by_head(details) or default
        elif run.branch and run.branch != default:
            yield _listed_base(details) or run.branch
        yield default

    def passing_runs(self, like: Run, branch: str, earlier: bool) -> Iterator[Run]:
        details = self._details[like]
        events = {*_BRANCH_EVENTS, details["event"]}.difference(_PULL_EVENTS)
        for start, end in _periods(like.created, earlier):
            created = f"{start:%Y-%m-%dT%H:%M:%SZ}..{end:%Y-%m-%dT%H:%M:%SZ}"
            query = urlencode({"branch": branch, "status": "success", "created": created})
            listed = self.api.pages(f"{self._actions}/workflows/{details['workflow_id']}/runs?{query}", "workflow_runs")
            # A set, because a run that ends meanwhile shifts the pages.
            runs = {_run(item) for item in listed if item["event"] in events and not _is_from_fork(item)}
            within = [run for run in runs if start < run.created <= end and run.id != like.id]
            yield from sorted(within, key=lambda run: (run.created, run.id), reverse=True)

    def jobs(self, run: Run) -> list[Job]:
        return self._jobs(f"{self._actions}/runs/{run.id}")

    def log(self, job: Job) -> bytes:
        with unless_refused(*_LOG_IS_GONE):
            return self.api.download(f"{self._actions}/jobs/{job.id}/logs")
        return b""

    def _jobs(self, run_path: str) -> list[Job]:
        return list(map(_job, self.api.pages(f"{run_path}/jobs", "jobs")))

    def _base_by_head(self, run: Any) -> str | None:
        """A run lists neither a fork's pull request nor a closed one."""
        if not run["head_repository"]:
            return None
        query = urlencode({"state": "all", "head": f"{run['head_repository']['owner']['login']}:{run['head_branch']}"})
        with unless_refused(403):  # the token need not be allowed to read pull requests
            if pulls := list(self.api.pages(f"{self._repository}/pulls?{query}")):
                return str(max(pulls, key=lambda pull: pull["head"]["sha"] == run["head_sha"])["base"]["ref"])
        return None


def _periods(moment: datetime, earlier: bool) -> list[tuple[datetime, datetime]]:
    if not earlier:
        return [(moment, moment + timedelta(_DAYS_BACK[-1]))]
    return [(moment - timedelta(far), moment - timedelta(near)) for near, far in pairwise(_DAYS_BACK)]


def _listed_base(run: Any) -> str | None:
    """The list also holds pull requests from this branch into forks."""
    bases = (pull["base"] for pull in run["pull_requests"] or ())
    return next((base["ref"] for base in bases if base["repo"]["id"] == run["repository"]["id"]), None)


def _is_from_fork(run: Any) -> bool:
    return not run["head_repository"] or run["head_repository"]["id"] != run["repository"]["id"]


def _run(item: Any) -> Run:
    created = datetime.fromisoformat(item["created_at"]).astimezone(UTC)
    finished = item["status"] == "completed"
    return Run(item["id"], item["html_url"], item["head_branch"] or "", item["head_sha"], created, finished)


def _job(item: Any) -> Job:
    outcome = _OUTCOMES.get(item["conclusion"], "other") if item["status"] == "completed" else "unfinished"
    return Job(item["id"], item["name"], item["html_url"] or item["url"], outcome, item["conclusion"] != "skipped")
