from __future__ import annotations

from typing import Any

import click

from logdiff.cli import DIFFERENT, SAME, TROUBLE
from logdiff.cli.options import comparison_options, make_config, output_options, rule_options
from logdiff.cli.output import Output, report_options
from logdiff.files import write_atomically
from logdiff.render import FORMATS, render, view_for
from logdiff.report import View

_FORMAT = click.Choice(FORMATS)


@click.command("ci")
@click.argument("url")
@click.option("--base", metavar="BRANCH", help="Take the passing runs from this branch.  [default: the run's base]")
@click.option("--api-url", metavar="URL", help="The only address that gets the token. Needed for a server of your own.")
@click.option("-f", "--format", "format_name", type=_FORMAT, default="text", help="The report's format.")
@click.option("--also", multiple=True, type=(_FORMAT, click.Path()), metavar="FORMAT FILE", help="Write one more.")
@report_options
@click.option("--raw", is_flag=True, help="Show the original lines. Secrets stay redacted.")
@click.option("-U", "--context", type=click.IntRange(0), metavar="N", help="Lines around a change.")
@comparison_options
@rule_options
@output_options
def command(url: str, base: str | None, api_url: str | None, format_name: str, **options: Any) -> int:
    """Show why a CI job failed, by comparing its log with those of the last passing runs.

    URL is the web address of a job on GitHub Actions or GitLab CI, or of a run, which stands for its failed jobs.
    The token comes from GITHUB_TOKEN, gh auth token, or GITLAB_TOKEN.

    \b
    Examples:
      logdiff ci https://github.com/OWNER/NAME/actions/runs/1234/job/5678
      logdiff ci https://gitlab.com/GROUP/NAME/-/pipelines/1234 --format html -o report.html
    """
    from logdiff.ci.compare import report_on
    from logdiff.ci.gather import gather

    also = options.pop("also")
    output = Output(options, format_name=format_name, also=[path for _, path in also])
    view = View(options.pop("context"), options.pop("raw"))
    config = make_config(options)
    gathered = gather(url, config, base, api_url)
    for name, path in also:
        write_atomically(path, render(report_on(gathered, config, view_for(name, view)), name))
    report = report_on(gathered, config, view_for(format_name, view))
    output.write(render(report, format_name, output.style))
    return TROUBLE if report.errors else DIFFERENT if report.failed else SAME
