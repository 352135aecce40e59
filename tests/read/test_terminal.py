import json

import pytest

import logdiff

LINES = ["make all", "", "  cc a.c", "2026-06-14 18:36:30 done"]
STAMP = "2026-06-14T18:36:30"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda line: f"{STAMP}.1234567Z {line}",
        lambda line: f"build\tUNKNOWN STEP\t\ufeff{STAMP}.1234567Z {line}",
        lambda line: f"{STAMP}.123456Z 01O {line}",
        lambda line: f"[{STAMP}.123Z] {line}",
        lambda line: f"\x1b[8mha:////4JZb+A==\x1b[0m{line}",
        lambda line: f"\x1b_bk;t=1729032357206\x07{line}\r",
        lambda line: f"travis_time:start:17e475e8\r\x1b[0K{line}\r",
        lambda line: f"{STAMP}.123456789Z {line}",
        lambda line: f"{STAMP}.123456789+02:00 stderr F {line}",
        lambda line: json.dumps({"log": line + "\n", "stream": "stdout", "time": f"{STAMP}.12345Z"}),
    ],
    ids=["actions", "gh", "gitlab", "jenkins", "jenkins-note", "buildkite", "travis", "docker", "cri", "docker-json"],
)
def test_a_ci_log_equals_the_local_one(wrap):
    wrapped = logdiff.normalize("".join(wrap(line) + "\n" for line in LINES))
    assert wrapped.replace("\n\n", "\n") == "make all\n  cc a.c\n<TIMESTAMP> done\n"


def test_pieces_of_a_line_are_joined_and_numbers_stay_true(changes):
    cri = [f"{STAMP}.1Z stdout P make ", f"{STAMP}.2Z stdout F all", f"{STAMP}.3Z stdout F exit 1"]
    gitlab = [f"{STAMP}.100000Z 01O make ", f"{STAMP}.200000Z 01O+all", f"{STAMP}.300000Z 01O exit 1"]
    assert changes(["make all", "exit 0"], cri) == changes(["make all", "exit 0"], gitlab) == [("changed", [2], [3])]


def test_section_markers_add_no_lines(changes):
    marked = "section_start:1700000000:build\r\x1b[0K\nmake all\nok\nsection_end:1700000009:build\r\x1b[0K\n"
    assert changes("make all\nok\n", marked) == []
    assert changes("make all\nno\n", marked)[-1][2] == [3]


def test_a_trimmed_fraction_is_still_a_runners_timestamp():
    assert logdiff.normalize(f"{STAMP}.123456789Z a\n{STAMP}.1234Z b\n") == "a\nb\n"


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("get 10%\rget 55%\rget 100%", "get 100%"),
        ("file 1 of 3\rfile 2 of 3\rdone", "done"),
        ("wait |\b/\b-\bok", "wait ok"),
        ("* adds\r* adds (ok)", "* adds (ok)"),
        ("get 10%\rwarning: disk 99% full\rget 100%", "warning: disk 99% full\rget 100%"),
        ("switching mirror\rget 100%", "switching mirror\rget 100%"),
    ],
)
def test_text_before_a_carriage_return_goes_only_if_it_is_progress(line, left):
    assert logdiff.normalize(line + "\n") == left + "\n"


def test_what_was_dropped_is_counted():
    assert logdiff.compare("get 1%\rget 100%\n##[endgroup]\n", "get 100%\n").old.dropped == 2
