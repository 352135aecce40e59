import subprocess

import pytest


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("a - <&-", 2, "logdiff: standard input is closed\n"),
        ("comment - <&-", 2, "logdiff: standard input is closed\n"),
        ("a b >&-", 2, "logdiff: standard output is closed\n"),
        ("normalize a >&-", 2, "logdiff: standard output is closed\n"),
        ("--help >&-", 2, "logdiff: standard output is closed\n"),
        ("a b -o report <&- >&-", 1, ""),
        ("a absent 2>&-", 2, ""),
    ],
)
@pytest.mark.parametrize("in_job", ["true", ""])
def test_a_closed_stream_is_trouble_only_if_it_is_needed(command, status, said, in_job, write):
    write("a", "mode old\n")
    write("b", "mode new\n")
    done = subprocess.run(f"GITHUB_ACTIONS={in_job} logdiff {command}", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", said)
