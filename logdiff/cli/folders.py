"""What `logdiff diff` needs for folders: a progress bar, and a Dask cluster if one is named."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager

import click

from logdiff.errors import LogdiffError
from logdiff.post.job_log import say

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """It appears on a terminal, once the work turns out to take more than one step."""
    with ExitStack() as stack:
        bar = None

        def show(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and done < total and sys.stderr.isatty():
                bar = stack.enter_context(
                    click.progressbar(length=total, label="Comparing", show_pos=True, file=sys.stderr)
                )
            if bar is not None:
                bar.update(done - bar.pos)

        yield show


@contextmanager
def dask_executor(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise LogdiffError(
            '--scheduler needs Dask: install logdiff with its extra, as in pip install ".[dask]"'
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise LogdiffError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            say(f"The Dask scheduler at {address} has no workers; waiting {_WORKER_SECONDS} seconds for one.")
            try:
                client.submit(int).result(_WORKER_SECONDS)  # a task makes an adaptive cluster start one
            except TimeoutError as error:
                raise LogdiffError(f"no worker joined the Dask scheduler at {address}; start one") from error
        yield client.get_executor(pure=False)
