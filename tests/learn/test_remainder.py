"""Learned rules pass the runs that taught them, and still fail on a change."""

import pytest

import logdiff
from logdiff.config import Config
from logdiff.golden.record import record
from logdiff.golden.reruns import lessons_of
from logdiff.read.source import open_log


def learned_golden(runs):
    logs = list(map(open_log, runs))
    return record(logs[0], Config(), lessons_of(logs, None, Config()))


def passes(golden, run):
    return not logdiff.compare(golden, run).changes


@pytest.mark.parametrize("name", ["fio-randrw", "mosquitto-broker", "nats-server", "supervisord", "vitest-suite"])
def test_a_real_program_passes_its_own_runs(name, root):
    case = root / "fixtures" / "runs" / name
    runs = [case / f"base{n}.log" for n in (1, 2, 3)]
    golden = learned_golden(runs)
    assert [passes(golden, run) for run in (*runs, case / "changed.log")] == [True, True, True, False]


@pytest.mark.parametrize(
    ("template", "values", "changed"),
    [
        ("GET /mugs 200 {} 11b", ["0ms", "4ms", "100ms"], "GET /mugs 500 3ms 11b"),
        ("checked the sum - 12 ms\nchecked the tree - {} ms", [12, 13, 17], "checked the sum - 12 ms"),
        ("trained at {} effective words/s", [912345, 887000, 901234], "trained at no speed"),
    ],
)
def test_a_value_that_is_masked_in_only_some_runs(template, values, changed):
    runs = [f"start\n{template.format(value)}\nstop\n" for value in values]
    golden = learned_golden(runs)
    assert all(passes(golden, run) for run in runs)
    assert not passes(golden, f"start\n{changed}\nstop\n")


def test_an_outcome_that_varies_is_never_allowed():
    runs = [f"start\nheld {rows} rows\nupload {end}\nstop\n" for rows, end in [(41, "ok"), (43, "failed"), (42, "ok")]]
    assert [passes(learned_golden(runs), run) for run in runs] == [True, False, True]
