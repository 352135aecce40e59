"""Which lines are matched, and what is made of them, whatever the log's length."""

import json
import uuid

import pytest

import logdiff

LINE = "the same long line, as many times as it takes to push the evidence far away\n"


@pytest.mark.parametrize("lines", [0, 1, 100, 4000, 20_000])
def test_a_pid_is_known_however_far_from_its_header(lines, changes):
    old, new = (f"=={pid}== start\n{LINE * lines}wrote core.{pid}\n" for pid in (21419, 30777))
    assert changes(old, new) == []
    assert changes(old, new.replace("core.30777", "core.555")) == [("changed", [lines + 2], [lines + 2])]


@pytest.mark.parametrize("lines", [0, 4000, 20_000])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  --> a.rs:98:5\n   |\n98 | go();\n", "   --> a.rs:103:5\n    |\n103 | go();\n"),
        ("Randomized with seed 12\nadds\nsubtracts\n", "Randomized with seed 99\nsubtracts\nadds\n"),
        (
            "INFO [main] up\nINFO [io-pool-1] open a\nINFO [io-pool-2] open b\nINFO [io-pool-1] shut a\n",
            "INFO [main] up\nINFO [io-pool-2] open b\nINFO [io-pool-1] open a\nINFO [io-pool-1] shut a\n",
        ),
    ],
    ids=["gutter", "seed", "threads"],
)
def test_noise_that_first_appears_late_is_noise(old, new, lines, changes):
    assert changes(LINE * lines + old, LINE * lines + new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("retrying in 5 seconds", "retrying in 128 seconds"),
        ("bound T to <ANY>", "bound T to nothing: ERROR"),
        ("started at <TIMESTAMP>", "started at 2026-06-14 18:36:30"),
        ("template took <DURATION>", "template took 0.25s"),
        ("see a.py:N", "see a.py:12"),
    ],
)
def test_in_a_plain_log_nothing_is_a_wildcard(old, new):
    for before, after in ((old, new), (new, old)):
        assert [(c.new, c.likely_noise) for c in logdiff.compare(before, after).changes if c.new] == [([1], False)]


def test_dropped_lines_stay_dropped_beside_a_mask(cli, write):
    old, new = (write(name, f"a up\nBEGIN\nx {name}\nEND\nb {end}\n") for name, end in (("one", "on"), ("two", "off")))
    done = cli(old, new, "--drop-block", "BEGIN", "END", "--mask", r"^\S+", "--format", "json")
    assert [(change["old"], change["new"]) for change in json.loads(done.out)["changes"]] == [([5], [5])]


@pytest.mark.parametrize("lines", [3, 14_000, 60_000])
def test_one_rewording_is_one_finding_with_a_count(lines):
    old, new = ("".join(f"cache entry {n} {end}\n" for n in range(lines)) for end in ("ok", "was evicted"))
    [change] = logdiff.compare(old, new).changes
    assert (change.kind, change.times, len(change.old), len(change.new)) == ("changed", lines, lines, lines)


def test_an_off_by_one_changes_lines_in_place():
    old, new = ("".join(f"test_{t}\nretries left: {n}\n" for n, t in enumerate("abc", start)) for start in (0, 1))
    found = logdiff.compare(old, new).changes
    assert {change.kind for change in found} == {"changed"}
    assert sorted(pair for c in found for pair in zip(c.old, c.new, strict=True)) == [(2, 2), (4, 4), (6, 6)]


def test_json_with_two_ids_may_reverse_its_keys(changes):
    def log(run, direction):
        ids = [[str(uuid.uuid5(uuid.NAMESPACE_OID, f"{run}{n}{k}")) for k in "ab"] for n in range(3)]
        rows = ([("request", a), ("parent", b), ("event", event)] for a, b in ids for event in ("got", "done"))
        return [json.dumps(dict(row[::direction])) for row in rows]

    assert changes(log("old", 1), log("old", -1)) == changes(log("old", 1), log("new", -1)) == []


def test_unrelated_messages_of_one_logger_are_no_edit(changes):
    found = changes("up\nINFO x: queue: default\n", "up\nERROR x: cannot reach the manager\n")
    assert sorted(found) == [("added", [], [2]), ("removed", [2], [])]
