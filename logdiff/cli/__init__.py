"""The command line: one module for each command, and here the one place that chooses the exit status."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from logdiff import __version__
from logdiff.errors import LogdiffError
from logdiff.post.job_log import say

SAME, DIFFERENT, TROUBLE = 0, 1, 2
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # as a shell reports these two signals

_COMMANDS = ("diff", "normalize", "rules", "learn", "check", "accept", "review", "ci", "comment", "git-diff")


class _Commands(click.Group):
    """Loads only the command that runs, and takes `diff` when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"logdiff.cli.{cmd_name.replace('-', '_')}").command
        command.short_help = (command.help or "").partition("\n")[0]  # or click cuts it off in the list of commands
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = not args or args[0] in (*_COMMANDS, "-h", "--help", "--version")
        return super().parse_args(ctx, args if named else ["diff", *args])


class _Closed(io.StringIO):
    """Stands in for a stream that we were started without. Only using it is an error."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def _refuse(self, *_: object) -> NoReturn:
        raise LogdiffError(f"{self._title} is closed")

    write = writelines = _refuse
    buffer = property(_refuse)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="logdiff")
def cli() -> None:
    """Compare the logs of two runs and see only what the program did differently.

    \b
    Example:
      logdiff before.log after.log

    The exit status is 0 for no changes, 1 for changes and 2 for trouble.
    """


def main() -> NoReturn:
    gc.set_threshold(1_000_000)  # a comparison makes millions of objects, and little garbage
    sys.stdin = sys.stdin or _Closed("standard input")
    sys.stdout = sys.stdout or _Closed("standard output")
    sys.stderr = sys.stderr or io.StringIO()
    status = run(sys.argv[1:])
    gc.freeze()  # so that Python does not search them all once more as it ends
    sys.exit(status)


def run(args: Sequence[str]) -> int:
    """Left to itself, click would end with 1, which means "different", on an error, a crash or Ctrl-C."""
    try:
        if "_LOGDIFF_COMPLETE" in os.environ:
            cli.main(prog_name="logdiff")
        with cli.make_context("logdiff", list(args)) as context:
            status: int = cli.invoke(context) or SAME
        sys.stdout.flush()
        return status
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
    except BrokenPipeError:
        _abandon_output()
        return _BROKEN_PIPE
    except (KeyboardInterrupt, click.Abort):
        click.echo("logdiff: interrupted", err=True)
        return _INTERRUPTED
    except (LogdiffError, OSError, MemoryError) as error:
        say(f"logdiff: {str(error) or 'out of memory'}")
        if isinstance(error, OSError):
            _abandon_output()
    except Exception:
        import traceback

        traceback.print_exc()
        click.echo("logdiff: this is a bug in logdiff, and no verdict on the logs", err=True)
    return TROUBLE


def _abandon_output() -> None:
    """Keep Python from failing again when it flushes the output on exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
