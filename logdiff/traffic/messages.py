"""Find the messages that came, went, or changed their share."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from logdiff.traffic import chance
from logdiff.traffic.chance import Share, pooled
from logdiff.traffic.finding import Across, Finding, examples, joined
from logdiff.traffic.tally import EXAMPLES
from logdiff.traffic.templates import generalized

_IS_FRAME = re.compile(rb"(?:\t|  )at \S|  File \"|Caused by: ").search
_DEEPEST_STACK = 100


class Traffic:
    """Every message's share of every run."""

    def __init__(self, messages: Sequence[Across]) -> None:
        self._messages = messages
        counts = [[tally.count for tally in (*message.olds, *message.news)] for message in messages]
        runs = list(zip(*counts, strict=True))
        self._sizes = [chance.growth(list(zip(runs[0], run, strict=True))) * bool(any(run)) for run in runs]
        self._totals = sorted(map(sum, counts))
        self.unrest = chance.unrest([(pooled(olds), pooled(news)) for olds, news in map(self._shares, messages)])

    def findings(self) -> list[Finding]:
        found = list(filter(None, map(self._finding, self._messages)))
        shifted = [finding for finding in found if finding.kind == "repeated"]
        came, went = ([finding for finding in found if finding.kind == kind] for kind in ("added", "removed"))
        return [*_as_variants(_as_events(came)), *_as_variants(_as_events(went)), *shifted]

    def _shares(self, message: Across) -> tuple[list[Share], list[Share]]:
        shares = list(map(Share, (tally.count for tally in (*message.olds, *message.news)), self._sizes))
        return shares[: len(message.olds)], shares[len(message.olds) :]

    def _finding(self, message: Across) -> Finding | None:
        olds, news = self._shares(message)
        old, new = pooled(olds), pooled(news)
        run = 0 if old.lines else next(run for run, share in enumerate(news) if share.lines)
        before, after = message.olds[0], message.news[run]
        finding = Finding("repeated", message.template, examples(before), examples(after), (before.count, after.count))
        if not old.lines:
            return finding._replace(kind="added", doubt=self._doubt(new, old), run=run)
        if not new.lines:
            was_regular = all(share.lines for share in olds) or chance.has_moved(olds, news)
            return finding._replace(kind="removed", doubt=self._doubt(old, new)) if was_regular else None
        if not chance.has_moved(olds, news, self.unrest):
            return None
        times = chance.factor(old, new)
        headline = f"{times:,.{int(times < 10)}f} times {'as frequent' if new.rate > old.rate else 'rarer'}"
        return finding._replace(headline=f"{headline} ({before.count:,} → {after.count:,})")

    def _doubt(self, seen: Share, other: Share) -> str:
        as_rare = bisect_right(self._totals, 2 * seen.lines)
        return chance.RARE * bool(other.among and chance.could_be_missed(seen, other.among, as_rare))


def _as_events(findings: list[Finding]) -> Iterator[Finding]:
    """The lines of a traceback or a dump are one finding."""
    events: list[list[Finding]] = []
    for finding in sorted(findings, key=lambda f: (f.run, (f.new or f.old)[0])):
        if events and _continues(events[-1][-1], finding) and len(events[-1]) < EXAMPLES:
            events[-1].append(finding)
        else:
            events.append([finding])
    return (joined(event)._replace(counts=event[0].counts) for event in events)


def _continues(before: Finding, after: Finding) -> bool:
    above, below = (before.new or before.old)[0], (after.new or after.old)[0]
    is_inside = below.line.startswith((b" ", b"\t", b"Traceback ("))
    ends_it = above.line[:1].isspace() and below.line[:1].isalpha() and before.counts == after.counts
    # The frames in between may be no news.
    reach = _DEEPEST_STACK if _IS_FRAME(below.line) else int(is_inside or ends_it)
    return before.run == after.run and below.number - above.number <= reach


def _as_variants(findings: Iterator[Finding]) -> Iterator[Finding]:
    """Messages that came or went together, and differ in a word, are one finding."""
    by_template = {finding.template: finding for finding in findings}
    alike = defaultdict(list)
    for template, whole in generalized(by_template, eagerly=True).items():
        alike[whole, by_template[template].run].append(by_template[template])
    return map(joined, alike.values())
