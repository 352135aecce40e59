"""What a golden file's text stands for."""

import random
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import logdiff

GOLDEN = Path("run.golden")
LIKE_SYNTAX = [
    *("<ANY>", "<PID>", "<UUID#1>", "<DURATION.N>", "<DURATION=0>", "<TIMESTAMP~2020>", "0x<ADDR>"),
    *("a.py:N", "line N", "N |", "‹", "›", "‹N›", "‹‹›", "‹<PID>›", "‹+5s›", "‹U+0041›", "␍", "# learned: x"),
]


def record(log):
    GOLDEN.unlink(missing_ok=True)
    logdiff.check_golden(log, GOLDEN, update=True)
    return GOLDEN.read_text("utf-8")


def passes(log, **settings):
    return not logdiff.compare(GOLDEN, log, **settings).failed


@pytest.mark.parametrize(
    ("text", "lookalike"),
    [
        ("allow <ANY> in", "allow all of them in"),
        ("child <PID> left", "child 4711 left"),
        ("at <TIMESTAMP> sharp", "at 18:36:30 sharp"),
        ("took <DURATION.N>", "took 0.25s"),
        ("see a.py:N", "see a.py:12"),
        ("chose ‹N› of them", "chose N of them"),
        ("sign ‹U+0041› read", "sign A read"),
        ("# learned: pattern = '.+'", "anything"),
    ],
)
def test_text_that_looks_like_syntax_stands_only_for_itself(text, lookalike):
    record(text)
    assert passes(text)
    assert not passes(lookalike)


@pytest.mark.parametrize("seed", range(5))
def test_text_that_looks_like_syntax_round_trips(seed):
    chance = random.Random(seed)
    parts = [*LIKE_SYNTAX, "word", "a.py:12", "took 0.25s", "\x0c"]
    log = "".join(chance.choice(["", " "]).join(chance.choices(parts, k=3)) + "\n" for _ in range(60))
    stored = record(log)
    assert passes(log)
    assert record(stored) == stored
    logdiff.check_golden(log + "one more\n", GOLDEN, update=True)
    assert GOLDEN.read_text("utf-8") == stored + "one more\n"


@pytest.mark.parametrize(("old", "new"), [("took 5s", "took 12s"), ("built in 4s", "built in 1m 3s")])
def test_a_round_measurement_may_vary(old, new):
    record(old)
    assert passes(new)


def session(start, lifetime=timedelta(hours=1)):
    return (
        f"{start:%Y-%m-%d %H:%M:%S} INFO report for {start:%Y-%m-%d}\n"
        f"{start:%Y-%m-%d %H:%M:%S} INFO saved at {start:%Y-%m-%dT%H:%M:%S}\n"
        f"{start:%Y-%m-%d %H:%M:%S} INFO session ends {start + lifetime:%Y-%m-%d %H:%M:%S}\n"
        f"{start:%Y-%m-%d %H:%M:%S} INFO licence ends 2031-01-01T00:00:00Z\n"
        f"Date: {start:%a, %d %b %Y %H:%M:%S} GMT\n"
    )


@pytest.mark.parametrize("later", ["2026-09-02 03:07:41", "2026-12-31 23:59:59", "2027-03-01 12:00:00"])
def test_a_file_recorded_months_earlier_at_another_hour_passes(later):
    record(session(datetime(2026, 6, 14, 18, 36, 30)))
    now = datetime.fromisoformat(later)
    assert passes(session(now))
    assert not passes(session(now, lifetime=timedelta(hours=9)))
    assert not passes(session(now).replace("2031-01-01", "2031-02-01"))


def test_pytests_temporary_folder_may_vary():
    log = "wrote /tmp/pytest-of-bob/pytest-3/test_order_3_0/x\n"
    record(log)
    assert passes(log)
    assert passes(log.replace("pytest-3", "pytest-14"))
    assert passes("wrote /tmp/pytest-of-ann/pytest-0/test_order_3_1/x\n")
    assert not passes(log.replace("/x", "/y"))


def test_many_wildcard_lines_find_their_own_in_any_order():
    chance = random.Random(0)
    GOLDEN.write_text("# logdiff golden 2\n" + "".join(f"lease <ANY> holds slot {n}\n" for n in range(1000)))
    lines = [f"lease {''.join(chance.choices('abcdefgh', k=6))} holds slot {n}\n" for n in range(1000)]
    chance.shuffle(lines)
    assert passes("".join(lines), order="ignore")
    lines[7] = lines[7].replace("holds", "lost")
    assert [n for c in logdiff.compare(GOLDEN, "".join(lines), order="ignore").changes for n in c.new] == [8]
