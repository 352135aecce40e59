"""What the rest of a field, a column or the other runs say about a value."""

import random
import uuid

import pytest

import logdiff

OUTCOMES = [
    ("exited with code 0", "exited with code 139"),
    ("GET / status 200", "GET / status 500"),
    ("done, 0 errors", "done, 3 errors"),
]


def ids(seed, count):
    chance = random.Random(seed)
    return [uuid.UUID(int=chance.getrandbits(128)) for _ in range(count)]


def test_an_id_counts_where_its_neighbours_are_the_same_in_both_runs():
    def run(accounts, seed):
        opened = [f"opened account={a} region={r}\n" for a, r in zip(accounts, ("ap", "eu", "us"), strict=True)]
        return "".join(opened + [f"posted entry={entry}\n" for entry in ids(seed, 9)])

    ap, eu, us, other = ids(0, 4)
    assert not logdiff.compare(run([ap, eu, us], 1), run([ap, eu, us], 2)).changes
    [change] = logdiff.compare(run([ap, eu, us], 1), run([ap, eu, other], 2)).changes
    assert (change.new, change.likely_noise) == ([3], False)


def test_a_few_edits_in_a_column_that_is_mostly_equal_are_clear():
    names = [a + b for a in "abcdefgh" for b in "aeiou"]
    old = "".join(f"2026-06-14T18:00:{n:02}Z test_{name}[{n + 310}] PASSED\n" for n, name in enumerate(names))
    new = old.replace("[312]", "[0]").replace("[320]", "[1]").replace("[333]", "[2]")
    assert [(c.new, c.likely_noise) for c in logdiff.compare(old, new).changes] == [([n], False) for n in (3, 11, 24)]


def test_a_bare_column_that_scatters_under_many_messages_is_one_finding():
    def run(seed):
        chance = random.Random(seed)
        return "".join(
            f'10.0.0.1 "GET /{page} HTTP/1.1" 200 440 {chance.randrange(610, 990)}\n' for page in "abcdefghij"
        )

    assert [change.likely_noise for change in logdiff.compare(run(1), run(2)).changes] == [True]


@pytest.mark.parametrize(("new", "likely_noise"), [("1.84 kB", True), ("2.61 kB", False)])
def test_a_size_is_likely_noise_only_if_it_hardly_moves(new, likely_noise):
    assert [c.likely_noise for c in logdiff.compare("stored 1.83 kB", f"stored {new}").changes] == [likely_noise]


def test_a_short_time_that_every_line_of_every_run_has_is_a_setting():
    def run(pause):
        return "".join(f"slot {n} busy, {pause}ms\n" for n in range(3))

    assert logdiff.compare(run(41), run(67), baseline=[run(41)] * 2).changes


@pytest.mark.parametrize(("good", "bad"), OUTCOMES)
def test_an_outcome_that_varies_among_the_old_runs_is_not_learned(good, bad):
    good, bad = (f"up\n{line}\nstopping\nstopped\n" for line in (good, bad))
    assert [change.new for change in logdiff.compare(good, bad, baseline=[bad, good]).changes] == [[2]]


@pytest.mark.parametrize("rerun", ["", "up\nb\n"])
def test_a_rerun_that_stops_early_has_no_say(rerun):
    old = "up\nb\nc\nd\ne\nf\nend\n"
    report = logdiff.compare(old, old.replace("f\n", "f\nnew line\n"), reruns=[rerun])
    assert [(change.kind, change.new) for change in report.changes] == [("added", [7])]
    assert "rerun 1" in report.remarks[0]


def test_a_users_rule_outranks_reruns():
    rule = {"name": "run", "pattern": r"run=(\w+)", "identity": True}
    assert not logdiff.compare("run=ab12cd\n", "run=cd34ef\n", rules=[rule], baseline=["run=ab12cd\n"] * 2).changes


def test_jobs_that_start_with_the_same_line_may_go_to_other_workers():
    def run(workers):
        steps = ("starting a job", "adding {}", "job done")
        return "".join(f"[thread-{w}] {step.format(n)}\n" for n, w in enumerate(workers) for step in steps)

    jobs = run("010210").splitlines(keepends=True)
    assert not logdiff.compare(run("000011"), "".join(jobs[:3] + jobs[6:9] + jobs[3:6] + jobs[9:])).changes


def test_a_patch_from_the_api_is_whole():
    report = logdiff.compare("a\n", "a\n" + "".join(f"row {n}\n" for n in range(6000)))
    assert report.render("unified").count("\n+row") == 6000
