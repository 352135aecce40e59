import random

import pytest


def pool(seed, jobs=30, workers=4, steps=("open {}", "lock", "write {}", "close {}"), header="INFO [worker-{}] "):
    """The log of a pool that deals its jobs out by chance."""
    chance = random.Random(seed)
    waiting, busy, lines = list(range(jobs)), {}, []
    while waiting or busy:
        worker = chance.randrange(workers)
        if worker not in busy and waiting:
            job = waiting.pop(0)
            busy[worker] = [step.format(job) for step in (steps(job) if callable(steps) else steps)]
        if worker in busy:
            lines.append(header.format(worker + 100 * seed * ("worker" not in header)) + busy[worker].pop(0))
            if not busy[worker]:
                del busy[worker]
    return "\n".join(lines) + "\n"


def texts(log, found):
    return sorted(log.splitlines()[number - 1].partition("] ")[2] for _, _, new in found for number in new)


@pytest.mark.parametrize("header", ["INFO [worker-{}] ", "I0614 18:36:30.120456 {} a.cc:12] ", "[tid={}] "])
@pytest.mark.parametrize("seed", range(2, 12))
def test_a_pool_may_deal_its_jobs_in_any_way(seed, header, changes):
    assert changes(pool(1, header=header), pool(seed, header=header)) == []


@pytest.mark.parametrize("seed", range(2, 8))
def test_jobs_whose_lines_all_look_alike_may_be_dealt_in_any_way(seed, changes):
    def steps(job):
        return ("get a", "hit") if job % 3 else ("get b", "miss", "fill")

    assert changes(pool(1, steps=steps), pool(seed, steps=steps)) == []


@pytest.mark.parametrize("seed", range(2, 8))
def test_a_swap_within_one_job_is_moved(seed, changes):
    new = pool(
        seed,
        steps=lambda job: (
            ("open {}", "write {}", "lock", "close {}") if job == 7 else ("open {}", "lock", "write {}", "close {}")
        ),
    )
    found = changes(pool(1), new)
    assert ({kind for kind, _, _ in found}, texts(new, found)) == ({"moved"}, ["lock", "write 7"])


@pytest.mark.parametrize("seed", range(2, 8))
def test_a_line_lost_or_repeated_among_threads_is_found(seed, changes):
    def with_locks(count):
        return pool(seed, steps=lambda job: ("open {}", *["lock"] * (count if job == 7 else 1), "write {}", "close {}"))

    assert [(kind, len(old), len(new)) for kind, old, new in changes(pool(1), with_locks(0))] == [("removed", 1, 0)]
    assert [(kind, len(old), len(new)) for kind, old, new in changes(pool(1), with_locks(2))] == [("repeated", 1, 2)]


def test_whole_blocks_interleave(changes):
    def failure(job):
        return [
            f"ERROR [worker-{job}] job {job} failed",
            "Traceback (most recent call last):",
            "  in run",
            f"KeyError: {job}",
        ]

    assert changes(failure(1) + failure(2), failure(2) + failure(1)) == []


def test_services_interleave_but_each_keeps_its_order(changes):
    old = ["web-1  | start", "db-1   | start", "web-1  | ready", "db-1   | ready"]
    assert changes(old, [old[1], old[3], old[0], old[2]]) == []
    assert changes(old, [old[2], old[1], old[0], old[3]])[0][0] == "moved"


def test_a_parallel_phase_frees_only_its_own_lines(changes):
    old = ["clean", "fetch", "   Compiling a v1.0.0", "   Compiling b v1.0.0"]
    assert changes(old, [*old[:2], old[3], old[2]]) == []
    assert changes(old, [old[1], old[0], old[3], old[2]]) == [("moved", [1, 2], [1, 2])]


def test_without_a_sign_of_concurrency_order_counts(changes):
    assert changes(["[db] a", "[http] b", "end"], ["[http] b", "[db] a", "end"]) == [("moved", [1, 2], [1, 2])]
    assert changes(["a", "b", "c", "d"], ["b", "c", "d", "a"]) == [("moved", [1], [4])]


def test_the_order_setting_overrides(changes):
    assert changes(pool(1), pool(2), order="strict")
    assert changes(["a", "b"], ["b", "a"], order="ignore") == []


def test_rules_override_line_by_line(changes):
    old, new = ["fetch a", "fetch b", "lock", "write"], ["fetch b", "fetch a", "write", "lock"]
    swap = [("moved", [3, 4], [3, 4])]
    assert changes(old, new, rules=[{"pattern": "^fetch", "action": "unordered"}]) == swap
    assert changes(old, new, order="ignore", rules=[{"pattern": "lock|write", "action": "ordered"}]) == swap
    by_letter = [{"pattern": r" (\w)$", "action": "thread"}]
    assert (
        changes(["open a", "shut a", "open b", "shut b"], ["open b", "open a", "shut a", "shut b"], rules=by_letter)
        == []
    )


def test_ignoring_order_pairs_no_unrelated_lines(changes):
    found = changes(
        ["case error", "case ok", "case skipped"], ["case ok", "case skipped", "case timeout"], order="ignore"
    )
    assert ([n for _, old, _ in found for n in old], [n for _, _, new in found for n in new]) == ([1], [3])


def test_exact_matches_come_before_similar_ones(changes):
    assert (
        changes(["cc util.c 12ms", "cc util.c -O2 15ms"], ["cc util.c -O2 11ms", "cc util.c 19ms"], order="ignore")
        == []
    )
