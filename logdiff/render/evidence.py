"""The clear changes of a report, and those that are likely noise."""

from __future__ import annotations

from logdiff.report import Change, Report


def clear_changes(report: Report) -> list[Change]:
    return [change for change in report.changes if not change.likely_noise]


def likely_noise(report: Report) -> list[Change]:
    return [change for change in report.changes if change.likely_noise]
