import pytest

import logdiff


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"a":1,"b":{"c":2,"d":3},"ts":1781462190.12}', '{"ts": 1781466803.9, "b": {"d": 3, "c": 2}, "a": 1}'),
        ('INFO saved {"a":"\\u00e9","b":2}', 'INFO saved {"b":2,"a":"é"}'),
        ('level=info msg="all up" n=1', 'n=1 level=info msg="all up"'),
    ],
)
def test_the_order_of_fields_is_noise(old, new, changes):
    assert changes(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('{"ctx":{"retries":3,"x":1}}', '{"ctx":{"x":1,"retries":0}}', "ctx.retries: 3 → 0"),
        ('{"msg":"saved","id":7}', '{"msg":"saved","id":"7"}', 'id: 7 → "7"'),
        ('{"msg":"saved","n":1}', '{"msg":"saved","n":1.0}', "n: 1 → 1.0"),
        ('{"msg":"saved","n":1}', '{"msg":"saved","n":true}', "n: 1 → true"),
        ('{"n":9007199254740993}', '{"n":9007199254740992}', "n: 9007199254740993 → 9007199254740992"),
        ('{"path":["a","b"]}', '{"path":["b","a"]}', 'path[0]: "a" → "b"'),
        ('{"msg":"saved","__n":1}', '{"msg":"saved"}', "__n: 1 → (nothing)"),
        ('msg="all up" n=1', 'n=2 msg="all up"', "n: 1 → 2"),
        ('{"a":1,"a":2}', '{"a":5,"a":2}', "1 → 5"),
    ],
)
def test_a_changed_field_is_named(old, new, told):
    assert told in str(logdiff.compare(old, new))


def test_fields_can_be_ignored_by_path(changes):
    old, new = '{"ctx":{"zone":"a","n":1},"zone":"x"}', '{"ctx":{"zone":"b","n":1},"zone":"x"}'
    assert changes(old, new, ignore_fields=["ctx.zone"]) == changes(old, new, ignore_fields=["*.zone"]) == []
    assert changes(old, new, ignore_fields=["zone"]) == [("changed", [1], [1])]
    assert changes("up zone=a", "up zone=b", ignore_fields=["zone"]) == []


def test_very_deep_json_is_compared_as_text(changes):
    deep = '{"a":' * 5000 + "%d" + "}" * 5000
    assert changes(deep % 1, deep % 2) == [("changed", [1], [1])]


def test_a_tolerance_cuts_off_no_lines(changes):
    assert changes("loss 0.500\ndone\n", "loss 0.501\nretrying batch\ndone\n", tolerance=0.01) == [("added", [], [2])]


def test_a_tolerance_reaches_into_compound_tokens(changes):
    assert changes("a:0.25001,b:0.74999", "a:0.25004,b:0.74996", tolerance=0.001) == []
    assert changes("a:0.25001,b:0.74999", "a:0.35,b:0.74996", tolerance=0.001) == [("changed", [1], [1])]


def test_a_tolerance_works_inside_the_alignment(changes):
    old, new = ([f"loss {1 / n + drift:.4f}" for n in range(1, 30)] for drift in (0, 0.0002))
    del new[11]
    assert changes(old, new, tolerance=0.0003) == [("removed", [12], [])]


def test_a_tolerance_leaves_versions_and_words_alone(changes):
    assert len(changes(["zlib 1.2.13", "-", "using sha256"], ["zlib 1.2.14", "-", "using sha255"], tolerance="5%")) == 2


def test_a_rules_tolerance_covers_only_its_number_and_unmasks_it(changes):
    rules = [{"pattern": r"took (\d+)ms", "tolerance": "50%"}]
    assert changes("4 rows took 100ms", "4 rows took 140ms", rules=rules) == []
    assert changes("4 rows took 100ms", "4 rows took 400ms", rules=rules)
    assert changes("4 rows took 100ms", "5 rows took 100ms", rules=rules)
