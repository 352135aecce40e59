"""Time `--by message` on a service's logs from before and after a deploy, beside logfold if it is on PATH.

    python benchmarks/traffic.py [LINES ...]

The exit status is 1 if any answer was wrong.
"""

from __future__ import annotations

import json
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

NAMES = [start + end for start in ("al", "bo", "car", "da", "el", "fin", "gre", "han") for end in ("a", "ix", "on")]
# Each message's weight before and after the deploy.
MIX = {
    "INFO GET /api/{page}/{n} status={status} cache={cache} in {fast:.1f}ms": (500, 500),
    "INFO user {name} signed in from 10.0.{byte}.{byte}": (120, 120),
    "INFO order {n} placed with {few} items": (100, 100),
    "DEBUG query on table orders took {slow:.1f}ms": (150, 150),
    "INFO mail {id} queued for {name}": (60, 60),
    "INFO session {id} expired": (40, 40),
    "INFO price list refreshed with {n} entries": (20, 0),
    "WARN pool exhausted, waiting for connection {few}": (5, 35),
    "ERROR payment {n} was declined by the bank": (5, 5),
    "ERROR ledger {n} is locked": (0, 2),
}
PLANTED = ("is locked", "status=503 is new", "pool exhausted", "cache=miss went", "price list")


def service(length: int, seed: int, deployed: bool = False) -> Iterator[str]:
    chance, now = random.Random(seed), datetime(2026, 3, 1, 9) + timedelta(days=seed)
    messages, weights = list(MIX), [pair[deployed] for pair in MIX.values()]
    for _ in range(length):
        now += timedelta(microseconds=chance.randrange(50_000))
        yield f"{now:%Y-%m-%d %H:%M:%S.%f} " + chance.choices(messages, weights)[0].format(
            page=chance.choice(["orders", "items", "carts"]),
            n=chance.randrange(1, 100_000),
            status=503 if deployed and chance.random() < 0.02 else 404 if chance.random() < 0.05 else 200,
            cache="miss" if chance.random() < (0.6 if deployed else 0.04) else "hit",
            fast=chance.lognormvariate(2.5, 0.6),
            slow=chance.lognormvariate(1.5, 0.5) * (4 if deployed else 1),
            name=chance.choice(NAMES),
            byte=chance.randrange(256),
            few=chance.randint(1, 6),
            id=f"{chance.getrandbits(64):016x}",
        )


def is_right(report: dict) -> bool:
    summaries = [change["summary"] for change in report["changes"]]
    found_each = all(any(planted in summary for summary in summaries) for planted in PLANTED)
    return found_each and len(summaries) == len(PLANTED) and len(report["notes"]) == 1


def main(lengths: list[int]) -> None:
    import speed

    rivals = {name: command for name, command in speed.RIVALS.items() if name == "logfold"}
    speed.heading("Lines a side", "logdiff", "Peak MB", *(cell for name in rivals for cell in (name, "Peak MB")))
    for length in lengths:
        for side in (0, 1):
            with open(str(side), "w") as file:
                file.writelines(line + "\n" for line in service(length, side, bool(side)))
        theirs = [speed.measure([*command, "0", "1"]) for command in rivals.values()]
        ours = speed.measure(["logdiff", "0", "1", "--by", "message", "--format", "json"])
        seconds = speed.checked(str(length), ours, is_right(json.loads(Path("out").read_text())))
        speed.row(
            f"{length:,}", seconds, ours.megabytes, *(c for t in theirs for c in (f"{t.seconds:.2f}", t.megabytes))
        )
    sys.exit(bool(speed.wrong))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(list(map(int, sys.argv[1:])) or [300_000, 3_000_000])
