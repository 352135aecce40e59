"""Say which thread wrote each line. A service, a request or a parallel job counts as a thread."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from logdiff.align.entry import Entry
from logdiff.mask import patterns
from logdiff.mask.normalized import NormalizedLog, Value
from logdiff.mask.rule import USER

ORDERED = "ordered"  # the one thread of all lines that an "ordered" rule matches

_REQUEST = re.compile(
    r"(?i:req|trace|correlation|rid\b|span|session|conn|job|task|txn)[\w.-]{0,16}\W{1,4}\w{0,9}<(?:UU)?ID>|\[<(?:UU)?ID>\]"
)


class Alone(NamedTuple):
    """The thread of a line that may come anywhere."""

    text: str


def label_threads(log: NormalizedLog, entries: Sequence[Entry], use_built_in: bool) -> None:
    """Set each entry's thread; None stands for the program's main flow. The rest of an event follows its head."""
    named = _named_threads(log, entries, use_built_in)
    ids = log.values["thread"] if use_built_in else {}
    requests = _interleaved_requests(log, entries) if use_built_in else {}
    outer: Hashable = None  # the thread of the last line that is not indented
    for entry in entries:
        text, own = entry.text, ids.get(entry.number)
        if text in named:
            entry.thread = named[text]
            if own and entry.thread != ORDERED and not isinstance(entry.thread, Alone):
                entry.thread = entry.thread, dict(reversed(own)).get("<PID>")  # each process can have a "main" thread
        elif own or (entry.head is entry and entry.number in requests):
            entry.thread = _first_of_each_kind(own), requests.get(entry.number)
            if own and text[0] == "[":  # a line that starts with its thread continues nothing
                entry.head = entry
        elif entry.head is not entry:
            entry.thread = entry.head.thread
        elif text[0] in " \t":
            entry.thread = outer
        if text[0] not in " \t" or text in named:
            outer = entry.thread


@lru_cache(1024)
def _first_of_each_kind(ids: tuple[Value, ...] | None) -> frozenset[Value]:
    """The line's own ids. A later one is only mentioned."""
    return frozenset(dict(reversed(ids or ())).items())


def is_concurrent(entries: Sequence[Entry]) -> bool:
    threads = {entry.thread for entry in entries} - {None, ORDERED}
    return len(threads) > 1 or any(isinstance(thread, Alone) for thread in threads)


def _named_threads(log: NormalizedLog, entries: Sequence[Entry], use_built_in: bool) -> dict[str, Hashable]:
    texts = list({entry.text: None for entry in entries})
    rules = [rule for rule in log.rules if rule.action in ("thread", "unordered", "ordered")]
    named: dict[str, Hashable] = {}
    for rule in sorted(rules, key=lambda rule: (rule.action != "ordered", rule.group != USER)):
        if use_built_in or rule.group == USER:
            for index, name in patterns.first_matches(rule, texts):
                thread = {"thread": f"[{name}]", "unordered": Alone(texts[index]), "ordered": ORDERED}[rule.action]
                named.setdefault(texts[index], thread)
    return named


def _interleaved_requests(log: NormalizedLog, entries: Sequence[Entry]) -> dict[int, bytes]:
    """Each line's request, if the log goes back to a request after speaking of another."""
    objects = log.values["object"]
    requests = {e.number: objects[e.number][0][1] for e in entries if e.number in objects and _REQUEST.search(e.text)}
    order = list(requests.values())
    switches = sum(map(bytes.__ne__, order, order[1:]))
    returns = switches + 1 - len(set(order))
    # A stray return is more likely a line that names the wrong request.
    return requests if returns >= max(2, len(set(order)) / 4) else {}
