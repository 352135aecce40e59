from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from logdiff.cli.options import LOG, make_config, open_logs, output_options, rule_options
from logdiff.cli.output import Output
from logdiff.mask.engine import DROPPED
from logdiff.mask.normalized import NormalizedLog
from logdiff.mask.trace import trace
from logdiff.render import Style
from logdiff.render.terminal import Piece, paint, visible


@click.command("normalize")
@click.argument("files", nargs=-1, required=True, type=LOG, metavar="FILE...")
@click.option("--explain", is_flag=True, help="Show what each rule masked in each line.")
@rule_options
@output_options
def command(files: tuple[str, ...], explain: bool, **options: Any) -> None:
    """Print logs with their noise masked.

    \b
    Examples:
      logdiff normalize run.log
      logdiff normalize --explain --mask 'lease=(\\w+)' run.log
    """
    output = Output(options, files)
    config = make_config(options)
    logs = [NormalizedLog(log, config.rules()) for log in open_logs(files, config)]
    output.write(piece for log in logs for piece in (_explained if explain else _plain)(log, output.style))


def _plain(log: NormalizedLog, style: Style) -> Iterator[str]:
    for text in log.stream():
        yield "\n".join(map(visible, text.split("\n"))) if style.terminal else text


def _explained(log: NormalizedLog, style: Style) -> Iterator[str]:
    numbers = log.load_all()
    width = len(str(len(numbers)))
    for number, original, masks in zip(numbers, log.originals(numbers), trace(log, numbers), strict=True):
        text = log.texts[number]
        shown = Piece("(dropped)", "dim") if text == DROPPED else Piece(text)
        yield paint([Piece(f"{number:>{width}}  ", "dim"), shown], style).rstrip() + "\n"
        for mask in masks:
            detail = f"{original[mask.start : mask.end]!r} → {mask.placeholder!r}".replace("\\\\", "\\")
            yield paint([Piece(f"{'':{width}}    {mask.rule}: ", "remark"), Piece(detail, "dim")], style) + "\n"
