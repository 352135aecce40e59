"""Send text to a file, a pipe or a pager, as diff and git do."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import click

from logdiff.cli import DIFFERENT, SAME, TROUBLE
from logdiff.cli.options import together
from logdiff.cli.overwrite import refuse_to_overwrite
from logdiff.errors import LogdiffError
from logdiff.files import write_atomically
from logdiff.mask import golden
from logdiff.post.job_log import write_inert
from logdiff.render import FORMATS, Style
from logdiff.report import Report

_FORMAT = click.Choice(FORMATS)

view_options = together(
    click.option("-f", "--format", "format_name", type=_FORMAT, default="text", help="The report's format."),
    click.option("--raw", is_flag=True, help="Show the original lines. Secrets stay redacted."),
    click.option("-U", "--context", type=click.IntRange(0), metavar="N", help="Lines around a change.  [default: 3]"),
)
report_options = together(
    click.option("--before-after", is_flag=True, help="With --format markdown: two short blocks for a description."),
    click.option("-q", "--quiet", is_flag=True, help="Print only the verdict."),
    click.option("-v", "--verbose", is_flag=True, help="Also say what was ignored and learned."),
)
also_option = click.option(
    "--also", multiple=True, type=(_FORMAT, click.Path()), metavar="FORMAT FILE", help="Write one more report."
)


def exit_status(report: Report) -> int:
    return TROUBLE if report.errors else DIFFERENT if report.failed else SAME


class Output:
    def __init__(
        self,
        options: dict[str, Any],
        inputs: Sequence[str] = (),
        format_name: str | None = None,
        also: Sequence[str] = (),
    ) -> None:
        """Takes the values of `output_options` out of `options`. Text of no named format is written exactly.

        `also` names the other files that the command will write. None may replace an input or the config.
        """
        self._format_name = format_name
        before_after = options.pop("before_after", False)
        if before_after and format_name != "markdown":
            raise LogdiffError("--before-after needs --format markdown")
        verbose, quiet = options.pop("verbose", False), options.pop("quiet", False)
        if quiet and (verbose or format_name != "text"):
            raise LogdiffError("--quiet prints only the verdict, so it goes with neither --verbose nor --format")
        path = options.pop("output", None)
        self.path: str | None = None if path == "-" else path
        self.paths = [*filter(None, [self.path]), *also]
        refuse_to_overwrite(self.paths, inputs, options.get("config"), spare_golden=bool(format_name))
        terminal = not self.path and sys.stdout.isatty()
        size = os.get_terminal_size(sys.stdout.fileno()) if terminal else os.terminal_size((0, 0))
        wanted = os.environ.get("COLUMNS", "")
        width = (
            options.pop("width", None) or (int(wanted) if wanted.isdecimal() else 0) or size.columns or Style().width
        )
        colour = _colour(options.pop("color"), terminal, bool(self.path))
        self.style = Style(colour, width, terminal, before_after, verbose, quiet)
        self._screen = 0 if options.pop("no_pager") or os.environ.get("TERM") == "dumb" else size.lines

    def write(self, text: Iterable[str]) -> None:
        pieces = iter(text)
        if self.path:
            first = next(pieces, "")
            if not first.startswith(golden.START):  # only a golden file may replace one
                refuse_to_overwrite([self.path])
            write_atomically(self.path, chain([first], pieces))
            return
        self._set_encoding()
        start = list(islice(pieces, self._screen))
        rows = sum(len(line) // self.style.width + 1 for piece in start for line in piece.splitlines())
        if not (self._screen and rows >= self._screen and _page(chain(start, pieces))):
            write_inert(chain(start, pieces), self._format_name)

    def stream(self, text: Iterable[str]) -> None:
        """Write each line to standard output as soon as it comes."""
        self._set_encoding(line_buffering=True)
        write_inert(text, self._format_name)

    def _set_encoding(self, line_buffering: bool | None = None) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A terminal knows its encoding. A program at the other end of a pipe gets UTF-8 in every locale.
            encoding = None if self.style.terminal else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=line_buffering)


def _colour(choice: str, terminal: bool, to_file: bool) -> bool:
    if choice != "auto":
        return choice == "always"
    if os.environ.get("NO_COLOR") or to_file:
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (terminal and os.environ.get("TERM") != "dumb")


def _page(text: Iterable[str]) -> bool:
    """False, with nothing written, if there is no pager."""
    import shutil
    import subprocess

    pager = os.environ.get("PAGER", "less").strip()
    if not pager or not shutil.which(pager.split()[0]):
        return False
    environment = {"LESS": "FRX", **os.environ}
    process = subprocess.Popen(
        pager,
        shell=True,
        stdin=subprocess.PIPE,
        env=environment,
        encoding=sys.stdout.encoding,
        errors="backslashreplace",
    )
    assert process.stdin
    # Leaving the pager early is no trouble, and Ctrl-C inside it is the pager's business.
    with suppress(BrokenPipeError, KeyboardInterrupt), process.stdin:
        process.stdin.writelines(text)
    while process.returncode is None:
        with suppress(KeyboardInterrupt):
            process.wait()
    return True
