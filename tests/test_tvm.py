"""The five situations from Apache TVM that logdiff was made for."""

import json

import logdiff


def pair(tvm, name, new="after"):
    return tvm / name / "before.log", tvm / name / f"{new}.log"


def test_build_errors_through_the_api(tvm):
    added, changed = logdiff.compare(*pair(tvm, "build-errors")).changes
    assert (added.kind, added.old, added.new) == ("added", [], [3])
    assert (changed.kind, changed.old, changed.new) == ("changed", [3], [4])
    assert [(edit.old, edit.new) for edit in changed.edits] == [("64", "0 valid")]


def test_build_errors_through_the_command(tvm, cli):
    done = cli(*pair(tvm, "build-errors"), "--format", "json")
    found = [(change["kind"], change["old"], change["new"]) for change in json.loads(done.out)["changes"]]
    assert (done.returncode, found) == (1, [("added", [], [3]), ("changed", [3], [4])])


def test_one_word_above_a_long_dump(tvm):
    [change] = logdiff.compare(*pair(tvm, "trial-error")).changes
    assert (change.new, change.edits[0][:2]) == ([2], ("building", "running"))


def test_a_change_inside_a_schedule_error_is_shown_with_its_first_line(tvm):
    report = logdiff.compare(*pair(tvm, "schedule-error"))
    [change] = report.changes
    assert (change.new, change.event) == ([15], "Traceback (most recent call last):")
    assert str(report).splitlines()[0].endswith("Traceback (most recent call last):")
    assert "10 lines of the same event" in str(report)


def test_indentation_counts_inside_a_dump(tvm, changes):
    old = (tvm / "schedule-error" / "before.log").read_text()
    assert changes(old, old.replace("    T.writes", "T.writes")) == [("changed", [23], [23])]


def test_a_rewording_is_one_change_once_a_rerun_shows_that_tuples_swap(tvm, changes):
    rerun = [tvm / "verification" / "rerun.log"]
    found = logdiff.compare(*pair(tvm, "verification")).changes
    assert [(change.new, change.likely_noise) for change in found] == [([1], False), ([17], True)]
    assert changes(*pair(tvm, "verification"), baseline=rerun) == [("changed", [1], [1])]
    assert changes(*pair(tvm, "verification", "flipped"), baseline=rerun) == [("changed", [17], [17])]


def test_config_can_say_that_tuples_swap(tvm, changes):
    rules = [{"pattern": r"Wrong \w+: +(.*)", "action": "set"}]
    assert changes(*pair(tvm, "verification", "rerun"), rules=rules) == []
    assert changes(*pair(tvm, "verification", "flipped"), rules=rules) == [("changed", [17], [17])]


def test_addresses_are_noise_but_identity_is_not(tvm, changes):
    assert changes(*pair(tvm, "object-address", "rerun")) == []
    report = logdiff.compare(*pair(tvm, "object-address"))
    assert [change.new for change in report.changes] == [[5]]
    assert "now refers to the object from line 4, not to the one from line 3" in str(report)
    assert "[i_0x<ADDR of line 4>, i_0x<ADDR>]" in str(report)


def test_addresses_switched_on_by_accident(tvm):
    [change] = logdiff.compare(tvm / "object-address" / "plain.log", tvm / "object-address" / "before.log").changes
    assert change.new == [2, 3, 4, 5]
