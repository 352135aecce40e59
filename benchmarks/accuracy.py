"""Score logdiff on the captured programs in fixtures/runs. docs/accuracy.md defines the figures.

python benchmarks/accuracy.py
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import logdiff
from logdiff.config import Config

RUNS = Path(__file__).resolve().parent.parent / "fixtures" / "runs"

Lines = set[tuple[str, int]]


def labelled(*labels: dict[str, Any]) -> Lines:
    return {(side, number) for label in labels for side in ("old", "new") for number in label.get(side, ())}


def reported(case: Path, new: str, reruns: list[str]) -> Lines:
    report = logdiff.compare(case / "base1.log", case / new, baseline=[case / name for name in reruns], config=Config())
    return labelled(*(change._asdict() for change in report.changes))


def score(case: Path, reruns: list[str]) -> tuple[int, int, bool]:
    """The labelled changes, how many of them were missed, and whether the answer was perfect."""
    labels = json.loads((case / "case.json").read_text("utf-8"))["changes"]
    found = reported(case, "changed.log", reruns)
    missed = sum(found.isdisjoint(labelled(label)) for label in labels)
    allowed = labelled(*labels, *(label.get("also", {}) for label in labels))
    return len(labels), missed, not missed and found <= allowed and not reported(case, "base4.log", reruns)


def main() -> None:
    cases = sorted(RUNS.iterdir())
    for title, reruns in (("No config", []), ("With two reruns", ["base2.log", "base3.log"])):
        changes, missed, perfect = zip(*(score(case, reruns) for case in cases), strict=True)
        print(f"{title}: {sum(perfect)} of {len(cases)} perfect, {sum(missed)} of {sum(changes)} changes missed")
        print("  not perfect:", *(case.name for case, is_perfect in zip(cases, perfect, strict=True) if not is_perfect))


if __name__ == "__main__":
    main()
