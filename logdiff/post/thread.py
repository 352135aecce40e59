"""Keep one comment up to date in the discussion of a pull request or merge request."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from logdiff.errors import LogdiffError


class Target(NamedTuple):
    """What the command line says. The CI service's variables give the rest."""

    api_url: str | None = None
    repo: str | None = None
    number: int | None = None
    author: str | None = None


class Comment(NamedTuple):
    id: int
    author: str
    body: str


class ReadOnly(LogdiffError):
    """The token cannot write, by the service's design and through no fault of the user's."""


class Thread(Protocol):
    name: str
    max_characters: int

    def own_name(self) -> str: ...

    def comments(self) -> Iterator[Comment]: ...

    def write(self, body: str, replacing: Comment | None) -> None: ...


def post(thread: Thread, text: str, key: str, author: str | None = None, update_only: bool = False) -> str:
    """Returns a sentence on what was done."""
    marker = f"<!-- logdiff: {key} -->"
    body = f"{marker}\n{text}".rstrip()
    if len(body) > thread.max_characters:
        raise LogdiffError(
            f"the report has {len(body):,} characters, and a comment holds {thread.max_characters:,}; "
            "post each report of --format markdown by itself, under its own --key"
        )
    ours = _own_comment(thread, marker, author)
    if ours and ours.body.rstrip() == body:
        return f"The comment on {thread.name} is up to date."
    if update_only and not ours:
        return f"There is no comment on {thread.name} to update."
    thread.write(body, ours)
    return f"{'Updated the' if ours else 'Posted a'} comment on {thread.name}."


def _own_comment(thread: Thread, marker: str, author: str | None) -> Comment | None:
    """Anyone can paste the marker, and a log can hold it, so it counts only at the start of our own comment."""
    if not (marked := [comment for comment in thread.comments() if comment.body.startswith(marker)]):
        return None
    author = (author or thread.own_name()).casefold()
    return next((comment for comment in marked if comment.author.casefold() == author), None)


def optional_setting(given: str | None, variables: list[str]) -> str | None:
    """The given value, or else that of the first variable that is set."""
    return next((value.strip() for value in (given, *map(os.environ.get, variables)) if value and value.strip()), None)


def setting(given: str | None, variables: list[str], otherwise: str) -> str:
    if value := optional_setting(given, variables):
        return value
    raise LogdiffError(f"{variables[0]} is not set; {otherwise}")
