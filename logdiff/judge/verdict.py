"""What the judge hands on. Noise is not among it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from logdiff.mask.table import Rows
from logdiff.report import Edit


class Ruling(NamedTuple):
    """On a difference that is not noise."""

    likely_noise: bool = False
    why: str = ""
    was_steady: bool = False  # the old runs agree on the value
    in_every_run: bool = True  # of the new code


CLEAR = Ruling()
A_SETTING = Ruling(why="round on both sides, as a setting is")


class Verdict(NamedTuple):
    kind: Literal["added", "removed", "changed", "moved"]
    ruling: Ruling = CLEAR
    edits: tuple[Edit, ...] = ()
    topic: str = ""  # the field or region: likely noise makes one finding for each
    remark: str = ""
    revealed: tuple[str, str] | None = None  # what to show, if the difference lies in a masked value


class Difference(NamedTuple):
    """Rows with one verdict. If both sides have rows, they pair up."""

    verdict: Verdict
    old: Rows
    new: Rows
