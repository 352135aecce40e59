"""Align two logs from start to finish, and say what is left unexplained."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import chain, count

from logdiff.align import events, order, threads
from logdiff.align.entry import Entry, equal_pairs, link, unmatched
from logdiff.align.identity import Identity, Lines, Mixup
from logdiff.align.in_order import match_in_order
from logdiff.align.leniency import Leniency
from logdiff.align.pairing import Pair, pair_similar
from logdiff.align.sides import MANY_LINES, Side, read_sides
from logdiff.align.structure import Forms
from logdiff.align.zeros import zeroed
from logdiff.config import Config
from logdiff.mask import patterns, tags
from logdiff.mask.engine import DROPPED
from logdiff.mask.normalized import NormalizedLog
from logdiff.read.log import Log


class Alignment:
    def __init__(self, old: Log, new: Log, config: Config) -> None:
        rules = config.rules()
        self.config = config
        self.forms = Forms(rules, config.ignore_fields)
        self.leniency = Leniency(rules, config.tolerance)
        self.concurrent = False
        self.reordered = 0  # lines whose new place is noise
        self.changed: list[Pair] = []
        self.excused: dict[Entry, str] = {}  # unmatched lines that an "optional" rule allows
        self.old, self.new = read_sides(NormalizedLog(old, rules), NormalizedLog(new, rules))
        self.exact = self.old.exact and self.new.exact
        self._keys: dict[str, int] = {}
        for side in (self.old, self.new):
            self._make_entries(side)
        self._match()
        self.mixups = self._mixups()
        self.zeroed = zeroed(self.old, self.new)

    def opposite(self, side: Side, number: int) -> int | None:
        return side.opposite(number, self.new if side is self.old else self.old)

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
        if self.concurrent and min(len(olds), len(news)) > MANY_LINES and self.config.order == "auto":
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
