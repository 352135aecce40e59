"""Align two logs from start to finish, and say what is left unexplained."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count

from logdiff.align import events, order, skim, threads, worker
from logdiff.align.entry import Entry, equal_pairs, link, unmatched
from logdiff.align.identity import Identity, Lines, Mixup
from logdiff.align.in_order import match_in_order
from logdiff.align.leniency import Leniency
from logdiff.align.pairing import Pair, pair_similar
from logdiff.align.structure import Forms
from logdiff.align.survey import Survey
from logdiff.config import Config
from logdiff.mask import patterns, tags
from logdiff.mask.engine import DROPPED
from logdiff.mask.normalized import NormalizedLog, Value
from logdiff.read.log import Log

_MANY_LINES = 20_000
_HUGE_LINE_BYTES = 100_000
_WORKER_FROM_BYTES = 4 * 1024**2


class Side:
    """One log, with the lines of it that got a close look."""

    def __init__(self, survey: Survey, solid: Sequence[range]) -> None:
        self.survey = survey
        self.log = survey.log
        self.solid = solid  # indexes into the survey
        self.entries: list[Entry] = []
        self.entry_at: dict[int, Entry] = {}

    def rest(self) -> Iterator[range]:
        """The line numbers between the solid runs."""
        numbers = self.survey.numbers
        edges = [edge for run in self.solid for edge in (numbers[run.start], numbers[run.stop - 1] + 1)]
        edges = [1, *edges, self.log.log.line_count + 1]
        return map(range, edges[::2], edges[1::2])


class Alignment:
    def __init__(self, old: Log, new: Log, config: Config) -> None:
        rules = config.rules()
        self.config = config
        self.forms = Forms(rules, config.ignore_fields)
        self.leniency = Leniency(rules, config.tolerance)
        self.exact = True
        self.concurrent = False
        self.reordered = 0  # lines whose new place is noise
        self.changed: list[Pair] = []
        self.excused: dict[Entry, str] = {}  # unmatched lines that an "optional" rule allows
        self.old, self.new = self._read(NormalizedLog(old, rules), NormalizedLog(new, rules))
        self._keys: dict[str, int] = {}
        for side in (self.old, self.new):
            self._make_entries(side)
        self._match()
        self.mixups = self._mixups()
        self.zeroed = self._zeroed()

    def opposite(self, side: Side, number: int) -> int | None:
        """The line of the other log that says the same as this one."""
        if entry := side.entry_at.get(number):
            return entry.partner.number if entry.partner else None
        other = self.new if side is self.old else self.old
        index = bisect_left(side.survey.numbers, number)
        run = bisect_right(side.solid, index, key=lambda run: run.start) - 1
        if run < 0 or index not in side.solid[run] or side.survey.numbers[index] != number:
            return None
        return other.survey.numbers[other.solid[run][index - side.solid[run].start]]

    def _read(self, old: NormalizedLog, new: NormalizedLog) -> tuple[Side, Side]:
        tracking = {rule.name for log in (old, new) for rule in log.line_rules if rule.tracks == "object"}
        also: set[str] = set()
        while True:
            large = min(old.log.size, new.log.size) >= _WORKER_FROM_BYTES
            surveys = worker.both(partial(Survey, old, also), partial(Survey, new, also), large, ["rapidfuzz"])
            runs = skim.solid_runs(*surveys)
            sides = (
                Side(surveys[0], [range(run.old, run.old + run.length) for run in runs]),
                Side(surveys[1], [range(run.new, run.new + run.length) for run in runs]),
            )
            self._load_the_rest(*sides)
            # Identity needs every mention on both sides, also of ids that are too rare for a sample.
            seen = tracking.intersection(name for side in sides for name in side.log.fired + side.survey.fired)
            if not any(seen & survey.skipped for survey in surveys):
                return sides
            also |= seen

    def _load_the_rest(self, old: Side, new: Side) -> None:
        """If the rest is long, the survey's rules come first here too, and only the lines that then differ get all."""
        long = min(sum(map(len, side.rest())) for side in (old, new)) > _MANY_LINES
        heavy = (
            long or min(side.log.log.size / max(1, side.log.log.line_count) for side in (old, new)) > _HUGE_LINE_BYTES
        )
        here, there = (
            partial(_loaded, side.log, list(side.rest()), side.survey.skipped if long else ()) for side in (old, new)
        )
        old.log, new.log = worker.both(here, there, heavy)
        if long:
            counts = Counter(old.log.texts.values()), Counter(new.log.texts.values())
            differing = {text for text, _ in counts[0].items() ^ counts[1].items()}
            for side in (old, new):
                numbers = [number for number, text in side.log.texts.items() if text in differing]
                if len(numbers) <= _MANY_LINES:
                    side.log.refine(numbers, side.survey.skipped)
                else:
                    self.exact = False

    def _make_entries(self, side: Side) -> None:
        every = list(chain.from_iterable(side.rest()))
        texts = list(map(side.log.texts.__getitem__, every))
        numbers = [number for number, text in zip(every, texts, strict=True) if text and text != DROPPED]
        texts = [text for text in texts if text and text != DROPPED]
        forms = self.forms.of(texts)
        keys = map(self._keys.setdefault, forms, count(len(self.old.entries)))
        side.entries = list(map(Entry, count(), numbers, texts, forms, keys))
        side.entry_at = dict(zip(numbers, side.entries, strict=True))

    def _match(self) -> None:
        olds, news = self.old.entries, self.new.entries
        self.leniency.unify(olds, news, golden=any(rule.group == tags.GROUP for rule in self.old.log.rules))
        if [entry.key for entry in olds] == [entry.key for entry in news]:
            match_in_order(olds, news)
            return
        self._label()
        if self.concurrent and min(len(olds), len(news)) > _MANY_LINES and self.config.order == "auto":
            self.exact &= order.match_threads(olds, news)  # to try them in order first would take as long again
        elif (displaced := self._match_in_order()) > 0:
            if self.config.order == "ignore":
                order.match_in_any_order(olds, news)
            elif self.concurrent:
                self.exact &= order.match_threads(olds, news)
            else:
                order.match_moves(olds, news)
            self.reordered = max(0, displaced - sum(entry.moved for entry in olds))
        for pair in pair_similar(olds, news, self.concurrent):
            if self.leniency.allows(pair.old, pair.new):
                link(pair.old, pair.new, moved=not (pair.in_place or self.concurrent))
            else:
                self.changed.append(pair)
        self._excuse_optional_lines()

    def _match_in_order(self) -> int:
        """How many lines are left over on both sides."""
        self.exact &= match_in_order(self.old.entries, self.new.entries)
        return len(equal_pairs(self.old.entries, self.new.entries))

    def _label(self) -> None:
        for side in (self.old, self.new):
            events.group_events(side.entries)
            if self.config.order != "strict":
                threads.label_threads(side.log, side.entries, use_built_in=self.config.order == "auto")
        self.concurrent = self.config.order == "ignore" or any(
            threads.is_concurrent(side.entries) for side in (self.old, self.new)
        )
        if not self.concurrent:
            for entry in (*self.old.entries, *self.new.entries):
                entry.thread = None

    def _excuse_optional_lines(self) -> None:
        for rule in self.old.log.rules:
            if rule.action == "optional":
                for side, limit in ((self.old, rule.missing), (self.new, rule.extra)):
                    left = [entry for entry in side.entries if entry.partner is None or entry.moved]
                    found = [left[index] for index in patterns.matching_lines(rule, [entry.text for entry in left])]
                    for entry in found:
                        if entry.partner:
                            entry.moved = entry.partner.moved = False
                    if len(spare := unmatched(found)) <= limit:
                        self.excused |= dict.fromkeys(spare, rule.name)
        self.changed = [pair for pair in self.changed if pair.old not in self.excused and pair.new not in self.excused]

    def _matched_lines(self) -> Iterator[Lines]:
        old, new = self.old.survey.numbers, self.new.survey.numbers
        for here, there in zip(self.old.solid, self.new.solid, strict=True):
            yield old[here[0]], old[here[-1]], new[there[0]], new[there[-1]]
        objects = self.old.log.values["object"]
        for entry in self.old.entries:
            if entry.partner and entry.number in objects:
                yield entry.number, entry.number, entry.partner.number, entry.partner.number

    def _mixups(self) -> list[Mixup]:
        identity = Identity(self.old.survey.mentions, self.new.survey.mentions, self._matched_lines())
        if not identity.pairs:
            return []
        if not any(unmatched(side.entries) for side in (self.old, self.new)) and not self.concurrent:
            self._label()
        # With one more copy of a line than before, which copy was matched is an accident.
        copies = Counter(entry.key for side in (self.old, self.new) for entry in side.entries if entry.partner)
        uncertain = any(
            copies[entry.key] and entry.number in side.log.values["object"]
            for side in (self.old, self.new)
            for entry in unmatched(side.entries)
        )
        if self.concurrent or uncertain:
            return identity.by_story(partial(self._sayings, self.old), partial(self._sayings, self.new))
        return identity.by_position(self._is_unordered)

    def _sayings(self, side: Side, numbers: Iterable[int]) -> dict[int, Hashable]:
        wanted = list(set(numbers))
        side.log.load(wanted)
        return dict(zip(wanted, self.forms.of([side.log.texts[number] for number in wanted]), strict=True))

    def _is_unordered(self, old: int, new: int) -> bool:
        """Whether the objects on these lines may have changed places, as fields or as items of a set."""
        self.old.log.load([old])
        self.new.log.load([new])
        text = self.old.log.texts[old]
        return text != self.new.log.texts[new] or bool(re.search(r"\{[^{}:=]*<[A-Z]+>[^{}:=]*,", text))

    def _zeroed(self) -> list[tuple[int, int]]:
        """Matched lines in which a measurement has decimals on one side and is a bare 0 on the other."""
        pairs = set()
        zeros = {side: Counter(side.log.zeros) | Counter(side.survey.zeros) for side in (self.old, self.new)}
        for side, other_side in ((self.old, self.new), (self.new, self.old)):
            for number, times in zeros[side].items():
                if (other := self.opposite(side, number)) and zeros[other_side][other] != times:
                    pairs.add((number, other) if side is self.old else (other, number))
        self.old.log.load(old for old, _ in pairs)
        self.new.log.load(new for _, new in pairs)
        before, after = self.old.log.values["measure"], self.new.log.values["measure"]
        return [(old, new) for old, new in sorted(pairs) if _traded(before.get(old, ()), after.get(new, ()))]


def _zeros(values: Sequence[Value]) -> int:
    return sum(bool(tags.is_zero(text)) for _, text in values)


def _traded(before: Sequence[Value], after: Sequence[Value]) -> bool:
    """Whether one side has more zeros, and the other more numbers with decimals."""
    old, new = (sum(bool(tags.has_decimals(text)) for _, text in values) for values in (before, after))
    return (_zeros(after) - _zeros(before)) * (new - old) < 0


def _loaded(log: NormalizedLog, ranges: Sequence[range], skipped: Collection[str]) -> NormalizedLog:
    log.load(chain.from_iterable(ranges), skipped)
    return log
