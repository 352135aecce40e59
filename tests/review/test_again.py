"""A review runs again until it is sure."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from logdiff.cli.review import command
from logdiff.review import again


@pytest.fixture
def program(repo, tmp_path):
    """Commits a script for each side, in which $n counts that side's runs. Returns a function that lists the runs."""
    journal = tmp_path / "journal"

    def commit(old, new):
        start = "#!/bin/sh\necho {0} >>{1}; n=$(grep -c {0} {1})\necho starting\n"
        repo.branch({"run": start.format("b", journal) + old + "\n"}, {"run": start.format("n", journal) + new + "\n"})
        return lambda: "".join(journal.read_text().split())

    return commit


@pytest.mark.parametrize(
    ("new", "options", "order"),
    [
        ("old", [], "bbn"),
        ("new", [], "bbnnbn"),
        ("new", ["--max-runs", "9"], "bbnnbn"),
        ("new", ["--max-runs", "1"], "bbn"),
        ("new", ["--max-runs", "2", "--base-runs", "3"], "bbbnn"),
        ("new", ["--base-runs", "1"], "bnbnbn"),
    ],
)
def test_the_sides_run_in_turn_and_no_more_than_is_needed(program, review, new, options, order):
    runs = program("echo mode old", f"echo mode {new}")
    done = review(*options, "./run")
    assert (runs(), done.found) == (order, ["mode new"] * (new == "new"))
    if order.count("n") > 1:
        assert f"in all {order.count('n')} new runs" in done.report["changes"][0]["why"]


def test_an_occasional_line_is_dismissed(program, review):
    runs = program("echo done", "[ $n = 1 ] && echo compacting the cache; echo done")
    assert (review("./run").returncode, runs()) == (0, "bbnn")


def test_an_error_in_one_further_run_counts_and_has_its_place(program, repo, review, action):
    runs = program("echo mode old", 'echo mode new; [ $n = 3 ] && echo "ERROR $PWD/run:4 lost the lock"; true')
    repo.write({"logs/new-9.log": "mine\n"})
    done = review("--keep-logs", "logs", "./run")
    [error] = [change for change in done.report["changes"] if change["rerun"]]
    assert (runs(), error["rerun"], error["place"]["line"]) == ("bbnnbnbn", "working tree, run 3", 4)
    assert "lost the lock" in action(logs="logs").summary
    review("--keep-logs", "logs", "echo other")
    assert sorted(path.stem for path in Path("logs").glob("*.log")) == ["base-1", "base-2", "new", "new-9"]


def test_the_branchs_config_cannot_hide_an_error_in_a_further_run(program, repo, review):
    program("echo mode old", "echo mode new; [ $n = 2 ] && echo ERROR lost the lock; true")
    repo.write({"logdiff.toml": "[[rule]]\npattern = 'ERROR'\naction = 'drop'\n"})
    assert "in line 3 of working tree, run 2: ERROR lost the lock" in review("./run").report["remarks"][-1]


@pytest.mark.parametrize("crash", ["echo Segmentation fault; exit 139", "echo FATAL: lost the database; exit"])
def test_a_base_that_crashed_once_does_not_excuse_a_crash(program, review, action, crash):
    program(f"if [ $n = 1 ]; then {crash}; fi; echo done", crash)
    done = review("--keep-logs", "logs", "./run")
    assert (done.returncode, crash[5:].partition(";")[0] in done.found) == (1, True)
    assert "The base is not steady" in str(done.report["remarks"])
    assert action(logs="logs").changed == "true"


def test_an_unsteady_base_is_never_no_changes(program, review):
    program("[ $((n % 2)) = 0 ] && exit 3; echo done", "echo done")
    done = review("./run")
    assert (done.returncode, "--allow unsteady" in done.err) == (2, True)
    assert review("--allow", "unsteady", "./run").returncode == 0


def test_further_runs_get_the_tree_as_it_was_and_a_fresh_copy_of_the_build(program, repo, review, tmp_path):
    program("echo mode old", "echo mode new")
    repo.write({"notes": "", ".git/info/exclude": "build\n"})
    setup = f"echo >>{tmp_path}/setups; mkdir build; pwd >build/home"
    script = f"./run; ls build; test $(cat build/home) = $PWD; touch build/used; (cd {tmp_path}; rm -f sho?/run)"
    done = review("--setup", setup, f"set -e; git diff-index --name-only HEAD run; {script}")
    assert (done.found, done.report["learned"], len((tmp_path / "setups").read_text())) == (["mode new"], [], 3)


def test_a_set_up_that_acts_outside_its_copy_is_repeated(program, review, tmp_path):
    program("echo mode old", "echo mode new")
    done = review("--setup", f"cp run {tmp_path}/installed", f"{tmp_path}/installed")
    assert (done.found, done.report["learned"]) == (["mode new"], [])
    assert "in all 3 new runs" in done.report["changes"][0]["why"]


def test_trouble_in_a_further_run_costs_no_finding(program, review):
    program("echo mode old", "echo mode new; [ $n = 1 ] || sleep 60")
    done = review("--timeout", "2", "./run")
    assert (done.found, "did not finish" in done.report["remarks"][-1]) == (["mode new"], True)


@pytest.mark.parametrize(("options", "order"), [([], "bbn"), (["--max-runs", "2"], "bbnn")])
def test_the_time_budget_holds_unless_a_number_is_given(program, monkeypatch, options, order):
    runs = program("echo mode old", "echo mode new")
    monkeypatch.setattr(again, "BUDGET_SECONDS", 0)
    CliRunner().invoke(command, ["--base", "main", "-o", "report", *options, "./run"])
    assert (runs(), "pass --max-runs" in Path("report").read_text()) == (order, not options)


SAY = """\
import sys
def say(text): print(f"<{sys._getframe(1).f_lineno}> {text}")
say("opening the store")
say("mode old")
say("closing the store")
"""


def test_line_numbers_that_the_diff_shifts_are_no_change(repo, review):
    repo.branch({"app.py": SAY}, {"app.py": "# one\n# two\n" + SAY})
    done = review("python", "app.py")
    assert (done.returncode, done.err.count("running")) == (0, 3)
    repo.write({"app.py": "# one\n# two\n" + SAY.replace("old", "new")})
    assert review("python", "app.py").found == ["<6> mode new"]


@pytest.mark.parametrize("statement", ['print("retries:", len(hosts))', 'print(len(hosts), "retries")'])
def test_a_count_that_moves_as_its_line_does_is_a_change(repo, review, statement):
    app = "hosts = ['a',\n{}    'b', 'c']\n" + statement + "\n"
    repo.branch({"app.py": app.format("")}, {"app.py": app.format("    'd',\n")})
    assert review("python", "app.py").returncode == 1
