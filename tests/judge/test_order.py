"""An order that the program decides is told from a race by what else moved."""

import logdiff


def log(*lines):
    return "".join(f"{line}\n" for line in lines)


def migration(*names):
    return log(
        *(f"pending {name}" for name in names),
        "taking the lock",
        "reading the history",
        *(line for name in names for line in (f"applying {name}", f"marking {name} as applied")),
        "giving up the lock",
        "listing what is there",
        *(f"present {name}" for name in names),
    )


def test_two_names_that_trade_places_throughout_are_a_clear_change():
    report = logdiff.compare(migration("users", "audit", "tags"), migration("users", "tags", "audit"))
    assert [(change.kind, change.likely_noise) for change in report.changes] == [("moved", False)] * len(report.changes)
    assert sorted(line for change in report.changes for line in change.old) == [2, 3, 8, 9, 10, 11, 15, 16]


def test_other_names_in_each_place_are_likely_a_race():
    old = migration("users", "audit", "tags")
    new = old.replace("pending users\npending audit", "pending audit\npending users")
    new = new.replace("present audit\npresent tags", "present tags\npresent audit")
    assert {change.likely_noise for change in logdiff.compare(old, new).changes} == {True}


def test_both_of_two_equal_blocks_that_swap_are_shown():
    strip, sign = ["strip the binary", "removed the symbols"], ["sign the release", "wrote the signature"]
    [change] = logdiff.compare(log("build", *strip, *sign, "ship"), log("build", *sign, *strip, "ship")).changes
    assert (change.kind, change.old, change.likely_noise) == ("moved", [2, 3, 4, 5], False)


def test_two_steps_of_one_job_that_swap_are_a_clear_change():
    def run(*steps):
        return log(*(f"09:14:0{n} {step} message 41" for n, step in enumerate(["received", *steps, "released"])))

    [change] = logdiff.compare(run("stored", "confirmed"), run("confirmed", "stored")).changes
    assert (change.kind, change.likely_noise) == ("moved", False)
