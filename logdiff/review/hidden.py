"""A branch brings its own config, with which it could hide its own change. The base's config is the check on that."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from logdiff.config import Config, load_config
from logdiff.config.discovery import FILE_NAMES
from logdiff.errors import LogdiffError
from logdiff.read.log import Log
from logdiff.redaction import redacted
from logdiff.report import Change, Report
from logdiff.review import copies
from logdiff.review.checkouts import Checkout

_LISTED = 5
_LINE_CHARACTERS = 200


def base_config(checkouts: Sequence[Checkout], config: Config, named: str | None) -> Config | None:
    """What the base has in the config file's place, or None if the branch leaves that alone."""
    repository, root = checkouts[0].repository, checkouts[0].repository.root
    changed = {root / checkout.prefix / path for checkout in checkouts for path in checkout.changed}
    here = Path.cwd()
    places = [named] if named else [folder / name for folder in (here, *here.parents) for name in FILE_NAMES]
    if changed.isdisjoint(path for place in places for path in (Path(os.path.abspath(place)), Path(place).resolve())):
        return None
    with copies.empty_copy(root) as copy:
        copies.copy_commit(repository, checkouts[0].base, copy)
        try:
            path = copy / Path(named).resolve().relative_to(root) if named else None
            found = load_config(path, str(copy / here.relative_to(root)))
        except (LogdiffError, ValueError):  # the branch adds the file, or mends it
            found = Config()
    return found._replace(path=config.path, workspace=config.workspace)


def hidden_changes(report: Report, by_base: Report, logs: Mapping[str, Log], config: Config) -> Iterator[str]:
    """Remarks on what `by_base`, the report under the base's config, has and `report` lacks.

    `logs` holds "old", "new", and each further run of the new code by its name.
    """
    shown = {line for change in report.changes if not change.accepted for line in _lines(change)}
    hidden = [change for change in by_base.changes if not change.accepted and not shown.issuperset(_lines(change))]
    # The lines come from the logs and not from that report, since the branch may name secrets that the base does not.
    for change in hidden[:_LISTED]:
        side, number = next(line for line in _lines(change) if line not in shown)
        text = _line(logs[side], number, config).strip()[:_LINE_CHARACTERS]
        place = f"{side} line {number}" if side in ("old", "new") else f"line {number} of {side}"
        yield f"The branch's config hides what the base's would show as {change.kind}, in {place}: {text}"
    if len(hidden) > _LISTED:
        yield f"The branch's config hides {len(hidden) - _LISTED:,} more."
    if by_base.failed and not report.failed and not hidden:
        yield "The branch's config hides a failure: under the base's, this report would fail."


def _lines(change: Change) -> list[tuple[str, int]]:
    return [(change.rerun or "new", number) for number in change.new] or [("old", number) for number in change.old]


def _line(log: Log, number: int, config: Config) -> str:
    lines = (line for text in redacted(log, config) for line in text.split("\n")[:-1])
    return next((line for at, line in enumerate(lines, 1) if at == number), "")
