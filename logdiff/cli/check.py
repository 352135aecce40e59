from __future__ import annotations

import os
import shlex
import signal
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import click

from logdiff.cli import DIFFERENT, SAME, TROUBLE
from logdiff.cli.options import output_options
from logdiff.cli.output import Output
from logdiff.config import FILE_NAME, Check, Config, load_config
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.golden.checks import Result, run_checks, triggered_by
from logdiff.golden.distinct import findings, summary
from logdiff.golden.reruns import FLAKY, STEADY
from logdiff.render import Style, junit, prose, render
from logdiff.render.terminal import Piece, paint


@click.command("check")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--update", is_flag=True, help="Record the golden files, with what varies from run to run.")
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="N",
    help="Run each N times.  [default: 1; with --update, several if it is quick]",
)
@click.option("--files", is_flag=True, help="The arguments are changed files: run the checks that they trigger.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Checks to run at once.  [default: one per core]"
)
@click.option("--junit", "junit_path", type=click.Path(), metavar="FILE", help="Also write the results as JUnit XML.")
@click.option("--config", type=click.Path(), metavar="FILE", help="Read this file, not the nearest logdiff.toml.")
@output_options
def command(
    names: tuple[str, ...],
    update: bool,
    runs: int | None,
    files: bool,
    jobs: int | None,
    junit_path: str | None,
    **options: Any,
) -> int:
    """Run the config's [[check]] commands, and compare each with its golden file.

    \b
    Examples:
      logdiff check --update
      logdiff check tune
    """
    # A pager would hold back the results of a long run.
    output = Output(options | {"no_pager": True}, format_name="text", also=[junit_path] if junit_path else [])
    config = load_config(options["config"])
    goldens = {os.path.realpath(check.golden) for check in config.checks}  # which need not exist yet
    for path in output.paths:
        if os.path.realpath(path) in goldens:
            raise LogdiffError(f"{path}: is a golden file, and would be overwritten")
    checks = _triggered(names, config) if files else _named(names, config)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the commands are stopped too
    results: list[Result] = []

    def lines() -> Iterator[str]:
        for result in run_checks(checks, config, update, runs, jobs):
            results.append(result)
            yield from _describe(result, output.style, update)
        if not update:
            yield from _summary(results)
        counts = Counter(map(_status, results))
        yield (
            f"{prose.count(len(results), 'check')}: "
            f"{', '.join(f'{n} {status}' for status, n in counts.items()) or 'none was triggered'}.\n"
        )

    output.write(lines())
    if junit_path:
        write_atomically(junit_path, junit.suite([_case(result, update) for result in results]) + "\n")
    statuses = set(map(_status, results))
    # pre-commit does not notice a new file by itself.
    failing = {"failed", "missing", *(("recorded", "updated") if "PRE_COMMIT" in os.environ else ())}
    return TROUBLE if "error" in statuses else DIFFERENT if statuses & failing else SAME


def _named(names: Sequence[str], config: Config) -> list[Check]:
    if not config.checks:
        raise LogdiffError(f"{config.path or FILE_NAME}: has no [[check]] table, with a name and a command to run")
    known = [check.name for check in config.checks]
    for name in set(names).difference(known):
        raise LogdiffError(f"no check is called {name!r}; there are {', '.join(known)}")
    return [check for check in config.checks if not names or check.name in names]


def _triggered(paths: Sequence[str], config: Config) -> list[Check]:
    changed = list(paths)
    if "PRE_COMMIT" in os.environ:  # which passes on no deleted files
        deletions = ["git", "diff", "--cached", "--name-only", "--no-renames", "--diff-filter=D", "-z"]
        changed += filter(None, os.fsdecode(subprocess.run(deletions, capture_output=True).stdout).split("\0"))
    return [check for check in _named((), config) if not changed or triggered_by(check, changed, config)]


def _status(result: Result) -> str:
    return result.verdict.status if result.verdict else "error"


def _message(result: Result, update: bool) -> str:
    golden = os.path.relpath(result.check.golden)
    learned = f" after {result.runs} runs" * (result.runs > 1)
    learned += f", and learned {prose.count(result.learned, 'rule')}" * bool(result.learned)
    return {
        "error": result.trouble,
        "missing": f"there is no {golden}",
        "failed": "its runs differ" if update else f"differs from {golden}",
        "recorded": f"wrote {golden}{learned}",
        "updated": f"wrote {golden}{learned}",
        "passed": f"{result.seconds:.1f}s{learned}",
    }[_status(result)]


def _describe(result: Result, style: Style, update: bool) -> Iterator[str]:
    status, verdict = _status(result), result.verdict
    look = "error" if not verdict or verdict.failed else "added"
    pieces = [
        Piece(f"{status:8} ", look),
        Piece(result.check.name, "bold"),
        Piece(f"  {_message(result, update)}", "dim"),
    ]
    yield paint(pieces, style) + "\n"
    if verdict and verdict.report and verdict.report.changes:
        yield from ["\n", *render(verdict.report, "text", style), "\n"]
    if verdict and verdict.failed:
        yield from (paint([Piece(line)], style) + "\n" for line in _advice(result, update))


def _advice(result: Result, update: bool) -> Iterator[str]:
    if update:
        yield "The runs differ in a way that cannot be learned, so nothing was written."
        return
    name = shlex.quote(result.check.name)
    changes = result.verdict.report.changes if result.verdict and result.verdict.report else ()
    steady, flaky = (sum(change.why.endswith(kind) for change in changes) for kind in (STEADY, FLAKY))
    if steady or flaky:
        yield f"By a second run, {prose.count(steady, 'steady difference')} and {prose.count(flaky, 'flaky one')}."
    if steady or not flaky:
        yield f"To accept it, run: logdiff check --update {name}"
    if flaky:
        yield f"To learn what is flaky{' as well' * bool(steady)}, run: logdiff check --update --runs 10 {name}"


def _summary(results: Sequence[Result]) -> Iterator[str]:
    failed = [(result.check.golden, result.verdict) for result in results if _status(result) == "failed"]
    found = [each for path, verdict in failed if verdict and verdict.report for each in findings(path, verdict.report)]
    if found:
        yield from (f"{line}\n" for line in ("", *summary(found)))


def _case(result: Result, update: bool) -> junit.Case:
    verdict = result.verdict
    if not verdict:
        return junit.Case(result.check.name, "error", result.trouble)
    message = _message(result, update)
    return junit.Case(
        result.check.name, "failure" if verdict.failed else "passed", message, verdict.report, result.seconds
    )
