from __future__ import annotations

import os
import re
from typing import IO, Any

import click

from logdiff.errors import LogdiffError
from logdiff.post.job_log import say
from logdiff.post.thread import ReadOnly, Target, post


@click.command("comment")
@click.argument("report", type=click.File("rb"), metavar="REPORT.md")
@click.option("--key", default="report", metavar="NAME", help="Tells several reports on one pull request apart.")
@click.option("--update-only", is_flag=True, help="Update an earlier comment, but post no new one.")
@click.option("--service", type=click.Choice(["github", "gitlab"]), help="[default: gitlab in GitLab CI, else github]")
@click.option("--api-url", metavar="URL", help="The only address that gets the token.  [default: the CI job's]")
@click.option("--repo", metavar="OWNER/NAME", help="The repository or project.  [default: the CI job's]")
@click.option("--number", type=click.IntRange(1), metavar="N", help="The pull request.  [default: the CI job's]")
@click.option("--author", metavar="LOGIN", help="Whom the token posts as.  [default: the service is asked]")
def command(report: IO[bytes], key: str, update_only: bool, service: str | None, **options: Any) -> None:
    """Post a Markdown report on a pull request or merge request, or update the one posted before.

    The token comes from GITHUB_TOKEN or GITLAB_TOKEN.

    \b
    Examples:
      logdiff comment report.md
      logdiff comment report.md --api-url https://api.github.com --repo OWNER/NAME --number 12
    """
    from logdiff.post.github import PullRequest
    from logdiff.post.gitlab import MergeRequest

    if not re.fullmatch(r"[\w .,/()-]{1,100}", key):
        raise LogdiffError("--key: use up to 100 letters, digits, spaces and . , / ( ) - _")
    text = report.read().decode("utf-8-sig", "backslashreplace")
    if not text.strip():
        raise LogdiffError("the report is empty, so nothing was posted")
    target = Target(**options)
    on_gitlab = service == "gitlab" if service else "CI_API_V4_URL" in os.environ
    try:
        say(post(MergeRequest(target) if on_gitlab else PullRequest(target), text, key, target.author, update_only))
    except ReadOnly as reason:
        say(str(reason))
