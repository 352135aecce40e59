from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from logdiff.cli import DIFFERENT, SAME, TROUBLE
from logdiff.cli.output import Output
from logdiff.config.rules import checked
from logdiff.errors import LogdiffError
from logdiff.golden.distinct import Finding, describe, files_of, grouped, headline, other_lines
from logdiff.golden.kept import Shelf, nearest_shelf, own_shelf
from logdiff.golden.pending import Pending
from logdiff.mask import patterns
from logdiff.mask.rule import Rule
from logdiff.post.job_log import say
from logdiff.render import Style, render
from logdiff.render.prose import count
from logdiff.render.terminal import Piece, paint
from logdiff.report import Report

_ANSWERS = {answer[:length]: answer for answer in ("yes", "no", "skip", "quit") for length in (1, None)}
_CONTEXT = 2
_NAMED_FILES = 3
_OTHER_FORMS = 8


@click.command("accept")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--matching", metavar="PATTERN", help="Accept the changes with an old or new line that matches.")
@click.option("--all", "everything", is_flag=True, help="Accept every change.")
@click.option("--color", type=click.Choice(["auto", "always", "never"]), default="auto", help="When to use colour.")
def command(folder: Path | None, matching: str | None, everything: bool, color: str) -> int:
    """Review the changes that failed golden tests and checks, each once, and write those that you accept.

    FOLDER is one that pytest --logdiff-save wrote. Without it, the logs that failed in this project are read.

    \b
    Examples:
      logdiff accept
      logdiff accept --matching 'charged|billed'
      logdiff accept --all ~/Downloads/failed-logs
    """
    if matching is not None and everything:
        raise click.UsageError("Pass either --matching or --all.")
    wanted = _matcher(matching) if matching is not None else (lambda _: True) if everything else None
    output = Output({"color": color, "no_pager": True}, format_name="text")
    session = _Session(Shelf(own_shelf(".").root, folder) if folder else nearest_shelf(), output)
    found = session.waiting()
    if not found:
        session.settle([], [])
        output.write(["No change is waiting.\n"])
        return TROUBLE if session.refused else SAME
    output.write([f"{headline(grouped(found))}.\n"])
    accepted, rejected = (list(filter(wanted, found)), []) if wanted else session.ask(grouped(found))
    written = session.settle(accepted, rejected)
    output.write(_closing([each for each in accepted if each.golden in written], rejected, session.waiting(), written))
    return TROUBLE if session.refused else DIFFERENT if wanted and not accepted else SAME


class _Session:
    def __init__(self, shelf: Shelf, output: Output) -> None:
        self._output = output
        self._pending: dict[str, Pending] = {}
        self.refused = False
        if not (notes := shelf.notes()) and not shelf.is_own:
            raise LogdiffError(f"{shelf.folder}: holds no log that pytest --logdiff-save wrote")
        for path in notes:
            try:
                self._add(Pending(shelf.read(path)), path)
            except LogdiffError as error:  # the other files can still be done
                self._refuse(error)

    def waiting(self) -> list[Finding]:
        return [finding for pending in self._pending.values() for finding in pending.findings]

    def ask(self, groups: Sequence[Sequence[Finding]]) -> tuple[list[Finding], list[Finding]]:
        answered: dict[str, list[Finding]] = {"yes": [], "no": [], "skip": []}
        for number, group in enumerate(groups, 1):
            title = f"Change {number} of {len(groups)}"
            self._output.write(_shown(title, group, self._pending[group[0].golden].report, self._output.style))
            answer = _answer()
            if not answer and number == 1:
                raise LogdiffError(
                    "no answer came, so nothing was written; without a terminal, pass --matching or --all"
                )
            if answer in ("quit", ""):
                break
            answered[answer] += group
        return answered["yes"], answered["no"]

    def settle(self, accepted: Sequence[Finding], rejected: Sequence[Finding]) -> list[str]:
        """The golden files that were written."""
        written = []
        for name, pending in self._pending.items():
            try:
                if pending.settle(*([each for each in some if each.golden == name] for some in (accepted, rejected))):
                    written.append(name)
            except LogdiffError as error:
                self._refuse(error)
        return written

    def _add(self, pending: Pending, path: Path) -> None:
        first = self._pending.setdefault(pending.name, pending)
        if first.findings != pending.findings:
            raise LogdiffError(
                f"{path}: is a second, different log for {pending.name}; pass one run's folder at a time"
            )

    def _refuse(self, error: LogdiffError) -> None:
        self.refused = True
        say(f"logdiff: {error}")


def _matcher(pattern: str) -> Callable[[Finding], bool]:
    if not pattern:  # most likely a variable that is not set
        raise LogdiffError("--matching: the pattern is empty; to accept every change, pass --all")
    rule = checked(Rule(pattern, pattern, origin="--matching"))
    return lambda finding: bool(patterns.matching_lines(rule, [*finding.old, *finding.new]))


def _answer() -> str:
    """Empty at the end of the input."""
    while True:
        click.echo("Accept it? [y]es, [n]o, [s]kip for now, [q]uit: ", nl=False)
        line = sys.stdin.readline() if sys.stdin else ""
        if not (line and sys.stdin.isatty()):
            click.echo()
        if not line:
            return ""
        if answer := _ANSWERS.get(line.strip().lower()):
            return answer


def _shown(title: str, group: Sequence[Finding], report: Report | None, style: Style) -> Iterator[str]:
    """The change as its first file has it, and then the forms that its lines take in the others."""

    def line(*pieces: Piece) -> str:
        return paint(pieces, style) + "\n"

    first, files = group[0], files_of(group)
    names = ", ".join(files[:_NAMED_FILES]) + f" and {len(files) - _NAMED_FILES:,} more" * (len(files) > _NAMED_FILES)
    yield from ["\n", line(Piece(f"{title}, in {count(len(files), 'golden file')}", "bold")), line(Piece(names, "dim"))]
    yield "\n"
    if report:
        yield from render(_with_only(first.position, report), "text", style)
    else:
        yield from (line(Piece(f"+ {text}", "added")) for text in first.new)
        yield line(Piece("This golden file is new.", "bold"))
    if others := other_lines(group):
        yield "Likewise:\n"
        yield from (line(Piece(f"  {text}", "dim")) for text in others[:_OTHER_FORMS])
    if len(others) > _OTHER_FORMS:
        yield f"  and {count(len(others) - _OTHER_FORMS, 'more line')} with other values\n"


def _with_only(position: int, report: Report) -> Report:
    only = report.keeping([position])
    return Report(only.old, only.new, only.changes, [], [hunk._replace(context=_CONTEXT) for hunk in only.hunks])


def _closing(
    accepted: Sequence[Finding], rejected: Sequence[Finding], waiting: Sequence[Finding], written: Sequence[str]
) -> Iterator[str]:
    for verb, found in (("accepted", accepted), ("rejected", rejected), ("waiting", waiting)):
        yield from (f"{verb:8}{describe(group)}\n" for group in grouped(found))
    yield f"Wrote {count(len(written), 'golden file')}.\n"
