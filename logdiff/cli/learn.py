from __future__ import annotations

from typing import Any

import click

from logdiff.cli.options import LOG, make_config, open_logs, output_options, rule_options
from logdiff.cli.output import Output
from logdiff.comparison import tables_of
from logdiff.config import FILE_NAME
from logdiff.learn.rules import learn_rules
from logdiff.learn.toml import add_to_config, to_toml
from logdiff.post.job_log import say
from logdiff.render.prose import count


@click.command("learn")
@click.argument("runs", nargs=-1, required=True, type=LOG, metavar="RUN RUN...")
@click.option("--write", is_flag=True, help="Add the rules to the config file, or start a logdiff.toml.")
@rule_options
@output_options
def command(runs: tuple[str, ...], write: bool, **options: Any) -> None:
    """Print rules for whatever varies among runs of the same code.

    \b
    Examples:
      logdiff learn run1.log run2.log run3.log
      logdiff learn --write run*.log
    """
    if len(runs) < 2:
        raise click.UsageError("Learning takes two runs or more; three give much better rules.")
    output = Output(options, runs)
    config = make_config(options)
    rules, remarks = learn_rules(tables_of(open_logs(runs, config), config), config)
    for remark in remarks:
        say(remark)
    if not rules:
        click.echo("Nothing to learn: the rules in force already cover what can be learned from these runs.", err=True)
    elif write:
        add_to_config(config.path or FILE_NAME, rules)
        click.echo(f"Added {count(len(rules), 'rule')} to {config.path or FILE_NAME}.", err=True)
    else:
        output.write([to_toml(rules)])
