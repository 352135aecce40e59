from __future__ import annotations

from pathlib import PurePath
from typing import Any

import click

from logdiff.cli.options import LOG, comparison_options, make_config, open_logs, output_options, rule_options
from logdiff.cli.output import Output, exit_status, report_options, view_options
from logdiff.comparison import compare_logs
from logdiff.read.source import are_folders
from logdiff.render import render, view_for
from logdiff.report import View


@click.command("diff")
@click.argument("old", type=LOG)
@click.argument("new", type=LOG)
@click.option("--baseline", multiple=True, type=LOG, metavar="RERUN", help="Another run of the old code. Repeatable.")
@click.option("--rerun", multiple=True, type=LOG, metavar="RERUN", help="Another run of the new code. Repeatable.")
@view_options
@report_options
@comparison_options
@click.option("--only", multiple=True, metavar="GLOB", help="In folders, compare only the files that match.")
@click.option("--scheduler", metavar="ADDRESS", help="Compare folders on this Dask cluster.")
@rule_options
@output_options
def command(
    old: str,
    new: str,
    baseline: tuple[str, ...],
    rerun: tuple[str, ...],
    format_name: str,
    raw: bool,
    context: int | None,
    **options: Any,
) -> int:
    """Show what differs between two logs (the default command).

    A log is a file, which may be compressed, or - for standard input. Folders and zip archives are
    compared file by file.

    \b
    Examples:
      logdiff before.log after.log
      make test 2>&1 | logdiff before.log - --baseline before-again.log
      logdiff logs_41.zip logs_42.zip --format html -o report.html
    """
    paths = [old, new, *baseline, *rerun]
    output = Output(options, paths, format_name)
    only, scheduler = options.pop("only"), options.pop("scheduler")
    config = make_config(options)
    view = view_for(format_name, View(context, raw))
    if output.style.quiet:
        view = view._replace(rows=0)
    if are_folders([PurePath(path) if path != "-" else path for path in paths]):
        from logdiff.cli.folders import dask_executor, progress_bar
        from logdiff.folders.compare import compare_folders

        with dask_executor(scheduler) as executor, progress_bar() as progress:
            report = compare_folders(
                old, new, config, baseline, view, rerun, only=only, executor=executor, progress=progress
            )
    elif only or scheduler:
        raise click.UsageError("--only and --scheduler are for folders.")
    else:
        before, after, *more = open_logs(paths, config)
        report = compare_logs(before, after, config, more[: len(baseline)], view, more[len(baseline) :])
    output.write(render(report, format_name, output.style))
    return exit_status(report)
