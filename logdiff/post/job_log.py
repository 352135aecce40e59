"""Keep log text from acting in a GitHub Actions job, whose runner obeys `::commands::` and `##[commands]` in output."""

from __future__ import annotations

import os
import re
import stat
import sys
import time
from collections.abc import Iterable

from logdiff.mask.visible import visible

_FOR_PEOPLE = ("text", "side-by-side", "markdown")
_COMMAND = re.compile(r"##(?=\[)|(?:^|(?<=\r))[^\S\n]*+:(?=:)", re.MULTILINE)
_UNSEEN = re.compile(r"[^\r\n -~]+")
_SETTLE_SECONDS = 0.2


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def defused(text: str) -> str:
    """In a job, the text with a space inside whatever would start a command."""
    return _COMMAND.sub(r"\g<0> ", text) if in_github_actions() else text


def say(line: str) -> None:
    """Print a line that may hold log text on standard error."""
    print(defused(visible(line)), file=sys.stderr, flush=True)


def write_inert(text: Iterable[str], format_name: str | None = None) -> None:
    """Write whole lines to standard output. A pipe may lead to the runner or to a program, and must suit both."""
    if not in_github_actions() or stat.S_ISREG(os.fstat(sys.stdout.buffer.fileno()).st_mode):
        sys.stdout.writelines(text)
    elif format_name in _FOR_PEOPLE:
        sys.stdout.writelines(map(defused, text))
    elif format_name == "json":
        sys.stdout.writelines(piece.replace("##[", "##\\u005b") for piece in text)
    else:
        _write_with_commands_stopped(text)


def _write_with_commands_stopped(text: Iterable[str]) -> None:
    """The text must stay exact, so the runner is told on standard error."""
    token = ""
    try:
        for piece in text:
            if not token and _COMMAND.search(_UNSEEN.sub("", piece)):
                token = os.urandom(16).hex()
                _tell_runner(f"::stop-commands::{token}")
            sys.stdout.write(piece)
    finally:
        if token:
            _tell_runner(f"::{token}::")


def _tell_runner(command: str) -> None:
    """The runner reads the two streams apart, so each gets time to arrive before the other goes on."""
    try:
        sys.stdout.flush()
        time.sleep(_SETTLE_SECONDS)
    finally:
        print(command, file=sys.stderr, flush=True)
    time.sleep(_SETTLE_SECONDS)
