"""Review changes one at a time, however many golden files have them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import logdiff

SHOP = """
import logging, os, pytest

@pytest.mark.parametrize("order", range(34))
def test_order(golden_log, order, tmp_path):
    new = "NEW" in os.environ
    customer = ["ann", "bob", "cyd", "dee", "eve"][order % 5]
    logging.info("order %d saved in %s and %s, lease %s", order, tmp_path.parent, os.getcwd(), "ab" if new else "cd")
    logging.info("%s %d cents to %s", "billed" if new else "charged", 100 + order, customer)
    if order < 20 and not new:
        logging.info("receipt %d sent", order)
    logging.info("order %d closed", order)
    golden_log.check(rules=[{"pattern": r"lease (\\w+)"}])
"""
HEADLINE = "2 distinct changes, in 34 and in 20 golden files"


def reworded(files):
    return {name: text.replace("charged", "billed") for name, text in files.items()}


@pytest.fixture
def recorded(pytester, run, goldens, monkeypatch):
    """A project in which one line is then reworded and another is lost."""
    subprocess.run(["git", "init", "-q"], check=True)
    pytester.makepyfile(test_shop=SHOP)
    run("--logdiff-update").assert_outcomes(passed=34)
    monkeypatch.setenv("NEW", "1")
    return goldens()


def test_the_rewording_is_accepted_and_the_lost_line_is_not(recorded, run, goldens, cli, monkeypatch):
    run("-n", "2").stdout.fnmatch_lines([f"{HEADLINE}:", "*34 files*billed*", "*20 files*receipt*", "*logdiff accept"])
    assert ".logdiff" not in subprocess.run(["git", "status", "-s"], capture_output=True, text=True).stdout
    monkeypatch.chdir("__golden__")
    done = cli("accept", stdin=b"what?\ny\ns\n")
    assert (done.returncode, done.out.count("Accept it?"), goldens()) == (0, 3, reworded(recorded))
    assert "1 distinct change, in 20 golden files" in cli("accept", stdin=b"n\n").out
    assert ("No change is waiting" in cli("accept", "--all").out, goldens()) == (True, reworded(recorded))
    monkeypatch.chdir("..")
    run().assert_outcomes(passed=14, failed=20)
    assert cli("accept", "--all").returncode == 0
    run().assert_outcomes(passed=34)


def test_a_folder_from_ci_is_accepted_in_another_checkout(recorded, pytester, run, cli, tmp_path_factory, monkeypatch):
    run("--logdiff-save", "failed")
    laptop = tmp_path_factory.mktemp("laptop")
    shutil.copytree("__golden__", laptop / "__golden__")
    download = shutil.move("failed", tmp_path_factory.mktemp("downloads"))
    monkeypatch.chdir(laptop)
    done = cli("accept", download, "--matching", r"charged \d+")
    assert (done.returncode, done.err, HEADLINE in done.out) == (0, "", True)
    files = {path.stem: path.read_text().partition("\n")[2] for path in laptop.rglob("*.golden")}
    assert files == reworded(recorded)
    assert cli("accept", download, "--matching", "receipt").returncode == 0
    assert not any("receipt" in path.read_text() for path in laptop.rglob("*.golden"))


def test_a_missing_golden_file_can_be_accepted(pytester, run, goldens, cli):
    pytester.makepyfile("def test_new(golden_log): golden_log.check('ready')")
    run().assert_outcomes(failed=1)
    assert "+ ready" in cli("accept", stdin=b"yes\n").out
    assert goldens() == {"test_new": "ready\n"}


def test_after_check(cli, write):
    table = '[[check]]\nname = "{0}"\nrun = "cat {0}"\n[[check.rule]]\npattern = "lease (.*)"\n'
    write("logdiff.toml", table.format("a") + table.format("b"))

    def check(text, *options):
        for number, name in enumerate("ab"):
            write(name, text.format(number))
        return cli("check", *options)

    check("lease x\ncharged {} cents to ann\nsent\n", "--update")
    assert "2 distinct changes, in 2 and in 2 golden files" in check("lease y\nbilled {} cents to ann\n").out
    assert cli("accept", "--matching", "billed").returncode == 0
    assert check("lease z\nbilled {} cents to ann\nsent\n").returncode == 0
    assert "No change is waiting" in cli("accept", "--all").out


def fail(old, new, name="a.golden", **settings):
    logdiff.check_golden(old, name, update=True, **settings)
    with pytest.raises(AssertionError):
        logdiff.check_golden(new, name, **settings)
    return Path(name)


@pytest.mark.parametrize(
    ("pairs", "changes"),
    [
        ([("charged 5 to 'ann'", "billed 5 to 'ann'"), ("charged 70 to 'bob'", "billed 70 to 'bob'")], 1),
        ([("charged 5 cents", "cents charged: 5"), ("charged 7 cents", "cents charged: 7")], 1),
        ([(f"INFO q: Executing {job}", f"INFO q: Running {job}") for job in ("a.add: 1", "b.mail: 2, then c.log")], 1),
        ([(f"INFO q: enabled the {part} now", f"INFO q: disabled the {part} now") for part in ("cache", "audit")], 2),
        ([("set retries to 3", "set retries to 4"), ("set retries to 3", "set retries to 0")], 2),
        ([("the cache is on", "the cache is off"), ("the firewall is on", "the firewall is off")], 2),
        ([("up\nmail sent\ndown", "up\ndown"), ("up\naudit written\ndown", "up\ndown")], 2),
    ],
)
def test_what_counts_as_one_change(pairs, changes, cli):
    for number, pair in enumerate(pairs):
        fail(*pair, f"{number}.golden")
    assert cli("accept", stdin=b"q\n").out.startswith(f"{changes} distinct change")


def test_a_kept_log_holds_no_secret():
    known, own = "Zq7" + "xw93Lm" * 3, "open" + "sesame"
    fail("up", f"up\npassword={known} and {own}", rules=[{"pattern": own, "placeholder": "<SECRET>"}])
    kept = "".join(path.read_text() for path in Path(".logdiff").rglob("*.kept.*"))
    assert ("password=" in kept, known in kept, own in kept) == (True, False, False)


def test_a_log_whose_golden_file_has_changed_is_refused(cli):
    edited, other = fail("sent 1", "sent 2"), fail("sent 1", "sent 2", "b.golden")
    edited.write_text(text := edited.read_text() + "closed\n")
    other.write_bytes(other.read_bytes().replace(b"\n", b"\r\n"))
    done = cli("accept", "--all")
    assert (done.returncode, edited.read_text(), other.read_text().endswith("sent 2\n")) == (2, text, True)
    assert "a.golden: has changed" in done.err


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ([], 2, "pass --matching or --all"),
        (["--matching", "("], 2, "not a valid pattern"),
        (["--matching", ""], 2, "is empty"),
        (["--matching", "x", "--all"], 2, "either"),
        (["--all", "empty"], 2, "holds no log"),
        (["--matching", "absent"], 1, ""),
    ],
)
def test_mistakes_write_nothing(options, status, cause, cli):
    os.mkdir("empty")
    golden = fail("sent 1", "sent 2")
    done = cli("accept", *options)
    assert (done.returncode, cause in done.err, golden.read_text().endswith("sent 1\n")) == (status, True, True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"golden": "../b.golden", "digest": ""}, "lies outside"),
        ({"golden": "conftest.py", "digest": ""}, "ends in .golden"),
        ({"version": 99}, "another version"),
        ({"machine": 1}, "damaged"),
        ({"golden": None}, "damaged"),
    ],
)
def test_a_damaged_note_is_refused(damage, cause, cli):
    fail("sent 1", "sent 2")
    [note] = Path(".logdiff").rglob("*.json")
    note.write_text(json.dumps(json.loads(note.read_text()) | damage))
    done = cli("accept", "--all")
    assert (done.returncode, cause in done.err, sorted(os.listdir())) == (2, True, [".logdiff", "a.golden"])
