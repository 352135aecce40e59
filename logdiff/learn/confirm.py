"""With several runs of the new code, a change is what they agree on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import zip_longest

from logdiff.align.pairing import gist_of
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference, Verdict
from logdiff.mask.message import Message
from logdiff.mask.table import Table, gathered
from logdiff.read.log import EXIT_STATUS


def confirmed(
    judgements: Sequence[Judgement], olds: Sequence[Table], unfinished: Collection[int]
) -> list[list[Difference]]:
    """For each new run, the differences to report in its lines. Each is reported in the first run that shows it.

    An error, a warning or an exit status that no old run has counts even if only some runs show it, and so does a
    steady value that now varies.
    """
    known = {message for table in olds for message in table.messages}
    settled = known | set.intersection(*(set(each.new.table.messages) for each in judgements))
    traits = [
        {t for d in each.differences for pair in _pairs(d) for t in _traits(each, d.verdict, *pair, settled)}
        for each in judgements
    ]
    voters = [each for index, each in enumerate(traits) if index not in unfinished]
    shown_by = Counter(trait for each in voters for trait in each)
    found: list[list[Difference]] = []
    for index, judgement in enumerate(judgements):
        found.append([])
        earlier = set().union(*traits[:index])
        for difference in judgement.differences:
            verdict, pairs = difference.verdict, _pairs(difference)
            alarming = _alarming(judgement, difference, known)
            runs = []
            for old, new in pairs:
                own = list(_traits(judgement, verdict, old, new, settled))
                showing = max(map(shown_by.__getitem__, own))
                if new in alarming:
                    counts = own[-1] not in earlier
                else:
                    agreed = showing == len(voters) or verdict.ruling.was_steady
                    counts = agreed and index not in unfinished and earlier.isdisjoint(own)
                runs.append(max(1, showing) if counts else 0)
            for showing, kept in gathered(runs, range(len(pairs))).items():
                if showing:
                    rows = ([side[n] for n in kept] if side else () for side in difference[1:])
                    found[-1].append(
                        Difference(_with_runs(verdict, showing, len(voters) + (index in unfinished)), *rows)
                    )
    return found


def _pairs(difference: Difference) -> list[tuple[int | None, int | None]]:
    return list(zip_longest(difference.old, difference.new))


def _traits(
    judgement: Judgement, verdict: Verdict, old: int | None, new: int | None, settled: set[Message]
) -> Iterator[Hashable]:
    """What another run must show for this difference to be the same, however its lines were paired there.

    A new message may hold names that no two runs share. Then it is known by how it starts, or by the line before it.
    """
    if old is not None:
        yield verdict.kind == "moved", judgement.old.table.keys[old]
    if new is not None and verdict.kind != "moved":
        layout = judgement.new.table.layout(new)
        if layout.message not in settled:
            yield "starts", *gist_of(layout.text).split()[:1]
            yield "follows", judgement.new.partner[new - 1] if new else None
        if old is None or layout.message != judgement.old.table.layout(old).message:
            yield layout.message


def _alarming(judgement: Judgement, difference: Difference, known: set[Message]) -> set[int]:
    table = judgement.new.table
    if difference.verdict.kind == "moved":
        return set()
    alarms = severity.alarms(table, difference.new)
    ends = {row for row in difference.new[-1:] if table.layout(row).text.startswith(EXIT_STATUS)}
    return ends | {row for row in alarms if table.layout(row).message not in known}


def _with_runs(verdict: Verdict, showing: int, runs: int) -> Verdict:
    if runs == 1:
        return verdict
    extent = f"in all {runs} new runs" if showing == runs else f"in {showing} of {runs} new runs"
    ruling = verdict.ruling
    why = f"{ruling.why}; differs {extent}" if ruling.why else extent
    return verdict._replace(ruling=ruling._replace(why=why, in_every_run=showing == runs))
