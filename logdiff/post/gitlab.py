"""The notes on a GitLab merge request."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import quote

from logdiff.errors import LogdiffError
from logdiff.post.api import Api, Refused
from logdiff.post.thread import Comment, Target, setting

API_VARIABLES = ["CI_API_V4_URL"]
TOKEN_VARIABLES = ["GITLAB_TOKEN"]


def connect(url: str, token: str) -> Api:
    return Api(url, token, {"PRIVATE-TOKEN": token})


class MergeRequest:
    max_characters = 1_000_000

    def __init__(self, target: Target) -> None:
        url = setting(target.api_url, API_VARIABLES, "pass --api-url, as in https://gitlab.com/api/v4")
        token = setting(None, TOKEN_VARIABLES, "set it to a token with the api scope (CI_JOB_TOKEN cannot comment)")
        # A fork's pipeline runs in another project than the one that has the merge request.
        project = setting(target.repo, ["CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"], "pass --repo GROUP/NAME")
        number = target.number or setting(None, ["CI_MERGE_REQUEST_IID"], "pass --number")
        self._api = connect(url, token)
        self._notes = f"/projects/{quote(project, safe='')}/merge_requests/{number}/notes"
        self.name = f"merge request !{number}"

    def own_name(self) -> str:
        return str(self._api.call("GET", "/user")["username"])

    def comments(self) -> Iterator[Comment]:
        for item in self._api.pages(self._notes):
            if not item.get("system"):
                yield Comment(int(item["id"]), item["author"]["username"], item["body"] or "")

    def write(self, body: str, replacing: Comment | None) -> None:
        method, path = ("PUT", f"{self._notes}/{replacing.id}") if replacing else ("POST", self._notes)
        try:
            self._api.call(method, path, {"body": body})
        except Refused as error:
            if error.status != 403:
                raise
            raise LogdiffError(f"{error}; the token needs the api scope and the Reporter role") from error
