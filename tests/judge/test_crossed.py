"""A value that is noise by itself still ties together the lines that share it."""

import pytest

import logdiff

KINDS = {
    "started pid {}": ["4417", "4418", "7259", "7260"],
    "allocated 0x{}": ["55d0c41a2eb0", "55d0c41a36c0", "5611f87c3eb0", "5611f87c46c0"],
    "listening on 127.0.0.1:{}": ["50711", "46397", "41538", "52282"],
    "staged as /tmp/up_{}": ["k3j9x2mq", "p8r4t6ny", "7mw2hd0c", "z5q1vb8x"],
    "charged as ch_{}": ["7Hq2LmZx91Tb", "3Kd8WnQp54Yc", "2Rt6VbNs07Jk", "9UfXa61JhQzm"],
}


def run(template, first, second, last):
    named = zip(["reader", "writer", "last of all"], [first, second, last], strict=True)
    return "".join(f"{name}: {template.format(value)}\n" for name, value in named)


def clear(old, new):
    return [(change.new, change.why) for change in logdiff.compare(old, new).clear_changes]


@pytest.mark.parametrize("template", KINDS)
def test_a_line_that_names_the_other_one_is_a_change(template):
    a, b, c, d = KINDS[template]
    assert not clear(run(template, a, b, a), run(template, c, d, c))
    assert clear(run(template, a, b, a), run(template, c, d, d)) == [
        ([3], "the value is now that of line 2, not that of line 1")
    ]


@pytest.mark.parametrize(("template", "counts"), [("allocated 0x{}", False), ("staged as /tmp/up_{}", True)])
def test_only_an_address_or_the_like_may_be_handed_out_again(template, counts):
    a, b, c, d = KINDS[template]
    assert bool(clear(run(template, a, b, c), run(template, d, a, d))) == counts
