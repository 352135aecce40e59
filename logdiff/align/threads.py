"""Say which thread wrote each line. A service, a request or a parallel job counts as a thread."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from logdiff.align.entry import Entry
from logdiff.mask import patterns
from logdiff.mask.normalized import NormalizedLog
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
        if entry.text in named:
            entry.thread = named[entry.text]
            if entry.thread != ORDERED and entry.number in ids and not isinstance(entry.thread, Alone):
                # Several processes can each have a thread called "main".
                entry.thread = entry.thread, next((v.text for v in ids[entry.number] if v.placeholder == "<PID>"), None)
        elif entry.head is not entry and entry.number not in ids:
            entry.thread = entry.head.thread
        elif entry.number in ids or entry.number in requests:
            if entry.number in ids and entry.text[0] == "[":  # a line that starts with its thread continues nothing
                entry.head = entry
            # The first id of each kind is the line's own; a later one is only mentioned.
            own = {value.placeholder: value.text for value in reversed(ids.get(entry.number, ()))}
            entry.thread = *sorted(own.items()), requests.get(entry.number)
        elif entry.text[0] in " \t":
            entry.thread = outer
        if entry.text[0] not in " \t" or entry.text in named:
            outer = entry.thread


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
    requests = {e.number: objects[e.number][0].text for e in entries if e.number in objects and _REQUEST.search(e.text)}
    order = list(requests.values())
    switches = sum(map(bytes.__ne__, order, order[1:]))
    returns = switches + 1 - len(set(order))
    # A stray return is more likely a line that names the wrong request.
    return requests if returns >= max(2, len(set(order)) / 4) else {}
