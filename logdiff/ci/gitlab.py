"""The pipelines, jobs and logs of GitLab CI."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from logdiff.ci.address import Address
from logdiff.ci.service import Job, Outcome, Run
from logdiff.ci.steps import GITLAB
from logdiff.post.api import Api, unless_refused

_OUTCOMES: dict[str, Outcome] = {
    "success": "passed",
    "failed": "failed",
    "canceled": "other",
    "skipped": "other",
    "manual": "other",
}


class GitLab:
    """A child pipeline's jobs count as its parent's, under the name `trigger job / job`."""

    markers = GITLAB

    def __init__(self, api: Api, web_path: str) -> None:
        self.api = api
        prefix = urlsplit(api.url).path.removesuffix("api/v4")  # an instance may sit under a path
        self._project = "/projects/" + quote(f"/{web_path}".removeprefix(prefix).lstrip("/"), safe="")

    def look_up(self, address: Address) -> tuple[Run, list[Job]]:
        job = self.api.call("GET", f"{self._project}/jobs/{address.job}") if address.job else None
        pipeline = self.api.call("GET", f"{self._project}/pipelines/{job['pipeline']['id'] if job else address.run}")
        prefix = self._prefix_of_child(pipeline) if pipeline.get("source") == "parent_pipeline" else ""
        return _run(pipeline), [_job(job, prefix)] if job else self._jobs(pipeline["id"], prefix)

    def base_branches(self, run: Run) -> Iterator[str]:
        project = self.api.call("GET", self._project)
        if run.branch != project["default_branch"]:
            yield self._target(run.branch, project["id"]) or run.branch
        yield project["default_branch"]

    def passing_runs(self, like: Run, branch: str, earlier: bool) -> Iterator[Run]:
        period = "created_before" if earlier else "created_after"  # an older server ignores it
        for item in self._pipelines(ref=branch, status="success", **{period: like.created.isoformat()}):
            # The list can hold the pipelines of merge requests from that branch.
            if item["ref"] == branch and item["id"] != like.id and (item["id"] < like.id) == earlier:
                yield _run(item)

    def jobs(self, run: Run) -> list[Job]:
        return self._jobs(run.id, "")

    def log(self, job: Job) -> bytes:
        with unless_refused(404):
            return self.api.download(f"{self._project}/jobs/{job.id}/trace")
        return b""

    def _pipelines(self, **query: str) -> Iterator[Any]:
        return self.api.pages(f"{self._project}/pipelines?{urlencode(query)}")

    def _jobs(self, pipeline: int, prefix: str) -> list[Job]:
        return [
            _job(item, its_prefix)
            for member, its_prefix in self._family(pipeline, prefix)
            for item in self.api.pages(f"{self._project}/pipelines/{member}/jobs")
        ]

    def _family(self, pipeline: int, prefix: str = "") -> Iterator[tuple[int, str]]:
        """The pipeline and all below it in this project, each with what goes before its jobs' names."""
        yield pipeline, prefix
        with unless_refused(404):
            for bridge in self.api.pages(f"{self._project}/pipelines/{pipeline}/bridges"):
                child = bridge["downstream_pipeline"]
                if child and child["project_id"] == bridge["pipeline"]["project_id"]:
                    yield from self._family(child["id"], f"{prefix}{bridge['name']} / ")

    def _prefix_of_child(self, child: Any) -> str:
        """A child does not name its parent, but they share a commit."""
        relatives = (member for parent in self._pipelines(sha=child["sha"]) for member in self._family(parent["id"]))
        return next((prefix for member, prefix in relatives if member == child["id"]), "")

    def _target(self, ref: str, project: int) -> str | None:
        """The branch that this one is to be merged into."""
        if merge_request := re.fullmatch(r"refs/merge-requests/(\d+)/\w+", ref):
            with unless_refused(404):  # a fork's pipeline bears the number that another project gave
                return str(self.api.call("GET", f"{self._project}/merge_requests/{merge_request[1]}")["target_branch"])
            return None
        query = urlencode({"state": "opened", "source_branch": ref})
        with unless_refused(403):  # a project can switch merge requests off
            for item in self.api.pages(f"{self._project}/merge_requests?{query}"):
                if item["source_project_id"] == project:
                    return str(item["target_branch"])
        return None


def _run(item: Any) -> Run:
    created = datetime.fromisoformat(item["created_at"])
    return Run(item["id"], item["web_url"], item["ref"], item["sha"], created, item["status"] in _OUTCOMES)


def _job(item: Any, prefix: str) -> Job:
    outcome = _OUTCOMES.get(item["status"], "unfinished")
    return Job(item["id"], prefix + item["name"], item["web_url"], outcome, not item.get("erased_at"))
