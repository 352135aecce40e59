"""Bring a golden file up to date, and touch only the lines whose behaviour changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from itertools import accumulate

from logdiff.align.alignment import Alignment
from logdiff.align.entry import Entry
from logdiff.config import Config
from logdiff.explain.findings import find_changes
from logdiff.explain.items import Item, list_items
from logdiff.golden.record import TAGGED, Draft, Id, Numbering, assemble, drafts, finish
from logdiff.mask.kinds import WILDCARD
from logdiff.read.log import Log


def updated(golden: Log, new: Log, config: Config, only: Collection[int] | None = None) -> str | None:
    """The new text of the golden file, or None if nothing changed. `only` picks changes by index in the report."""
    alignment = Alignment(golden, new, config)
    if not (items := list_items(alignment)):
        return None
    editor = _Editor(alignment)
    if only is not None and set(range(len(find_changes(alignment, items)))).difference(only):
        return editor.edited([item for item in items if item.change in only])
    edited = editor.edited(items)
    # Patching can go wrong among threads whose work was dealt out anew. Then the new run's order has to do.
    return editor.rewritten() if list_items(Alignment(Log(golden.name, edited.encode()), new, config)) else edited


class _Editor:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        old, new = alignment.old.log, alignment.new.log
        numbers = range(2, old.log.line_count + 1)  # after the header
        self.kept = dict(zip(numbers, map(str.rstrip, old.originals(numbers)), strict=True))
        self.drafts = drafts(new, new.load_all())
        self.counterpart = {number: alignment.opposite(alignment.new, number) for number in self.drafts}
        self.numbering = Numbering(self.kept.values())
        self._carry_tags_over()

    def edited(self, items: list[Item]) -> str:
        lines = {(number, 0): text for number, text in self.kept.items()}
        # A changed line keeps its place only if nothing around it says otherwise.
        changed = sorted(self.alignment.changed, key=lambda pair: pair.new.number)
        furthest = accumulate((pair.old.number * pair.in_place for pair in changed), max)
        in_place = {
            pair.new: pair.old.number == reached or pair.new.thread is not None
            for pair, reached in zip(changed, furthest, strict=True)
        }
        arriving: dict[Entry, str | None] = {}
        for item in items:
            if item.old:
                del lines[item.old.number, 0]
            if item.old and item.new and in_place.get(item.new, True):
                self.counterpart[item.new.number] = item.old.number
                lines[item.old.number, 0] = self._line(item.new.number, item.old.number)
            elif item.new:
                arriving[item.new] = self.kept[item.new.partner.number] if item.new.partner else None
        previous: dict[object, int] = {}  # for each thread, the golden line that stands for its last line
        anywhere = 1
        for entry in self.alignment.new.entries:
            if entry in arriving:
                after = previous.get(entry.thread, anywhere)
                lines[after, entry.number] = arriving[entry] or self._line(entry.number, previous.get(entry.thread))
                if self.drafts.get(entry.number - 1) == [""] and self.kept.get(after + 1) != "":
                    lines[after, entry.number - 1] = ""
            elif old := self.counterpart[entry.number]:
                previous[entry.thread] = anywhere = old
        return assemble(text for _, text in sorted(lines.items()))

    def rewritten(self) -> str:
        def line(number: int) -> str:
            old = self.kept.get(self.alignment.opposite(self.alignment.new, number) or 0, "")
            return old if WILDCARD in old or (old and not TAGGED.search(old)) else self._line(number, None)

        return assemble(map(line, self.drafts))

    def _line(self, number: int, same_thread: int | None) -> str:
        """A line of the new log. `same_thread` is a golden line whose thread it is to share."""
        threads = {
            start + ">": f"{start}#{n}>" for start, n in reversed(TAGGED.findall(self.kept.get(same_thread or 0, "")))
        }
        return finish(
            self.drafts[number], lambda id: (id.is_thread and threads.pop(id.placeholder, "")) or self.numbering(id)
        )

    def _carry_tags_over(self) -> None:
        """An id keeps the tag that most of its matched lines have."""
        votes: Counter[tuple[Id, str]] = Counter()
        changed = {pair.new.number: pair.old.number for pair in self.alignment.changed}
        for number, draft in self.drafts.items():
            ids = _ids(draft)
            if ids and (old := self.counterpart[number] or changed.get(number)):
                tags = sorted(TAGGED.finditer(self.kept[old]), key=lambda tag: tag[1] + ">")
                if [tag[1] + ">" for tag in tags] == [id.placeholder for id in ids]:
                    votes.update(zip(ids, (tag[0] for tag in tags), strict=True))
        taken = set()
        for (id, tag), _ in votes.most_common():
            if id not in self.numbering.tags and tag not in taken:
                self.numbering.tags[id] = tag
                taken.add(tag)


def _ids(draft: Draft) -> list[Id]:
    return sorted((part for part in draft if isinstance(part, Id)), key=lambda id: id.placeholder)
