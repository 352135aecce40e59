import random
import string

import pytest

STEADY = [f"INFO {text} {n}" for n in range(300) for text in ("served page", "job finished in slot", "tick")]


def told(report):
    return [(change.kind, change.summary.partition(": ")[0], change.likely_noise) for change in report.changes]


def names(number, seed):
    chance = random.Random(seed)
    return ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(number)]


def test_a_deploy_gives_each_change_once_and_errors_first(by_message, service):
    new = service(6000, 1, deployed=True)
    report = by_message(service(5000, 0), new)
    assert [(change.kind, change.severity) for change in report.changes] == [
        *(("changed", "error"), ("added", "error"), ("repeated", "warning"), ("changed", "info"), ("removed", "info"))
    ]
    status, locked, pool, cache, prices = report.changes
    assert status.summary.startswith("status=503 is new")
    assert status.edits == [("200", "503", "status")]
    assert cache.summary.startswith("cache=miss went from 3.7% to 60%")
    assert locked.times == new.count("is locked")
    assert all("pool exhausted" in new.splitlines()[number - 1] for number in pool.new)
    assert len(prices.old) == len(prices.old_text) == 20 < prices.times
    [note] = report.notes
    assert (note.kind, note.old_seconds, note.new_seconds) == ("median", 0.0045, 0.018)


def test_two_samples_of_one_mix_give_no_clear_finding_in_19_of_20_seeds(by_message, service):
    def sample(seed):
        chance = random.Random(seed)
        rare = [f"INFO the {name} {name[::-1]} task ran\n" for name in names(60, 0)]
        tail = chance.choices(rare, [1 / rank for rank in range(1, 61)], k=150)
        return service(chance.randrange(1500, 2500), seed) + "".join(tail)

    reports = [by_message(sample(seed), sample(seed + 100)) for seed in range(20)]
    assert sum(not report.notes and all(c.likely_noise for c in report.changes) for report in reports) >= 19


@pytest.mark.parametrize(("level", "is_noise"), [("INFO", True), ("WARN", False), ("ERROR", False)])
def test_a_rare_message_is_likely_noise_unless_it_is_alarming(by_message, level, is_noise):
    more = [*STEADY, f"{level} index rebuilt"]
    assert told(by_message(STEADY, more)) == [("added", "new (0 → 1)", is_noise)]
    assert told(by_message(more, STEADY)) == [("removed", "gone (1 → 0)", is_noise)]


def test_more_traffic_is_no_change_and_a_flood_is_one(by_message):
    assert told(by_message(STEADY, STEADY * 4)) == []
    flood = by_message([*STEADY, *["INFO polling"] * 100], [*STEADY, *["INFO polling"] * 5000])
    assert told(flood) == [("repeated", "50 times as frequent (100 → 5,000)", False)]


def test_the_spread_of_baselines_sets_the_bar(by_message):
    def run(polls):
        return [*STEADY, *["INFO polling"] * polls]

    assert len(by_message(run(100), run(300), [run(95), run(110)]).changes) == 1
    assert told(by_message(run(100), run(300), [run(30), run(220)])) == []
    assert told(by_message(STEADY, run(50), [run(45)])) == []


def test_a_message_that_only_a_rerun_has_names_it(by_message):
    [change] = by_message(STEADY, STEADY, reruns=[[*STEADY, "ERROR out of disk"]]).changes
    assert (change.kind, change.rerun, change.new) == ("added", "rerun 1", [901])


@pytest.mark.parametrize(
    "form", ["user {} signed in", "{} signed in", "login ok for {}", '{{"who": "{}", "op": "in"}}']
)
@pytest.mark.parametrize("number", [8, 3000])
def test_names_are_fields(by_message, form, number):
    old, new = ([form.format(name) for name in names(number, seed)] * (3000 // number) for seed in (1, 2))
    assert all(change.likely_noise for change in by_message(old, new).changes)


@pytest.mark.parametrize(("usual", "other"), [("INFO", "ERROR"), ("result=ok", "result=failed"), ("I", "E")])
def test_a_level_or_an_outcome_is_no_field(by_message, usual, other):
    old = [f"{usual} sync for {name}" for name in names(100, 1)]
    new = [*old, *(f"{other} sync for {name}" for name in names(30, 2))]
    assert told(by_message(old, new)) == [("added", "new (0 → 30)", False)]


def test_each_variant_of_a_new_message_has_an_example(by_message):
    [change] = by_message(STEADY, [*STEADY, *["WARN queue mail is full"] * 90, "WARN queue print is full"]).changes
    assert change.times == 91
    assert len(change.new) == 20
    assert 991 in change.new


def test_a_traceback_is_one_finding(by_message):
    crash = [
        "ERROR lost it",
        "Traceback (most recent call last):",
        '  File "a.py", line 3, in f',
        "    g()",
        "KeyError: 7",
    ]
    [change] = by_message(STEADY, [*STEADY, *crash * 3]).changes
    assert (change.times, change.severity, change.new[:5]) == (3, "error", [901, 902, 903, 904, 905])


def test_a_slower_tail_is_a_note_and_only_a_slowdown_fails(by_message):
    def run(slow):
        return [f"INFO query took {(900 if n % 100 < slow else 11) + n % 7}.5ms" for n in range(2000)]

    slower, faster = by_message(run(0), run(8), fail_on="slowdown"), by_message(run(8), run(0), fail_on="slowdown")
    assert [note.kind for note in (*slower.notes, *faster.notes)] == ["tail", "tail"]
    assert slower.failed
    assert not slower.changes
    assert not faster.failed


def test_rules_and_accept_apply(by_message):
    new = [*STEADY, *["DEBUG probe"] * 50, *["INFO warmed up"] * 50]
    report = by_message(STEADY, new, rules=[{"pattern": "^DEBUG", "action": "drop"}], accept=["warmed"])
    assert [change.accepted for change in report.changes] == [True]
    assert report.new.dropped == 50
    assert not report.failed


def test_an_empty_side(by_message):
    assert told(by_message("", "")) == []
    assert told(by_message("", "a b\n")) == [("added", "new (0 → 1)", False)]
    assert told(by_message("a b\n", "")) == [("removed", "gone (1 → 0)", False)]


@pytest.mark.parametrize("form", ["level=info event={} n=1", '{{"event": "{}"}}'])
def test_the_name_of_an_event_is_no_field(by_message, form):
    old = [form.format(name) for name in names(250, 1)] * 3
    assert told(by_message(old, [*old, *[form.format("sold_out")] * 40])) == [("added", "new (0 → 40)", False)]


def test_a_rare_message_that_differs_from_others_in_one_word_is_listed(by_message):
    old = [*STEADY, *(f"INFO action {word} done" for word in ("boot", "halt", "wait", "mount", "probe", "scan"))]
    [change] = by_message(old, [*old, "INFO action wipe done"]).changes
    assert change.new_text == ["INFO action wipe done"]


def test_a_clock_without_padding_makes_no_new_message(by_message):
    old, new = ([f"20260301-22:15:35:{ms}|steps|counted {ms}" for ms in span] for span in (range(99), range(100, 199)))
    assert told(by_message(old, new)) == []
