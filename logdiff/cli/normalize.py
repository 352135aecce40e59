from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from itertools import chain
from typing import Any, cast

import click

from logdiff.cli import DIFFERENT, SAME, TROUBLE
from logdiff.cli.options import LOG, make_config, open_logs, output_options, rule_options
from logdiff.cli.output import Output
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.explain.lines import Shown
from logdiff.golden.record import record
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Table
from logdiff.mask.visible import visible
from logdiff.post.job_log import say
from logdiff.render import Style
from logdiff.render.terminal import Piece, paint


@click.command("normalize")
@click.argument("files", nargs=-1, type=LOG, metavar="FILE...")
@click.option("--explain", is_flag=True, help="Show what each rule masked in each line.")
@click.option("--golden", is_flag=True, help="Print the golden format, which keeps identity and threads.")
@click.option("--in-place", is_flag=True, help="Rewrite the files in the golden format, if Git can restore them.")
@click.option("--force", is_flag=True, help="With --in-place, rewrite them even if it cannot.")
@click.option("--follow", is_flag=True, help="Write each line as it comes, by the rules that need only that line.")
@rule_options
@output_options
def command(
    files: tuple[str, ...], explain: bool, golden: bool, in_place: bool, force: bool, follow: bool, **options: Any
) -> int:
    """Print logs with their noise masked.

    \b
    Examples:
      logdiff normalize run.log
      logdiff normalize --explain --mask 'lease=(\\w+)' run.log
      tail -f server.log | logdiff normalize --follow
    """
    if not files and not follow:
        raise click.UsageError("Missing argument 'FILE...'.")
    output = Output(options, files)
    config = make_config(options)
    if explain and (golden or in_place):
        raise click.UsageError("--explain goes with neither --golden nor --in-place.")
    if follow:
        if explain or golden or in_place or output.path or len(files) > 1:
            raise click.UsageError("--follow reads one log, and goes with none of --explain, --golden, --in-place, -o.")
        output.stream(_plain(_followed(files[0] if files else "-", config), output.style))
        return SAME
    if in_place:
        return max(_rewrite(path, config, force) for path in files)
    if golden:
        output.write(record(log, config) for log in open_logs(files, config))
        return SAME
    tables = (config.splitter().split(Excerpt.whole(log)) for log in open_logs(files, config))
    texts = (_explained(t, output.style) if explain else _plain(t.normalized(), output.style) for t in tables)
    output.write(chain.from_iterable(texts))
    return SAME


def _followed(path: str, config: Config) -> Iterator[str]:
    from logdiff.cli.follow import follow

    with click.open_file(path, "rb") as stream:
        yield from follow(cast(BufferedIOBase, stream), "(stdin)" if path == "-" else path, config)


def _rewrite(path: str, config: Config, force: bool) -> int:
    from logdiff.golden.in_place import rewrite

    try:
        rewritten = rewrite(path, config, force)
    except LogdiffError as error:  # the other files can still be done
        say(f"logdiff: {error}")
        return TROUBLE
    if rewritten:
        say(f"Rewrote {path}")
    return DIFFERENT if rewritten and "PRE_COMMIT" in os.environ else SAME


def _plain(texts: Iterable[str], style: Style) -> Iterator[str]:
    for text in texts:
        yield "\n".join(map(visible, text.split("\n"))) if style.terminal else text


def _explained(table: Table, style: Style) -> Iterator[str]:
    width, lines = len(str(len(table))), Shown(table)
    for row in range(len(table)):
        number, text, original, masks = lines.line(row, with_masks=True)
        shown = Piece("(dropped)", "dim") if table.layout(row).dropped else Piece(text)
        yield paint([Piece(f"{number:>{width}}  ", "dim"), shown], style).rstrip() + "\n"
        for mask in masks:
            detail = f"{original[mask.start : mask.end]!r} → {mask.placeholder!r}".replace("\\\\", "\\")
            yield paint([Piece(f"{'':{width}}    {mask.rule}: ", "remark"), Piece(detail, "dim")], style) + "\n"
