"""What a few runs share by luck is not held against the next, and a change beside it is still found."""

import random
import string

import pytest

import logdiff


def reported(runs, new, **options):
    return logdiff.compare(runs[0], new, baseline=runs[1:], **options).changes


def log(*lines):
    return "".join(f"{line}\n" for line in lines)


def served(*paths, last=("flush the cache", "close the store")):
    return log("boot", *(f"INFO served GET /{path} to a client" for path in paths), *last)


SERVED = [served("ping", *paths) for paths in (["books", "loans"], ["loans", "books"], ["books", "loans"])]


def test_a_line_that_is_like_those_that_race_may_race_too():
    assert not reported(SERVED, served("books", "ping", "loans"))


def test_other_lines_keep_their_order_beside_a_race():
    (change,) = reported(SERVED, served("ping", "books", "loans", last=("close the store", "flush the cache")))
    assert change.kind == "moved"


def test_lines_that_race_are_not_paired_by_their_place():
    def run(order, delay=40):
        return log("up", *(f"stored image {n} of {n * 100} bytes" for n in order), f"retry delay {delay}", "down")

    runs = [run(order) for order in ([1, 2, 3, 4, 5, 6], [2, 1, 3, 5, 4, 6], [1, 3, 2, 4, 6, 5])]
    (change,) = reported(runs, run([1, 2, 4, 3, 5, 6], delay=60))
    assert change.edits[0][:2] == ("40", "60")


def answered(*threads):
    return log(*(f"dns[{thread}] answered {name}" for thread, name in zip(threads, ("api", "db", "mail"), strict=True)))


@pytest.mark.parametrize(("threads", "differs"), [((0, 1, 1), False), ((0, 1, 7), True)])
def test_a_column_that_is_dealt_among_messages_is_so_under_all(threads, differs):
    runs = [answered(0, 1, 0), answered(1, 0, 0), answered(1, 1, 0)]
    assert bool(reported(runs, answered(*threads))) == differs


def test_a_code_is_not_dealt():
    def run(*codes):
        return log(*(f"exit={code} job {name}" for code, name in zip(codes, ("api", "db", "mail"), strict=True)))

    assert reported([run(0, 1, 0), run(1, 0, 0), run(0, 1, 0)], run(0, 1, 1))


def requests(seed, last="done"):
    chance = random.Random(seed)
    tokens = ["".join(chance.choices(string.ascii_letters + string.digits + "-_", k=12)) for _ in range(40)]
    return log(*(f"INFO [{token}] {step} order {n}" for n, token in enumerate(tokens) for step in ("open", last)))


@pytest.mark.parametrize("seed", range(1, 9))
def test_a_token_that_rules_miss_is_known_by_its_field(seed):
    assert not logdiff.compare(requests(0), requests(seed)).changes


def test_a_word_in_a_field_of_tokens_is_a_change():
    new = requests(1).split("\n")
    new[6] = "INFO [unauthorized] open order 3"
    assert [change.new for change in logdiff.compare(requests(0), "\n".join(new)).changes] == [[7]]


def test_an_edit_never_shows_what_reruns_masked():
    runs = [f"lease {name} is held by the indexer\n" for name in ("kq1v", "m7pa", "tb3e")]
    assert [edit[:2] for edit in reported(runs, "lease h9ud is lost by the indexer\n")[0].edits] == [("held", "lost")]
    assert reported(runs, "lease - is lost by the indexer\n")[0].edits[0].old.startswith("kq1v")


def test_a_time_that_jitters_may_stall():
    runs = [f"phase took until {time}\n" for time in ("0.001094", "0.001410", "0.000985")]
    assert not reported(runs, "phase took until 0.010565\n")
    assert reported(runs, "phase took until 0.910565\n")


def test_rows_of_statistics_are_not_tied_by_chance():
    def run(a, b, c, d, total):
        return log(f"search {a} {b} {c} {d}", f"overall {a + 1} {b + 1} {c + 1} {total}")

    runs = [run(51, 61, 71, 181, 181), run(53, 64, 75, 190, 190), run(55, 62, 73, 186, 186)]
    assert not reported(runs, run(52, 63, 72, 183, 188))


def slowest(*tests):
    return log("slowest:", *(f"0.{90 - n}s call test_{name}" for n, name in enumerate(tests)), "done")


def test_the_last_place_among_the_slowest_falls_to_chance():
    runs = [slowest("hash", "load", "save", last) for last in ("add", "empty[cart]", "add")]
    new = slowest("hash", "load", "save", "odd")
    assert not reported(runs, new)
    assert {change.likely_noise for change in reported(runs[:1], new)} == {True}


def test_a_line_with_copies_is_reported_beside_its_neighbours():
    start, end = ["Randomized with seed 41", "skipped: unicode", "", "at suite.php"], ["end of the report"]
    new = [start[0], "broken: snake case", "", "at suite.php", *start[1:], *end]
    changes = logdiff.compare(log(*start, *end), log(*new)).changes
    assert sorted(line for change in changes for line in change.new) == [2, 4]


def test_a_long_header_makes_no_lines_alike():
    def run(*events):
        return log(*(f'{{"app":"shop","env":"test","level":"info","logger":"main","msg":"{e}"}}' for e in events))

    jobs, steps = ["mail sent", "image stored"], ["begin to stop", "flush the cache", "close every store", "bye now"]
    runs = [run(*order, *steps) for order in (jobs, jobs[::-1], jobs)]
    assert reported(runs, run(*jobs, steps[0], steps[2], steps[1], steps[3]))


def test_a_wait_that_every_run_shares_counts_when_it_stops_being_round():
    assert reported(3 * ["busy, next try in 40ms\n"], "busy, next try in 81ms\n")


def test_a_random_number_may_look_like_a_time():
    runs = [f'boundary="=={number}=="\n' for number in (4913061337246714133, 8878451094535265669, 5046812518298240806)]
    assert not reported(runs, 'boundary="==1580647510211697061=="\n')


@pytest.mark.parametrize(
    "lines",
    [
        ["created bucket brave-otter", "created bucket calm-heron", "created bucket odd-lynx"],
        ["note brave-otter calm", "note calm-heron odd", "note odd-lynx big"],
        ["flags {a b c}", "flags {c a b}", "flags {b c a}"],
        ["ann is away", "bob and cy are away", "nobody came"],
    ],
)
@pytest.mark.parametrize("old_runs", [1, 3])
def test_a_new_line_counts_although_no_two_new_runs_word_it_alike(lines, old_runs):
    news = [log("start", "load the config", line, "flush", "stop") for line in lines]
    [change] = reported([log("start", "load the config", "flush", "stop")] * old_runs, news[0], reruns=news[1:])
    assert (change.kind, change.new) == ("added", [3])


@pytest.mark.parametrize(
    ("template", "seen", "usual", "news"),
    [
        ("serving on 127.0.0.1:{}", [24415, 29356, 27738], 22819, 80),
        ("factory starting on {}", [59959, 56237, 59765], 34907, 8080),
        ("project-code: {}", ["4440be8c7ed8a997", "40098364e81673d0", "cceb6bb88e049327"], "92f7fe588c07d63f", "none"),
        ("cluster {} is up", ["idaho-gee-west-ohio", "two-alabama-fruit-fox"], "mockingbird-twelve-sink-texas", "ok"),
    ],
)
def test_a_value_that_is_drawn_anew_may_lie_far_from_those_seen(template, seen, usual, news):
    runs = [log("boot", template.format(value), "stop") for value in seen]
    assert not reported(runs, log("boot", template.format(usual), "stop"))
    assert reported(runs, log("boot", template.format(news), "stop"))


def test_a_coarse_decimal_that_some_new_run_rounds_otherwise_is_no_change():
    steady, other = log("solved", "spent on pivots: 0.01"), log("solved", "spent on pivots: 0.02")
    assert not reported([steady] * 3, steady, reruns=[other, steady])
    assert reported([steady] * 3, other, reruns=[other, other])


def test_a_token_that_every_run_has_counts_among_others_that_vary():
    def run(*ids):
        return log(*(f" ---> {id}" for id in ids), "built")

    runs = [run("3e9a71c05bd2", "83390d0d3837"), run("3e9a71c05bd2", "35300f935d81")]
    assert not reported(runs, run("3e9a71c05bd2", "70f42a96a225"))
    assert [change.new for change in reported(runs, run("f6b28d40a1e7", "70f42a96a225"))] == [[1]]


def test_the_words_before_a_random_suffix_count():
    runs = [log("boot", f"scheduled on worker-gpu-{suffix}") for suffix in ("8xdjj", "cr6kb", "5u2tb")]
    assert not reported(runs, log("boot", "scheduled on worker-gpu-2j23g"))
    assert reported(runs, log("boot", "scheduled on worker-cpu-2j23g"))


def test_a_racing_line_may_not_cross_a_point_that_none_crossed():
    def run(*steps):
        return log("snapshot begin", *(f"flushed table {step}" if step else "snapshot sealed" for step in steps), "bye")

    runs = [run(*tables, "") for tables in (["ab", "cd", "ef"], ["cd", "ab", "ef"], ["ef", "cd", "ab"])]
    assert not reported(runs, run("cd", "ef", "ab", ""))
    assert [change.kind for change in reported(runs, run("cd", "ab", "", "ef"))] == ["moved"]
