"""Long logs that mostly agree are skimmed, and get the verdict that reading them whole would give."""

import random
from datetime import datetime, timedelta

import pytest

import logdiff
from logdiff.align import skim
from logdiff.align.forms import FORMS
from logdiff.read.source import open_log
from logdiff.report import View

LINES = 12_000


def run(number, template, changed=None):
    noise, start = random.Random(number), datetime(2026, 3, 1 + number, 9, 7, 11)
    for n in range(LINES):
        line = template.format(t=start + timedelta(milliseconds=3 * n), d=noise.uniform(1, 90), s=noise.random())
        yield f"{line} for customer {n} of the northern region, rows={0 if n == changed else 7}"


def kept_lines(old, new):
    skimmed = skim.skim([open_log(old), open_log(new)], {form.rule for form in FORMS}, View())
    return len(skimmed.excerpts[0].numbers)


@pytest.mark.parametrize(
    "template",
    [
        "{t:%Y-%m-%dT%H:%M:%S.%f}+02:00 saved, elapsed={d:.2f}ms",
        "{t:%Y/%m/%d %H:%M:%S} saved, latency: {s:.3f}s",
        "{t:%b %d %H:%M:%S} host app: saved in {d:.1f}ms",
        "I{t:%m%d %H:%M:%S.%f} saved",
        "[{t:%H:%M:%S}] OK ({s:.3f}s)",
        'time="{t:%Y-%m-%dT%H:%M:%S}Z" level=info saved',
    ],
)
def test_common_clocks_and_durations_are_skimmed(template, monkeypatch):
    old, new = "\n".join(run(0, template)), "\n".join(run(1, template, changed=7000))
    assert kept_lines(old, new) < 100
    changes = logdiff.compare(old, new).changes
    assert [change.new for change in changes] == [[7001]]
    monkeypatch.setattr(skim, "skim", lambda *arguments: None)
    assert logdiff.compare(old, new).changes == changes


@pytest.mark.parametrize("lost", [0, 4000])
@pytest.mark.parametrize("place", range(4100, 40_000, 5900))
def test_a_secret_that_is_set_aside_is_redacted_where_a_change_repeats_it(place, lost):
    secret = "".join(["Zq", "8x", "Lm", "4T", "vB", "2k"])
    lines = [f"09:07:11 step {n} " + "of a rather long job " * 6 for n in range(40_000)]
    lines[place] = f"09:07:11 password={secret}"
    old = "\n".join(lines)
    new = "\n".join([*lines[:100], *lines[100 + lost :], f"09:07:12 sent {secret}"])
    assert kept_lines(old, new) < 20_000
    assert secret not in logdiff.compare(old, new).render("json")


@pytest.mark.parametrize("length", [300, 3000, 30_000])
def test_equal_ports_show_at_any_length_that_another_was_set(length):
    def log(port):
        lines = [f"09:07:11 step {n} of a rather long job, which goes on" for n in range(length)]
        for n in range(1, 6):
            lines[n * length // 7] = f"09:07:11 serving on 127.0.0.1:{port if n == 3 else 45_101 + n}"
        return "\n".join(lines)

    assert [change.new for change in logdiff.compare(log(45_211), log(45_977)).changes] == [[3 * length // 7 + 1]]


@pytest.mark.parametrize(
    "extra", ["plain", "##[endgroup]", "fit:  23%|##   | 28/120", '  File "a.py"\n    go()\n    ^^^^']
)
def test_a_patch_counts_the_same_lines_with_and_without_the_skim(extra, monkeypatch):
    def log(number, changed=None):
        lines = list(run(number, "{t:%H:%M:%S} saved", changed))
        return "\n".join([*lines[:3000], extra, extra, *lines[3000:]])

    patch = logdiff.compare(log(0), log(1, changed=7000)).render("unified")
    monkeypatch.setattr(skim, "skim", lambda *arguments: None)
    assert patch == logdiff.compare(log(0), log(1, changed=7000)).render("unified")
    assert "rows=0" in patch
