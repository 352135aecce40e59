"""The Python interface. A `str` is a log's text, `bytes` are a file's content, and a `Path` is a file."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from logdiff.comparison import compare_logs
from logdiff.config import Config, load_config
from logdiff.mask.split import Excerpt
from logdiff.read.source import Source, are_folders, open_log
from logdiff.render import render, view_for
from logdiff.report import Report as ReportData
from logdiff.report import View

if TYPE_CHECKING:
    from concurrent.futures import Executor

ConfigSource: TypeAlias = "str | os.PathLike[str] | Config | None"


class Report(ReportData):
    """The result of a comparison, which can write itself out."""

    _with_all_rows: Callable[[], ReportData] | None = None

    def render(self, format: str = "text") -> str:
        """The report in one of the formats of `logdiff diff --format`."""
        if self._with_all_rows and view_for(format, View()).rows is None:
            return "".join(render(self._with_all_rows(), format))
        return "".join(render(self, format))

    def __str__(self) -> str:
        return self.render()


def compare(
    old: Source,
    new: Source,
    *,
    baseline: Iterable[Source] = (),
    reruns: Iterable[Source] = (),
    config: ConfigSource = None,
    context: int | None = None,
    raw: bool = False,
    executor: Executor | None = None,
    **settings: Any,
) -> Report:
    """Compare two logs, or two folders of them. `baseline` holds more runs of the old code, and `reruns` of the new.

    `config` names a config file; by default the nearest one is read, as the command does. Other keywords are that
    file's keys, with `_` for `-`, and `rules` for its list of rules. Folders are compared on `executor`, or else on
    all cores. Raises LogdiffError for input that cannot be used.
    """
    resolved, view = resolve_config(config, **settings), View(context, raw)
    baselines, further = _listed(baseline), _listed(reruns)
    if are_folders([old, new, *baselines, *further]):
        from logdiff.folders.compare import compare_folders

        first, second = _paths([old, new])
        folders = partial(compare_folders, first, second, resolved, _paths(baselines), reruns=_paths(further))
        return _report(folders(view=view, executor=executor), folders, view)
    before, after = open_log(old, resolved.encoding, "old"), open_log(new, resolved.encoding, "new")
    more = [
        [open_log(source, resolved.encoding, f"{name} {number}") for number, source in enumerate(sources, 1)]
        for name, sources in (("baseline", baselines), ("rerun", further))
    ]
    logs = partial(compare_logs, before, after, resolved, more[0], reruns=more[1])
    return _report(logs(view=view), logs, view)


def normalize(log: Source, *, config: ConfigSource = None, **settings: Any) -> str:
    """The log's text with its noise masked. The keywords are those of `compare`."""
    resolved = resolve_config(config, **settings)
    return "".join(resolved.splitter().split(Excerpt.whole(open_log(log, resolved.encoding))).normalized())


def resolve_config(config: ConfigSource = None, **settings: Any) -> Config:
    keys = {"rule" if key == "rules" else key.replace("_", "-"): value for key, value in settings.items()}
    return (config if isinstance(config, Config) else load_config(config)).updated(keys, "logdiff")


def _report(data: ReportData, comparison: Callable[..., ReportData], view: View) -> Report:
    """A report that holds only some of its rows compares again if a format needs them all."""
    report = Report(*data)
    rows = sum(len(change.old) + len(change.new) for change in data.changes)
    if view.rows and rows and (data.is_skimmed or rows > view.rows // 2):
        report._with_all_rows = partial(comparison, view=view._replace(rows=None))
    return report


def _listed(sources: Iterable[Source]) -> list[Source]:
    return [sources] if isinstance(sources, str | bytes | os.PathLike) else list(sources)


def _paths(sources: Iterable[Source]) -> list[str]:
    return [os.fspath(source) for source in sources if isinstance(source, os.PathLike)]
