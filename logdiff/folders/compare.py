"""Deal the pairs of files out in batches, to child processes or to any executor."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from logdiff.align import worker
from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.errors import LogdiffError
from logdiff.folders.members import Member, list_members
from logdiff.folders.merge import Outcome, merge
from logdiff.folders.pairing import counterparts
from logdiff.report import Report, View

_FILE_BYTES = 16 * 1024  # what opening a pair costs, as so much text
_MIN_BATCH_BYTES = 1024**2  # less is not worth a process
_MAX_BATCH_BYTES = 64 * 1024**2
_BATCHES_PER_CORE = 4


class Task(NamedTuple):
    old: Member
    new: Member
    baselines: list[Member]
    reruns: list[Member]

    @property
    def weight(self) -> int:
        return _FILE_BYTES + sum(member.size for member in (self.old, self.new, *self.baselines, *self.reruns))


def compare_folders(
    old: str,
    new: str,
    config: Config,
    baselines: Sequence[str] = (),
    view: View | None = None,
    reruns: Sequence[str] = (),
    *,
    only: Sequence[str] = (),
    executor: Executor | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """An executor's workers must see the files at the same paths. `progress` is told how many pairs are done."""
    view = view or View()
    olds, news = list_members(old, only), list_members(new, only)
    if not olds and not news:
        raise LogdiffError(f"neither {old} nor {new} holds a file to compare")
    paired = counterparts(olds, news)
    others = [[counterparts(olds, list_members(folder, only)) for folder in side] for side in (baselines, reruns)]
    tasks = [
        Task(a, paired[a], *([run[a] for run in side if a in run] for side in others)) for a in olds if a in paired
    ]
    batches = list(_batches(tasks))
    work = partial(_compare_batch, config.on_this_machine(), view._replace(spare=view.spare // max(1, len(tasks))))
    outcomes: dict[int, list[Outcome]] = {}
    for index, found in _run(work, batches, executor):
        outcomes[index] = found
        progress(sum(map(len, outcomes.values())), len(tasks))
    taken = set(paired.values())
    alone = [member for member in olds if member not in paired], [member for member in news if member not in taken]
    return merge((old, new), [found for index in sorted(outcomes) for found in outcomes[index]], alone, config, view)


def _batches(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    share = sum(task.weight for task in tasks) // (_BATCHES_PER_CORE * (os.cpu_count() or 1))
    limit = min(max(share, _MIN_BATCH_BYTES), _MAX_BATCH_BYTES)
    batch, weight = [], 0
    for task in tasks:
        batch.append(task)
        weight += task.weight
        if weight >= limit or task is tasks[-1]:
            yield batch
            batch, weight = [], 0


def _run(
    work: Callable[[list[Task]], list[Outcome]], batches: list[list[Task]], executor: Executor | None
) -> Iterator[tuple[int, list[Outcome]]]:
    if executor is None and len(batches) <= 1:
        yield from enumerate(map(work, batches))
        return
    with ExitStack() as stack:
        if executor is None:
            pool = stack.enter_context(ThreadPoolExecutor(os.cpu_count()))
            futures = {pool.submit(worker.elsewhere, partial(work, batch)): n for n, batch in enumerate(batches)}
        else:
            futures = {executor.submit(work, batch): n for n, batch in enumerate(batches)}
        for future in futures:
            stack.callback(future.cancel)
        for future in as_completed(futures):
            index = futures[future]
            try:
                yield index, future.result()
            except Exception as error:  # each executor has its own way to say that a worker died
                cause = str(error) or type(error).__name__
                yield index, [Outcome(task.new.name, f"{task.new.name}: {cause}") for task in batches[index]]


def _compare_batch(config: Config, view: View, tasks: list[Task]) -> list[Outcome]:
    outcomes = []
    for old, new, baselines, reruns in tasks:
        try:
            pair, earlier, later = ([m.open(config.encoding) for m in each] for each in ((old, new), baselines, reruns))
            outcomes.append(Outcome(new.name, compare_logs(pair[0], pair[1], config, earlier, view, later)))
        except (LogdiffError, OSError) as error:
            outcomes.append(Outcome(new.name, str(error)))
    return outcomes
