"""The comments on a GitHub pull request."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from logdiff.errors import LogdiffError
from logdiff.post.api import Api, Refused
from logdiff.post.thread import Comment, ReadOnly, Target, setting

API_VARIABLES = ["GITHUB_API_URL"]
TOKEN_VARIABLES = ["GITHUB_TOKEN", "GH_TOKEN"]


def connect(url: str, token: str) -> Api:
    return Api(url, token, {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"})


class PullRequest:
    max_characters = 65_536

    def __init__(self, target: Target) -> None:
        # There is no default address, which would send an Enterprise token to github.com.
        url = setting(target.api_url, API_VARIABLES, "pass --api-url, which is https://api.github.com for most")
        token = setting(None, TOKEN_VARIABLES, "set it to a token that may write to pull requests")
        self._repo = setting(target.repo, ["GITHUB_REPOSITORY"], "pass --repo OWNER/NAME")
        if not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", self._repo):
            raise LogdiffError(f"the repository must be given as OWNER/NAME, not {self._repo!r}")
        self._api = connect(url, token)
        self._graphql = connect(self._api.url.removesuffix("/v3"), token)  # Enterprise has it at /api/graphql
        self._event = _event()
        number = target.number or self._number_from_event()
        self._comments = f"/repos/{self._repo}/issues/{number}/comments"
        self.name = f"{self._repo}#{number}"

    def own_name(self) -> str:
        try:
            return str(self._api.call("GET", "/user")["login"])
        except Refused as error:
            if error.status != 403:
                raise
            return self._app_name()

    def _app_name(self) -> str:
        """A workflow's or an App's token is no user's, and only GraphQL says whose it is."""
        try:
            viewer = self._graphql.call("POST", "/graphql", {"query": "{ viewer { login } }"})["data"]["viewer"]
            return str(viewer["login"]).removesuffix("[bot]") + "[bot]"
        except (Refused, LookupError, TypeError):
            return "github-actions[bot]"

    def comments(self) -> Iterator[Comment]:
        for item in self._api.pages(self._comments):
            yield Comment(int(item["id"]), (item["user"] or {}).get("login", ""), item.get("body") or "")

    def write(self, body: str, replacing: Comment | None) -> None:
        try:
            if replacing:
                self._api.call("PATCH", f"/repos/{self._repo}/issues/comments/{replacing.id}", {"body": body})
            else:
                self._api.call("POST", self._comments, {"body": body})
        except Refused as error:
            if error.status != 403:
                raise
            if self._is_from_outside():
                raise ReadOnly(
                    "No comment was posted: a pull request from a fork or from Dependabot gets a read-only token. "
                    "A workflow_run workflow can post it."
                ) from error
            raise LogdiffError(f"{error}; the token needs the permission pull-requests: write") from error

    def _is_from_outside(self) -> bool:
        if not (pull := self._event.get("pull_request")):
            return False
        source = (pull.get("head", {}).get("repo") or {}).get("full_name", "")
        return source.casefold() != self._repo.casefold() or os.environ.get("GITHUB_ACTOR") == "dependabot[bot]"

    def _number_from_event(self) -> int:
        if pull := self._event.get("pull_request") or self._event.get("issue"):
            return int(pull["number"])
        if not (run := self._event.get("workflow_run")):
            raise LogdiffError("this job does not belong to a pull request; pass --number")
        # The event does not list a fork's pull request, and a number from the fork's artifact could be any.
        head = quote(f"{run['head_repository']['owner']['login']}:{run['head_branch']}", safe="")
        for pull in self._api.pages(f"/repos/{self._repo}/pulls?state=open&head={head}"):
            if pull["head"]["sha"] == run["head_sha"]:
                return int(pull["number"])
        raise LogdiffError(f"no open pull request ends in commit {run['head_sha'][:10]}; it may have moved on")


def _event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    try:
        return dict(json.loads(Path(path).read_bytes())) if path else {}
    except (OSError, ValueError, TypeError) as error:
        raise LogdiffError(f"GITHUB_EVENT_PATH: {path} cannot be read: {error}") from error
