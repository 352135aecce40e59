"""Choose the API and the token. A pasted address never decides where a token goes, but for the two public sites."""

from __future__ import annotations

import subprocess
from contextlib import suppress

from logdiff.ci.address import Address
from logdiff.ci.github import GitHub
from logdiff.ci.gitlab import GitLab
from logdiff.ci.service import Service
from logdiff.errors import LogdiffError
from logdiff.post import github, gitlab
from logdiff.post.thread import optional_setting, setting

_PUBLIC_APIS = {
    ("github", "github.com"): "https://api.github.com",
    ("gitlab", "gitlab.com"): "https://gitlab.com/api/v4",
}
_GH_SECONDS = 30


def service_for(address: Address, given_api: str | None) -> Service:
    url = api_url(address, given_api)
    if address.service == "gitlab":
        token = setting(
            None, gitlab.TOKEN_VARIABLES, "set it to a token with the read_api scope (CI_JOB_TOKEN cannot read logs)"
        )
        return GitLab(gitlab.connect(url, token), address.project)
    token = setting(
        optional_setting(None, github.TOKEN_VARIABLES) or _token_from_gh(site_of(url)),
        github.TOKEN_VARIABLES,
        "set it to a token that may read Actions, or run gh auth login",
    )
    return GitHub(github.connect(url, token), address.project)


def api_url(address: Address, given: str | None) -> str:
    """A configured API wins even over a public site's, because the token then belongs to it."""
    variables, path = (gitlab.API_VARIABLES, "v4") if address.service == "gitlab" else (github.API_VARIABLES, "v3")
    if url := optional_setting(given, variables) or _public_api(address):
        return url
    raise LogdiffError(
        f"no token goes to {address.host} only because the address names it; if that is your server, "
        f"set {variables[0]} or pass --api-url, as in https://HOST/api/{path}"
    )


def site_of(url: str) -> str:
    """The host of the web pages that go with this page, API or host."""
    return url.split("://", 1)[-1].partition("/")[0].lower().removeprefix("api.").removeprefix("www.")


def _public_api(address: Address) -> str | None:
    # glab reads GITLAB_TOKEN too, and this variable tells it whose token that is.
    owner = optional_setting(None, ["GITLAB_HOST"]) if address.service == "gitlab" else None
    if owner and site_of(owner) != address.host:
        return None
    return _PUBLIC_APIS.get((address.service, address.host))


def _token_from_gh(site: str) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["gh", "auth", "token", f"--hostname={site}"]
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=_GH_SECONDS).stdout
    return None
