"""List the lines that differ, one item for each line or pair of lines, in the order in which they are shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal

from logdiff.align.alignment import Alignment
from logdiff.align.entry import Entry
from logdiff.align.identity import Mixup
from logdiff.align.order import by_thread
from logdiff.align.sides import Side
from logdiff.align.threads import Alone
from logdiff.explain import severity, words
from logdiff.report import Edit

STUDIED_LINES = 5000  # of more changed lines than this, the least alarming get no word-by-word comparison


class Item:
    __slots__ = (
        "alarm",
        "change",
        "context",
        "edits",
        "entry",
        "folded",
        "kind",
        "new",
        "old",
        "place",
        "remark",
        "revealed",
        "shape",
    )

    def __init__(
        self,
        kind: Literal["added", "removed", "changed", "moved"],
        old: Entry | None,
        new: Entry | None,
        after: int = 0,
    ) -> None:
        """`after` is the old line after which a line that only the new log has is shown."""
        self.kind = kind
        self.old = old
        self.new = new
        entry = new or old
        assert entry
        self.entry = entry
        self.place = (old.number, 0) if old else (after, entry.number)
        self.edits: Sequence[Edit] = ()
        self.context = ""  # the word before the first edit
        self.remark = ""
        self.shape = ""  # the line without its values
        self.revealed: tuple[str, str] | None = None
        self.alarm = severity.PLAIN
        self.change = 0
        self.folded = False


def list_items(alignment: Alignment) -> list[Item]:
    items = [Item("changed", old, new) for old, new, _ in alignment.changed]
    alignment.old.log.load(mixup.old for mixup in alignment.mixups)
    alignment.new.log.load(mixup.new for mixup in alignment.mixups)
    masked = [_wrong_object(alignment, mixup) for mixup in alignment.mixups]
    masked += [_zeroed(alignment, old, new) for old, new in alignment.zeroed]
    items += {item.place: item for item in masked if not item.entry.moved}.values()
    told = {entry for item in items for entry in (item.old, item.new)}.union(alignment.excused)
    for entry in alignment.old.entries:
        if entry not in told and (entry.partner is None or entry.moved):
            items.append(Item("moved" if entry.partner else "removed", entry, None))
    gone = {item.old.number: item.old for item in items if item.old and not item.new}
    beside = {new: old for old, new, in_place in alignment.changed if in_place}
    after, last_gone = 0, None
    for entry in alignment.new.entries:
        if old := beside.get(entry) or (None if entry.moved else entry.partner):
            after, last_gone = old.number, old.index
        elif entry not in told:
            # Additions follow the removals that they replace.
            olds, index = alignment.old.entries, -1 if last_gone is None else last_gone
            while index + 1 < len(olds) and olds[index + 1].number in gone:
                index += 1
                after, last_gone = olds[index].number, index
            items.append(Item("moved" if entry.partner else "added", None, entry, after))
    items.sort(key=attrgetter("place"))
    _assess(items)
    return items


def _assess(items: list[Item]) -> None:
    """Find each item's edits and alarm."""
    alarm = defaultdict(int, severity.alarms([item.entry.text for item in items if item.kind != "moved"]))
    changed = [item for item in items if item.kind == "changed" and not item.revealed]
    if len(changed) > STUDIED_LINES:
        changed.sort(key=lambda item: -alarm[item.entry.text])
    alarm |= severity.alarms([item.old.text for item in changed[:STUDIED_LINES] if item.old])
    for position, item in enumerate(changed):
        assert item.old
        old, new = item.old.text, item.entry.text
        if position < STUDIED_LINES and (found := words.differences(old, new)):
            item.edits = [Edit(old[a:b], new[c:d]) for a, b, c, d in found]
            item.context = "".join(old[max(0, found[0].old_start - 40) : found[0].old_start].split()[-1:])
        item.alarm = severity.alarm_of_edit(alarm[old], alarm[new], item.edits) if item.edits else alarm[new]
    for item in items:
        if item.kind == "added":
            item.alarm = alarm[item.entry.text]
        elif item.kind == "removed" and alarm[item.entry.text] >= severity.TROUBLE:
            item.alarm = severity.WARNING


def runs_of_copies(side: Side, spare: set[Entry]) -> Iterator[list[Entry]]:
    """Each run of one line, within a thread, that has both matched and spare copies."""
    wanted = {entry.key for entry in spare}.intersection(entry.key for entry in side.entries if entry.partner)
    for thread in by_thread(side.entries).values() if wanted else ():
        for key, group in groupby(thread, lambda entry: entry.key):
            if key in wanted:
                run = [entry for entry in group if entry in spare or (entry.partner and not entry.moved)]
                # Copies of a line that may come anywhere are a run only if they are neighbours.
                scattered = isinstance(thread[0].thread, Alone) and run and run[-1].index - run[0].index >= len(run)
                if 0 < len(spare.intersection(run)) < len(run) and not scattered:
                    yield run


def _wrong_object(alignment: Alignment, mixup: Mixup) -> Item:
    item = Item("changed", _entry(alignment.old, mixup.old), _entry(alignment.new, mixup.new))
    was = f"the one from line {mixup.expected}" if mixup.expected else "one of its own"
    now = "a new object" if mixup.actual == mixup.new else f"the object from line {mixup.actual}"
    item.remark = f"now refers to {now}, not to {was}"
    placeholders = sorted(placeholder for placeholder, _ in alignment.new.log.values["object"][mixup.new])
    placeholder = placeholders[min(mixup.position, len(placeholders) - 1)]
    # An address that is masked without identity has the same placeholder, but no name before it.
    marker = "_0x" * (placeholder == "<ADDR>") + placeholder
    *before, after = item.entry.text.split(marker, placeholders[: mixup.position].count(placeholder) + 1)
    old, new = (
        marker.join(before) + marker.removesuffix(">") + (f" of line {line}>" if line else " of its own>") + after
        for line in (mixup.expected, mixup.actual)
    )
    item.revealed = old, new
    return item


def _zeroed(alignment: Alignment, old: int, new: int) -> Item:
    item = Item("changed", _entry(alignment.old, old), _entry(alignment.new, new))
    values = zip(alignment.old.log.values["measure"][old], alignment.new.log.values["measure"][new], strict=False)
    texts = [(a.decode(), b.decode()) for (_, a), (_, b) in values]
    item.edits = [Edit(a, b) for a, b in texts if ("." in a) != ("." in b)]
    item.revealed = alignment.old.log.originals([old])[0], alignment.new.log.originals([new])[0]
    item.alarm = severity.OUTCOME
    return item


def _entry(side: Side, number: int) -> Entry:
    text = side.log.texts[number]
    return side.entry_at.get(number) or Entry(-2, number, text, text, -1)
