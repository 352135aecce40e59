"""What one pair cannot settle is folded, comes last, says why, and still fails."""

import json
import random

import pytest

import logdiff


def salts(seed):
    chance = random.Random(seed)
    return "".join(f"mixed batch {n} with {chance.getrandbits(48):012x}\n" for n in range(30))


def jobs(seed):
    chance, lines = random.Random(seed), []
    left = {n: ["start", "copy", "finish"] for n in range(8)}
    while busy := [n for n in left if left[n]]:
        n = chance.choice(busy)
        lines.append(f"{left[n].pop(0)} job {n}\n")
    return "".join(lines)


def traceback(*functions, underline="", error="ValueError: no card"):
    frames = "".join(f'  File "pay.py", line 9, in {name}\n    {name}_step()\n{underline}' for name in functions)
    return f"Traceback (most recent call last):\n{frames}{error}\n"


each_doubt = pytest.mark.parametrize("log", [salts, jobs])


@each_doubt
def test_a_field_or_a_region_is_one_finding_that_says_why_and_how_to_settle_it(log):
    report = logdiff.compare(log(1), log(2))
    [change] = report.changes
    assert change.likely_noise
    assert change.why
    assert change.why in str(report)
    assert "--baseline" in str(report)


def test_it_is_folded():
    assert str(logdiff.compare(salts(1), salts(2))).count("mixed batch") <= 6


@pytest.mark.parametrize("format", ["text", "side-by-side", "markdown", "json", "junit"])
def test_it_comes_after_the_clear_changes(format):
    report = logdiff.compare(salts(1) + "a\nb\nc\nwrote 4 rows\n", salts(2) + "a\nb\nc\nwrote 5 rows\n")
    assert [change.likely_noise for change in report.changes] == [False, True]
    shown = report.render(format)
    assert shown.index("wrote 5 rows") < shown.index(report.changes[1].why)


def test_it_fails_unless_only_clear_changes_are_to(cli, write):
    old, new, worse = write("old", salts(1)), write("new", salts(2)), write("worse", salts(2) + "gave up\n")
    assert cli(old, new).returncode == 1
    passed = cli(old, new, "--fail-on", "clear", "--format", "json")
    assert (passed.returncode, [c["likely_noise"] for c in json.loads(passed.out)["changes"]]) == (0, [True])
    assert cli(old, worse, "--fail-on", "clear").returncode == 1


@each_doubt
def test_reruns_settle_it(log):
    assert logdiff.compare(log(1), log(2), baseline=[log(3), log(4)]).changes == []


@each_doubt
@pytest.mark.parametrize("level", ["ERROR", "WARNING"])
@pytest.mark.parametrize("replaced", [0, 1], ids=["added", "in place of a line"])
def test_a_new_error_or_warning_is_never_likely_noise(log, level, replaced):
    lines = log(2).splitlines(keepends=True)
    lines[10 : 10 + replaced] = [f"{level} {lines[10]}"]
    report = logdiff.compare(log(1), "".join(lines), fail_on="clear")
    assert 11 in report.changes[0].new
    assert not report.changes[0].likely_noise
    assert report.failed


def test_one_more_copy_of_an_error_among_racing_lines_is_clear():
    error = "ERROR lost the lease\n"
    [top, *_] = logdiff.compare(error + jobs(1), error + jobs(2) + error).changes
    assert (top.severity, top.likely_noise) == ("error", False)


@pytest.mark.parametrize("underline", ["    ^^^^^^^^^^\n", "    ~~~~~~~~^^\n"])
def test_underlines_in_a_traceback_are_noise(underline, changes):
    marked = traceback("run", "charge", underline=underline)
    for other in (traceback("run", "charge"), traceback("run", "charge", underline="    ^^^\n")):
        assert changes(marked, other) == changes(other, marked) == []


@pytest.mark.parametrize("frames", [("run", "retry", "charge"), ("run", "bill"), ("charge",)], ids="-".join)
def test_the_same_exception_through_other_frames_ranks_low_and_can_be_ignored(frames):
    old, new = traceback("run", "charge") + "wrote 4 rows\n", traceback(*frames) + "wrote 5 rows\n"
    rows, through = logdiff.compare(old, new).changes
    assert (rows.new_text, through.severity) == (["wrote 5 rows"], "info")
    assert [change.new for change in logdiff.compare(old, new, ignore_frames=True).changes] == [rows.new]


def test_ignoring_frames_hides_no_other_exception():
    new = traceback("run", "bill", error="KeyError: 'card'")
    [top, *_] = logdiff.compare(traceback("run", "charge"), new, ignore_frames=True).changes
    assert (6 in top.new, top.severity, top.likely_noise) == (True, "error", False)


def numbered(names):
    return "".join(f"  PASS ({n}/{len(names)}) parses {name}\n" for n, name in enumerate(names, 1))


def test_numbers_that_only_count_the_lines_off_are_no_clear_change():
    names = ["ranges", "prefixes", "wildcards", "tildes", "carets", "hyphens", "blanks", "builds"]
    report = logdiff.compare(numbered(names), numbered([names[n] for n in (3, 0, 1, 2, 7, 4, 5, 6)]))
    assert report.changes
    assert all(change.likely_noise for change in report.changes)


def test_amounts_that_trade_places_at_the_start_of_lines_are_a_change():
    old = "3 errors found\n5 warnings found\n1 file skipped\n2 files read\n9 rules run\n"
    new = old.replace("3 errors", "5 errors").replace("5 warnings", "3 warnings")
    assert [change.likely_noise for change in logdiff.compare(old, new).changes] == [False, False]
