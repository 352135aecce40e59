import random
import uuid

import pytest


def with_ids(lines, seed):
    chance = random.Random(seed)
    ids = [uuid.UUID(int=chance.getrandbits(128), version=4) for _ in range(40)]
    return [line.format(*ids) for line in lines]


def requests(seed, wrong=None):
    """Twelve requests in flight at once, with no thread named."""
    chance = random.Random(seed)
    left = {n: [f"GET /item/{n}", "cache miss", "done"] for n in range(12)}
    lines = []
    while left:
        n = chance.choice(list(left))
        step = left[n].pop(0)
        lines.append(f"request_id={{{n + 1 if (n, step) == wrong else n}}} {step}")
        if not left[n]:
            del left[n]
    return with_ids(lines, seed)


def test_a_line_that_names_another_object(changes):
    old = with_ids(["open {0}", "open {1}", "read {0}", "close {0}", "close {1}"], 1)
    assert changes(old, with_ids(["open {0}", "open {1}", "read {1}", "close {0}", "close {1}"], 2)) == [
        ("changed", [3], [3])
    ]


def test_two_objects_change_places(changes):
    old = with_ids(["lock {0}", "hold {1}", "copy {0} to {1}"], 1)
    assert changes(old, with_ids(["lock {0}", "hold {1}", "copy {1} to {0}"], 2)) == [("changed", [3], [3])]


def test_a_new_object_renumbers_nothing(changes):
    old = with_ids(["make {0}", "make {1}", "read {0}", "write {1}"], 1)
    found = changes(old, with_ids(["make {2}", "make {0}", "make {1}", "read {0}", "write {1}"], 2))
    assert found == [("repeated", [1, 2], [1, 2, 3])]


@pytest.mark.parametrize("seed", range(2, 8))
def test_requests_may_interleave(seed, changes):
    assert changes(requests(1), requests(seed)) == []


@pytest.mark.parametrize("seed", range(2, 8))
def test_the_wrong_request_is_found_among_interleaved_ones(seed, changes):
    new = requests(seed, wrong=(4, "done"))
    [(kind, _, [line])] = changes(requests(1), new)
    assert (kind, new[line - 1][-4:]) == ("changed", "done")


def test_what_an_allocator_hands_out_again_has_no_identity(changes):
    old = ["<A at 0x7f3a1c2b9d90> pid=4001", "<B at 0x7f3a1c2b9d90> pid=4001"]
    assert changes(old, ["<A at 0x7fb2e40018e0> pid=5001", "<B at 0x7fb2e4001900> pid=5002"]) == []


def test_ids_may_change_places_as_fields(changes):
    old = with_ids(["make {0}", "find {1}", '{{"a": "{0}", "b": "{1}"}}'], 1)
    assert changes(old, with_ids(["make {0}", "find {1}", '{{"b": "{1}", "a": "{0}"}}'], 2)) == []
