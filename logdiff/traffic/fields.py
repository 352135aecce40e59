"""Find the fields of few values that gained one, or changed their mix."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from logdiff.mask.message import decode
from logdiff.report import Edit
from logdiff.traffic import chance
from logdiff.traffic.chance import Share, pooled
from logdiff.traffic.finding import Across, Finding, joined
from logdiff.traffic.tally import Place, Values

_FEW = 12
_LINES_PER_VALUE = 10  # with fewer, the old runs have not shown all of a field's values
_LISTED = 3
_SAYS_WHO = re.compile(
    r"(?i:(?:^|[\W_])(?:user|host|pod|node|client|peer|tenant|account|customer|session|instance|container|worker|thread"
    r"|r?host|ip|addr|address|port|[pt]?id)(?:name)?)$|[a-z]Id$"
).search
_IS_ADDRESS = re.compile(rb"\d+(?:\.\d+){3}").match


def field_findings(messages: Sequence[Across], unrest: float) -> Iterator[Finding]:
    """What happened to a field of one name under several messages is one finding."""
    alike = defaultdict(list)
    for message in messages:
        for place in sorted(message.olds[0].values.keys() & message.news[0].values.keys()):
            if finding := _Field(message, place).finding(unrest):
                lead = message.template.words[: place[0]][-1:], message.template.gaps[place[0]]
                alike[lead, finding.edits[0].new, finding.counts[0] > 0].append(finding)
    return (joined(sorted(some, key=lambda finding: -finding.counts[1])) for some in alike.values())


class _Field:
    def __init__(self, message: Across, place: Place) -> None:
        self.template, self.name = message.template, message.template.name(place[0])
        self.label = self.name + ("=" if self.template.has_key(place[0]) else " ") * bool(self.name)
        self.olds, self.news = ([tally.values.get(place, Values()) for tally in side] for side in message[1:])
        self.old: Counter[bytes] = sum((values.counts for values in self.olds), Counter())
        self.new: Counter[bytes] = sum((values.counts for values in self.news), Counter())

    def finding(self, unrest: float) -> Finding | None:
        if any(values.are_countless for values in (*self.olds, *self.news)):
            return None
        if _SAYS_WHO(self.name) or all(map(_IS_ADDRESS, self.old)):  # who came is the traffic itself
            return None
        gain = self._gain()
        if self.old.total() < _LINES_PER_VALUE * len(self.old):
            # A few bare words may well be different messages, so a new one is never passed over.
            values = self.old | self.new
            is_wording = "=" not in self.label and len(values) <= _FEW and all(map(bytes.isalpha, values))
            return gain._replace(doubt=chance.RARE) if gain and is_wording else None
        return gain if gain and not gain.doubt else self._shift(unrest) or gain

    def _gain(self) -> Finding | None:
        gained = [value for value, _ in self.news[0].counts.most_common() if value not in self.old]
        if not gained or len(gained) > (_FEW if len(self.old) <= _FEW else _LISTED):
            return None
        seen = Share(sum(self.new[value] for value in gained), self.new.total())
        is_rare = chance.could_be_missed(seen, self.old.total(), 5 * len(self.old))
        if len(self.old) > _FEW and is_rare:
            return None
        doubt = chance.RARE * is_rare
        if len(self.old) > _FEW or (len(self.old) > 1 and self.old.keys().isdisjoint(self.new)):
            doubt = "the field may only name things that come and go"
        listed = ", ".join(map(decode, gained[:_LISTED])) + f" and {len(gained) - _LISTED} more" * (
            gained[_LISTED:] > []
        )
        headline = f"{self.label}{listed} {'are' if gained[1:] else 'is'} new ({seen} of the message)"
        return self._found(gained, headline)._replace(doubt=doubt)

    def _shift(self, unrest: float) -> Finding | None:
        if len(self.old | self.new) > _FEW or self.old.keys().isdisjoint(self.new):
            return None
        moves = {}
        for value in self.old:
            olds, news = (
                [Share(run.counts[value], run.counts.total()) for run in side if run.counts]
                for side in (self.olds, self.news)
            )
            if chance.has_moved(olds, news, unrest):
                moves[value] = pooled(olds), pooled(news)
        if not moves:
            return None
        value = max(
            moves, key=lambda value: (moves[value][1].rate > moves[value][0].rate, chance.surprise(*moves[value]))
        )
        return self._found([value], f"{self.label}{decode(value)} went from {moves[value][0]} to {moves[value][1]}")

    def _found(self, values: list[bytes], headline: str) -> Finding:
        old, new = self.olds[0], self.news[0]
        # The examples show the value that gave way beside the one that took its place.
        rises = {
            value: new.counts[value] / new.counts.total() - old.counts[value] / old.counts.total()
            for value in self.old | self.new
        }
        fell, rose = min(old.counts, key=rises.__getitem__), max(new.counts, key=rises.__getitem__)
        shown = [value for value in values if value in new.counts] or [rose]
        if values[0] in old.counts and rises[values[0]] < 0:
            fell, shown = values[0], [rose]
        return Finding(
            "changed",
            self.template,
            [old.examples[fell]],
            [new.examples[value] for value in shown],
            (sum(old.counts[value] for value in values), sum(new.counts[value] for value in values)),
            headline,
            edits=[Edit(decode(fell), decode(shown[0]), self.name)],
        )
