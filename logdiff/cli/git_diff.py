from __future__ import annotations

import os

import click

from logdiff.cli.output import Output
from logdiff.comparison import compare_logs
from logdiff.config import load_config
from logdiff.errors import LogdiffError
from logdiff.read.source import open_file
from logdiff.render import render
from logdiff.render.terminal import Piece, paint


# Git passes no "--", so a path may look like an option.
@click.command("git-diff", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument(
    "arguments", nargs=-1, required=True, type=click.UNPROCESSED, metavar="PATH OLD HASH MODE NEW HASH MODE"
)
def command(arguments: tuple[str, ...]) -> None:
    """Show a log's changes for git diff, which calls this with its own arguments.

    \b
    Example:
      git config diff.logdiff.command 'logdiff git-diff'
      echo '*.log diff=logdiff' >> .gitattributes
    """
    paged = os.environ.get("GIT_PAGER_IN_USE") == "true" and not os.environ.get("NO_COLOR")
    output = Output({"no_pager": True, "color": "always" if paged else "auto"}, format_name="text")
    config = load_config()
    try:
        if len(arguments) < 7:
            raise LogdiffError("is unmerged")
        old, new = (open_file(os.path.abspath(arguments[n]), config.encoding) for n in (1, 4))
        body = "".join(render(compare_logs(old, new, config), "text", output.style))
    except LogdiffError as error:  # any status but 0 would make Git give up on the other files
        body = paint([Piece(str(error), "error")], output.style) + "\n"
    title = " → ".join([arguments[0], *arguments[7:8]])
    output.write([paint([Piece(f"logdiff {title}", "bold")], output.style) + "\n", body, "\n"])
