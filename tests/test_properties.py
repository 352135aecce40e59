"""Seeded properties, checked on the captured logs of real programs."""

import random
import re
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import logdiff
from logdiff.align import sequence, skim
from logdiff.align.alignment import Alignment
from logdiff.config import Config
from logdiff.mask.engine import DROPPED
from logdiff.mask.normalized import NormalizedLog
from logdiff.mask.trace import trace
from logdiff.read.source import open_log

CASES = sorted((Path(__file__).parent.parent / "fixtures" / "runs").iterdir())
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def traced(path):
    log = NormalizedLog(open_log(path), Config().rules())
    numbers = log.load_all()
    return log, list(zip(numbers, log.originals(numbers), trace(log, numbers), strict=True))


@each_case
def test_normalizing_twice_equals_once(case):
    once = logdiff.normalize(case / "changed.log")
    assert logdiff.normalize(once) == once


@each_case
def test_a_log_equals_itself_and_its_normalized_text(case):
    log = case / "changed.log"
    assert not logdiff.compare(log, log).changes
    assert not logdiff.compare(logdiff.normalize(log), log).changes


@each_case
def test_both_pattern_engines_mask_the_same(case):
    log, lines = traced(case / "changed.log")
    for number, text, masks in lines:
        for mask in reversed(masks):
            text = text[: mask.start] + mask.placeholder + text[mask.end :]
        assert text == log.texts[number].replace(DROPPED, "")


@each_case
def test_altering_any_word_that_no_rule_claims_is_reported(case):
    _, lines = traced(case / "base1.log")
    originals = [text for _, text, _ in lines]
    words = [
        (number, word)
        for number, text, masks in lines
        for word in re.finditer(r"[A-Za-z]{2,}|\d+", text)
        if not any(mask.start <= word.end() and word.start() <= mask.end for mask in masks)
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


@each_case
def test_every_line_is_accounted_for_exactly_once(case):
    old, new = case / "base1.log", case / "changed.log"
    alignment = Alignment(open_log(old), open_log(new), Config())
    report = logdiff.compare(old, new)
    for side, name in ((alignment.old, "old"), (alignment.new, "new")):
        reported = [number for change in report.changes for number in getattr(change, name)]
        assert len(reported) == len(set(reported))
        for entry in side.entries:
            assert entry.partner.partner is entry if entry.partner else entry.number in reported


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
    assert not logdiff.compare(patched, logdiff.normalize(new), order="ignore").changes


def long_run(seed, changed, lines=6000):
    """A log of several blocks, with noise that a sample will miss and, if changed, edits of every kind."""
    same, noise = random.Random(seed), random.Random(seed * 2 + changed)
    text, request = [], None
    for n in range(lines):
        earlier, request = request, request if n % 2 else uuid.UUID(int=noise.getrandbits(128), version=4)
        line = (
            f"2026-06-14 18:36:{noise.randrange(60):02} req={request} item {n} "
            f"{same.choice('abc')} took {noise.random():.3f}s"
        )
        rare, edit = same.random() < 0.002, same.randrange(1500) if n > 1 else 99
        line += f" on 127.0.0.1:{noise.randrange(40001, 40999)} by i_0x{noise.getrandbits(40):010x}" * rare
        edits = [
            [],
            [line, "new line"],
            [line.replace("item", "thing")],
            [line, line],
            [line.replace(str(request), str(earlier))],
        ]
        text += edits[edit] if changed and edit < len(edits) else [line]
        text += [""] * (noise.random() < 0.01)
    return "\n".join(text)


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_path_equals_the_plain_one(seed, monkeypatch):
    old, new = long_run(seed, False), long_run(seed, True)
    assert Alignment(open_log(old), open_log(new), Config()).old.solid
    fast = logdiff.compare(old, new)
    monkeypatch.setattr("logdiff.align.sides._WORKER_FROM_BYTES", 0)
    assert logdiff.compare(old, new).changes == fast.changes
    monkeypatch.undo()
    monkeypatch.setattr("logdiff.align.survey.BLOCK_BYTES", 1 << 40)
    monkeypatch.setattr(skim, "solid_runs", lambda old, new: [])
    assert logdiff.compare(old, new).changes == fast.changes != []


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
    pairs, exact = sequence.common(old, new)
    assert not exact
    assert len(pairs) > 200
    assert all(old[i] == new[j] for i, j in pairs)
    assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))


@pytest.mark.parametrize("seed", range(2))
def test_a_long_rest_gets_the_same_verdict(seed, monkeypatch):
    old, new = (random.Random(n).sample(lines, len(lines)) for n in (0, 1) for lines in [long_run(seed, n).split("\n")])
    expected = logdiff.compare("\n".join(old), "\n".join(new), order="ignore").changes
    monkeypatch.setattr("logdiff.align.alignment.MANY_LINES", 1000)
    monkeypatch.setattr("logdiff.align.sides.MANY_LINES", 1000)
    assert logdiff.compare("\n".join(old), "\n".join(new), order="ignore").changes == expected != []
