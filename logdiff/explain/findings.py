"""Group the differences into findings, and rank them."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, count, groupby, pairwise
from operator import sub

from logdiff.align.side import NONE, Side
from logdiff.explain.finding import Finding, only
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference
from logdiff.mask import patterns
from logdiff.mask.table import Rows, gathered, scatter
from logdiff.mask.vocabulary import EXIT_STATUS

SHOWN_TIMES = 3  # of a change that is made more often, the rest are folded

_SHORT_BLOCK = 10
_MANY_EDITS = 20  # of one field; more than so many different ones are one finding
_FRAME = re.compile(r'[ |]*(?:File ".*", line |at \S+(?: ?\(.*\))?$)')
_OTHER_FRAMES = "the same exception, through other frames"


def find_findings(judgement: Judgement, differences: Sequence[Difference]) -> list[Finding]:
    """The most important first."""
    grouping = _Grouping(judgement, differences)
    findings = []
    for accepted, some in zip((False, True), _by_acceptance(judgement, differences), strict=True):
        found = grouping.findings([d for d in some if not d.verdict.ruling.likely_noise])
        for finding in found + _likely_noise([d for d in some if d.verdict.ruling.likely_noise]):
            finding.accepted = accepted
            findings.append(finding)
    if judgement.config.ignore_frames:
        findings = [finding for finding in findings if finding.why != _OTHER_FRAMES]
    return sorted(findings, key=lambda f: (f.is_likely_noise, f.accepted, -f.alarm, grouping.place(f)))


def _by_acceptance(
    judgement: Judgement, differences: Sequence[Difference]
) -> tuple[list[Difference], list[Difference]]:
    """Accepted are rows whose new line, or only line, or whose event's first line, matches a pattern in `accept`."""
    if not judgement.config.accept:
        return list(differences), []
    halves: tuple[list[Difference], list[Difference]] = [], []
    for difference in differences:
        side, rows = (judgement.new, difference.new) if difference.new else (judgement.old, difference.old)
        texts = side.table.texts([each for row in rows for each in (row, side.head(row))])
        found = {index // 2 for rule in judgement.config.accept for index in patterns.matching_lines(rule, texts)}
        for accepted, indexes in gathered(map(found.__contains__, range(len(rows))), count()).items():
            halves[accepted].append(only(difference, indexes))
    return halves


def _likely_noise(differences: Sequence[Difference]) -> list[Finding]:
    """One finding for each field or region."""
    topics = [
        (verdict.kind, verdict.ruling, index if verdict.kind == "moved" else verdict.topic)
        for index, (verdict, _, _) in enumerate(differences)
    ]
    groups = ([differences[index] for index in indexes] for indexes in gathered(topics, count()).values())
    return [Finding(parts[0].verdict.kind, parts, unfolded=SHOWN_TIMES) for parts in groups]


class _Grouping:
    def __init__(self, judgement: Judgement, differences: Sequence[Difference]) -> None:
        self.old, self.new = judgement.old, judgement.new
        counted = [d for d in differences if d.verdict.kind != "moved" and not d.verdict.ruling.likely_noise]
        self.old_alarms = severity.alarms(self.old.table, [row for d in counted for row in d.old])
        self.new_alarms = severity.alarms(self.new.table, [row for d in counted for row in d.new])
        changed = [d for d in counted if d.verdict.kind == "changed"]
        self._new_head = {i: j for d in changed for i, j in self._in_long_events(d)}
        self._beside = array("i", self.new.partner)
        for _, olds, news in changed:
            scatter(self._beside, news, olds)
        self._placed = list(compress(count(), map(NONE.__ne__, self._beside)))

    def findings(self, differences: Sequence[Difference]) -> list[Finding]:
        by_kind = {
            kind: [d for d in differences if d.verdict.kind == kind]
            for kind in ("added", "removed", "changed", "moved")
        }
        special = list(self._truncation(by_kind["removed"], by_kind["added"]))
        lone = [part for d in by_kind["removed"] + by_kind["added"] for part in self._not_in(special, d)]
        repeats = [finding for difference in lone for finding in self._repeats(difference)]
        lone = [part for difference in lone for part in self._not_in(repeats, difference)]
        events: dict[tuple[bool, int], list[Difference]] = {}
        blocks = [block for difference in lone for block in self._blocks(difference, events)]
        singles = [finding for difference in by_kind["changed"] for finding in self._single_lines(difference, events)]
        moves = [finding for difference in by_kind["moved"] for finding in self._moves(difference)]
        found = [*repeats, *moves, *blocks, *singles, *map(self._event, events.values())]
        return special + self._count_equal(sorted(found, key=self.place))

    def place(self, finding: Finding) -> tuple[int, int]:
        _, olds, news = finding.parts[0]
        if olds:
            return olds[0], -1
        before = bisect_left(self._placed, news[0])
        return self._beside[self._placed[before - 1]] if before else -1, news[0]

    def _finding(self, parts: list[Difference]) -> Finding:
        kinds = {part.verdict.kind for part in parts}
        finding = Finding(kinds.pop() if len(kinds) == 1 else "changed", parts)
        finding.alarm, finding.lead = max(map(self._alarm, parts), key=lambda each: each[0])
        return finding

    def _alarm(self, part: Difference) -> tuple[int, Difference]:
        """The part's alarm, and its most alarming row."""
        verdict, olds, news = part
        alarms, rows = (self.new_alarms, news) if news else (self.old_alarms, olds)
        each = (
            list(map(alarms.get, rows, [severity.PLAIN] * len(rows))) if verdict.kind != "moved" else [severity.PLAIN]
        )
        alarm = max(each)
        lead = only(part, [each.index(alarm)])
        if verdict.kind == "removed":
            return severity.WARNING if alarm >= severity.TROUBLE else severity.PLAIN, lead
        if verdict.kind == "changed" and verdict.edits:
            return severity.alarm_of_edit(self.old_alarms.get(lead.old[0], severity.PLAIN), alarm, verdict.edits), lead
        return alarm, lead

    def _not_in(self, findings: Sequence[Finding], difference: Difference) -> Iterator[Difference]:
        parts = [part for f in findings for part in f.parts if part.verdict.kind == difference.verdict.kind]
        taken = {row for part in parts for row in part.old or part.new}
        rows = difference.old or difference.new
        if not taken:
            yield difference
        elif free := [index for index, row in enumerate(rows) if row not in taken]:
            yield only(difference, free)

    def _truncation(self, removed: Sequence[Difference], added: Sequence[Difference]) -> Iterator[Finding]:
        rows, table = self.old.rows, self.old.table
        if not removed or table.lines.numbers[-1] != table.lines.total:
            return
        # A command that was run for us has its exit status as its last line, however early it stopped.
        rows = rows[: len(rows) - table.layout(rows[-1]).text.startswith(EXIT_STATUS)]
        gone = removed[0].old
        length = next(
            (n for n, (a, b) in enumerate(zip(reversed(rows), reversed(gone), strict=False)) if a != b),
            min(len(gone), len(rows)),
        )
        last = max(self._placed[-2:], key=lambda row: self._beside[row] < rows[-1], default=-1) if length else 0
        instead = sum(len(part.new) - bisect_left(part.new, last) for part in added)
        if length >= max(3, 2 * instead) or (length and not self.new.rows):
            finding = Finding("truncated", [removed[0]._replace(old=gone[-length:])], unfolded=5)
            finding.alarm = severity.OUTCOME
            finding.summary = f"the log stops early: its last {length:,} lines are missing"
            yield finding

    def _repeats(self, difference: Difference) -> Iterator[Finding]:
        """Each run of one line, within a thread, that has both matched and spare copies."""
        side, other, spare = (
            (self.old, self.new, difference.old) if difference.old else (self.new, self.old, difference.new)
        )
        keys = set(side.keys_of(spare)).intersection(other.keys)
        rows = [row for row in spare if side.keys[row] in keys] if keys else []
        waiting = set(rows)
        for row in rows:
            if row in waiting and re.search(r"\w", side.table.layout(row).text):
                run = _copies_around(side, row)
                extra, copies = [r for r in run if r in waiting], [r for r in run if side.partner[r] != NONE]
                waiting.difference_update(extra)
                if copies:
                    counts = (len(copies) + len(extra), len(copies))[:: 1 if side is self.old else -1]
                    part = Difference(
                        difference.verdict._replace(remark="×{} → ×{}".format(*counts)),
                        *(extra, ())[:: 1 if side is self.old else -1],
                    )
                    finding = self._finding([part])
                    finding.kind, finding.unfolded = "repeated", 1
                    finding.summary = f"{part.verdict.remark}: {side.table.text(row).strip()}"
                    finding.copies = copies if side is self.old else [side.partner[r] for r in copies]
                    yield finding

    def _moves(self, difference: Difference) -> Iterator[Finding]:
        return (self._finding([only(difference, run)]) for run in _runs(self.old, difference.old))

    def _blocks(self, difference: Difference, events: dict[tuple[bool, int], list[Difference]]) -> Iterator[Finding]:
        """Events that were added, or removed, one after another. A line of an event that both logs have joins that."""
        side, rows = (self.old, difference.old) if difference.old else (self.new, difference.new)
        alarms = self.old_alarms if difference.old else self.new_alarms
        for run in _runs(side, rows):
            first = next((index for index in run if side.starts[rows[index]]), run.stop)
            if first > run.start:
                events.setdefault(self._event_of(side, rows[run.start]), []).append(
                    only(difference, range(run.start, first))
                )
            heads = [index for index in range(first, run.stop) if side.starts[rows[index]]]
            for block in _split_block(side, rows, [*heads, run.stop], alarms, difference.verdict.kind) if heads else ():
                finding = self._finding([only(difference, block)])
                messages = set(map(side.table.group_of.__getitem__, rows[block.start : block.stop]))
                if (
                    len(block) > SHOWN_TIMES
                    and len(heads) == len(run)
                    and len({side.table.groups[g].layout.message for g in messages}) == 1
                ):
                    finding.times, finding.unfolded = len(block), SHOWN_TIMES  # one line over and over is counted
                yield finding

    def _single_lines(
        self, difference: Difference, events: dict[tuple[bool, int], list[Difference]]
    ) -> Iterator[Finding]:
        """The same edit to lines that stand alone is one finding. A line of a longer event joins that."""
        in_events = {old for old, _ in self._in_long_events(difference)}
        alone = difference
        if in_events:
            for index, old in enumerate(difference.old):
                if old in in_events:
                    events.setdefault(self._event_of(self.new, difference.new[index]), []).append(
                        only(difference, [index])
                    )
            alone = only(difference, [index for index, old in enumerate(difference.old) if old not in in_events])
        if alone.old:
            finding = self._finding([alone])
            finding.times, finding.unfolded = len(alone.old), SHOWN_TIMES
            yield finding

    def _in_long_events(self, difference: Difference) -> Iterator[tuple[int, int]]:
        if all(side.starts.count(1) == len(side.rows) for side in (self.old, self.new)):
            return iter(())
        pairs = zip(difference.old, difference.new, strict=True)
        return ((i, j) for i, j in pairs if not (_stands_alone(self.old, i) and _stands_alone(self.new, j)))

    def _event_of(self, side: Side, row: int) -> tuple[bool, int]:
        head = side.head(row)
        if side is self.new:
            return True, head
        other = self._new_head.get(head, side.partner[head])
        return other != NONE, head if other == NONE else other

    def _event(self, parts: list[Difference]) -> Finding:
        parts.sort(key=lambda part: self.place(Finding("changed", [part])))
        finding = self._finding(parts)
        rows = [
            (side, row) for part in parts for side, rows in ((self.old, part.old), (self.new, part.new)) for row in rows
        ]
        if any(_FRAME.match(side.table.layout(row).text) for side, row in rows) and all(
            _in_a_frame(*each) for each in rows
        ):
            finding.alarm, finding.why = severity.PLAIN - 1, _OTHER_FRAMES
        return finding

    def _count_equal(self, findings: Sequence[Finding]) -> list[Finding]:
        """The same change made many times is one finding, and so are very many changes of one field."""
        for signature, least in ((self._signature, 2), (self._field, _MANY_EDITS)):
            groups = gathered(map(signature, findings), count()).values()
            findings = [
                finding
                for group in groups
                for finding in (
                    [_joined([findings[n] for n in group])] if len(group) >= least else map(findings.__getitem__, group)
                )
            ]
        return list(findings)

    def _signature(self, finding: Finding) -> Hashable:
        def gist(part: Difference) -> Hashable:
            verdict, olds, news = part
            if verdict.edits:
                return verdict.topic, verdict.edits, verdict.ruling
            table, rows = (self.new.table, news) if news else (self.old.table, olds)
            rows = rows[:1] if finding.times > 1 else rows
            return verdict.kind, verdict.remark[:2], len(rows), *(table.layout(row).message for row in rows[:100])

        return finding.kind, finding.summary, finding.alarm, *map(gist, finding.parts)

    def _field(self, finding: Finding) -> Hashable:
        verdict, olds, news = finding.parts[0]
        if finding.kind != "changed" or not verdict.edits or finding.times < len(finding.parts):
            return finding
        return (
            self.old.table.layout(olds[0]).message,
            self.new.table.layout(news[0]).message,
            verdict.topic,
            finding.alarm,
        )


def _joined(findings: Sequence[Finding]) -> Finding:
    first = findings[0]
    first.unfolded = (
        sum(min(each.unfolded, each.size) for each in findings[:SHOWN_TIMES]) if first.times == 1 else first.unfolded
    )
    for finding in findings[1:]:
        first.parts += finding.parts
        first.copies += finding.copies
        first.times += finding.times
    return first


def _runs(side: Side, rows: Rows) -> Iterator[range]:
    """The indexes of rows that follow each other, with only blank or dropped lines between."""
    numbers = side.table.lines.numbers
    jumps = compress(
        count(1), map((1).__ne__, map(sub, map(numbers.__getitem__, rows[1:]), map(numbers.__getitem__, rows)))
    )
    breaks = (
        n
        for n in jumps
        if bisect_left(side.rows, rows[n]) != bisect_left(side.rows, rows[n - 1]) + 1
        or numbers[rows[n]] - numbers[rows[n - 1]] != rows[n] - rows[n - 1]
    )
    return (range(start, stop) for start, stop in pairwise([0, *breaks, len(rows)]))


def _split_block(side: Side, rows: Rows, edges: Sequence[int], alarms: dict[int, int], kind: str) -> Iterator[range]:
    """A long block is split where the severity changes. `edges` are where its events start, and its end."""
    if edges[-1] - edges[0] <= _SHORT_BLOCK or alarms.keys().isdisjoint(rows[edges[0] : edges[-1]]):
        yield range(edges[0], edges[-1])
        return

    def gravity(event: tuple[int, int]) -> object:
        alarm = max(alarms.get(row, severity.PLAIN) for row in rows[event[0] : event[1]])
        return severity.SEVERITIES[alarm] if kind == "added" else alarm >= severity.TROUBLE

    for _, group in groupby(pairwise(edges), gravity):
        events = list(group)
        yield range(events[0][0], events[-1][1])


def _stands_alone(side: Side, row: int) -> bool:
    after = bisect_left(side.rows, row) + 1
    return bool(side.starts[row] and (after == len(side.rows) or side.starts[side.rows[after]]))


def _in_a_frame(side: Side, row: int) -> bool:
    texts = [side.table.layout(each).text for each in (row, max(0, row - 1))]
    return bool(_FRAME.match(texts[0]) or (texts[0].startswith("    ") and texts[1].lstrip().startswith('File "')))


def _copies_around(side: Side, row: int) -> list[int]:
    threads, at = side.threads, bisect_left(side.rows, row)
    thread = threads.of_row[row]
    # Copies of a line that may come anywhere are a run only if they are neighbours.
    skips = threads.concurrent and thread not in threads.alone
    found = [row]
    for indexes in (range(at - 1, -1, -1), range(at + 1, len(side.rows))):
        for other in map(side.rows.__getitem__, indexes):
            if not (skips and threads.of_row[other] != thread):
                if side.keys[other] != side.keys[row]:
                    break
                found.append(other)
    return sorted(found)
