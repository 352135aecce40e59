"""Turn the differences into findings, and rank them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, count
from operator import not_

from logdiff.explain.causes import by_cause, by_value
from logdiff.explain.finding import SHOWN_TIMES, Finding, rows_of, sliced, where
from logdiff.explain.grouping import OTHER_FRAMES, Grouping
from logdiff.explain.places import Places
from logdiff.explain.sections import Sections
from logdiff.explain.weights import Weights
from logdiff.judge import severity
from logdiff.judge.judgement import Judgement
from logdiff.judge.verdict import Difference, Verdict
from logdiff.mask import patterns, quantities
from logdiff.mask.message import Layout
from logdiff.mask.randomness import looks_random
from logdiff.mask.rule import PLACEHOLDER
from logdiff.mask.structure import RULER
from logdiff.mask.table import gathered
from logdiff.mask.vocabulary import LEVEL, OUTCOME_WORD, is_http_status
from logdiff.report import Edit

_WOBBLE = 0.2
_SKIPPED_LINES, _SKIPPED_SHOWN = 50, 10
_RULER = re.compile(rf"(?:\[?(?:{LEVEL}|{PLACEHOLDER})\]? )*{RULER.pattern}")


def find_findings(judgement: Judgement, differences: Sequence[Difference]) -> list[Finding]:
    """The most important first."""
    if not differences:
        return []
    sections = Sections(judgement.new.table)
    weights = Weights(judgement, differences, sections)
    differences = _without_false_pairs(judgement, differences, weights)
    places = Places(judgement, differences)
    grouping = Grouping(judgement, weights, places, sections)
    findings = []
    for accepted, some in enumerate(_by_acceptance(judgement, differences)):
        clear = grouping.findings([d for d in some if not d.verdict.ruling.likely_noise]) if some else []
        if judgement.config.ignore_frames:
            clear = [finding for finding in clear if finding.why != OTHER_FRAMES]
        likely = _by_topic([d for d in some if d.verdict.ruling.likely_noise])
        for finding in by_cause(clear, judgement, weights) + by_value(likely):
            finding.accepted = bool(accepted)
            findings.append(finding)
    if weights.step_failures:
        _fold_what_was_skipped(findings)

    def rank(finding: Finding) -> tuple[object, ...]:
        importance = finding.is_likely_noise, finding.accepted, weights.rank(finding), _doubt(finding)
        return *importance, places.of(finding.parts[0])

    return sorted(findings, key=rank)


def _doubt(finding: Finding) -> int:
    """A change with evidence for it tells most. A race, a hash or a number that moved a little tells least."""
    verdict = finding.lead.verdict
    if finding.weight > severity.OUTCOME or verdict.ruling.why:
        return 0
    if verdict.edits and all(looks_random(old) and looks_random(new) for old, new, _ in verdict.edits):
        return 2
    is_slight = verdict.edits and (all(map(_is_a_wobble, verdict.edits)) or _only_reorder(verdict.edits))
    return 2 if len(finding.parts) == 1 and (finding.kind == "moved" or is_slight) else 1


def _only_reorder(edits: Sequence[Edit]) -> bool:
    before, after, _ = (sorted(re.findall(r"\w+", " ".join(side))) for side in zip(*edits, strict=True))
    return bool(before) and before == after


def _is_a_wobble(edit: Edit) -> bool:
    before, after = quantities.amount(edit.old), quantities.amount(edit.new)
    if not before or not after or is_http_status(edit.new) or quantities.is_round(edit.new):
        return False
    return abs(after - before) < _WOBBLE * abs(before)


def _without_false_pairs(
    judgement: Judgement, differences: Sequence[Difference], weights: Weights
) -> Sequence[Difference]:
    false = {index for index, difference in enumerate(differences) if _is_false_pair(judgement, difference, weights)}
    if not false:
        return differences
    removed, added = Verdict("removed"), Verdict("added")
    lone = {index: d for index, d in enumerate(differences) if index in false or d.verdict in (removed, added)}
    return [
        *(difference for index, difference in enumerate(differences) if index not in lone),
        Difference(removed, sorted(chain.from_iterable(d.old for d in lone.values())), ()),
        Difference(added, (), sorted(chain.from_iterable(d.new for d in lone.values()))),
    ]


def _is_false_pair(judgement: Judgement, difference: Difference, weights: Weights) -> bool:
    """A new error is no edit of a harmless line with which it shares only a path or a few words.

    Nor is a step's failure one of its success, which belongs with what the step printed last; nor a ruler one of text.
    """
    verdict, olds, news = difference
    if not verdict.edits or weights.old_alarms[olds[0]] >= severity.TROUBLE:
        return False
    if _is_ruler(judgement.old.table.layout(olds[0])) != _is_ruler(judgement.new.table.layout(news[0])):
        return not verdict.ruling.likely_noise
    is_error = weights.new_alarms[news[0]] == severity.ERROR
    return news[0] in weights.step_failures or (is_error and sum(map(_is_rewording, verdict.edits)) > 1)


def _is_ruler(layout: Layout) -> bool:
    return bool(_RULER.fullmatch(layout.text))


def _is_rewording(edit: Edit) -> bool:
    return not edit.path and all(re.search(r"[^\d\s.,]", OUTCOME_WORD.sub("", text)) for text in (edit.old, edit.new))


def _by_acceptance(judgement: Judgement, differences: Sequence[Difference]) -> list[list[Difference]]:
    """Accepted are rows whose new line, or only line, or whose event's first line, matches a pattern in `accept`."""
    if not judgement.config.accept:
        return [list(differences)]
    others, accepted = [], []
    for difference in differences:
        side, rows = judgement.new if difference.new else judgement.old, rows_of(difference)
        texts = side.table.texts([each for row in rows for each in (row, side.head(row))])
        found = {index // 2 for rule in judgement.config.accept for index in patterns.matching_lines(rule, texts)}
        matches = list(map(found.__contains__, range(len(rows))))
        others.append(where(difference, map(not_, matches)))
        accepted.append(where(difference, matches))
    return [list(filter(rows_of, half)) for half in (others, accepted)]


def _by_topic(differences: Sequence[Difference]) -> list[Finding]:
    """Likely noise makes one finding for each field or region."""
    topics = [
        (verdict.kind, verdict.ruling, index if verdict.kind == "moved" else verdict.topic)
        for index, (verdict, _, _) in enumerate(differences)
    ]
    groups = gathered(topics, count()).values()
    return [Finding([differences[index] for index in indexes], SHOWN_TIMES) for indexes in groups]


def _fold_what_was_skipped(findings: Sequence[Finding]) -> None:
    """A job that failed lacks all that it would have done next, which would bury the failure."""
    for finding in findings:
        if finding.kind == "removed" and finding.shown > _SKIPPED_LINES:
            finding.unfolded, finding.weight = _SKIPPED_SHOWN, severity.PLAIN
            finding.lead = sliced(finding.parts[0], 0, 1)
