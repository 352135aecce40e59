"""Rules for lines that come and go, and for lines that change places."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from logdiff.align.alignment import Alignment
from logdiff.align.entry import Entry, unmatched
from logdiff.learn.patterns import any_digits, literal, template
from logdiff.mask import patterns
from logdiff.mask.rule import Rule
from logdiff.mask.vocabulary import OUTCOME_WORD


def optional_rules(alignments: Sequence[Alignment]) -> Iterator[Rule]:
    spare = [
        (_spare(alignment, alignment.old.entries), _spare(alignment, alignment.new.entries)) for alignment in alignments
    ]
    occasional = dict.fromkeys(text for sides in spare for side in sides for text in side)
    first = list(alignments[0].old.log.texts.values())
    for pattern, example in _shared_patterns(occasional):
        rule = Rule("", pattern, action="optional", why="comes and goes", examples={example: ""})
        lost, gained = ([len(patterns.matching_lines(rule, sides[side])) for sides in spare] for side in (0, 1))
        had = len(patterns.matching_lines(rule, first))
        allowed = 2 * (max(lost) + max(gained)) + 1
        # A line that every run printed must not vanish altogether.
        always = had > max(lost)
        yield rule._replace(missing=min(allowed, had - 1) if always else allowed, extra=allowed)


def job_rules(alignments: Sequence[Alignment]) -> list[Rule]:
    """Rules under which lines that name the same job keep their order. Empty unless several messages name the jobs."""
    loose = _loose_texts(alignments)
    rules, told = [], set()
    for pattern, example in _shared_patterns(loose):
        variable = r"\d+" if r"\d+" in pattern else r"\S+"
        with_job = pattern.replace(variable, f"({variable})", 1)
        if with_job == pattern:
            rules.append(_unordered(pattern, example))
        else:
            rules.append(Rule("", with_job, action="thread", why="jobs interleave", examples={example: ""}))
            told |= {(job, template(loose[index])) for index, job in patterns.first_matches(rules[-1], loose)}
    messages_of_job = Counter(job for job, _ in told)
    return rules if sum(messages > 1 for messages in messages_of_job.values()) * 2 > len(messages_of_job) > 1 else []


def order_rules(alignments: Sequence[Alignment]) -> Iterator[Rule]:
    """A line's text is compared all the same, so it is named by the shortest start that steady lines rarely have."""
    left = _loose_texts(alignments)
    loose = set(left)
    steady = list({entry.text for entry in alignments[0].old.entries} - loose)[:5000]
    while left:
        text = left[0]
        ends = [word.end() for word in re.finditer(r"(?<![<\w])[A-Za-z]*[a-z]{2}", text)]
        for end in [*ends[1:40], len(text)]:
            rule = _unordered("^" + any_digits(text[:end]), text)
            covered = set(patterns.matching_lines(rule, left))
            if len(patterns.matching_lines(rule, steady)) * 3 <= len(covered):
                break
        else:
            rule, covered = _unordered(f"^{literal(text)}$", text), set()
        yield rule
        left = [line for index, line in enumerate(left) if index and index not in covered]


def _unordered(pattern: str, example: str) -> Rule:
    return Rule("", pattern, action="unordered", why="comes in any order", examples={example: ""})


def _loose_texts(alignments: Sequence[Alignment]) -> list[str]:
    return list({entry.head.text: None for alignment in alignments for entry in _loose(alignment.old.entries)})


def _spare(alignment: Alignment, entries: Sequence[Entry]) -> list[str]:
    """The lines that only one run has. A line whose outcome flips is flaky, which is not the same as noise."""
    flipped = {
        entry
        for old, new, _ in alignment.changed
        if OUTCOME_WORD.findall(old.text) != OUTCOME_WORD.findall(new.text)
        for entry in (old, new)
    }
    return [entry.text for entry in unmatched(entries) if entry not in flipped and entry not in alignment.excused]


def _loose(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The lines that moved and, where many did, those that they moved among."""
    region: list[Entry] = []
    furthest = -1
    # A region ends where all the lines so far are, on the other side too, before all the rest.
    matched = [entry for entry in entries if entry.partner]
    ranks = {
        number: rank for rank, number in enumerate(sorted(entry.partner.number for entry in matched if entry.partner))
    }
    for rank, entry in enumerate(matched):
        assert entry.partner
        region.append(entry)
        furthest = max(furthest, ranks[entry.partner.number])
        if furthest == rank:
            moved = [entry for entry in region if entry.moved]
            yield from region if len(moved) * 4 >= len(region) else moved
            region = []


def _shared_patterns(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Patterns, each with an example. What differs among the lines of one message is left open."""
    messages: dict[str, list[str]] = {}
    for text in texts:
        messages.setdefault(template(text), []).append(text)
    # Messages that differ in one word are one message with a name in it.
    holes = Counter(hole for message in messages for hole in _holes(message))
    done = set()
    for message, lines in messages.items():
        hole = max(_holes(message), key=holes.__getitem__, default=None)
        if hole and holes[hole] > 2:
            pattern = any_digits(hole[0]) + r"\S+" + any_digits(hole[1])
        else:
            pattern = any_digits(message) if len(lines) > 1 else literal(lines[0])
        if pattern not in done:
            done.add(pattern)
            yield f"^{pattern}$", lines[0]


def _holes(message: str) -> list[tuple[str, str]]:
    words = list(re.finditer(r"\S+", message))
    if not 1 < len(words) <= 40:
        return []
    return [
        (message[: word.start()], message[word.end() :])
        for word in words
        if not OUTCOME_WORD.fullmatch(word[0].strip("[]():,."))
        and re.search(r"(?<![<A-Z])[A-Za-z]{3}", message.replace(word[0], ""))
    ]
