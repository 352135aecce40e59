"""Bring a golden file up to date, and touch only the lines whose behaviour changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest

from logdiff.align.side import NONE
from logdiff.align.threads import MAIN
from logdiff.comparison import tables_of
from logdiff.config import Config
from logdiff.config.lessons import golden_rules
from logdiff.explain.findings import find_findings
from logdiff.golden.record import Draft, Id, Numbering, assemble, drafts, finish, merged
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.learn.evidence import weigh
from logdiff.mask import golden as syntax
from logdiff.mask.golden import TAGGED
from logdiff.mask.placeholders import WILDCARD
from logdiff.mask.rule import Rule
from logdiff.mask.table import Table
from logdiff.read.log import Log


def updated(
    golden: Log, new: Log, config: Config, only: Collection[int] | None = None, learned: Sequence[Rule] = ()
) -> str | None:
    """The new text of the golden file, or None if nothing changed.

    `only` picks changes by their index in the report. `learned` are more rules for the file to hold.
    """
    rules = merged(golden_rules(golden), learned)
    own = config.with_rules(rules)
    evidence = weigh(tables_of([golden, new], own), 1, own)
    judgement = evidence.judgements[0]
    findings = find_findings(judgement, judgement.differences)
    if not findings and not learned and evidence.old.lines.golden == syntax.VERSION:
        return None
    chosen = [finding for index, finding in enumerate(findings) if only is None or index in only]
    editor = _Editor(judgement, evidence.old, evidence.news[0], own, is_complete=len(chosen) == len(findings))
    edited = assemble(rules, editor.edited([part for finding in chosen for part in finding.parts]))
    if len(chosen) < len(findings):
        return edited
    if evidence.old.lines.golden < syntax.VERSION and judgement.match.out_of_order and judgement.match.concurrent:
        return assemble(rules, editor.rewritten())  # every line is new, and its ids fit only the new run's order
    # Patching can go wrong among threads whose work was dealt out anew. Then the new run's order has to do.
    again = weigh(tables_of([Log(golden.name, edited.encode()), new], own), 1, own).judgements[0]
    return assemble(rules, editor.rewritten()) if find_findings(again, again.differences) else edited


class _Editor:
    def __init__(self, judgement: Judgement, old: Table, new: Table, config: Config, is_complete: bool) -> None:
        self.judgement = judgement
        self.drafts = drafts(new, config)
        self.kept = {row: finish(draft, Numbering()) for row, draft in _stored(old, config).items()}
        self.counterpart = {row: judgement.new.partner[row] for row in self.drafts}
        self.numbering = Numbering(self.kept.values())
        self._carry_tags_over()
        if old.lines.golden < syntax.VERSION and is_complete:
            self._migrate()

    def edited(self, differences: Sequence[Difference]) -> list[str]:
        lines = {(row, NONE): text for row, text in self.kept.items()}
        arriving: dict[int, str | None] = {}
        furthest = NONE
        pairs = [(d.verdict.kind, *pair) for d in differences for pair in zip_longest(d.old, d.new, fillvalue=NONE)]
        threads = self.judgement.new.threads
        for kind, old, new in sorted(pairs, key=lambda pair: pair[2]):
            lines.pop((old, NONE), None)
            # A changed line keeps its place only if nothing around it says otherwise.
            in_place = old not in self.judgement.displaced and old > furthest
            if kind == "changed" and (in_place or (threads.concurrent and threads.of_row[new] != MAIN)):
                self.counterpart[new], furthest = old, max(furthest, old * in_place)
                lines[old, NONE] = self._line(new, old)
            elif new != NONE:
                arriving[new] = self.kept[old] if kind == "moved" else None
        previous: dict[int, int] = {}  # for each thread, the golden row that stands for its last row
        anywhere = NONE
        for row in self.judgement.new.rows:
            thread = threads.of_row[row] if threads.concurrent else MAIN
            if row in arriving:
                after = previous.get(thread, anywhere)
                lines[after, row] = arriving[row] or self._line(
                    row, previous.get(thread) if threads.concurrent else None
                )
                if self.drafts.get(row - 1) == [""] and self.kept.get(after + 1) != "":
                    lines[after, row - 1] = ""
            elif self.counterpart[row] != NONE:
                previous[thread] = anywhere = self.counterpart[row]
        return [text for _, text in sorted(lines.items())]

    def rewritten(self) -> list[str]:
        differing = {row for difference in self.judgement.differences for row in difference.new}

        def line(row: int) -> str:
            old = "" if row in differing else self.kept.get(self.judgement.new.partner[row], "")
            return old if WILDCARD in old or (old and not TAGGED.search(old)) else self._line(row, None)

        return list(map(line, self.drafts))

    def _migrate(self) -> None:
        """An earlier format masked values that now count. The new run gives them back."""
        for new, old in self.counterpart.items():
            if old != NONE and WILDCARD not in self.kept[old]:
                self.kept[old] = self._line(new, old)

    def _line(self, row: int, same_thread: int | None) -> str:
        """A line of the new log. `same_thread` is a golden row whose thread it is to share."""
        tags = TAGGED.findall("" if same_thread is None else self.kept.get(same_thread, ""))
        threads = {start + ">": f"{start}#{n}>" for start, n in reversed(tags)}
        return finish(
            self.drafts[row], lambda id: (id.is_thread and threads.pop(id.placeholder, "")) or self.numbering(id)
        )

    def _carry_tags_over(self) -> None:
        """An id keeps the tag that most of its matched lines have."""
        votes: Counter[tuple[Id, str]] = Counter()
        changed = {j: i for _, olds, news in self.judgement.differences for i, j in zip(olds, news, strict=False)}
        for row, draft in self.drafts.items():
            if (ids := _ids(draft)) and (old := changed.get(row, self.counterpart[row])) != NONE:
                tags = sorted(TAGGED.finditer(self.kept[old]), key=lambda tag: tag[1] + ">")
                if [tag[1] + ">" for tag in tags] == [id.placeholder for id in ids]:
                    votes.update(zip(ids, (tag[0] for tag in tags), strict=True))
        taken = set()
        for (id, tag), _ in votes.most_common():
            if id not in self.numbering.tags and tag not in taken:
                self.numbering.tags[id] = tag
                taken.add(tag)


def _stored(table: Table, config: Config) -> dict[int, Draft]:
    """The file's lines as they stand, but for values that rules in force now mask."""
    return {
        row: [part if isinstance(part, str) else part.value for part in draft]
        for row, draft in drafts(table, config).items()
    }


def _ids(draft: Draft) -> list[Id]:
    return sorted((part for part in draft if isinstance(part, Id)), key=lambda id: id.placeholder)
