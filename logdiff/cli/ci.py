from __future__ import annotations

from typing import Any

import click

from logdiff.cli.options import comparison_options, make_config, output_options, rule_options
from logdiff.cli.output import Output, also_option, exit_status, report_options, view_options
from logdiff.files import write_atomically
from logdiff.render import render, view_for
from logdiff.report import View


@click.command("ci")
@click.argument("url")
@click.option("--base", metavar="BRANCH", help="Take the passing runs from this branch.  [default: the run's base]")
@click.option("--api-url", metavar="URL", help="The only address that gets the token. Needed for a server of your own.")
@also_option
@view_options
@report_options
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
    return exit_status(report)
