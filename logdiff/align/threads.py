"""Say which thread wrote each line. A service, a request or a parallel job counts as a thread."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, repeat
from operator import ne
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from logdiff.config import Config
from logdiff.mask import patterns
from logdiff.mask.message import Layout, Span, reader, trait
from logdiff.mask.rule import USER, Rule
from logdiff.mask.spans import Sheet
from logdiff.mask.table import Table, scatter
from logdiff.mask.user_rules import in_original

MAIN, ORDERED = 0, 1  # the program's main flow; the one thread of all lines that an "ordered" rule matches

_ACTIONS = ("ordered", "thread", "unordered")
_REQUEST = re.compile(
    r"(?i:req|trace|correlation|rid\b|span|session|conn|job|task|txn)[\w.-]{0,16}\W{1,4}\w{0,9}<(?:UU)?ID>|\[<(?:UU)?ID>\]"
)
_TAKING_TURNS_SECONDS = 30


class Threads(NamedTuple):
    of_row: Sequence[int]
    alone: frozenset[int]  # the threads of lines that may come anywhere
    concurrent: bool
    shuffled: bool = False  # a test runner says that it shuffled its tests
    in_turns: bool = False  # each of several threads ended well before the next began


class _Name(NamedTuple):
    """What tells a line's thread from the others."""

    words: bytes
    values: Sequence[Span]


def label_threads(table: Table, keys: Sequence[int], starts: bytearray, config: Config) -> Threads:
    """The rest of an event follows its head."""
    labels = [MAIN] * len(table)
    if config.order == "strict":
        return Threads(labels, frozenset(), False)
    rules = sorted((r for r in config.rules() if r.action in _ACTIONS), key=lambda rule: rule.action != "ordered")
    alone: set[int] = set()
    shuffled = False
    if config.order == "auto":
        shuffled = _by_built_in_rules(table, keys, [rule for rule in rules if rule.group != USER], labels, alone)
        _by_requests(table, labels)
    _by_user_rules(table, keys, [rule for rule in rules if rule.group == USER], labels, alone)
    distinct = set(labels) - {MAIN, ORDERED}
    if distinct or ORDERED in labels:
        _inherit(table, starts, labels)
    in_turns = not alone and len(distinct) > 1 and _take_turns(table, labels)
    concurrent = bool(alone) or (len(distinct) > 1 and not in_turns)
    return Threads(labels, frozenset(alone), concurrent, shuffled, in_turns)


@trait
def own_ids(layout: Layout) -> list[Span]:
    """The line's own process and thread. A later one is only mentioned."""
    ids = (span for span in reversed(layout.values) if span.kind in ("thread", "label") and span.placeholder)
    return sorted({span.placeholder: span for span in ids if span.rule != "process-mention"}.values())


def _by_built_in_rules(
    table: Table, keys: Sequence[int], rules: list[Rule], labels: list[int], alone: set[int]
) -> bool:
    sheet = Sheet([group.layout.text.encode() for group in table.groups])
    named: dict[int, tuple[Rule, int, int]] = {}
    for rule in rules:
        for index, start, end in sheet.matches(rule.pattern) if sheet.has(rule.when) else ():
            named.setdefault(index, (rule, start, end))
    names: dict[Layout, _Name] = {}
    for index, (_, layout, rows) in enumerate(table.groups):
        if layout.is_silent:
            continue
        if index in named and named[index][0].action == "unordered":
            scatter(labels, rows, _alone(keys, rows, alone))
        elif index in named:
            names[layout] = _name(layout, *named[index][1:])
        elif ids := own_ids(layout):
            names[layout] = _Name(b"", ids)
    rows = table.rows_where(names.__contains__)
    words = table.column_of(lambda layout: names[layout].words, rows)
    values = table.cut(lambda layout: reader(names[layout].values), rows)
    scatter(labels, rows, map(_Labels().__getitem__, zip(words, values, strict=True)))
    return any(rule.name == "shuffled-tests" for rule, _, _ in named.values())


def _name(layout: Layout, start: int, end: int) -> _Name:
    """Each process can have a "main" thread, and a name can hold a masked number."""
    words = layout.text.encode()[start:end]
    start, end = in_original(layout, start, False), in_original(layout, end, True)
    shown = [span for span in layout.shown if span.overlaps([Span(start, end)])]
    numbers = [Span(max(span.start, start), min(span.end, end)) for span in shown]
    if b"<" in words:
        ids = [span for span in layout.values if span.placeholder and span.placeholder.encode() in words][:1]
    else:
        ids = [span for span in own_ids(layout) if span.placeholder == "<PID>"]
    return _Name(words, numbers + ids)


class _Labels(dict[tuple[bytes, tuple[bytes, ...]], int]):
    """A thread has the same label in both logs, however its ids are padded."""

    def __missing__(self, name: tuple[bytes, tuple[bytes, ...]]) -> int:
        return self.setdefault(name, xxh3_64_intdigest(b" ".join([name[0], *map(bytes.strip, name[1])])))


def _alone(keys: Sequence[int], rows: Iterable[int], alone: set[int]) -> list[int]:
    threads = list(map(hash, map(keys.__getitem__, rows)))
    alone.update(threads)
    return threads


def _by_user_rules(table: Table, keys: Sequence[int], rules: list[Rule], labels: list[int], alone: set[int]) -> None:
    texts = table.texts(table.rows) if rules else []
    for rule in reversed(rules):
        found = patterns.matching_lines(rule, texts)
        rows = [table.rows[index] for index in found]
        if rule.action == "thread":
            names = (texts[index][slice(*next(iter(patterns.spans(rule, texts[index])), (0, 0)))] for index in found)
            scatter(labels, rows, map(hash, zip(names)))
        else:
            scatter(labels, rows, _alone(keys, rows, alone) if rule.action == "unordered" else repeat(ORDERED))


def _by_requests(table: Table, labels: list[int]) -> None:
    """Each line's request is part of its thread, if the log goes back to a request after speaking of another."""

    def request(layout: Layout) -> list[Span]:
        ids = [span for span in layout.values if span.kind == "object"]
        if len(ids) > 1:  # such as a key for each call, beside the request's own id
            ids.sort(key=lambda span: not _REQUEST.search(f"{layout.before(span)[-40:].rpartition('>')[2]}<ID>]"))
        return ids[:1] if ids and _REQUEST.search(layout.text) else []

    rows = table.rows_where(request)
    order = list(table.cut(lambda layout: reader(request(layout)), rows))
    distinct = len(set(order))
    returns = sum(map(ne, order, order[1:])) + 1 - distinct
    if returns >= max(2, distinct / 4):  # a stray return is more likely a line that names the wrong request
        scatter(labels, rows, [hash((labels[row], id)) for row, id in zip(rows, order, strict=True)])


def _inherit(table: Table, starts: bytearray, labels: list[int]) -> None:
    rows = [row for row, label in enumerate(labels) if label == MAIN and row]
    for row, is_indented in zip(rows, table.column_of(lambda layout: layout.text[:1] in " \t", rows), strict=True):
        if is_indented or not starts[row]:
            labels[row] = labels[row - 1 if is_indented else max(0, starts.rfind(1, 0, row))]


def _take_turns(table: Table, labels: Sequence[int]) -> bool:
    """Whether each thread ended well before the next began. Then their order is the program's doing."""
    turns = []
    for label, rows in groupby(filter(labels.__getitem__, table.rows), labels.__getitem__):
        turns.append((label, next(rows)))
        if len(turns) > 1:
            before, after = table.clock(turns[-1][1] - 1), table.clock(turns[-1][1])
            if not before or not after or after.since(before) < _TAKING_TURNS_SECONDS:
                return False
    return len(turns) == len(dict(turns))
