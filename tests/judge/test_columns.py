"""A leading column is a clock or a label only on evidence that a listing would not give."""

import random

import pytest

import logdiff

FILES = ["alpha.py", "beta.py", "gamma.txt", "delta.md", "eps.cfg", "zeta.rs", "eta.go", "theta.c"]
STEPS = ["link up", "frame acquired", "decoder started", "buffer drained", "shutting down"]

LISTINGS = {
    "counts": lambda chance, n, run: f"{chance.randrange(101, 999):6} {FILES[n]}",
    "sorted sizes": lambda chance, n, run: f"{100 * n + chance.randrange(11, 99)}\t{FILES[n]}",
    "large sorted sizes": lambda chance, n, run: f"{100_000 * (n + 1) + chance.randrange(9999)} {FILES[n]}",
    "prices": lambda chance, n, run: f"{10 * n + chance.random() * 9:.2f} {FILES[n]}",
    "ids": lambda chance, n, run: f"{1001 + n + run * 500} {FILES[n]} shipped",
    "symbols": lambda chance, n, run: f"{4096 + n * 320 + run * 48:08x} T {FILES[n]}",
    "checksums": lambda chance, n, run: f"{chance.getrandbits(128):032x}  {FILES[n]}",
    "counts after a clock": lambda chance, n, run: f"09:07:1{n} {chance.randrange(101, 999)} rows in {FILES[n]}",
}
HEADERS = {
    "date, time and pid": lambda n, run: f"061{1 + run}|{84412 + run * 87491 + n:06}|{5521 + run * 1189}|",
    "hexadecimal ids": lambda n, run: f"[{0x0A14 + run * 4724:04X}:{0x1B20 - run * 3036:04X}][10:3{run}:1{n}] ",
    "uptime": lambda n, run: f"({31 + n * n * 37 + run * (2 + n)}) ",
    "day of the year and a task": lambda n, run: f"2026.10{4 + run}/08:1{run}:2{n}.31 t{4471 + run * 1459} ",
    "a job's name": lambda n, run: f"1{run}.14.0{n} JOB0{4417 + run * 685}  ",
    "padded ids": lambda n, run: f"[{987 + run * 9355:5}/{987 + run * 9355 + n % 2:5} 041{run}.08110{n + 1}] ",
    "Chinese": lambda n, run: f"2026年3月{4 + run}日 09时1{run}分0{n}秒 ",
}


@pytest.mark.parametrize("length", [4, 8])
@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_whose_first_column_changes_is_reported(name, length):
    old, new = (
        "".join(LISTINGS[name](random.Random(f"{run} {n}"), n, run) + "\n" for n in range(length)) for run in (0, 1)
    )
    assert len({line for change in logdiff.compare(old, new).changes for line in change.new}) == length


@pytest.mark.parametrize("name", HEADERS)
def test_a_short_log_with_an_unknown_header_shows_only_its_change(name):
    old, new = ("".join(f"{HEADERS[name](n, run)}{step}\n" for n, step in enumerate(STEPS)) for run in (0, 1))
    assert not logdiff.compare(old, new).changes
    assert [change.new for change in logdiff.compare(old, new.replace("drained", "lost")).changes] == [[4]]


def test_named_values_that_are_padded_into_a_column_are_no_header():
    old, new = (
        f"09:10:11.250 INFO Queue Depth:    {depth}\n09:10:11.731 INFO Frame Size:     {size}\n"
        for depth, size in ((4117, 1382), (4119, 1417))
    )
    assert [change.likely_noise for change in logdiff.compare(old, new).changes] == [False, False]
