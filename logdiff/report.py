"""The result of a comparison, as plain data. Nothing in it holds a secret."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from logdiff.config import FailOn

Kind: TypeAlias = Literal["added", "removed", "changed", "moved", "repeated", "truncated"]
Severity: TypeAlias = Literal["error", "warning", "info"]

_CONTEXT = 3
_SPARE_LINE_BYTES = 160


class View(NamedTuple):
    """How much a report holds besides the changes."""

    context: int | None = None  # unless the user chose a number: 3, and the format may ask for spare lines
    raw: bool = False  # show the original lines, not the normalized ones
    masks: bool = False
    rows: int | None = 5000  # the most differing lines that the hunks hold; those of the top findings come first
    spare: int = 0  # about how many more bytes of unchanged lines the hunks hold, as folded rows; the nearest first

    @property
    def lines_around(self) -> int:
        return _CONTEXT if self.context is None else self.context

    def spare_lines(self, size: int, lines: int) -> int:
        """How many lines that is, in a log of so many bytes and lines."""
        return self.spare // max(_SPARE_LINE_BYTES, size // max(1, lines))


class Mask(NamedTuple):
    """Characters of an original line that the normalized line replaces."""

    start: int
    end: int
    rule: str
    placeholder: str


class Line(NamedTuple):
    number: int
    text: str  # normalized
    original: str
    masks: Sequence[Mask] = ()  # spans of `original`, if the view asks for them


class Edit(NamedTuple):
    """Words that differ within a changed line. In JSON and logfmt, `path` names the field."""

    old: str
    new: str
    path: str = ""


class Occurrence(NamedTuple):
    """The lines of a finding in one more file of a folder."""

    file: str
    old: list[int]
    new: list[int]


class Place(NamedTuple):
    """The source line that wrote a line of the new log."""

    path: str  # from the repository's root
    line: int
    url: str  # empty if the repository has no known web address
    touched: bool  # by the change under review


class Change(NamedTuple):
    """One finding. `old` and `new` hold the numbers of all its lines."""

    kind: Kind
    old: list[int]
    new: list[int]
    severity: Severity
    summary: str
    old_text: list[str]
    new_text: list[str]
    edits: Sequence[Edit] = ()
    times: int = 1  # how often the same change was made
    event: str = ""  # the first line of the traceback, diagnostic or dump that it lies in
    accepted: bool = False
    file: str = ""  # when folders are compared; a file that only one side has is a change without lines
    elsewhere: Sequence[Occurrence] = ()
    place: Place | None = None
    likely_noise: bool = False
    why: str = ""  # the evidence, in a few words
    section: str = ""  # the test, step or task that it lies in
    rerun: str | None = None  # the further run of the new code whose lines `new` counts, if only that one shows it
    in_every_run: bool = True  # of the new code
    details: Sequence[str] = ()  # of an error: the few lines that follow the one in its summary

    @property
    def level(self) -> str:
        return "accepted" if self.accepted else self.severity

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """The most important is the lowest."""
        return self.likely_noise, self.accepted, get_args(Severity).index(self.severity)


class Note(NamedTuple):
    """A step that became much slower, by its printed duration or by the gap between two timestamps.

    By message, it is a measurement whose median or tail moved, either way.
    """

    kind: Literal["duration", "gap", "median", "tail"]
    old: list[int]
    new: list[int]
    old_seconds: float
    new_seconds: float
    summary: str
    file: str = ""
    unit: str = "s"  # of the two amounts; only a median or a tail can have another

    @property
    def is_slowdown(self) -> bool:
        return self.unit in ("s", "") and self.new_seconds > self.old_seconds


class Row(NamedTuple):
    """A line of the diff, or a pair of lines. Rows follow the old log's order."""

    kind: Literal["same", "added", "removed", "changed", "moved"]
    old: Line | None
    new: Line | None
    change: int | None = None  # an index into the report's changes
    remark: str = ""
    edits: Sequence[Edit] = ()
    revealed: tuple[str, str] | None = None  # what to show, if the difference lies in a masked value
    folded: bool = False  # an earlier row stands for this one, or it is a spare line


class Hunk(NamedTuple):
    rows: list[Row]
    position: int  # how many lines of the normalized old log come before it
    heading: Row | None = None  # the first line of the event that it starts in
    file: str = ""
    context: int = _CONTEXT  # how many rows to show on each side of a difference


class Source(NamedTuple):
    name: str
    lines: int
    dropped: int  # by rules, or as progress frames
    files: int | None = None  # that were compared, if this is a folder


class Report(NamedTuple):
    old: Source
    new: Source
    changes: list[Change]  # the most important first
    notes: list[Note]
    hunks: list[Hunk]
    ignored: Sequence[str] = ()  # the kinds of noise that were found
    learned: Sequence[str] = ()  # what reruns showed to be noise
    remarks: Sequence[str] = ()
    fail_on: FailOn = "change"
    raw: bool = False
    errors: Sequence[str] = ()  # the files of a folder that could not be compared, each with the cause
    is_skimmed: bool = False  # then a hunk's position may count lines that rules would drop

    @property
    def clear_changes(self) -> list[Change]:
        return [change for change in self.changes if not change.likely_noise]

    @property
    def likely_noise(self) -> list[Change]:
        return [change for change in self.changes if change.likely_noise]

    def keeping(self, indexes: Sequence[int]) -> Report:
        """With only these changes and their rows, in this order."""
        renumbered: dict[int | None, int | None] = {None: None, **{old: new for new, old in enumerate(indexes)}}
        hunks = [
            hunk._replace(
                rows=[row._replace(change=renumbered[row.change]) for row in hunk.rows if row.change in renumbered]
            )
            for hunk in self.hunks
        ]
        return self._replace(changes=[self.changes[index] for index in indexes], hunks=hunks)

    @property
    def failed(self) -> bool:
        """Whether the report should fail a build."""
        failing = {"never": (), "error": ("error",), "warning": ("error", "warning")}.get(self.fail_on)
        if self.fail_on == "slowdown" and any(note.is_slowdown for note in self.notes):
            return True
        counted = (c for c in self.changes if not c.accepted and not (c.likely_noise and self.fail_on == "clear"))
        return bool(self.errors) or any(failing is None or change.severity in failing for change in counted)
