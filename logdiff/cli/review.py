from __future__ import annotations

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

import click

from logdiff.cli.options import comparison_options, output_options, rule_options, with_options
from logdiff.cli.output import Output, also_option, exit_status, report_options, view_options
from logdiff.config import load_config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.post.annotations import annotate
from logdiff.post.job_log import say
from logdiff.render import render, view_for
from logdiff.report import Report, View
from logdiff.review.again import until_sure
from logdiff.review.endings import Endings
from logdiff.review.git import is_bisecting
from logdiff.review.hidden import base_config
from logdiff.review.runs import MAX_RUNS, Plan, Runner
from logdiff.review.verdict import compare_runs, concluded

_SKIP = 125  # `git bisect run` takes any lower status but 0 for a bad commit


@click.command("review", context_settings={"allow_interspersed_args": False})
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--base", required=True, metavar="REF", help="The branch that this one will be merged into.")
@click.option("--setup", metavar="COMMAND", help="A shell command to run first in each copy. It is not compared.")
@click.option("--copy", "extras", multiple=True, metavar="PATH", help="Give every run this file or folder. Repeatable.")
@click.option(
    "--base-runs", type=click.IntRange(1), default=2, metavar="N", help="The fewest runs of the base.  [default: 2]"
)
@click.option(
    "--max-runs",
    type=click.IntRange(1),
    metavar="N",
    help=f"The most runs of each side, while a finding is unconfirmed.  [default: {MAX_RUNS}, if they are quick]",
)
@click.option("--timeout", type=click.IntRange(1), metavar="SECONDS", help="The limit for each set-up and each run.")
@click.option("--keep-logs", type=click.Path(), metavar="FOLDER", help="Keep the logs here, without their secrets.")
@click.option("--reuse", is_flag=True, help="Take kept base runs of the same commit, command and environment.")
@click.option(
    "--allow",
    multiple=True,
    type=click.Choice(["failure", "silence", "leak", "dependencies", "unsteady"]),
    help="Accept no changes from runs that failed alike, printed nothing, may have reached the working tree, "
    "lacked changed dependencies, or ended in different ways on the base.",
)
@view_options
@also_option
@report_options
@comparison_options
@rule_options
@output_options
def command(**options: Any) -> int:
    """Run a command on the merge base and on your working tree, and show what it did differently.

    Each run gets a fresh temporary copy, without the files that Git ignores. A COMMAND in quotes runs in sh.
    While a finding could be noise, both sides run again.

    \b
    Examples:
      logdiff review --base main -- python tune.py
      logdiff review --base main --setup make --also markdown report.md -- './server --selftest | sort'
    """
    try:
        return _review(**options)
    except LogdiffError as error:
        if not is_bisecting():
            raise
        say(f"logdiff: {error}")
        return _SKIP


def _review(
    words: tuple[str, ...], format_name: str, also: tuple[tuple[str, str], ...], allow: tuple[str, ...], **options: Any
) -> int:
    output = Output(options, format_name=format_name, also=[path for _, path in also])
    view = View(options.pop("context"), options.pop("raw"))
    plan = Plan(
        command=words[0] if len(words) == 1 and not shutil.which(words[0]) else words,
        outputs=output.paths,
        **{name: options.pop(name) for name in Plan._fields if name in options},
    )
    _check(plan)
    named = options.pop("config")
    config = with_options(load_config(named), dict(options))
    endings, shown = Endings(config), view_for(format_name, view)
    with _unwinding_on_signals(), ExitStack() as cleanup:
        runner = Runner(plan, config, cleanup)
        if of_base := base_config(runner.checkouts, config, named):
            # --disable may name a rule that only the branch has, which is no mistake.
            disable = (*of_base.disable, *options.pop("disable"))
            of_base = with_options(of_base, options)._replace(disable=disable)
        runs, found = until_sure(runner, partial(compare_runs, config=config, view=shown, endings=endings))
    by_base = compare_runs(runs, of_base, View(context=0), endings) if of_base else None

    @cache
    def report_for(view: View) -> Report:
        report = found if view == shown else compare_runs(runs, config, view, endings)
        return concluded(report, runs, config, endings, allow, by_base)

    for name, path in also:
        write_atomically(path, render(report_for(view_for(name, view)), name))
    report = report_for(shown)
    if runner.kept:
        runner.kept.put_first(1 + runs.base.index(endings.soundest_first(runs.base)[0]))
    annotate(report)
    output.write(render(report, format_name, output.style))
    if runs.setup_failed and is_bisecting():
        return _SKIP
    return exit_status(report)


def _check(plan: Plan) -> None:
    """Find these faults now, and not after the runs."""
    if plan.reuse and not plan.keep_logs:
        raise LogdiffError("--reuse needs --keep-logs FOLDER, where the base runs are kept")
    for path in plan.outputs:
        folder = os.path.dirname(os.path.abspath(path))
        if os.path.isdir(path) or not (os.path.isdir(folder) or folder == os.path.abspath(plan.keep_logs or ".")):
            raise LogdiffError(f"{path}: cannot be written: name a file in a folder that exists")


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """The first signal raises, so that the command is stopped and its copy removed. No second one disturbs that."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: handler for number in numbers if (handler := signal.getsignal(number)) != signal.SIG_IGN}

    def unwind(number: int, frame: object) -> None:
        for each in before:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    for number in before:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
