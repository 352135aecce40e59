"""Judge the lines that changed places."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count, pairwise, zip_longest
from operator import eq, ge, le

from logdiff.align import events, sequence
from logdiff.align.in_order import link
from logdiff.align.match import Match
from logdiff.align.pairing import gist_of
from logdiff.align.side import NONE, Side
from logdiff.align.threads import MAIN
from logdiff.judge.lessons import Lessons
from logdiff.judge.verdict import CLEAR, Difference, Ruling, Verdict
from logdiff.mask import quantities
from logdiff.mask.masking import AMOUNTS
from logdiff.mask.message import Message
from logdiff.mask.table import Rows, Table, gathered, taken

_MANY_MOVES = 2
_ALIKE = 70  # percent, as two results of one test are, or two jobs of one kind
_NEARLY_ALL = 0.9
_LONGEST_SWAP = 2000  # lines


def judge_order(match: Match, lessons: Lessons) -> Iterator[Difference]:
    old = match.old
    crossed = list(_changed_section(match)) if match.out_of_order and match.concurrent else []
    moved = _beyond_lessons(match, lessons) if lessons.shifts and match.moved else match.moved
    clear = set(crossed)
    likely: list[tuple[Ruling, list[int]]] = []
    if lessons.runs < 2 and moved:
        found = [(region, rows) for region in regions(match) if (rows := list(filter(moved.__contains__, region)))]
        racy = sum(_separate_moves(match, rows) for _, rows in found) >= _MANY_MOVES and not _is_a_rule(
            old.table, moved
        )
        is_one_swap = _is_one_swap(match, [region for region, _ in found])
        for region, rows in found:
            why = "its rows are sorted by a measurement" if _sorted_by_amount(match, region) else ""
            if not why and not is_one_swap:
                why = "many lines changed places, as threads do" if racy else _peers(match, region)
            if why:
                likely.append((Ruling(True, why), rows))
            else:
                clear.update(rows)
    else:
        clear |= moved
    for ruling, rows in [(CLEAR, sorted(clear)), *likely]:
        if rows:
            yield Difference(Verdict("moved", ruling), rows, list(map(old.partner.__getitem__, rows)))


def regions(match: Match) -> Iterator[Rows]:
    """The shortest runs of old rows that are, on the other side too, after all rows before and before all the rest."""
    matched = match.old.matched()
    places = list(map(match.old.partner.__getitem__, matched))
    ends = compress(count(1), map(eq, accumulate(places, max), sorted(places)))
    return (matched[start:end] for start, end in pairwise([0, *ends]) if end - start > 1)


def _separate_moves(match: Match, rows: Rows) -> int:
    """A block that moved as a whole is one move, and so is a swap of two neighbouring blocks."""
    partner = match.old.partner
    breaks = [(a, b) for a, b in pairwise(rows[: 100 * _MANY_MOVES]) if b - a > 2 or abs(partner[b] - partner[a]) > 2]
    is_a_swap = len(breaks) == 1 and breaks[0][1] - breaks[0][0] <= 2 and 0 < partner[rows[0]] - partner[rows[-1]] <= 2
    return 1 if is_a_swap else 1 + len(breaks)


def _is_a_rule(table: Table, moved: set[int]) -> bool:
    """Whether one or two messages moved wherever they occur, as they do when the code swaps them."""
    groups = Counter(map(table.group_of.__getitem__, moved))
    messages = {table.groups[group].layout.message for group in groups}
    lines = sum(len(group.rows) for message in messages for group in table.messages[message])
    return len(messages) <= 2 < len(table.messages) and len(moved) >= _NEARLY_ALL * lines


def _is_one_swap(match: Match, regions: Sequence[Rows]) -> bool:
    """Whether the same words traded places in each of several regions, as when a list has another order."""
    if match.concurrent or len(regions) < 2 or sum(map(len, regions)) > _LONGEST_SWAP:
        return False
    trades = [_traded_words(match, region) for region in regions]
    return all(trade == {(b, a) for a, b in trade} for trade in trades) and bool(set.intersection(*trades))


def _traded_words(match: Match, region: Rows) -> set[tuple[str, str]]:
    texts = match.old.table.texts(region), match.new.table.texts(sorted(taken(match.old.partner, region)))
    return {(a, b) for a, b in zip_longest(*(re.findall(r"\w+", " ".join(each)) for each in texts)) if a != b}


def _sorted_by_amount(match: Match, region: Rows) -> bool:
    def is_sorted(table: Table, rows: Rows) -> bool:
        amounts = []
        for row in rows:
            span = next((span for span in table.layout(row).values if span.kind in AMOUNTS), None)
            if not span or events.has_header(table.layout(row)):
                return False
            amounts.append(quantities.amount(table.value(row, span)) or 0)
        return all(map(ge, amounts, amounts[1:])) or all(map(le, amounts, amounts[1:]))

    return is_sorted(match.old.table, region) and is_sorted(
        match.new.table, sorted(map(match.old.partner.__getitem__, region))
    )


def _peers(match: Match, region: Rows) -> str:
    """Jobs of one kind that each took their own time can end in any order."""
    threads = match.old.threads
    if match.concurrent and all(threads.of_row[row] == MAIN for row in region if row in match.moved):
        return "lines of no known thread moved, among those of threads"
    layouts = [match.old.table.layout(row) for row in region[:100]]
    timed = all(any(span.kind in ("measured", "object") for span in layout.values) for layout in layouts)
    words = [layout.text.split() for layout in layouts]
    alike = all(len(set(each) ^ set(words[0])) <= max(2, len(each) // 2) for each in words)
    return "jobs of one kind ended in another order" if (alike and timed) or _among_their_like(match, region) else ""


def _among_their_like(match: Match, region: Rows) -> bool:
    """Whether the lines bear the time and are of one kind, as the one before or after them is."""
    from rapidfuzz.fuzz import ratio

    table = match.old.table
    first = table.layout(region[0])

    def is_like(row: int) -> bool:
        return 0 <= row < len(table) and ratio(gist_of(first.text), gist_of(table.layout(row).text)) >= _ALIKE

    jobs = set(table.cut(lambda layout: layout.read_shown, region[:100]))
    return (
        "<TIMESTAMP>" in first.text
        and (len(jobs) > 1 or jobs == {()})  # lines with the same numbers are steps of one job
        and all(map(is_like, region[:100]))
        and (is_like(region[0] - 1) or is_like(region[-1] + 1))
    )


def _changed_section(match: Match) -> Iterator[int]:
    """A runner may print its results in any order, but each under its own heading."""
    old, new = match.old, match.new
    places = [dict(_results(side)) for side in (old, new)]
    headings = set(old.keys_of(old.rows)) & set(new.keys_of(new.rows)) if all(places) else set()
    spare = []
    for own, other in (places, places[::-1]):
        surplus = Counter(own.values()) - Counter(other.values())
        copies = gathered(own.values(), own)
        spare.append([row for place, n in surplus.items() if place[1] in headings for row in copies[place][-n:]])
    waiting = gathered(new.keys_of(spare[1]), spare[1])
    for row in spare[0]:
        if waiting.get(old.keys[row]) and (not old.threads.shuffled or _has_a_twin(old.table, row, spare[0])):
            arrival = waiting[old.keys[row]].pop(0)
            freed = new.partner[arrival], old.partner[row]
            if NONE not in freed:
                link(old, new, [freed[0], row], [freed[1], arrival])
                yield row


def _has_a_twin(table: Table, row: int, rows: Rows) -> bool:
    """Groups of tests may run at once and mix their lines, so it takes two results of one test that traded places."""
    from rapidfuzz.fuzz import ratio

    text = table.text(row)
    others = table.texts([other for other in rows[:200] if table.layout(other).message != table.layout(row).message])
    return any(
        ratio(text, other) >= _ALIKE and len(set(text.split()) ^ set(other.split())) <= 2 < len(text.split())
        for other in others
    )


def _results(side: Side) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each row that a runner may have printed out of turn, with its key and that of its heading."""
    threads, table = side.threads, side.table
    if not side.headings and not threads.shuffled:
        return
    is_record = table.column_of(events.has_header)
    for row in side.rows:
        if threads.of_row[row] != MAIN and not is_record[row]:
            heading = side.head(row) if threads.shuffled else side.heading(row) if side.starts[row] else None
            if heading is not None and heading != row and not (threads.shuffled and is_record[heading]):
                yield row, (side.keys[row], side.keys[heading])


def shifts(match: Match, loose: Sequence[Message] | set[Message]) -> tuple[dict[int, int], set[int]]:
    """For each loose row, how many steady events it passed; and the steady rows that are out of order themselves."""
    old = match.old
    is_loose = old.table.column_of(lambda layout: layout.message in loose)
    matched = old.matched()
    steady = [row for row in matched if not is_loose[row]]
    in_order = [steady[index] for index in sequence.increasing([old.partner[row] for row in steady])]
    heads = list(filter(old.starts.__getitem__, in_order))
    places = [old.partner[row] for row in heads]
    passed = {r: bisect_left(places, old.partner[r]) - bisect_left(heads, r) for r in matched if is_loose[r]}
    return passed, set(steady).difference(in_order)


def jobs(table: Table, rows: Rows) -> list[list[int]]:
    """These rows by the first number that each names."""
    named = {row: span for row in rows if (span := next((s for s in table.layout(row).shown), None))}
    return [
        job for job in gathered((table.value(*each) for each in named.items()), named).values() if 1 < len(job) <= 50
    ]


def _beyond_lessons(match: Match, lessons: Lessons) -> set[int]:
    old, table = match.old, match.old.table
    if match.concurrent:
        return {row for row in match.moved if table.layout(row).message not in lessons.shifts}
    passed, moved = shifts(match, set(lessons.shifts))
    moved |= {
        row
        for pair in pairwise(sorted(set(old.matched()) - passed.keys()))
        if moved.intersection(pair) and old.partner[pair[0]] == old.partner[pair[1]] + 1
        for row in pair
    }
    moved.update(row for row, steps in passed.items() if not lessons.shifts[table.layout(row).message].holds(steps))
    for job in jobs(table, list(passed)) if lessons.before else ():
        for first, second in pairwise(job):
            known = (table.layout(first).message, table.layout(second).message) in lessons.before
            if known and old.partner[first] > old.partner[second]:
                moved |= {first, second}
    return moved
