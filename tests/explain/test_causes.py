"""One cause is one finding, it ranks above its echoes, and a finding says only what is so."""

import subprocess
import sys

import pytest

import logdiff
from logdiff.comparison import compare_logs
from logdiff.config import Config
from logdiff.read.source import open_log
from logdiff.report import View


def compare(old, new, **settings):
    return logdiff.compare("\n".join(old), "\n".join(new), **settings)


def chatter(count, topic="fetched"):
    return [f"{topic} {chr(97 + n % 26) * (2 + n // 26)} module" for n in range(count)]


SUITE = """
import logging, os

def price(items):
    logging.info("pricing %d items", items)
    logging.warning("cache is cold")
    return items * (4 if items == 3 and os.environ["BROKEN"] else 5)

def test_one():
    assert price(1) == 5

def test_checkout():
    assert price(3) == 15
    logging.info("pricing %d items", 4)

def test_two():
    assert price(2) == 10
"""


@pytest.mark.parametrize("options", [[], ["-v"], ["-v", "-o", "log_cli=true", "--log-level=INFO"]])
def test_one_failing_test_is_a_few_findings_with_the_assertion_first(options, write, monkeypatch):
    write("test_shop.py", SUITE)
    logs = []
    for broken in ("", "yes"):
        monkeypatch.setenv("BROKEN", broken)
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *options]
        logs.append(subprocess.run(command, capture_output=True).stdout)
    changes = logdiff.compare(*logs).changes
    assert len(changes) <= 5
    assert "moved" not in [change.kind for change in changes]
    assert (changes[0].summary, changes[0].section) == ("E  assert 12 == 15", "test_checkout")
    assert ("test_shop.py::test_checkout" in [change.section for change in changes]) == bool(options)


@pytest.mark.parametrize(
    ("before", "section"),
    [
        (["##[group]Run make lint", "shell: bash", "##[endgroup]"], "Run make lint"),
        (["##[group]Run make lint", "##[endgroup]", "##[group]Fetch tools"], "Fetch tools"),
        (["##[group]Run make lint", "##[endgroup]", "##[group]Fetch tools", "##[endgroup]"], "Run make lint"),
        (["$ npm ci", "$ npm test"], "npm test"),
        (["$ npm test", 'The command "npm test" exited with 0.'], ""),
        (["TASK [Copy files] ******"], "Copy files"),
        (["$ gradle build", "> Task :app:jar"], ":app:jar"),
        (["$ gradle build", "> Task :app:jar", "BUILD SUCCESSFUL"], "gradle build"),
        (["=== Phase 2 ==="], "Phase 2"),
        (["=== test session starts ==="], ""),
        (["t.py::test_sum[1 + 2] ", "------ live log call ------"], "t.py::test_sum[1 + 2]"),
        (["$ pytest -v", "t.py::test_sum PASSED [100%]"], "pytest -v"),
        (["=== RUN   TestParse/empty"], "TestParse/empty"),
        (["[ RUN      ] Cache.Evicts"], "Cache.Evicts"),
        (["[ RUN      ] Cache.Evicts", "[       OK ] Cache.Evicts (0 ms)"], ""),
        (["[INFO] Running org.shop.CartTest"], "org.shop.CartTest"),
    ],
)
def test_a_finding_names_its_section(before, section):
    [change] = compare([*before, "pool size 4"], [*before, "pool size 8"]).changes
    assert change.section == section


def test_a_hash_that_changed_in_several_messages_is_one_finding():
    def log(commit):
        return [f"fetching {commit}", "a", f"HEAD is now at {commit[:7]}", "b", f"tagged image as {commit}"]

    [change] = compare(log("9af14eb9557dcc0e79f9ae4c"), log("41e13402b97c5492f03d77aa")).changes
    assert change.new == [1, 3, 5]


def test_small_numbers_that_change_alike_stay_apart():
    assert len(compare(["workers 4", "a", "retries 4"], ["workers 8", "a", "retries 8"]).changes) == 2


def test_an_error_that_is_repeated_about_other_files_is_one_finding():
    old = [f"compiling {name}" for name in ("net", "disk", "cache", "auth", "mail")]
    new = [each for line in old for each in (line, f"src/{line.split()[1]}.c:7: error: unknown type size")]
    report = compare(old, new)
    assert [(change.times, len(change.new)) for change in report.changes] == [(5, 5)]
    assert "src/mail.c" in str(report)


def test_an_error_is_not_paired_with_a_warning_about_another_file():
    folder = "/src/main/java/org/shop/checkout/pricing/rules"
    old = ["start", f"[WARNING] {folder}/Cart.java uses unchecked operations", *chatter(30), "end"]
    new = ["start", f"[ERROR] {folder}/Till.java cannot access Money", "  bad class file", "  wrong version", "end"]
    top = compare(old, new).changes[0]
    assert (top.kind, top.new) == ("added", [2, 3, 4])


def test_the_details_of_a_line_that_turned_into_a_failure_follow_it():
    report = compare(["a", "check totals PASSED", *chatter(30)], ["a", "check totals FAILED", "  expected 3"])
    lines = str(report).splitlines()
    failure = next(n for n, line in enumerate(lines) if line.startswith("+") and "FAILED" in line)
    assert "expected 3" in lines[failure + 2]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("checking for syntax errors ... OK", "info"),
        ("[3 of 9] Compiling Control.MonadException", "info"),
        ("adds helpful error pages", "info"),
        ("  ✓ fails on an empty cart", "info"),
        ("** (ArgumentError) no such key", "error"),
        ("app.rb:3:in `run': no method (NoMethodError)", "error"),
        ("java.lang.NullPointerException", "error"),
        ("Error while reading the index", "error"),
        ('The command "rake spec" exited with 1.', "error"),
        ('The command "rake spec" exited with 0.', "info"),
        ("sh: protoc: command not found", "error"),
    ],
)
def test_what_is_an_error(line, severity):
    assert compare(["a"], ["a", line]).changes[0].severity == severity


def test_the_cause_ranks_above_its_echoes():
    old = ["task lint SUCCESS", "a", "b", "c"]
    new = ["task lint FAILED", "a", "2 errors", "b", "error: no rule for parser.y", "c", "BUILD FAILED"]
    assert [change.new for change in compare(old, new).changes] == [[5], [1], [3], [7]]


def test_an_error_that_the_passing_run_has_too_ranks_below_a_new_one():
    old = ["ERROR mock 1 is offline", "a", "b", "c"]
    new = ["ERROR mock 1 is offline", "a", "ERROR mock 2 is offline", "b", "could not open the ledger", "c"]
    assert compare(old, new).changes[0].new == [5]


def test_the_step_that_failed_comes_first_with_its_last_words():
    old = ["$ setup", "$ lint", 'The command "lint" exited with 0.']
    new = ["$ setup", "error: no mirror, trying another", "$ lint", *chatter(40)]
    new.append('The command "lint" exited with 1.')
    top = compare(old, new).changes[0]
    assert (top.new, top.section) == (list(range(32, 45)), "lint")


def job(*lines, status=1):
    return ["$ make check", *lines, f'The command "make check" exited with {status}.']


SURVIVED = ["TypeError: the plugin is no function", *chatter(20)]


@pytest.mark.parametrize(
    "report",
    [
        ["  1 failing", "  1) the cart adds up"],
        ["Failures:", "  1) the cart adds up"],
        ["not ok 7 the cart fails when it is empty"],
        ["--- FAIL: TestCart (0.01s)"],
        ["CartTest > addsUp FAILED"],
        ["    Expected 12 to be 15."],
        ["cart.py:7:1: E302 two blank lines are needed"],
        ["[12:00:07] cart.c:7: error: unknown type size"],
        ["No output has been received in the last 10m0s"],
        ["! Undefined control sequence."],
    ],
)
def test_the_report_of_a_runner_or_a_linter_outranks_an_error_that_the_step_survived(report):
    old = job(*chatter(20), *chatter(20, "packed"), status=0)
    top = compare(old, job(*SURVIVED, *report, *chatter(20, "packed"))).changes[0]
    assert 22 + len(report) in top.new


@pytest.mark.parametrize(
    "echoes",
    [
        ["make: *** [Makefile:3: check] Error 1"],
        ["Makefile:3: recipe for target 'check' failed"],
        ["npm ERR! code ELIFECYCLE", "npm ERR! Exit status 1", "npm ERR! This is probably not a problem with npm."],
        ["rake aborted!", "Command failed with status (1)"],
    ],
)
def test_a_steps_last_words_outrank_their_echoes_and_what_it_survived(echoes):
    new = job(*SURVIVED, "the index is out of date", "See https://example.com/index", *echoes)
    top = compare(job(*chatter(20), status=0), [*new, "$ upload", "error: no report"]).changes[0]
    assert (top.summary, top.severity) == ("the index is out of date", "error")


def test_a_step_with_no_last_words_of_its_own_points_to_an_earlier_error():
    old = job(*chatter(20), *chatter(60, "packed"), status=0)
    assert compare(old, job(*SURVIVED, *chatter(60, "packed"))).changes[0].new == [2]


def test_a_count_of_failures_points_to_an_earlier_error():
    new = job(*SURVIVED, "writing the report", "3 passed, 1 failed")
    assert compare(job(*chatter(20), status=0), new).changes[0].new == [2]


def test_an_error_that_the_passing_run_had_in_other_words_is_not_the_cause():
    old = job("error: mirror alpha is down", status=0)
    top = compare(old, job("error: mirror omega is down", "the index is out of date")).changes[0]
    assert top.summary == "the index is out of date"


def test_a_command_that_the_script_prints_does_not_start_the_step():
    new = ["$ setup", "error: no mirror", *job("cart.c:7: error: unknown type size", *chatter(20), "$ cleanup")]
    assert compare(["$ setup", *job(*chatter(20), "$ cleanup", status=0)], new).changes[0].new == [4]


def test_an_error_in_one_step_takes_in_no_later_step():
    start = ["ERROR: the cache is cold", "$ lint"]
    report = compare([*start, "pool 4", *chatter(20), "size 4"], [*start, "pool 8", *chatter(20), "size 9"])
    assert [change.event for change in report.changes] == ["", ""]


def test_a_ruler_is_not_paired_with_another_line():
    old, new = (["[INFO] start", line, "[INFO] end"] for line in ("[INFO]", "[INFO] " + "-" * 60))
    assert {change.kind for change in compare(old, new).changes} == {"removed", "added"}


def test_a_long_report_opens_with_the_details_of_its_first_error():
    report = compare(["start"], ["start", *chatter(60), "--- FAIL: TestCart", "    cart.go:9: got 12"])
    assert report.changes[0].details == ["cart.go:N: got 12"]
    assert "cart.go:N: got 12" in str(report).splitlines()[2]
    assert "cart.go:N: got 12" in report.render("markdown").partition("<details>")[0]


def test_folded_lines_take_their_context_with_them():
    def log(size, token):
        jobs = [f"{line} {token}{n}{n}" if n % 4 == 0 else line for n, line in enumerate(chatter(40))]
        return [*jobs, f"pool size {size}"]

    text = str(compare(log(4, "k3Jx9QpL2vZ8"), log(8, "Tq7mW2xRb5Ny")))
    assert text.splitlines()[0].split()[:2] == ["38", "38"]


def test_a_line_that_was_written_anew_is_not_spelled_out_edit_by_edit():
    [change] = compare(["dial failed: refused"], ["now dial mail: connection refused"]).changes
    assert change.summary == "now dial mail: connection refused"


def test_a_job_that_says_it_failed_does_not_stop_early():
    report = compare([*job(status=0), *chatter(20)], job())
    assert "truncated" not in [change.kind for change in report.changes]


def test_blank_lines_of_both_logs_share_a_row():
    old, new = (open_log(f"start\n\n\npool {size}\n") for size in (4, 8))
    [hunk] = compare_logs(old, new, Config(), view=View(spare=1000)).hunks
    assert [(row.old.number, row.new.number) for row in hunk.rows] == [(n, n) for n in range(1, 5)]


def test_the_diff_of_a_comment_folds_likely_noise():
    report = compare(["mail k3Jx9QpL2vZ8", "a", "pool 4"], ["mail Tq7mW2xRb5Ny", "a", "pool 8"])
    diff = report.render("markdown").split("<details>")[1]
    assert "pool 8" in diff
    assert "mail" not in diff


def test_what_a_failed_job_never_reached_is_folded():
    report = compare(["a", *chatter(200), "clean up"], ["a", "ERROR: Job failed: exit code 1", "clean up"])
    assert "190 more lines that only the old log has" in str(report)
    assert len(report.changes[1].old) == 200


@pytest.mark.parametrize(
    ("new", "stops_early"),
    [
        (["batch 1 done", "[exit status 137]"], True),
        (["batch 1 done", "[exit status 0]"], False),
        (["batch 1 done"], True),
        (["batch 1 done", "Killed"], True),
        (["batch 1 done", "Finished early, as the queue is empty"], False),
    ],
)
def test_a_run_that_finished_does_not_stop_early(new, stops_early):
    kinds = [change.kind for change in compare([f"batch {n} done" for n in range(1, 9)], new).changes]
    assert ("truncated" in kinds) == stops_early


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("ETA: 2027-01-04 {}", "12:02:04", "13:00:00"),
        ("eta 2027-01-04 {}", "12:02:04", "13:00:00"),
        ("copying, eta {}", "4.2s", "3480.5s"),
        ("copying, {} remaining", "4.2s", "3480.5s"),
    ],
)
def test_a_forecast_is_no_slower_step(line, old, new):
    assert not compare(*(["2027-01-04 12:02:00 queued", line.format(value)] for value in (old, new))).notes


def test_a_view_with_spare_lines_holds_those_of_a_note():
    old, new = (open_log("\n".join([*chatter(50), f"built in {time}", *chatter(50)])) for time in ("0.2s", "9.5s"))
    report = compare_logs(old, new, Config(), view=View(spare=1))
    assert [(row.old.number, row.new.number) for hunk in report.hunks for row in hunk.rows] == [(51, 51)]
    assert not compare_logs(old, new, Config()).hunks


def test_ignore_frames_hides_other_frames_but_not_another_exception():
    def trace(function, error):
        return [
            "Traceback (most recent call last):",
            f'  File "a.py", line 3, in {function}',
            f"    {function}()",
            error,
        ]

    old = trace("load", "KeyError: 'a'")
    [change] = compare(old, trace("read", "KeyError: 'a'")).changes
    assert change.why == "the same exception, through other frames"
    assert not compare(old, trace("read", "KeyError: 'a'"), ignore_frames=True).changes
    assert compare(old, trace("read", "TypeError: 'a'"), ignore_frames=True).failed


def test_baselines_are_not_asked_for_when_some_were_given():
    old, new = ["built 9af14eb9557dcc0e79f9ae4c"], ["built 41e13402b97c5492f03d77aa"]
    assert "--baseline" in str(compare(old, new))
    assert "--baseline" not in str(compare(old, new, baseline=["\n".join(old)]))
