"""The labelled fixtures: no change is missed, no score falls, and no verdict turns with a log's length or form."""

import random
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest

import logdiff
from logdiff.config import Config
from logdiff.read.source import open_log
from logdiff.redaction import redacted

ROOT = Path(__file__).parent.parent
accuracy = SimpleNamespace(**runpy.run_path(ROOT / "benchmarks/accuracy.py"))

RERUNS = {"no config": (), "two reruns": accuracy.RERUNS}
FLOORS = {
    "no config": {"perfect": 34, "clear": 48, "first": 57, "quiet": 36},
    "two reruns": {"perfect": 55, "clear": 55, "first": 59, "quiet": 57},
}
MOST_DEMOTED = 1
PAIR_FLOORS = {
    "traps": {"perfect": 71, "clear": 71},
    "lookalikes": {"perfect": 122, "clear": 122},
    "tools": {"perfect": 25, "clear": 29},
}


class Pair(NamedTuple):
    name: str
    old: str | bytes
    new: str | bytes
    baseline: list[str]
    labels: list[dict]

    def answer(self):
        return accuracy.answer(self.old, self.new, self.labels, baseline=self.baseline)


def read_pairs(suite):
    for name, olds, new, *lines in runpy.run_path(ROOT / f"fixtures/pairs/{suite}.py")["TRAPS"]:
        old, *baseline = olds if isinstance(olds, list) else [olds]
        yield Pair(name, old, new, baseline, [{"what": name, "old": lines[0], "new": lines[1]}] if lines else [])


SUITES = {suite: list(read_pairs(suite)) for suite in PAIR_FLOORS}
PAIRS = [pair for pairs in SUITES.values() for pair in pairs]


def each(pairs):
    return pytest.mark.parametrize("pair", pairs, ids=lambda pair: pair.name)


@cache
def scores(mode):
    return [accuracy.score(case, RERUNS[mode], Config()) for case in accuracy.CASES]


@pytest.mark.parametrize("mode", RERUNS)
def test_no_change_of_a_real_program_is_missed(mode):
    named = zip(accuracy.CASES, scores(mode), strict=True)
    assert {case.name: score.changed.missed for case, score in named if score.changed.missed} == {}


@pytest.mark.parametrize("mode", RERUNS)
def test_no_score_on_real_programs_falls(mode):
    totals = accuracy.totals(scores(mode))
    assert {name: totals[name] for name, floor in FLOORS[mode].items() if totals[name] < floor} == {}
    assert totals["demoted"] <= MOST_DEMOTED


@each([pair for pair in PAIRS if pair.labels])
def test_a_pairs_change_is_a_clear_finding(pair):
    answer = pair.answer()
    assert (answer.missed, answer.demoted) == ([], [])


@pytest.mark.parametrize("suite", SUITES)
def test_no_score_on_pairs_falls(suite):
    answers = {pair.name: pair.answer() for pair in SUITES[suite]}
    for figure, floor in PAIR_FLOORS[suite].items():
        wrong = [name for name, answer in answers.items() if not getattr(answer, figure)]
        assert len(answers) - len(wrong) >= floor, f"not {figure}: {wrong}"


def test_the_scoring_tells_each_kind_of_fault():
    old, new = "state up\nsalt 9f3ac1d27b\nkept\nrows 4\n", "state down\nsalt 04be77a1c9\nkept\nrows 5\n"
    state, salt, kept = ({"what": what, "new": [n]} for n, what in enumerate(["state", "salt", "kept"], 1))
    rows = {("old", 4), ("new", 4)}
    assert accuracy.answer(old, new, [state, salt, kept])[:2] == (["kept"], ["salt"])
    assert accuracy.answer(old, new, [state | {"old": [1]}])[2:4] == (rows, {("old", 2), ("new", 2)})
    assert not accuracy.answer(old, new, [salt]).first


def verdict(old, new, baseline):
    """The gravest class of finding."""
    changes = logdiff.compare(old, new, baseline=baseline).changes
    return min(("likely noise" if change.likely_noise else "clear" for change in changes), default="none")


def filler(chance, lines):
    """Lines without times, which would be evidence."""
    verbs, nouns = ("packed", "sorted", "visited"), ("crate", "shelf", "parcel")
    return "".join(f"{chance.choice(verbs)} {chance.choice(nouns)} {n} of the batch\n" for n in range(lines))


def padded(log, before, after):
    """An empty run stays empty, and the padding ends its lines as the log does."""
    end = "\r" if "\n" not in log and "\r" in log else "\n"
    return log and before.replace("\n", end) + log.removesuffix(end) + end + after.replace("\n", end)


@each([pair for pair in PAIRS if isinstance(pair.old, str) and isinstance(pair.new, str)])
def test_padding_changes_no_verdict(pair):
    chance, logs = random.Random(pair.name), [pair.old, pair.new, *pair.baseline]
    plain = verdict(pair.old, pair.new, pair.baseline)
    for lengths in ((1, 5), (20, 90), (300, 900)):
        before, after = (filler(chance, chance.randint(*lengths)) for _ in range(2))
        old, new, *baseline = (padded(log, before, after) for log in logs)
        assert verdict(old, new, baseline) == plain, lengths


@each([pair for pair in PAIRS if not pair.baseline])
def test_a_golden_file_changes_no_verdict(pair):
    logdiff.check_golden(pair.old, "old.golden", update=True)
    assert verdict(Path("old.golden"), pair.old, []) == "none"
    # No stored file holds a secret, so a golden file cannot tell that one turned into another.
    old, new = ("".join(redacted(open_log(log), Config())) for log in (pair.old, pair.new))
    assert verdict(Path("old.golden"), pair.new, []) == verdict(old, new, [])
