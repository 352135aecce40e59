"""Find lines that read the same once masked, and differ in what the masks hide."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress

from logdiff.align.identity import Identity, Mentions, Mixup, objects_in
from logdiff.align.match import Match
from logdiff.align.side import NONE, Side
from logdiff.align.threads import own_ids
from logdiff.judge import severity
from logdiff.judge.crossed import crossed_values
from logdiff.judge.lessons import Lessons
from logdiff.judge.verdict import Difference, Ruling, Verdict
from logdiff.mask.table import Table
from logdiff.report import Edit

_SET_OF_IDS = re.compile(r"\{[^{}:=]*<[A-Z]+>[^{}:=]*,")


def hidden_differences(match: Match, lessons: Lessons) -> Iterator[Difference]:
    yield from _wrong_objects(match)
    yield from crossed_values(match)
    yield from _other_secrets(match)
    yield from _errors_of_another_process(match)
    yield from _broken_ties(match, lessons)
    yield from _reordered_sets(match, lessons)


def _wrong_objects(match: Match) -> Iterator[Difference]:
    old, new = match.old, match.new
    mentions = Mentions.of_table(old.table), Mentions.of_table(new.table)
    if not all(each.rows for each in mentions) or not (identity := Identity(*mentions, match.runs())).pairs:
        return
    # With one more copy of a line than before, which copy was matched is an accident.
    left = {side.keys[row] for side in (old, new) for row in side.unmatched() if objects_in(side.table.layout(row))}
    uncertain = not left.isdisjoint(compress(old.keys, map(NONE.__ne__, old.partner))) if left else False
    if uncertain or match.out_of_order or match.concurrent:
        mixups = identity.by_story(old.keys, new.keys)
    else:
        mixups = identity.by_position(lambda row, _: bool(_SET_OF_IDS.search(old.table.layout(row).text)))
    for mixup in mixups:
        if mixup.old not in match.moved:
            yield Difference(_wrong_object(new.table, mixup), [mixup.old], [mixup.new])


def _wrong_object(table: Table, mixup: Mixup) -> Verdict:
    expected, actual = (None if row is None else table.lines.numbers[row] for row in (mixup.expected, mixup.actual))
    was = f"the one from line {expected}" if expected else "one of its own"
    now = "a new object" if mixup.actual == mixup.new else f"the object from line {actual}"
    layout = table.layout(mixup.new)
    span = objects_in(layout)[mixup.position]

    def naming(line: int | None) -> str:
        placeholder = span.placeholder.removesuffix(">") + (f" of line {line}>" if line else " of its own>")
        return table.text(
            mixup.new, layout.with_values({layout.values.index(span): span._replace(placeholder=placeholder)})
        )

    return Verdict("changed", remark=f"now refers to {now}, not to {was}", revealed=(naming(expected), naming(actual)))


def _told(match: Match, row: int, remark: str) -> Difference:
    """A difference that the lines cannot show."""
    other = match.old.partner[row]
    revealed = match.old.table.text(row), match.new.table.text(other)
    return Difference(Verdict("changed", remark=remark, revealed=revealed), [row], [other])


def _other_secrets(match: Match) -> Iterator[Difference]:
    """A credential may rotate. Plain words in its place are a name or a state."""
    after = match.new.table.lines.secret_words
    for row, words in match.old.table.lines.secret_words.items():
        if after.get(match.old.partner[row], words) != words and Counter(after.values())[words] == 0:
            yield _told(match, row, "the redacted value is another word")


def _errors_of_another_process(match: Match) -> Iterator[Difference]:
    """Any child may get any job, but the process that starts the log is no child."""
    before = _in_first_process(match.old)
    after = _in_first_process(match.new) if before else {}
    traded = [row for row, first in before.items() if after.get(match.old.partner[row], first) != first]
    if traded and len(traded) * 2 < len(before) and not match.old.threads.shuffled:
        for row, alarm in severity.alarms(match.old.table, traded).items():
            if alarm == severity.ERROR:
                yield _told(match, row, f"now written by {'a child' if before[row] else 'the first'} process")


def _in_first_process(side: Side) -> dict[int, bool]:
    """For each row that names its process, if several wrote and some line is an error."""
    pids: dict[int, bytes] = {}
    for group in side.table.groups:
        if span := next((span for span in own_ids(group.layout) if span.placeholder == "<PID>"), None):
            pids.update(zip(group.rows, group.column(span), strict=True))
    first = pids[min(pids)] if pids else b""
    own = {side.table.layout(row).message for row, pid in pids.items() if pid != first} if pids else set()
    # A first line that other processes write too is that of a worker like the rest.
    return (
        {row: pid == first for row, pid in pids.items()}
        if own and side.table.layout(min(pids)).message not in own
        else {}
    )


def _broken_ties(match: Match, lessons: Lessons) -> Iterator[Difference]:
    old, new = match.old, match.new.table
    for tie in lessons.ties:
        places = [(row, slot) for row, slot in tie if old.partner[row] != NONE]
        places = [p for p in places if new.layout(old.partner[p[0]]).message == old.table.layout(p[0]).message]
        values = [new.value(old.partner[row], new.layout(old.partner[row]).values[slot]) for row, slot in places]
        agreed = max(values, key=Counter(values).__getitem__, default="")
        for (row, _), value in zip(places, values, strict=True):
            if value != agreed:
                source = new.lines.numbers[old.partner[places[values.index(agreed)][0]]]
                ruling = Ruling(why=f"it agrees with line {source} in all {lessons.runs} old runs")
                yield Difference(Verdict("changed", ruling, (Edit(agreed, value),)), [row], [old.partner[row]])


def _reordered_sets(match: Match, lessons: Lessons) -> Iterator[Difference]:
    old, new = match.old, match.new
    for row in (row for message in lessons.fixed_order for row in old.table.rows_of(message)):
        other = old.partner[row]
        if other != NONE and old.table.layout(row).text.split() != new.table.layout(other).text.split():
            ruling = Ruling(why=f"the order is the same in all {lessons.runs} old runs")
            yield Difference(Verdict("changed", ruling), [row], [other])
