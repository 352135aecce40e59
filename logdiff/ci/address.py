"""Read the web address of a job or a run."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from logdiff.errors import LogdiffError

_SITE = r"https?://(?:www\.)?(?P<host>[\w.:\[\]-]+)/"
_NAME = r"(?!\.+/)[\w.-]+"
_REST = r"(?:[/?#].*)?"
_GITHUB = rf"(?P<project>{_NAME}/{_NAME})/"
_GITLAB = rf"(?P<project>{_NAME}(?:/{_NAME})+)/-/"
_FORMS: list[tuple[Literal["github", "gitlab"], str]] = [
    ("gitlab", _GITLAB + r"jobs/(?P<job>\d+)"),
    ("gitlab", _GITLAB + r"pipelines/(?P<run>\d+)"),
    ("github", _GITHUB + r"actions/runs/(?P<run>\d+)(?:/attempts/(?P<attempt>\d+))?(?:/job/(?P<job>\d+))?"),
    ("github", _GITHUB + r"runs/(?P<job>\d+)"),
    ("github", _GITHUB + r"pull/\d+/checks\?check_run_id=(?P<job>\d+)"),
]


class Address(NamedTuple):
    service: Literal["github", "gitlab"]
    host: str
    project: str
    run: int = 0
    attempt: int = 0
    job: int = 0


def read_address(url: str) -> Address:
    for service, form in _FORMS:
        if match := re.fullmatch(_SITE + form + _REST, url.strip(), re.ASCII):
            parts = match.groupdict()
            host, project = parts.pop("host").lower(), parts.pop("project")
            return Address(service, host, project, **{name: int(number) for name, number in parts.items() if number})
    raise LogdiffError(
        "give the web address of a job or a run, as in https://github.com/OWNER/NAME/actions/runs/12 "
        "or https://gitlab.com/GROUP/NAME/-/jobs/34"
    )
