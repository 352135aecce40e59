"""Generated pairs of logs, each with a way to tell whether a report on it is right."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

VERBS = ["fetch", "store", "merge", "flush", "scan", "index", "renew", "route", "apply", "drain", "seal", "probe"]
NOUNS = ["segment", "ledger", "replica", "session table", "manifest", "upload", "cursor", "snapshot", "mailbox"]
MARK = "rows=0 "  # only a planted change has it
PLANTED = 4


class Shape(NamedTuple):
    lines: Callable[
        [int, int], Iterator[str]
    ]  # of a run, given the length and the run: 0 is old, 1 new, more are reruns
    is_right: Callable[[list[str], set[int]], bool]  # given the new log and the lines reported in it


def service(length: int, run: int, seed: int = 7) -> Iterator[str]:
    behaviour, noise = random.Random(seed), random.Random(f"{seed} {run}")
    planted = set(random.Random(seed).sample(range(length), PLANTED)) if run == 1 else ()
    now = datetime(2026, 3, 1 + run, 9)
    for number in range(length):
        now += timedelta(microseconds=noise.randrange(5000))
        verb, noun, rows = behaviour.choice(VERBS), behaviour.choice(NOUNS), behaviour.randrange(1, 5000)
        yield (
            f"{now:%Y-%m-%d %H:%M:%S.%f} INFO [store.cc:{40 + len(verb + noun) + run}] {verb} {noun} {number // 4} "
            f"of tenant north-east: rows={0 if number in planted else rows} in {noise.uniform(1, 80):.1f}ms"
        )


def threads(length: int, run: int) -> Iterator[str]:
    """Eight workers take jobs of four lines, and the scheduler picks one by chance."""
    chance, source, busy = random.Random(run), service(length, run), {}
    for _ in range(length):
        while not (job := busy.get(worker := chance.randrange(8))):
            busy[worker] = list(islice(source, 4))
        yield job.pop(0).replace("INFO", f"INFO [worker-{worker}]")


def shuffled(length: int, run: int) -> Iterator[str]:
    lines = list(service(length, run))
    random.Random(run).shuffle(lines)
    return iter(lines)


def unknown_noise(length: int, run: int) -> Iterator[str]:
    chance = random.Random(run)
    return (f"{line} salt {chance.getrandbits(48):012x}" for line in service(length, run))


def megabyte_lines(length: int, run: int) -> Iterator[str]:
    source = service(length, run)
    while line := "; ".join(islice(source, 9000)):
        yield line


def exactly_the_planted(new: list[str], reported: set[int]) -> bool:
    return reported == {number for number, line in enumerate(new, 1) if MARK in line}


def at_least_the_planted(new: list[str], reported: set[int]) -> bool:
    return reported >= {number for number, line in enumerate(new, 1) if MARK in line}


def nearly_all(new: list[str], reported: set[int]) -> bool:
    return len(reported) >= 0.99 * len(new)


SHAPES = {
    "service": Shape(service, exactly_the_planted),
    "non-ascii": Shape(
        lambda n, run: (line.replace("north-east", "東北 région") for line in service(n, run)), exactly_the_planted
    ),
    "threads": Shape(threads, exactly_the_planted),
    "all-changed": Shape(
        lambda n, run: (line.replace("tenant", "owner") if run == 1 else line for line in service(n, run)), nearly_all
    ),
    "unrelated": Shape(
        lambda n, run: (f"{line[:32]}{line[32:][::-1]}" if run == 1 else line for line in service(n, run)), nearly_all
    ),
    "repeated": Shape(lambda n, run: iter(["2026-03-01 09:00:00 WARN retry"] * (n + (run == 1))), nearly_all),
    "shuffled": Shape(shuffled, at_least_the_planted),
    "unknown-noise": Shape(unknown_noise, at_least_the_planted),
    "megabyte-lines": Shape(megabyte_lines, exactly_the_planted),
}
