"""Golden files and config as logdiff 0.1.0 wrote them, from the logs in fixtures/runs and those below."""

import json
import shutil
from pathlib import Path

import pytest

import logdiff

FIXTURES = Path(__file__).parents[2] / "fixtures"
GOLDEN = Path("run.golden")

each_golden = pytest.mark.parametrize("stored", sorted(FIXTURES.glob("0.1.0/golden/*")), ids=lambda path: path.stem)

SECRET = "a1B2" + "c3D4e5F6"
POD = f"env:\n- name: DB_PASSWORD\n  value: {SECRET}\n- name: MODE\n  value: fast\n"
POD_GOLDEN = "env:\n- name: DB_PASSWORD\n- name: MODE\n  value: fast\n"

# A log, what 0.1.0 stored for it, and a change that it could not see.
ONCE_MASKED = [
    ("timeout is set to 30 seconds", "timeout is set to <DURATION>", "timeout is set to 3 seconds"),
    ("trial ends 2027-01-11T00:00:00Z", "trial ends <TIMESTAMP>", "trial ends 2027-01-27T00:00:00Z"),
    ("bob authorization=GRANTED", "bob authorization=<SECRET>", "bob authorization=DENIED"),
    ("summary: num_pass=40", "summary: num_pass=<SECRET>", "summary: num_pass=3"),
    ("tenant tid=acme", "tenant tid=<TID#1>", "tenant tid=globex"),
]


def changes(log):
    return logdiff.compare(GOLDEN, log).changes


def store(text):
    GOLDEN.write_text(f"# logdiff golden 1\n{text}\n", "utf-8")


def assert_finds_the_labelled_changes(found, case):
    for label in json.loads((case / "case.json").read_text("utf-8"))["changes"]:
        assert any(set(label["new"]) & set(c.new) or not (label["new"] or c.new) for c in found), label["what"]


@each_golden
def test_format_1_passes_on_a_rerun_and_is_left_alone(stored):
    shutil.copy(stored, GOLDEN)
    case = FIXTURES / "runs" / stored.stem
    logdiff.check_golden(case / "base1.log", GOLDEN)
    logdiff.check_golden(case / "base4.log", GOLDEN)
    assert GOLDEN.read_bytes() == stored.read_bytes()
    assert_finds_the_labelled_changes(changes(case / "changed.log"), case)


@each_golden
def test_format_1_opens_whole(stored):
    shutil.copy(stored, GOLDEN)
    lines = stored.read_text("utf-8").split("\n")
    gone = {number for change in changes("") for number in change.old}
    assert gone >= {number for number, line in enumerate(lines[1:], 2) if line.strip(" ^~")}


@each_golden
def test_an_update_migrates_format_1(stored):
    shutil.copy(stored, GOLDEN)
    case = FIXTURES / "runs" / stored.stem
    logdiff.check_golden(case / "base1.log", GOLDEN, update=True)
    assert GOLDEN.read_bytes().startswith(b"# logdiff golden 2\n")
    assert changes(case / "base1.log") == changes(case / "base4.log") == []
    assert_finds_the_labelled_changes(changes(case / "changed.log"), case)


@pytest.mark.parametrize(("log", "stored", "changed"), ONCE_MASKED)
def test_a_value_that_was_masked_passes_and_counts_after_an_update(log, stored, changed):
    store(stored)
    assert changes(log) == []
    logdiff.check_golden(log, GOLDEN, update=True)
    assert changes(log) == []
    assert changes(changed)


@pytest.mark.parametrize(
    ("stored", "log"),
    [
        ("password=<SECRET>)", f"password=Some({SECRET})"),
        ('{"Cookie":["session=<ID#1>"]}', f'{{"Cookie":["session={SECRET}"]}}'),
        ("wrote /tmp/ansible-tmp-<TMP>/a", "wrote /tmp/ansible-tmp-1781462190.12-4711-88213377120/a"),
        ("wrote /tmp/out/nightly-<TIMESTAMP>.tar", "wrote /tmp/out/nightly-20270102-150759.tar"),
        ("chose ‹N› of them", "chose ‹N› of them"),
    ],
)
def test_a_line_that_is_written_another_way_today_passes(stored, log):
    store(stored)
    assert changes(log) == []


@pytest.mark.parametrize("value", ["None", ""])
def test_a_secret_may_not_go_missing(value):
    store("login password=<SECRET>")
    assert changes(f"login password={value}")


def test_the_line_with_a_secrets_value_was_left_out():
    store(POD_GOLDEN)
    assert changes(POD) == []
    assert changes(POD.replace("fast", "slow"))
    assert changes(POD + f"- name: API_TOKEN\n  value: {SECRET}\n")
    logdiff.check_golden(POD, GOLDEN, update=True)
    assert changes(POD) == []
    assert SECRET not in GOLDEN.read_text()


@pytest.mark.parametrize("config", sorted(FIXTURES.glob("0.1.0/learned/*")), ids=lambda path: path.stem)
def test_learned_config_keeps_its_meaning(config):
    case = FIXTURES / "runs" / config.stem
    for rerun in ("base2.log", "base3.log", "base4.log"):
        assert logdiff.compare(case / "base1.log", case / rerun, config=config).changes == []
    found = logdiff.compare(case / "base1.log", case / "changed.log", config=config).changes
    assert_finds_the_labelled_changes(found, case)


def test_threads_may_interleave_under_a_column_that_is_no_longer_masked():
    line = "{} {}   [pool-1-{}] INFO billed account {} for {} cents\n"
    accounts = [(n % 4 + 1, 1000 + n, 125 * (n + 1)) for n in range(200)]
    store("".join(line.format("<TIMESTAMP>", "<ELAPSED>", f"thread-<WORKER#{w}>", *rest) for w, *rest in accounts))
    rerun = "".join(
        line.format("2027-01-02 14:53:47,406", 101 + 3 * n, f"thread-{w}", *rest)
        for n, (w, *rest) in enumerate(sorted(accounts))
    )
    assert changes(rerun) == []
    assert changes(rerun.replace(" 250 cents", " 251 cents"))
