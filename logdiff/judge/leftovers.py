"""Judge the lines that only one log has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, filterfalse, pairwise
from operator import ge

from logdiff.align.match import Match
from logdiff.align.side import NONE, Side
from logdiff.config import Config
from logdiff.judge import severity
from logdiff.judge.lessons import Lessons
from logdiff.judge.verdict import Difference, Ruling, Verdict
from logdiff.mask import patterns, quantities
from logdiff.mask.library.concurrency import TIMED_ROW
from logdiff.mask.masking import AMOUNTS
from logdiff.mask.message import Layout, trait
from logdiff.mask.table import Rows, Table


def with_leftovers(
    differences: list[Difference], match: Match, config: Config, lessons: Lessons, excused: Counter[str]
) -> list[Difference]:
    """A line that may come and go is excused, even where it was paired with another."""
    sides = match.old, match.new
    unmatched = [side.unmatched() for side in sides]
    allowed: list[set[int]] = [set(), set()]
    floating: set[int] = set()
    for rule in config.rules():
        if rule.action == "optional":
            moved = list(match.moved)
            floating.update(moved[i] for i in patterns.matching_lines(rule, match.old.table.texts(moved)))
            for side, rows, limit, into in zip(sides, unmatched, (rule.missing, rule.extra), allowed, strict=True):
                found = [rows[index] for index in patterns.matching_lines(rule, side.table.texts(rows))]
                if len(found) <= limit:
                    into.update(found)
                    excused[rule.name] += len(found)
    if lessons.counts:
        copies = Counter(match.new.keys_of(match.new.rows))
        usual = {key for key, counts in lessons.counts.items() if counts.holds(copies[key])}
        floating.update(row for row in match.moved if match.old.keys[row] in lessons.counts)
        for side, rows, into in zip(sides, unmatched, allowed, strict=True):
            into.update(compress(rows, map(usual.__contains__, side.keys_of(rows))))
    ranked = [_ranked(side, rows) for side, rows in zip(sides, unmatched, strict=True)]
    if not ranked[0].isdisjoint(allowed[0]) and len(ranked[0]) == len(ranked[1]):  # another row took its place
        allowed = [each | more for each, more in zip(allowed, ranked, strict=True)]
    differences = [d for d in differences if not _are_other_rows(match, d, ranked)]
    if floating or any(allowed):
        differences = list(_without(differences, allowed[0] | floating, allowed[1]))
    for index, verdict in enumerate((Verdict("removed"), Verdict("added"))):
        told = allowed[index].union(*(d.new if index else d.old for d in differences)) if unmatched[index] else set()
        for ruled, some in _verdicts(
            sides[index], list(filterfalse(told.__contains__, unmatched[index])), verdict, lessons, ranked[index]
        ):
            differences.append(Difference(ruled, (), some) if index else Difference(ruled, some, ()))
    return differences


def _are_other_rows(match: Match, difference: Difference, ranked: Sequence[set[int]]) -> bool:
    """In a ranked list, a row that left and one that came are no edit, however alike they are."""
    _, olds, news = difference
    in_list = ranked[0].issuperset(olds) and ranked[1].issuperset(news)
    return in_list and match.old.table.layout(olds[0]).message != match.new.table.layout(news[0]).message


def _without(differences: list[Difference], olds: set[int], news: set[int]) -> Iterator[Difference]:
    for verdict, old, new in differences:
        kept = [i not in olds and j not in news for i, j in zip(old, new, strict=True)]
        if any(kept):
            yield Difference(verdict, list(compress(old, kept)), list(compress(new, kept)))


def _verdicts(
    side: Side, rows: list[int], verdict: Verdict, lessons: Lessons, ranked: set[int]
) -> Iterator[tuple[Verdict, Rows]]:
    beats = set() if lessons.runs > 1 else _heartbeats(side, rows)
    likely = {
        "the line is repeated for as long as a step takes": beats,
        "its list is of the slowest": ranked,
    }
    for why, some in likely.items():
        if some := some.intersection(rows).difference(severity.alarms(side.table, list(some))):
            yield verdict._replace(ruling=Ruling(True, why)), sorted(some)
            rows = list(filterfalse(some.__contains__, rows))
    if rows:
        yield verdict, rows


def _ranked(side: Side, rows: list[int]) -> set[int]:
    """Rows of a list that is sorted by a measurement and cut off, so that its last places fall to chance."""
    table = side.table
    found = set()
    for row in table.rows_where(_is_timed_row, rows):
        run = table.rows_where(_is_timed_row, range(max(0, row - 4), min(len(table), row + 3)))
        amounts = [_measurement(table, other) for other in run]
        if len(run) >= 3 and all(map(ge, amounts, amounts[1:])) and any(side.partner[r] != NONE for r in run):
            found.add(row)
    return found


@trait
def _is_timed_row(layout: Layout) -> bool:
    return bool(re.search(TIMED_ROW, layout.text))


def _says_only_a_time(layout: Layout) -> bool:
    return any(span.kind == "measured" for span in layout.values) and not layout.shown


def _heartbeats(side: Side, rows: list[int]) -> set[int]:
    """More copies of a line that says only how long something has taken so far."""
    table = side.table
    found = set()
    for row in table.rows_where(_says_only_a_time, rows):
        copies = [
            other for other in range(max(0, row - 2), min(len(table), row + 3)) if side.keys[other] == side.keys[row]
        ]
        if (
            len(copies) >= 3
            and _grows(table, copies)
            and (row - 1 in found or any(side.partner[r] != NONE for r in copies))
        ):
            found.add(row)
    return found


def _grows(table: Table, rows: Rows) -> bool:
    return all(a < b for a, b in pairwise(_measurement(table, row) for row in rows))


def _measurement(table: Table, row: int) -> float:
    span = next((span for span in table.layout(row).values if span.kind in AMOUNTS), None)
    return (quantities.amount(table.value(row, span).strip()) or 0) if span else 0
