"""Values are judged with the other side, the rest of their field and the log's clock in view."""

import random
from datetime import datetime, timedelta
from itertools import combinations

import pytest

import logdiff

MESSAGES = ["opened the ledger", "block {} stored", "peer answered", "block {} verified", "queue drained"]
HEADERS = {
    "hdfs": "{time:%y%m%d %H%M%S} {pid} INFO dfs.DataNode:",
    "proxifier": "[{time:%m.%d %H:%M:%S}] browser.exe -",
    "nccl": "host:{pid}:{tid} [0] NCCL INFO",
    "health app": "{time:%Y%m%d-%H:%M:%S}:{milliseconds}|Step_LSC|{pid}|",
    "dotted": "{time:%Y-%m-%d-%H.%M.%S.%f} R02-M1 KERNEL INFO",
    "letters between": "{time:%jd%Hh%Mm%S} p{pid} INFO",
    "ticks": "T+{ticks} <{pid}> INFO",
    "underscores": "{time:%d_%m_%Y_%H_%M_%S} ({pid}/{tid}) NOTE",
}
DURATIONS = ["58.4s", "1.2m", "1s 015ms", "63.02s (0:01:03)", "870ms", "1m 3s", "2.31 sec", "1h2m3.5s", "412 µs"]


def clear_lines(old, new):
    return sorted(n for change in logdiff.compare(old, new).changes if not change.likely_noise for n in change.new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Connection timeout is set to 30 seconds", "Connection timeout is set to 3 seconds"),
        ("the frobnicator lingers 30 seconds", "the frobnicator lingers 120 seconds"),
        ("Trial for acme ends 2027-01-11T00:00:00Z", "Trial for acme ends 2027-01-27T00:00:00Z"),
        ("2026-06-14 18:36:30 due 2026-06-14 19:36:30", "2026-06-15 09:01:12 due 2026-06-15 15:01:12"),
        ("18:36:30 INFO 0 critical vulnerabilities", "19:02:11 INFO 12 critical vulnerabilities"),
        ("authorization=GRANTED", "authorization=DENIED"),
        ("disk [48%] used", "disk [99%] used"),
    ],
)
def test_a_value_that_only_looks_like_noise_is_a_clear_change(old, new):
    assert clear_lines(old, new) == clear_lines(new, old) == [1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("took 5s", "took 12s"),
        ("2026-06-14 18:36:30 due 2026-06-14 19:36:30", "2026-09-02 09:01:12 due 2026-09-02 10:01:12"),
        ("2026-06-14 18:36:30 saved at 2026-06-14 18:36:29", "2026-09-02 09:01:12 saved at 2026-09-02 09:01:12"),
    ],
)
def test_what_is_measured_or_follows_the_clock_is_noise(old, new, changes):
    assert changes(old, new) == changes(new, old) == []


def test_outcomes_that_trade_sections_are_a_clear_change():
    old, new = (f"== sqlite ==\n{a}\n== postgres ==\n{b}\n" for a, b in (("PASS", "FAIL"), ("FAIL", "PASS")))
    assert {2, 4} & set(clear_lines(old, new))


def test_a_redacted_word_that_turns_into_another_is_reported_and_not_shown():
    report = logdiff.compare("login password=" + "walrus", "login password=" + "giraffe", raw=True)
    assert report.failed
    for shown in (report.render("text"), report.render("json")):
        assert "walrus" not in shown
        assert "giraffe" not in shown


def run(header, seed):
    """The same work at another time, by other processes."""
    chance = random.Random(seed)
    time = datetime(2026, 3, 1) + timedelta(seconds=chance.randrange(20_000_000))
    ticks, pid, lines = chance.randrange(10**6, 10**7), chance.randrange(1001, 30_000), []
    for n in range(40):
        time += timedelta(seconds=chance.uniform(0.2, 3))
        ticks += chance.randrange(1, 900)
        own = pid + 7 * (n // 10 % 2)
        start = header.format(time=time, milliseconds=time.microsecond // 1000, ticks=ticks, pid=own, tid=own + 90)
        lines.append(f"{start} {MESSAGES[n % 5].format(n)}\n")
    return "".join(lines)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", HEADERS)
def test_clocks_and_labels_in_a_header_need_no_rule(name, seed, changes):
    old, new = run(HEADERS[name], seed), run(HEADERS[name], seed + 10)
    assert changes(old, new) == []
    assert changes(old, new.replace("block 21 stored", "block 21 skipped")) == [("changed", [22], [22])]


def test_simulated_time_is_data():
    def log(late):
        return "".join(f"{100 + 25 * n + 3 * (n == late)} INFO {MESSAGES[n % 5].format(n)}\n" for n in range(40))

    assert clear_lines(log(None), log(17)) == [18]


@pytest.mark.parametrize(("old", "new"), [("INFO", "DEBUG"), ("alpha", "gamma"), ("v1.2.3", "v1.4.0"), ("7", "9")])
def test_a_word_a_level_a_version_or_a_lone_constant_in_a_header_is_one_finding(old, new):
    before, after = ("".join(f"app {x} | {MESSAGES[n % 5].format(n)}\n" for n in range(40)) for x in (old, new))
    [change] = logdiff.compare(before, after).changes
    assert (len(change.new), change.likely_noise) == (40, False)


@pytest.mark.parametrize("line", ["indexed 4 files in {}", "suite passed ({})", "==== 12 passed in {} ===="])
def test_a_duration_is_one_value_however_it_is_spelled(line, changes):
    assert [(a, b) for a, b in combinations(DURATIONS, 2) if changes(line.format(a), line.format(b))] == []
