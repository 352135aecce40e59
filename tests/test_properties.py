"""Seeded properties, checked on the captured logs of real programs."""

import random
import re
import subprocess
import uuid
from array import array
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import logdiff
from logdiff.align import sequence, skim
from logdiff.align.forms import FORMS
from logdiff.config import Config
from logdiff.explain.lines import Shown
from logdiff.mask.split import Excerpt
from logdiff.read.source import open_log
from logdiff.report import View

CASES = sorted((Path(__file__).parent.parent / "fixtures" / "runs").iterdir())
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def traced(path):
    shown = Shown(Config().splitter().split(Excerpt.whole(open_log(path))))
    return [shown.line(row, with_masks=True) for row in range(len(shown.table))]


@each_case
def test_normalizing_twice_equals_once(case):
    once = logdiff.normalize(case / "changed.log")
    assert logdiff.normalize(once) == once


@each_case
def test_a_log_equals_itself(case):
    assert not logdiff.compare(case / "changed.log", case / "changed.log").changes


@each_case
def test_altering_any_word_that_no_rule_claims_is_reported(case):
    lines = traced(case / "base1.log")
    originals = [line.original for line in lines]
    table = Config().splitter().split(Excerpt.whole(open_log(case / "base1.log")))
    words = [
        (number, word)
        for number, _, text, masks in lines
        for word in re.finditer(r"[A-Za-z]{2,}|\d+", text)
        if not any(mask.start <= word.end() and word.start() <= mask.end for mask in masks)
        and not any(
            span.rule and span.kind != "setting" and span.start <= word.end() and word.start() <= span.end
            for span in table.layout(number - 1).shown
        )
    ]
    chance = random.Random(case.name)
    for number, word in chance.sample(words, 25):
        other = (
            str(int(word[0]) + chance.randint(1, 9)) if word[0].isdigit() else word[0][:-1] + "ao"[word[0][-1] == "a"]
        )
        altered = originals.copy()
        altered[number - 1] = word.string[: word.start()] + other + word.string[word.end() :]
        found = logdiff.compare("\n".join([*originals, ""]), "\n".join([*altered, ""])).changes
        assert any(number in change.new for change in found), altered[number - 1]


# Lines whose value looks like noise, and the values to draw from.
LOOKALIKES = [
    ("the pool's idle timeout is set to {} seconds", [5, 30, 120, 600]),
    ("accounts stay locked for {} minutes", [5, 15, 60, 240]),
    ("uploads are limited to {} MB/s", [10, 50, 200, 1000]),
    ("trial for acme ends 2031-01-{}T00:00:00Z", range(10, 29)),
    ("certificate is valid until Jun {} 12:00:00 2031 GMT", range(10, 29)),
    ("certificate is valid until Jun 14 12:00:00 {} GMT", range(2031, 2060, 4)),
    ("ETA 2031-01-{} 13:00:00", range(10, 29)),
    ("18:36:30 INFO {} critical vulnerabilities", range(40)),
    ("about to process {} new orders", range(1001, 9000, 7)),
]


@each_case
def test_altering_a_setting_a_date_or_a_count_is_reported(case):
    lines = [line.original for line in traced(case / "base1.log")]
    chance = random.Random(case.name)
    for template, values in chance.sample(LOOKALIKES, 3):
        at = chance.randrange(len(lines))
        old, new = ("\n".join([*lines[:at], template.format(v), *lines[at:]]) for v in chance.sample(values, 2))
        found = logdiff.compare(old, new).changes
        assert any(at + 1 in change.new and not change.likely_noise for change in found), template


@each_case
def test_no_line_is_reported_twice(case):
    report = logdiff.compare(case / "base1.log", case / "changed.log")
    for side in ("old", "new"):
        reported = [number for change in report.changes for number in getattr(change, side)]
        assert len(reported) == len(set(reported))


@pytest.mark.parametrize("seed", range(40))
def test_the_unified_diff_patches_the_normalized_old_log(seed, write):
    chance = random.Random(seed)
    case = chance.choice(CASES)
    old, new = case / "base1.log", chance.choice([case / "changed.log", chance.choice(CASES) / "base2.log"])
    target = write("normalized", logdiff.normalize(old))
    diff = logdiff.compare(old, new, order="strict", context=chance.choice([1, 3])).render("unified")
    done = subprocess.run(["patch", "--binary", "--fuzz=0", target], input=diff.encode(), capture_output=True)
    assert (done.returncode, b"offset" in done.stdout) == (0, False)
    patched = re.sub(r" of (line \d+|its own)>", ">", target.read_bytes().decode())
    wanted = Counter(filter(None, logdiff.normalize(new).split("\n")))
    # The lines that stay old are those whose values differ by noise that one log alone does not show.
    assert (Counter(filter(None, patched.split("\n"))) - wanted).total() <= wanted.total() / 5
    assert len(patched.split()) == pytest.approx(len(logdiff.normalize(new).split()), rel=0.02)


def long_run(seed, changed, lines=6000):
    """A log of several blocks, with rare noise and, if changed, edits of every kind."""
    same, noise = random.Random(seed), random.Random(seed * 2 + changed)
    text = []
    for n in range(lines):
        line = f"2026-06-14 18:36:{noise.randrange(60):02} item {n} {same.choice('abc')} took {noise.random():.3f}s"
        rare, edit = same.random() < 0.002, same.randrange(1500) if n > 1 else 99
        request = uuid.UUID(int=noise.getrandbits(128), version=4)
        line += f" on 127.0.0.1:{noise.randrange(40001, 40999)} for {request}" * rare
        edits = [
            [],
            [line, "new line"],
            [line.replace("item", "thing")],
            [line, line],
            [line.replace("took", "took 0s")],
        ]
        text += edits[edit] if changed and edit < len(edits) else [line]
        text += [""] * (noise.random() < 0.002)
    return "\n".join(text)


@pytest.mark.parametrize("seed", range(4))
def test_setting_lines_aside_or_using_a_second_process_changes_no_report(seed, monkeypatch):
    old, new = long_run(seed, False), long_run(seed, True)
    assert (
        len(skim.skim([open_log(old), open_log(new)], {form.rule for form in FORMS}, View()).excerpts[0].numbers) < 2000
    )
    fast = logdiff.compare(old, new)
    monkeypatch.setattr("logdiff.align.worker._WORTH_A_PROCESS_BYTES", 0)
    assert logdiff.compare(old, new) == fast
    monkeypatch.setattr(skim, "skim", lambda *arguments: None)
    whole = logdiff.compare(old, new)
    assert whole.changes == fast.changes != []
    assert whole.hunks == fast.hunks


def test_the_api_can_be_called_from_threads():
    def verdict(case):
        return logdiff.compare(case / "base1.log", case / "changed.log").changes

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(verdict, CASES)) == list(map(verdict, CASES))


@pytest.mark.parametrize("seed", range(20))
def test_a_bounded_alignment_invents_no_match(seed, monkeypatch):
    monkeypatch.setattr(sequence, "_EXACT_CELLS", 0)
    monkeypatch.setattr(sequence, "_WINDOW", 16)
    chance = random.Random(seed)
    old = [chance.randrange(chance.choice([3, 500])) for _ in range(300)]
    new = [item for item in old if chance.random() < 0.9] + old[:20]
    olds, news, _ = sequence.common(array("Q", old), array("Q", new))
    assert len(olds) > 200
    assert all(old[i] == new[j] for i, j in zip(olds, news, strict=True))
    assert all(side == sorted(set(side)) for side in (olds, news))


@pytest.mark.parametrize(
    "pattern", [r"\[(\w+)\]", r"\b[0-9a-f]{6}", r"\d{2,4}", r" 1\d+", r"[1-4]+", r"(\d)\1", r"(?P<d>\d)(?P=d)", r"\x31"]
)
def test_reading_like_lines_once_changes_nothing_that_a_rule_masks(pattern, monkeypatch):
    logs = [case / "base1.log" for case in CASES[::6]]
    quick = [logdiff.normalize(log, rule=[{"pattern": pattern}]) for log in logs]
    monkeypatch.setattr("logdiff.mask.patterns.tells_digits_apart", lambda rule: True)
    assert quick == [logdiff.normalize(log, rule=[{"pattern": pattern}]) for log in logs]
    assert any("<MASKED>" in text for text in quick)
