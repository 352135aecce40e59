"""A line that takes part in the alignment."""

from __future__ import annotations

from collections.abc import Hashable, Iterable


class Entry:
    __slots__ = ("form", "head", "index", "key", "moved", "number", "partner", "text", "thread")

    def __init__(self, index: int, number: int, text: str, form: str, key: int) -> None:
        self.index = index  # among its log's entries
        self.number = number
        self.text = text
        self.form = form  # the text without its accidents of layout
        self.key = key  # equal for lines that say the same
        self.head = self  # the first line of its event
        self.thread: Hashable = None
        self.partner: Entry | None = None  # the line of the other log that says the same
        self.moved = False


def link(old: Entry, new: Entry, moved: bool = False) -> None:
    old.partner, new.partner = new, old
    old.moved = new.moved = moved


def unmatched(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.partner is None]


def equal_pairs(olds: Iterable[Entry], news: Iterable[Entry]) -> list[tuple[Entry, Entry]]:
    """Unmatched entries with the same key, first with first."""
    waiting: dict[int, list[Entry]] = {}
    for new in reversed(unmatched(news)):
        waiting.setdefault(new.key, []).append(new)
    return [(old, waiting[old.key].pop()) for old in unmatched(olds) if waiting.get(old.key)]
