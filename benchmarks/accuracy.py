"""Score logdiff on the captured programs in fixtures/runs. docs/accuracy.md defines the figures.

python benchmarks/accuracy.py [-v]
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import logdiff
from logdiff.config import Config
from logdiff.mask.rule import Rule
from logdiff.read.source import Source, open_log
from logdiff.report import Change

CASES = sorted((Path(__file__).resolve().parent.parent / "fixtures" / "runs").iterdir())
RERUNS = ("base2.log", "base3.log")
FIRST_SCREEN = 20

# These know a kind of value, whichever program prints it. Any other rule counts as one for a named format.
GENERAL_RULES = {
    *("workspace", "home", "path-separator", "host-name", "user-name"),
    *("progress-frames", "progress-bar", "job-counter", "spinner"),
    *("uuid", "request-id", "run-name", "header-id", "random-token"),
    *("temp-name", "temp-suffix", "mktemp-suffix", "ephemeral-port"),
    *("iso-timestamp", "midnight", "month-timestamp", "numeric-timestamp", "compact-timestamp"),
    *("time-of-day", "time-ago", "epoch", "date", "month-date", "weekday", "header-clock"),
    *("file-line", "line-word", "object-address", "pointer"),
    *("duration", "clock-duration", "rate", "named-measurement", "named-decimal", "resource-usage"),
    *("open-duration", "duration-after", "table-measurement", "timed-rows"),
    *("thread-field", "process-field", "worker-number", "worker-field", "process-mention", "process-echo"),
    *("header-label", "named-thread", "thread-name-field"),
    *("trailing-space", "banner", "padding"),
}

Label = dict[str, Any]  # "what", the "old" and "new" lines of a change, and perhaps lines that may "also" be reported
Lines = set[tuple[str, int]]


class WithoutNamedFormats(Config):
    """`disable` would not do: a name in it stands for the rule's whole family."""

    def built_in_rules(self) -> Sequence[Rule]:
        return [rule for rule in super().built_in_rules() if rule.name in GENERAL_RULES]


class Answer(NamedTuple):
    """How a report stands to the labels."""

    missed: list[str]
    demoted: list[str]  # reported only as likely noise
    false: Lines  # reported as clear changes, and not labelled
    folded: Lines  # reported as likely noise, and not labelled
    first: bool  # whether the first finding is a labelled change

    @property
    def clear(self) -> bool:
        return not (self.missed or self.demoted or self.false)

    @property
    def perfect(self) -> bool:
        return self.clear and not self.folded


class Score(NamedTuple):
    """A case's answers for its change, and for one more run of the same code."""

    changed: Answer
    same: Answer

    @property
    def figures(self) -> dict[str, int]:
        return {
            "missed": len(self.changed.missed),
            "demoted": len(self.changed.demoted),
            "perfect": self.changed.perfect and self.same.perfect,
            "clear": self.changed.clear and self.same.clear,
            "first": self.changed.first,
            "quiet": self.same.perfect,
        }


def answer(old: Source, new: Source, labels: Sequence[Label], **options: Any) -> Answer:
    """Blank lines never count. `options` are those of `logdiff.compare`."""
    changes = logdiff.compare(old, new, **options).changes
    written = _written("old", old) | _written("new", new)
    reported = _reported(changes) & written
    clear = _reported(change for change in changes if not change.likely_noise) & written
    top = _reported(c._replace(old=c.old[:FIRST_SCREEN], new=c.new[:FIRST_SCREEN]) for c in changes[:1]) & written
    allowed = _lines(*labels, *(label.get("also", {}) for label in labels))
    found = [label for label in labels if not reported.isdisjoint(_lines(label))]
    return Answer(
        missed=[label["what"] for label in labels if label not in found],
        demoted=[label["what"] for label in found if clear.isdisjoint(_lines(label))],
        false=clear - allowed,
        folded=reported - clear - allowed,
        first=not top.isdisjoint(allowed),
    )


def labels_of(case: Path) -> list[Label]:
    return json.loads((case / "case.json").read_text("utf-8"))["changes"]


def score(case: Path, reruns: Sequence[str], config: Config) -> Score:
    old, options = case / "base1.log", {"baseline": [case / name for name in reruns], "config": config}
    return Score(
        answer(old, case / "changed.log", labels_of(case), **options), answer(old, case / "base4.log", [], **options)
    )


def totals(scores: Sequence[Score]) -> dict[str, int]:
    return {name: sum(each.figures[name] for each in scores) for name in scores[0].figures}


def _lines(*labels: Label) -> Lines:
    return {(side, number) for label in labels for side in ("old", "new") for number in label.get(side, ())}


def _reported(changes: Iterable[Change]) -> Lines:
    return _lines(*(change._asdict() for change in changes))


def _written(side: str, log: Source) -> Lines:
    text = b"".join(block.text for block in open_log(log).blocks())
    return {(side, number) for number, line in enumerate(text.split(b"\n"), 1) if line.strip()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-v", "--verbose", action="store_true", help="name the faulty cases, and the rules left out")
    verbose = parser.parse_args().verbose
    named = [rule.name for rule in Config().rules() if rule.name not in GENERAL_RULES]
    print(f"{len(CASES)} programs, {sum(len(labels_of(case)) for case in CASES)} changes")
    for rules, config in (("all rules", Config()), (f"without {len(named)} for named formats", WithoutNamedFormats())):
        for title, reruns in (("No config", ()), ("Two reruns", RERUNS)):
            scores = [score(case, reruns, config) for case in CASES]
            print(f"{title}, {rules}:", ", ".join(f"{name} {n}" for name, n in totals(scores).items()))
            if verbose:
                _name_faults({case.name: each.figures for case, each in zip(CASES, scores, strict=True)})
    if verbose:
        print("Rules for named formats:", *named)


def _name_faults(figures: dict[str, dict[str, int]]) -> None:
    for name in ("missed", "demoted"):
        print(f"  {name}:", *(case for case, own in figures.items() if own[name]))
    for name in ("perfect", "clear", "first"):
        print(f"  not {name}:", *(case for case, own in figures.items() if not own[name]))


if __name__ == "__main__":
    main()
