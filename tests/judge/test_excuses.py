"""A changed line is likely noise only if chance accounts for each word in which it differs."""

import pytest

import logdiff


def log(*lines):
    return "".join(f"{line}\n" for line in lines)


def verdicts(old, new):
    return {"likely" if change.likely_noise else "clear" for change in logdiff.compare(old, new).changes}


def clear_lines(old, new):
    return [line for change in logdiff.compare(old, new).clear_changes for line in change.new]


def dealt(workers, races=True, results=("ok",) * 4):
    checks = zip(workers, ["parse", "merge", "round", "split"], results, strict=True)
    jobs = ["north", "south", "east", "west"] if workers[0] == 1 or not races else ["south", "north", "west", "east"]
    return log(
        *(f"{{{worker}}} checks.test_{name}_of_a_basket {result}" for worker, name, result in checks),
        *(line for job in jobs for line in [f"woke the {job} office"]),
    )


def test_numbers_that_fell_to_other_lines_among_races_are_likely_noise():
    assert verdicts(dealt([1, 2, 3, 1]), dealt([2, 3, 1, 1])) == {"likely"}


def test_the_same_numbers_count_where_nothing_races():
    assert clear_lines(dealt([1, 2, 3, 1], races=False), dealt([2, 3, 1, 1], races=False)) == [1, 2, 3]


def test_two_lines_that_trade_a_value_count():
    assert sorted(clear_lines(dealt([1, 2, 3, 1]), dealt([2, 1, 3, 1]))) == [1, 2]


def test_a_value_that_no_other_line_lost_counts():
    assert clear_lines(dealt([1, 2, 3, 1]), dealt([2, 3, 1, 9])) == [4]


def test_a_failure_that_falls_to_another_worker_counts():
    results = ("ok", "ok", "FAILED", "ok")
    assert clear_lines(dealt([1, 2, 3, 1], results=results), dealt([2, 3, 1, 1], results=results)) == [3]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ('{"openStoreMillis":368,"msg":"up"}', '{"openStoreMillis":284,"msg":"up"}', "likely"),
        ("mapped the reads, 0.057 real sec", "mapped the reads, 0.061 real sec", "likely"),
        ("linger_ms=20", "linger_ms=50", "clear"),
        ("timeout_ms=37", "timeout_ms=91", "clear"),
        ('{"openStoreMillis":368,"rows":7}', '{"openStoreMillis":284,"rows":8}', "clear"),
        ("made /srv/g.kQ3zXp/keys/8BC191B134F217EA.rev", "made /srv/g.VLEZQS/keys/730E8233285D68FD.rev", "likely"),
        ("made /srv/g.kQ3zXp/keys/8BC191B134F217EA.rev", "made /srv/g.VLEZQS/keys/730E8233285D68FD.pem", "clear"),
        ("made /srv/g.kQ3zXp/8BC191B134F217EA in bay-5", "made /srv/g.VLEZQS/730E8233285D68FD in bay-7", "clear"),
        ("state in ./state1512996538", "state in ./state9417883765", "likely"),
        ("lease 334b6b42-783d taken", "lease cfb1ca09-ff9e taken", "likely"),
    ],
)
def test_each_word_needs_its_excuse(old, new, verdict):
    assert verdicts(log(old), log(new)) == {verdict}


def test_a_label_of_the_header_is_one_wherever_else_it_stands():
    def run(pid):
        steps = ["starting", "reading the config", "joining the ring", "taking work", "draining", "leaving the ring"]
        return log(*(f"INFO [{pid}] {step}" for step in steps), f"INFO [{pid}] this node is known as n-{pid}")

    assert not verdicts(run(21081), run(21205))


def test_a_column_in_leading_brackets_is_of_the_header():
    def run(*times):
        steps = [
            "index::{}] collected",
            "index::{}] sorted",
            "main::{}] loaded",
            "main::{}] mapped",
        ]
        return log(*("[M::" + step.format(time) for step, time in zip(steps, times, strict=True)))

    assert "clear" not in verdicts(run(0.005, 0.012, 0.007, 0.019), run(0.009, 0.021, 0.008, 0.031))
