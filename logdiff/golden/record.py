"""Write a log's lines in the golden format."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from logdiff.config import Config
from logdiff.mask import tags
from logdiff.mask.engine import DROPPED
from logdiff.mask.normalized import NormalizedLog
from logdiff.mask.patterns import encode
from logdiff.mask.trace import trace
from logdiff.mask.visible import visible
from logdiff.read.log import Log

TAGGED = re.compile(r"(<[A-Z][A-Z0-9_]*)#(\d+)>")


class Id(NamedTuple):
    """A masked value that names an object or a thread."""

    placeholder: str
    value: str
    is_thread: bool


Draft = list[str | Id]  # a line whose ids have no tags yet


class Numbering:
    """Gives each id a tag, and never one that is in use."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.tags: dict[Id, str] = {}
        self._last: dict[str, int] = {}
        for line in taken:
            for start, number in TAGGED.findall(line):
                self._last[start] = max(self._last.get(start, 0), int(number))

    def __call__(self, id: Id) -> str:
        if TAGGED.fullmatch(id.value):
            return id.value
        if id not in self.tags:
            start = id.placeholder.removesuffix(">")
            self._last[start] = self._last.get(start, 0) + 1
            self.tags[id] = f"{start}#{self._last[start]}>"
        return self.tags[id]


def record(source: Log, config: Config) -> str:
    log = NormalizedLog(source, config.rules())
    lines = drafts(log, log.load_all()).values()
    numbering = Numbering(part.value for line in lines for part in line if isinstance(part, Id))
    return assemble(finish(line, numbering) for line in lines)


def drafts(log: NormalizedLog, numbers: Sequence[int]) -> dict[int, Draft]:
    """These lines, which must be loaded, without the dropped ones."""
    found: dict[int, Draft] = {number: [log.texts[number]] for number in numbers if log.texts[number] != DROPPED}
    tracked = [number for number in found if any(number in values for values in log.values.values())]
    tracks = {rule.name: rule.tracks for rule in log.rules}
    for number, masks, original in zip(tracked, trace(log, tracked), log.originals(tracked), strict=True):
        rest = log.texts[number]
        line: Draft = []
        for mask in masks:
            before, placeholder, after = (
                rest.partition(mask.placeholder) if mask.placeholder[:1] == "<" else ("", "", "")
            )
            if placeholder:
                value, kind = original[mask.start : mask.end].strip(), tracks.get(mask.rule)
                named = Id(placeholder, value, kind == "thread")
                line += [before, _measure(placeholder, value) if kind == "measure" else named if kind else placeholder]
                rest = after
        found[number] = [*line, rest]
    return found


def finish(line: Draft, tag: Callable[[Id], str]) -> str:
    return visible("".join(part if isinstance(part, str) else tag(part) for part in line))


def assemble(lines: Iterable[str]) -> str:
    """A whole file. It ends in exactly one line feed, as the usual hooks want."""
    return "\n".join([tags.HEADER, *lines]).rstrip("\n") + "\n"


def _measure(placeholder: str, value: str) -> str:
    tag = "=0" if tags.is_zero(encode(value)) else ".N" if tags.has_decimals(encode(value)) else ""
    return f"{placeholder[:-1]}{tag}>"
