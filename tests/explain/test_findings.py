import pytest

import logdiff


def compare(old, new, **settings):
    return logdiff.compare("\n".join(old), "\n".join(new), **settings)


def steps(count):
    return [f"step {n} fine" for n in range(count)]


def test_an_edit_with_more_words_is_one_changed_line():
    [change] = compare(["opened project Atlas for review"], ["opened project Blue Atlas for review"]).changes
    assert (change.kind, change.edits[0].new.strip()) == ("changed", "Blue")


def test_lines_that_share_only_a_header_are_not_paired(changes):
    header = "2026-06-14 18:36:30 [INFO] [task_scheduler.cc:196] "
    assert [kind for kind, _, _ in changes(header + "Building the index", header + "Quota was 80% used")] == [
        "added",
        "removed",
    ]


def test_one_more_copy_is_a_count():
    report = compare(["a", *["retry"] * 3, "b"], ["a", *["retry"] * 4, "b"])
    assert [(c.kind, c.old, c.new) for c in report.changes] == [("repeated", [2, 3, 4], [2, 3, 4, 5])]
    assert "×3 → ×4" in str(report)


def test_the_same_change_500_times_is_one_finding():
    report = compare(*([f"item {n} codec={codec}" for n in range(500)] for codec in ("zstd", "lz4")))
    [change] = report.changes
    assert (change.times, len(change.new)) == (500, 500)
    assert "×500" in str(report)
    assert len(str(report).splitlines()) < 20


def test_different_values_are_not_folded_together():
    assert len(compare(["GET /a 200", "GET /b 200"], ["GET /a 500", "GET /b 404"]).changes) == 2


def test_a_log_that_stops_early_is_one_finding():
    [change] = compare(steps(200), steps(40)).changes
    assert (change.kind, change.old) == ("truncated", list(range(41, 201)))


def test_a_traceback_is_one_finding():
    def trace(call, error):
        return [
            "Traceback (most recent call last):",
            f"    {call}()",
            *[f"  in f{n}" for n in range(20)],
            f"{error}: 'a'",
            "end",
        ]

    [change] = compare(trace("load", "KeyError"), trace("loads", "TypeError")).changes
    assert (change.new, change.severity) == ([2, 23], "error")


def ranked(**settings):
    new = steps(60)
    new[5], new[20], new[35], new[50] = "step 5 finer", "step 20 skipped", "WARNING low disk", "ERROR no disk"
    return compare([line for n, line in enumerate(steps(60)) if n not in (35, 50)], new, **settings)


def test_errors_come_first_then_outcomes_and_warnings():
    assert [(change.new, change.severity) for change in ranked().changes] == [
        ([51], "error"),
        ([21], "warning"),
        ([36], "warning"),
        ([6], "info"),
    ]


def test_a_count_of_no_errors_is_no_error():
    assert compare(["a"], ["a", "0 errors, failures: 0"]).changes[0].severity == "info"


def test_only_a_long_report_opens_with_its_top_findings():
    assert str(ranked(context=10)).startswith("Top findings\n  error")
    assert "Top findings" not in str(ranked(context=1))


@pytest.mark.parametrize(
    ("settings", "failed"),
    [
        ({}, True),
        ({"fail_on": "error"}, True),
        ({"fail_on": "never"}, False),
        ({"fail_on": "error", "accept": ["no disk"]}, False),
        ({"fail_on": "warning", "accept": ["no disk"]}, True),
        ({"accept": ["disk", "step"]}, False),
    ],
)
def test_what_fails(settings, failed):
    report = ranked(**settings)
    assert (len(report.changes), report.failed) == (4, failed)


def test_accepting_one_line_does_not_accept_its_neighbour():
    assert compare(["a"], ["a", "cache warmed", "quota gone"], accept=["cache"]).failed


def test_a_report_full_of_noise_points_to_reruns():
    assert "--baseline" in str(compare(*([f"item {n} seq {n * k % 11 + 20}" for n in range(1, 20)] for k in (3, 5))))


def test_a_slower_step_is_a_note_and_no_change():
    report = compare(["checked in 0.17 seconds"], ["checked in 1m 3s"])
    assert ([note[:5] for note in report.notes], report.failed) == ([("duration", [1], [1], 0.17, 63)], False)
    assert compare(["checked in 0.17s"], ["checked in 3.4s"], fail_on="slowdown").failed


def test_a_gap_between_timestamps_is_a_note():
    old = ["2026-06-14 23:59:50 start", "  detail", "2026-06-14 23:59:52 built"]
    [note] = compare(old, ["2026-06-15 23:59:50 start", "  detail", "2026-06-16 00:01:20 built"]).notes
    assert note[:5] == ("gap", [1, 3], [1, 3], 2, 90)


@pytest.mark.parametrize(("old", "new"), [("0.8s", "2.7s"), ("2ms", "900ms"), ("60s", "150s"), ("90s", "1s")])
def test_the_usual_wobble_is_no_note(old, new):
    assert not compare([f"done in {old}"], [f"done in {new}"]).notes
