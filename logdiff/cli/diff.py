from __future__ import annotations

from typing import Any

import click

from logdiff.cli import DIFFERENT, SAME
from logdiff.cli.options import LOG, comparison_options, make_config, open_logs, output_options, rule_options
from logdiff.cli.output import Output, before_after_option
from logdiff.comparison import compare_logs
from logdiff.render import FORMATS, ROWS, render, view_for
from logdiff.report import View


@click.command("diff")
@click.argument("old", type=LOG)
@click.argument("new", type=LOG)
@click.option("--baseline", multiple=True, type=LOG, metavar="RERUN", help="Another run of the old code. Repeatable.")
@click.option("-f", "--format", "format_name", type=click.Choice(FORMATS), default="text", help="The report's format.")
@before_after_option
@click.option("--raw", is_flag=True, help="Show the original lines. Secrets stay redacted.")
@click.option(
    "-U", "--context", type=click.IntRange(0), default=3, metavar="N", help="Lines around a change.  [default: 3]"
)
@comparison_options
@rule_options
@output_options
def command(
    old: str, new: str, baseline: tuple[str, ...], format_name: str, raw: bool, context: int, **options: Any
) -> int:
    """Show what differs between two logs (the default command).

    A log is a file, which may be compressed, or - for standard input.

    \b
    Examples:
      logdiff before.log after.log
      make test 2>&1 | logdiff before.log - --baseline before-again.log
    """
    output = Output(options, [old, new, *baseline], format_name)
    config = make_config(options)
    before, after, *reruns = open_logs([old, new, *baseline], config)
    report = compare_logs(before, after, config, reruns, view_for(format_name, View(context, raw, rows=ROWS)))
    output.write(render(report, format_name, output.style))
    return DIFFERENT if report.failed else SAME
