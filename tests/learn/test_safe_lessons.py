"""Reruns must not teach too much, on either side."""

import json
import random

import pytest

import logdiff

WHOLE = "start\nread the config\nmigrated 3 tables\nsent 40 mails\nclosed the pool\ndone\n"
START = "start\nread the config\n"
CRASH = START + 'Traceback (most recent call last):\n  File "a.py", line 3, in run\nKeyError: 7\n'


def clear_lines(olds, new, side="new", **options):
    changes = logdiff.compare(olds[0], new, baseline=olds[1:], **options).changes
    return sorted(n for change in changes if not change.likely_noise for n in getattr(change, side))


def losses(seed, odd=None, without=()):
    chance = random.Random(seed)
    values = {n: 5 + chance.uniform(-0.02, 0.02) for n in range(1, 1001)} | (odd or {})
    return "".join(f"step {n} loss {loss:.3f}\n" for n, loss in values.items() if n not in without)


@pytest.mark.parametrize(
    ("first", "rerun", "why"),
    [
        (WHOLE, "", "is empty"),
        (WHOLE, START, "is cut short"),
        (WHOLE, CRASH, "ends in another way"),
        (WHOLE + "[exit status 0]\n", WHOLE.replace("40", "12") + "[exit status 1]\n", "another exit status"),
    ],
    ids=["empty", "cut short", "crashed", "exit status"],
)
def test_a_run_that_ends_another_way_teaches_nothing_and_the_report_says_so(first, rerun, why):
    report = logdiff.compare(first, rerun, baseline=[rerun])
    assert report.failed
    assert report.changes == logdiff.compare(first, rerun).changes
    assert not report.learned
    assert why in str(report)


def test_the_report_says_so_too_if_the_first_old_run_is_the_one_that_crashed():
    assert "ends in another way" in str(logdiff.compare(CRASH, CRASH, baseline=[WHOLE]))


def test_the_other_runs_still_teach():
    olds = [WHOLE, "", WHOLE.replace("40", "43"), WHOLE.replace("40", "38")]
    assert clear_lines(olds, WHOLE.replace("40", "41")) == []


def test_two_messages_are_not_one_that_varies():
    first = "up\nERROR pay: card declined for user 73\ndone\n"
    rerun = "up\nWARNING db: retrying query for user 61\ndone\n"
    assert clear_lines([first, rerun], "up\nERROR db: data corrupted for user 73\ndone\n") == [2]


def test_one_outlier_excuses_no_other():
    olds = [losses(1), losses(2, {3: 80.0}), losses(3)]
    assert clear_lines(olds, losses(4)) == []
    assert clear_lines(olds, losses(4, {900: 99.0})) == [900]
    assert clear_lines(olds, losses(4, without=(500, 501, 502)), "old") == [500, 501, 502]


@pytest.mark.parametrize(
    ("line", "seen", "usual", "unusual"),
    [
        ("exported {} rows", (8000, 12000, 9500), 10400, 100),
        ("POST /feed {} done", (201, 304, 201), 304, 500),
        ("Memory: {} MiB", ("512.00",) * 3, "512.00", "768.00"),
        ("listening on 127.0.0.1:{}", (50051,) * 3, 50051, 43817),
    ],
)
def test_a_value_unlike_those_of_the_old_runs_is_a_change(line, seen, usual, unusual):
    olds = list(map(line.format, seen))
    assert clear_lines(olds, line.format(usual)) == []
    assert clear_lines(olds, line.format(unusual)) == [1]


@pytest.mark.parametrize("first", [0, 1], ids=["in the first run", "in a rerun"])
def test_a_line_that_comes_and_goes_keeps_its_exit_code(first):
    present, absent = "up\nhelper exited with code 0\ndone\n", "up\ndone\n"
    olds = [present, absent, present, absent][first:]
    assert clear_lines(olds, present) == clear_lines(olds, absent) == []
    assert clear_lines(olds, present.replace("code 0", "code 139")) == [2]


def test_one_id_in_five_messages_is_one_rule(cli, write):
    messages = ["took lease {}", "renewed {} once", "{} is in use", "checked {} again", "gave {} back"]
    runs = [write(id, "".join(f"{m.format(id)}\n" for m in messages)) for id in ("kq7zv2x", "mw3pa9c", "t8bxe4r")]
    assert cli("learn", *runs).out.count("[[rule]]") == 1


def test_a_change_is_what_the_new_runs_agree_on(cli, write):
    changed = WHOLE.replace("3 tables", "4 tables")
    old, new = write("old", WHOLE), write("new", changed.replace("sent", "cache was cold\nsent"))
    done = cli(old, new, "--rerun", write("again", changed), "--rerun", write("third", changed), "--format", "json")
    [change] = json.loads(done.out)["changes"]
    assert (done.returncode, change["new"], change["rerun"]) == (1, [3], None)
    assert "all 3 new runs" in change["why"]


def test_what_only_one_new_run_shows_is_no_change():
    assert logdiff.compare(WHOLE, WHOLE.replace("sent", "cache was cold\nsent"), reruns=[WHOLE, WHOLE]).changes == []


@pytest.mark.parametrize("line", ["ERROR lost the lease", "WARNING pool exhausted"])
@pytest.mark.parametrize("unlucky", range(3))
def test_an_error_or_a_warning_in_some_new_runs_counts(line, unlucky):
    new, *reruns = (WHOLE.replace("sent", f"{line}\nsent") if n == unlucky else WHOLE for n in range(3))
    [change] = logdiff.compare(WHOLE, new, baseline=[WHOLE], reruns=reruns).changes
    assert (change.new, change.new_text, change.likely_noise) == ([4], [line], False)
    assert change.rerun == (f"rerun {unlucky}" if unlucky else None)
    assert "1 of 3 new runs" in change.why


@pytest.mark.parametrize("ending", [WHOLE + "[exit status 139]\n", CRASH + "[exit status 1]\n"], ids=["late", "early"])
def test_an_exit_status_in_some_new_runs_counts(ending):
    good = WHOLE + "[exit status 0]\n"
    report = logdiff.compare(good, good, baseline=[good], reruns=[good, ending])
    assert report.failed
    assert any(ending.splitlines()[-1] in c.new_text and "1 of 3 new runs" in c.why for c in report.changes)


@pytest.mark.parametrize("counts", [(40, 38, 40), (38, 40, 40), (41, 38, 43)], ids=str)
def test_a_steady_field_that_now_varies_counts(counts):
    new, *reruns = (WHOLE.replace("40", str(count)) for count in counts)
    [change] = logdiff.compare(WHOLE, new, baseline=[WHOLE, WHOLE], reruns=reruns).changes
    assert (change.old, change.new, change.likely_noise) == ([4], [4], False)
    assert "3 new runs" in change.why


def test_the_report_on_a_flaky_test_is_what_sets_the_failing_runs_apart():
    def run(seed, passes):
        chance = random.Random(seed)
        cold = "cache was cold\n" * (seed % 2)
        middle, end = ("", "passed") if passes else ("lock taken by the sweeper\n", "failed")
        return f"start\n{cold}polled {chance.randint(20, 30)} times\n{middle}checked the cart\ntest_cart {end}\ndone\n"

    (old, *baseline), (new, *reruns) = [run(n, True) for n in range(4)], [run(n, False) for n in range(5, 8)]
    changes = logdiff.compare(old, new, baseline=baseline, reruns=reruns).changes
    assert sorted(line for c in changes for line in c.new_text) == ["lock taken by the sweeper", "test_cart failed"]
