"""Values that one pair of logs, or a few reruns, show to be chosen by a person or drawn by chance."""

import hashlib
import random
import uuid
from datetime import datetime
from pathlib import Path

import pytest

import logdiff


def verdict(old, new, runs=1, **options):
    changes = logdiff.compare(old, new, baseline=[old] * (runs - 1), **options).changes
    return "noise" if not changes else "likely" if all(change.likely_noise for change in changes) else "clear"


def lines(template, *values):
    return "".join(template.format(value) + "\n" for value in values)


@pytest.mark.parametrize(
    ("template", "old", "new", "expected"),
    [
        ("pausing {} ms", 40, 65, "clear"),
        ("injecting {}ms of lag", 120, 340, "clear"),
        ("Memory: {} MiB", "512.00", "768.00", "clear"),
        ("heap used {} KB", 12980, 12350, "noise"),
        ("metrics on port {}", 39100, 39200, "clear"),
        ("upstream 127.0.0.1:{}", 52310, 52320, "clear"),
        ("upstream 127.0.0.1:{}", 52310, 52324, "noise"),
        ("lease granted for {}", "00:00:20", "00:01:30", "clear"),
        ("lease granted for {}", "00:15:00", "00:00:20", "clear"),
        ("copy over, {} in all", "00:00:20", "00:00:23", "noise"),
        ("waiting between polls {} ms", 15, 40, "clear"),
        ("waiting reader returned {} ms", 15, 40, "noise"),
        ("tid={} job started", "4w0", "53s", "noise"),
        ("disk: {} left", "41.7g", "41.9g", "likely"),
        ("no reply after {}s, giving up", "0.150", "0.200", "clear"),
        ("no reply after {}s, giving up", "0.150", "0.163", "noise"),
        ("database ready after {}s", "5", "12", "noise"),
        ("stream closed after {}s", "5", "12", "noise"),
        ("client 127.0.0.1 {} connected", 44318, 56558, "noise"),
        ("request_id={} ok", "ab12cd34ef56", "anonymous", "clear"),
        (
            "X-Amzn-Trace-Id: Root=1-{}",
            "67891233-abcdef012345678912345678",
            "67891a41-0f1e2d3c4b5a697887a6b5c4",
            "noise",
        ),
        ("spool /tmp/spool20270102-12191-{}", "ckfytb", "nwu824", "noise"),
        ("sent {} bytes/sec", "431,954.00", "431,912.00", "noise"),
        ("[main (root-commit) {}] start", "474e282", "d35aab7", "likely"),
        ("stored seconds={}", "0.0", "0.001", "noise"),
        ("connect={} total=0.230429", "0.007076", "0.005441", "likely"),
        ("loss={} lr=0.001000", "0.693147", "0.412873", "clear"),
        ("Randomized with seed 41\n{}", "..F...*..", ".*....F..", "noise"),
        ("Randomized with seed 41\n{}", "..F......", ".F....F..", "clear"),
    ],
)
def test_one_pair(template, old, new, expected):
    assert verdict(lines(template, old), lines(template, new)) == expected


@pytest.mark.parametrize(
    ("template", "old", "new", "expected"),
    [
        ("jitter {}ms applied", 15, 35, "clear"),
        ("bandwidth {} MB/s", 2.5, 1.5, "clear"),
        ("scheduled in {}s", 90, 45, "clear"),
        ("indexed in {}ms", 12, 31, "noise"),
        ("GET / {}ms", 3, 8, "noise"),
    ],
)
def test_an_amount_that_three_runs_share(template, old, new, expected):
    assert verdict(lines(template, old), lines(template, new), runs=3) == expected


def test_a_port_among_configured_ones_is_configured():
    template = "opening 127.0.0.1:{}"
    assert verdict(lines(template, 8080, 41873), lines(template, 8080, 42519)) == "clear"


def uuids(seed):
    chance = random.Random(seed)
    return [uuid.UUID(int=chance.getrandbits(128), version=4).hex for _ in range(3)]


def jobs(first, second, third, deleted):
    return lines("GET /jobs/{}", first, second, third) + f"DELETE /jobs/{deleted}\n"


def test_uuids_without_dashes_are_objects():
    old, new = uuids(1), uuids(2)
    assert verdict(jobs(*old, old[0]), jobs(*new, new[0])) == "noise"
    assert verdict(jobs(*old, old[0]), jobs(*new, new[1])) == "clear"
    assert verdict(jobs(*old, old[0]), jobs(*new, new[0]), runs=3) == "clear"


def test_hashes_are_no_uuids():
    old, new = ([hashlib.md5(f"{run}{n}".encode()).hexdigest() for n in range(99)] for run in "ab")
    (change,) = logdiff.compare(lines("GET /blobs/{}", *old), lines("GET /blobs/{}", *new)).changes
    assert len(change.new) == 99


def test_an_id_of_the_run_is_likely_noise_and_a_name_is_not():
    def run(name):
        return lines(f"msg={{}} log={name}", "start", "listen", "stop")

    assert verdict(run("17_BAQTG000"), run("17_BAY80000")) == "likely"
    assert verdict(run("resnet50"), run("resnet18")) == "clear"


def test_a_pool_may_deal_its_total_in_other_shares():
    def run(order, *shares):
        return lines("stored image {}", *order) + "joining\n" + lines("a worker did {} jobs", *shares)

    assert verdict(run([1, 2, 3, 4, 5, 6, 7], 3, 4), run([2, 1, 3, 4, 5, 7, 6], 2, 5)) == "likely"
    assert verdict(run([1, 2, 3, 4, 5, 6, 7], 3, 4), run([2, 1, 3, 4, 5, 7, 6], 3, 5)) == "clear"


def test_requests_of_one_kind_may_have_raced():
    template = "18:36:30 served the book {} to a reader"
    assert verdict(lines(template, "a", "b", "c"), lines(template, "a", "c", "b")) == "likely"


def test_a_tolerance_for_one_field_leaves_the_others_likely_noise(write):
    write("logdiff.toml", "[[rule]]\npattern = 'kept (\\d+)'\ntolerance = '10%'\n")
    assert verdict("kept 100\nsalt 9f3ac1d27b\n", "kept 101\nsalt 04be77c9e1\n") == "likely"


def test_a_request_keeps_its_order_whatever_other_ids_its_lines_have():
    def run(seed, swapped=None):
        chance = random.Random(seed)
        for order in range(6):
            key, request = (uuid.UUID(int=chance.getrandbits(128)) for _ in range(2))
            steps = [f"priced {order} key={key}", f"finished {order}"][:: -1 if order == swapped else 1]
            yield from (f"{step} request_id={request}\n" for step in (f"started {order}", *steps))

    assert verdict("".join(run(1)), "".join(run(2, swapped=3))) == "clear"


def test_coarse_times_that_agreed_by_chance_need_not_agree_again():
    def run(first, second):
        return f"[PASS] push ({first}s)\n[PASS] pop ({second}s)\n"

    olds = [run(time, time) for time in ("0.00", "0.01", "0.02")]
    assert not logdiff.compare(olds[0], run("0.01", "0.02"), baseline=olds[1:]).changes


def test_a_number_that_moved_a_little_ranks_below_a_new_word():
    old, new = "sent 1904 bytes\nhello\nmode is fast\n", "sent 1861 bytes\nhello\nmode is safe\n"
    assert [change.new for change in logdiff.compare(old, new).changes] == [[3], [1]]


@pytest.mark.parametrize("port", [52310, 52300])
def test_a_servers_round_port_counts_beside_those_of_its_clients(port):
    log = "serving http://127.0.0.1:{}\nclient 127.0.0.1:{} came\n".format
    assert [change.new for change in logdiff.compare(log(port, 40118), log(52420, 57732)).changes] == [[1]]


def _changes(old, new):
    return [(change.new, change.likely_noise) for change in logdiff.compare(old, new).changes]


def test_a_time_among_others_that_never_vary_is_data():
    def run(last, step=10):
        times = [105 + step * n for n in range(6)]
        return (
            "".join(f"@{time}ns: pop word {n}\n" for n, time in enumerate(times)) + f"@{last}ns: the queue is empty\n"
        )

    assert _changes(run(205), run(223)) == [([7], False)]
    assert not _changes(run(205), run(223, step=11))


@pytest.mark.parametrize(
    ("old", "new", "counts"), [("900s", "600s", True), ("30 seconds", "45 seconds", True), ("12s", "31s", False)]
)
def test_a_round_time_after_which_something_happens_is_a_limit(old, new, counts):
    assert _changes(f"hold released after {old}\n", f"hold released after {new}\n") == [([1], False)] * counts


def test_a_round_port_among_drawn_ones_was_drawn_too():
    def run(*ports):
        return "".join(f"request from 127.0.0.1:{port}\n" for port in ports)

    assert not _changes(run(46012, 46100, 46377), run(43118, 43300, 43954))
    assert _changes(run(46012, 46000, 46377), run(43118, 43000, 43954)) == [([2], False)]


def test_a_fixed_name_in_a_temporary_folder_does_not_make_a_drawn_one_count():
    def run(name):
        fixed = (f"copied /tmp/site/lib{n}/{each}" for n, each in enumerate(["cp3x11zq", "xk8s2tls", "b6x64gnu"]))
        return "\n".join([*fixed, f"made /tmp/freeze-{name}/notes.txt"])

    assert not _changes(run("k091wvik"), run("x5l83vrf"))


def test_a_date_and_time_in_fourteen_digits_is_no_thread():
    assert not _changes('file "a.vhd" "20270104181623.726"\n', 'file "a.vhd" "20270104181709.856"\n')


def test_a_time_that_moves_by_whole_hours_while_the_run_does_not_is_data():
    def run(modified, taken):
        return f"file modified: 2027:01:04 {modified}\nphoto taken: 2026:08:11 {taken}\n"

    assert verdict(run("19:02:22", "10:21:07"), run("19:03:07", "11:21:07")) == "clear"
    assert verdict(run("19:02:22", "10:21:07"), run("20:02:25", "11:21:07")) == "noise"


@pytest.mark.parametrize("times", [("7:02:15 PM", "7:03:39 PM"), ("19:02:15", "19:03:39")])
def test_a_time_of_day_after_a_verb_is_no_planned_wait(times):
    assert verdict(*(f"module billing {time}\n" for time in times)) == "noise"


@pytest.mark.parametrize("length", [10, 400])
def test_a_fixed_id_counts_however_far_down_its_field(length):
    ids = [uuid.UUID(int=random.Random(n).getrandbits(128), version=4) for n in range(length + 1)]
    old, new = lines("loaded account {}", *ids[:-1]), lines("loaded account {}", *ids[:-2], ids[-1])
    assert _changes(old, new) == [([length], False)]


@pytest.mark.parametrize(
    ("template", "old", "new", "expected"),
    [
        ("batcher ready flush_each={}", "10s", "10ms", "clear"),
        ("slow clients are dropped after {}", "45s", "0s", "clear"),
        ("autoboot in {} seconds", 10, 2, "likely"),
        ("ready in {} seconds", 10, 2, "noise"),
        ("exec java -Xmx{}m", 4096, 512, "clear"),
        ("src/codec.rs:{}", 0, 37, "clear"),
        ("linux | passed | {}", "2m48s", "2m31s", "noise"),
        (
            "Date: Tue, 10 Feb 2026 {}",
            "10:20:14\nExpires: 10 Mar 2026 10:20:14",
            "16:41:53\nExpires: 10 Mar 2027 16:41:53",
            "clear",
        ),
    ],
)
def test_what_only_looks_measured_or_drawn(template, old, new, expected):
    assert verdict(lines(template, old), lines(template, new)) == expected


def test_a_compound_duration_that_never_varies_is_data():
    assert verdict("route planned eta=23m41s\n", "route planned eta=31m08s\n", runs=3) == "clear"


@pytest.mark.parametrize(
    "template",
    [
        "[GIN] {0:%Y/%m/%d - %H:%M:%S} | 200 | GET /ping",
        "run started on {0:%d/%m/%Y at %H:%M:%S}",
        "{0:%d %m %Y %H:%M:%S.%f}:INFO server started",
        "active since {0:%a %Y-%m-%d %H:%M:%S} UTC",
        "=== {0:%Y-%m-%d} ===\ncommitted at {0:%Y-%m-%d %H:%M:%S}",
        "r6 | {0:%Y-%m-%d %H:%M:%S} ({0:%a, %d %b %Y}) | 1 line",
        "started at {0:%H:%M:%S}\nsaved at '{0:%Y-%m-%dT%H:%M:%S}Z'",
    ],
)
def test_a_run_on_another_day_is_the_same_run(template):
    old, new = (lines(template, day) for day in (datetime(2026, 3, 2, 9, 14, 7), datetime(2026, 4, 8, 16, 40, 52)))
    logdiff.check_golden(old, "old.golden", update=True)
    assert verdict(old, new) == verdict(Path("old.golden"), new) == "noise"


@pytest.mark.parametrize(("old", "new", "expected"), [(17, 243, "noise"), (18, 244, "noise"), (18, 245, "clear")])
def test_a_number_that_moves_with_the_pid_is_one(old, new, expected):
    template = "[2026-05-11 09:14:07 +0000] [{}] [INFO] listening ({})\n"
    assert verdict(template.format(17, old), template.format(243, new)) == expected


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [("brand color: #{}", "1a73e8", "d93f25"), ("at {} fps", 60, 15)],
)
def test_what_only_looks_random(template, old, new):
    assert verdict(lines(template, old), lines(template, new)) == "clear"


@pytest.mark.parametrize(("moved", "expected"), [(18, "noise"), (19, "noise"), (1, "clear"), (101, "clear")])
def test_a_bare_number_years_from_the_clock_is_a_time_only_if_it_keeps_pace(moved, expected):
    old = "2026-03-04 09:10:11.250 INFO issued permit 2034567891\n"
    new = f"2026-03-04 09:10:29.731 INFO issued permit {2034567891 + moved}\n"
    assert verdict(old, new) == expected
