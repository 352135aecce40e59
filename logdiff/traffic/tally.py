"""Count a log's messages and their values, a few megabytes at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from logdiff.config import Config
from logdiff.mask import quantities
from logdiff.mask.message import Span, decode
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Group
from logdiff.read.log import Log
from logdiff.report import Source
from logdiff.traffic.names import blanked
from logdiff.traffic.templates import ANY, VALUE, Template, generalized, template_of

EXAMPLES = 20
SAMPLE = 1000  # at least so many of a measurement's values are read

_EXCERPT_BYTES = 8 * 1024**2
_LEAD_IN_BYTES = 32 * 1024  # read again, as a private key may lie across the cut
_MOST_VALUES = 200
_MOST_TEMPLATES = 2000  # past this, names are made fields before the other logs have had their say
_MEASURED = ("measured", "amount", "planned")
_WORD = -1

Place: TypeAlias = tuple[int, int]  # a word of a template, and a value in it or the _WORD itself
Amounts: TypeAlias = dict[tuple[str, float], float]  # how many lines have each unit and rounded size


class Example(NamedTuple):
    number: int
    line: bytes


class Values:
    """How often a field has each value, until they prove too many."""

    def __init__(self) -> None:
        self.counts: Counter[bytes] = Counter()
        self.examples: dict[bytes, Example] = {}
        self.are_countless = False

    def add(self, counts: Mapping[bytes, int], examples: Mapping[bytes, Example], countless: bool = False) -> None:
        self.counts.update(counts)
        for value, example in examples.items():
            self.examples[value] = min(example, self.examples.get(value, example))
        if countless or self.are_countless or len(self.counts) > _MOST_VALUES:
            self.counts, self.examples, self.are_countless = Counter(), {}, True

    def read(self, group: Group, span: Span, example: Callable[[int], Example]) -> None:
        if self.are_countless:
            return
        column = group.column(span)
        counts = Counter(column)
        start = group.lines.numbers[group.rows[0]]
        sooner = (value for value in counts if value not in self.examples or self.examples[value].number > start)
        firsts = {value: example(group.rows[column.index(value)]) for value in islice(sooner, _MOST_VALUES)}
        self.add(counts, firsts)


class Tally:
    """What one log holds of one template."""

    def __init__(self) -> None:
        self.count = 0
        self.examples: list[tuple[int, Example]] = []  # each with its rank among those of its variant
        self.values: dict[Place, Values] = defaultdict(Values)
        self.amounts: dict[Place, Amounts] = defaultdict(dict)

    def read(self, template: Template, groups: Sequence[Group], example: Callable[[int], Example]) -> None:
        self.count += sum(len(group.rows) for group in groups)
        if (known := len(self.examples)) < EXAMPLES:
            rows = sorted(chain.from_iterable(group.rows[:EXAMPLES] for group in groups))[: EXAMPLES - known]
            self.examples += enumerate(map(example, rows), known)
        places = [(place, nth) for place, word in enumerate(template.words) for nth in range(word.count(VALUE))]
        for group in groups:
            for place, span in zip(places, group.layout.values[-len(places) :], strict=True):
                if span.kind in _MEASURED:
                    sample = Group(group.lines, group.layout, group.rows[:: max(1, self.count // SAMPLE)]).column(span)
                    _add(self.amounts[place], Counter(map(_rounded, sample)), len(group.rows) / len(sample))
                elif not span.placeholder:
                    self.values[place].read(group, span, example)

    def absorb(self, other: Tally, variant: Template, whole: Template) -> None:
        self.count += other.count
        self.examples = sorted(self.examples + other.examples)[:EXAMPLES]
        # A value inside a word that varies, as in a path, is no field of its own.
        freed = {at for at, word in enumerate(variant.words) if whole.words[at] == ANY != word}
        lost = {at for at in freed if variant.words[at] != VALUE}
        for at in freed:
            word = variant.words[at].replace(VALUE, "N").encode()
            self.values[at, _WORD].add({word: other.count}, {word: other.examples[0][1]})
        for place, values in other.values.items():
            if place[0] not in lost:
                self.values[place].add(values.counts, values.examples, values.are_countless)
        for place, amounts in other.amounts.items():
            if place[0] not in lost:
                _add(self.amounts[place], amounts)


class Census(NamedTuple):
    source: Source
    tallies: dict[Template, Tally]
    has_secrets: bool


def census(log: Log, config: Config, names: str) -> Census:
    """`names` is a pattern for the words to pass over."""
    splitter, dropped, has_secrets, room = config.splitter(), 0, False, _MOST_TEMPLATES
    tallies: dict[Template, Tally] = {}
    has_blocks = any(rule.until for rule in splitter.rules)  # which may be of any length
    for excerpt, lead_in in [(Excerpt.whole(log), 0)] if has_blocks else excerpts(log):
        secrets = splitter.redacted(excerpt.text) if names else None
        table = splitter.split(excerpt._replace(text=blanked(secrets.text, names)) if secrets else excerpt)
        has_secrets |= bool(table.fired or (secrets and secrets.fired))
        example = partial(
            _example, excerpt.numbers, secrets.text.split(b"\n").__getitem__ if secrets else table.lines.line
        )
        found = defaultdict(list)
        for group in table.groups:
            rows = group.rows[bisect_left(group.rows, lead_in) :]
            dropped += len(rows) * bool(group.layout.dropped)
            if rows and not group.layout.is_silent:
                found[template_of(group.layout.message)].append(Group(table.lines, group.layout, rows))
        for template, groups in found.items():
            tallies.setdefault(template, Tally()).read(template, groups, example)
        if len(tallies) > room:
            tallies = merged(tallies, generalized(tallies))
            room = max(room, 2 * len(tallies))
    return Census(Source(log.name, log.line_count, dropped + log.overdrawn), tallies, has_secrets)


def merged(tallies: Mapping[Template, Tally], wholes: Mapping[Template, Template]) -> dict[Template, Tally]:
    found: dict[Template, Tally] = defaultdict(Tally)
    for template, tally in tallies.items():
        found[wholes[template]].absorb(tally, template, wholes[template])
    return dict(found)


def excerpts(log: Log) -> Iterator[tuple[Excerpt, int]]:
    """The log in pieces, each with how many of its first rows the piece before it had too."""
    texts, first, lead_in = [b""], 1, 0
    for block in chain(log.blocks(), [None]):
        if block is None or sum(map(len, texts)) >= _EXCERPT_BYTES:
            text, stop = b"".join(texts), block.first if block else log.line_count + 1
            yield Excerpt(log.name, text, range(first, stop), stop - 1, 0), lead_in
            texts = [text[-_LEAD_IN_BYTES:].partition(b"\n")[2]]
            lead_in = texts[0].count(b"\n")
            first = stop - lead_in
        if block:
            texts.append(block.text)


def _example(numbers: Sequence[int], line: Callable[[int], bytes], row: int) -> Example:
    return Example(numbers[row], line(row))


def _add(amounts: Amounts, more: Mapping[tuple[str, float], float], weight: float = 1) -> None:
    for amount, lines in more.items():
        amounts[amount] = amounts.get(amount, 0) + lines * weight


@lru_cache(16384)
def _rounded(value: bytes) -> tuple[str, float]:
    text = decode(value).strip()
    seconds = quantities.seconds(text)
    unit, size = (quantities.unit(text), quantities.number(text) or 0) if seconds is None else ("s", seconds)
    return unit, float(f"{size:.2g}")
