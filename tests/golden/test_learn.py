"""`pytest --logdiff-learn` takes a run as a rerun of the golden files."""

import json

import pytest

TEST = """
import json, pathlib, pytest
LOGS = json.loads(pathlib.Path("logs.json").read_text())

@pytest.mark.parametrize("name", LOGS)
def test_log(golden_log, name):
    golden_log.check(LOGS[name], name=name)
"""
START, END = "2031-03-04 10:00:00 INFO starting\n", "INFO closing the pool\nINFO done\n"
NOISE = {
    "name": ["lease kqzvwb holds 4 slots\n", "lease xjmrtp holds 4 slots\n", "lease bwnzqd holds 4 slots\n"],
    "count": ["queue holds 1040 items\n", "queue holds 1013 items\n", "queue holds 1051 items\n"],
    "order": ["cache is warm\nlistening now\n", "listening now\ncache is warm\n", "cache is warm\nlistening now\n"],
}
CHANGES = {
    "outcome": ["job seven passed\n", "job seven failed\n"],
    "level": ["INFO disk is at the mark\n", "WARNING disk is at the mark\n"],
    "status": ["request gave status 200\n", "request gave status 500\n"],
    "code": ["request gave status 200\n", "request gave status 404\n"],
    "exit": ["child exited with code 0\n", "child exited with code 139\n"],
    "failures": ["ran all, with 0 errors\n", "ran all, with 3 errors\n"],
    "error": ["", "ERROR lost the database\n"],
    "lost": ["receipt was sent\n", ""],
    "added": ["", "receipt was sent\n"],
}


@pytest.fixture
def run_with(pytester, run):
    def run_with(cases, index, *options):
        pytester.makepyfile(test_logs=TEST)
        logs = {name: START + texts[index] + END for name, texts in cases.items()}
        (pytester.path / "logs.json").write_text(json.dumps(logs))
        return run(*options)

    return run_with


def test_what_varies_is_learned_and_the_rest_of_its_line_still_counts(run_with, goldens):
    run_with(NOISE, 0, "--logdiff-update")
    run_with(NOISE, 1, "--logdiff-learn").assert_outcomes(passed=3)
    assert "lease <VAR> holds 4 slots" in "".join(goldens().values())
    run_with(NOISE, 2).assert_outcomes(passed=3)
    changed = {"name": ["lease bwnzqd holds 5 slots\n"], "count": ["queue holds 10 items\n"]}
    run_with(changed, 0).assert_outcomes(failed=2)


def test_anything_else_still_fails_and_is_not_written(run_with, goldens):
    run_with(CHANGES, 0, "--logdiff-update")
    before = goldens()
    done = run_with(CHANGES, 1, "--logdiff-learn")
    assert goldens() == before
    done.assert_outcomes(failed=len(CHANGES))


def test_noise_beside_a_change_is_learned_alone(run_with, goldens):
    both = {"both": [noise + change for noise, change in zip(NOISE["name"], CHANGES["outcome"], strict=False)]}
    run_with(both, 0, "--logdiff-learn").assert_outcomes(failed=1)
    assert not goldens()
    run_with(both, 0, "--logdiff-update")
    run_with(both, 1, "--logdiff-learn").assert_outcomes(failed=1)
    assert "lease <VAR> holds 4 slots\njob seven passed\n" in "".join(goldens().values())
    assert run_with(both, 1, "--logdiff-learn", "--logdiff-update").ret == pytest.ExitCode.USAGE_ERROR
