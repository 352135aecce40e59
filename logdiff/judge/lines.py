"""Judge pairs of lines that differ: value by value, where they are one message."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat

from logdiff.config import Config
from logdiff.judge import fields
from logdiff.judge.lessons import Lessons
from logdiff.judge.rewording import SHUFFLED_WORDS, Rewording, topic_after
from logdiff.judge.value import Value
from logdiff.judge.values import Tolerances, judge_values
from logdiff.judge.verdict import Difference, Ruling, Verdict
from logdiff.mask import golden
from logdiff.mask.masking import TIMES
from logdiff.mask.message import Field, Message, Span, decode
from logdiff.mask.structure import split_items
from logdiff.mask.table import Rows, Table, gathered
from logdiff.report import Edit

_COARSE = re.compile(r"0\.0*\d\d?")  # rounding hides a little jitter in so few digits


class LineJudge:
    def __init__(self, old: Table, new: Table, config: Config, lessons: Lessons) -> None:
        self.old, self.new = old, new
        self.lessons = lessons
        self.forms = config.splitter().forms
        self._rewording = Rewording(old, new, self.forms, lessons)
        self.tolerances = Tolerances(config)
        self.used_evidence = False  # from other lines of a field
        self._dealt: dict[Field, set[str]] = {}

    def may_agree(self, span: Span) -> bool:
        """Whether such a value may differ from its counterpart, and be noise all the same."""
        stays = not span.placeholder and span.kind not in ("plain", "setting", "kept")
        return stays or span.rule == golden.RULE or (bool(self.tolerances) and not span.placeholder)

    def agree(self, ignored: set[Field], old: int, new: int) -> bool:
        """For two lines of one message."""
        message = self.old.layout(old).message
        slots = (slot for slot in range(len(message.pieces) - 1) if Field(message, slot) not in ignored)
        return not any(self._ruling(Field(message, slot), old, new) for slot in slots)

    def differences(self, olds: Rows, news: Rows, racy: bool) -> Iterator[Difference]:
        """The pairs that are not noise. `racy` says that lines changed places."""
        old_messages, new_messages = (t.column_of(lambda layout: layout.message) for t in (self.old, self.new))
        groups = zip(map(self.old.group_of.__getitem__, olds), map(self.new.group_of.__getitem__, news), strict=True)
        by_message: dict[Message, list[int]] = {}
        verdicts: list[Verdict | None] = [None] * len(olds)
        for pairs in gathered(groups, range(len(olds))).values():
            if (message := old_messages[olds[pairs[0]]]) == new_messages[news[pairs[0]]]:
                by_message.setdefault(message, []).extend(pairs)
            else:
                for pair in pairs:
                    verdicts[pair] = self._rewording.verdict(olds[pair], news[pair])
        rows = {m: (list(map(olds.__getitem__, p)), list(map(news.__getitem__, p))) for m, p in by_message.items()}
        for message, found in self._by_fields(rows, racy):
            for index, verdict in found:
                verdicts[by_message[message][index]] = verdict
        by_identity = gathered(map(id, verdicts), range(len(olds)))
        merged: dict[Verdict | None, list[int]] = {}
        for pairs in by_identity.values():
            merged.setdefault(verdicts[pairs[0]], []).extend(pairs)
        for verdict, pairs in merged.items():
            if verdict:
                pairs.sort(key=olds.__getitem__)
                yield Difference(verdict, list(map(olds.__getitem__, pairs)), list(map(news.__getitem__, pairs)))

    def reworded(self, olds: Rows, news: Rows) -> Iterator[Difference]:
        """Pairs that have the same values in another message, so that one speaks for all of its layout."""
        groups = zip(map(self.old.group_of.__getitem__, olds), map(self.new.group_of.__getitem__, news), strict=True)
        for pairs in gathered(groups, range(len(olds))).values():
            if verdict := self._rewording.verdict(olds[pairs[0]], news[pairs[0]]):
                yield Difference(verdict, list(map(olds.__getitem__, pairs)), list(map(news.__getitem__, pairs)))

    def _by_fields(
        self, rows: dict[Message, tuple[list[int], list[int]]], racy: bool
    ) -> Iterator[tuple[Message, Iterator[tuple[int, Verdict | None]]]]:
        differing = {}
        for message, (olds, news) in rows.items():
            for field in (Field(message, slot) for slot in range(len(message.pieces) - 1)):
                if (cells := fields.differing_cells(self.old, self.new, field, olds, news)).pairs:
                    differing[field] = cells
        # Reruns outrank the pair: where they speak, nothing is only likely.
        found = fields.suspicions(self.old, self.new, differing, racy)
        suspected = {field: suspicion for field, suspicion in found if self.lessons.runs < 2 or not suspicion.why}
        self.used_evidence |= bool(suspected)
        for message, (olds, news) in rows.items():
            own = {
                f: differing[f] for slot in range(len(message.pieces) - 1) if (f := Field(message, slot)) in differing
            }
            yield message, self._of_message(own, suspected, olds, news)

    def _of_message(
        self, differing: dict[Field, fields.Cells], suspected: dict[Field, fields.Suspicion], olds: Rows, news: Rows
    ) -> Iterator[tuple[int, Verdict | None]]:
        """A pair that differs only in suspected fields shares its verdict. The later verdict on a pair holds."""
        close_look: dict[int, list[Field]] = {}
        for field, cells in differing.items():
            suspicion = None if self.tolerances.general else suspected.get(field)
            if suspicion and suspicion.why:
                edit = Edit(decode(cells.old[0]), decode(cells.new[0]))
                verdict = Verdict("changed", Ruling(True, suspicion.why), (edit,), suspicion.topic)
                yield from zip(cells.pairs, repeat(verdict))
            for pair in suspicion.exceptions if suspicion else cells.pairs:
                close_look.setdefault(pair, []).append(field)
        for pair, doubtful in close_look.items():
            if found := self._verdict(doubtful, olds[pair], news[pair]):
                yield pair, found

    def _verdict(self, doubtful: Sequence[Field], old: int, new: int) -> Verdict | None:
        rulings = {field: ruling for field in doubtful if (ruling := self._ruling(field, old, new))}
        if not rulings or (len(rulings) > 1 and self._rewording.same_form(old, new)):
            return None
        clear = {field: ruling for field, ruling in rulings.items() if not ruling.likely_noise} or rulings
        values = sorted((self._values(field, old, new) for field in clear), key=lambda pair: pair[0].span)
        ruling = max(clear.values(), key=lambda ruling: bool(ruling.why))
        if not ruling.likely_noise and self._are_shuffled([a.text for a, _ in values], [b.text for _, b in values]):
            ruling = Ruling(True, "its values are shuffled")
        masked = any(value.span.placeholder or value.span.kind == "kept" for pair in values for value in pair)
        revealed = (_revealing([a for a, _ in values]), _revealing([b for _, b in values])) if masked else None
        edits = tuple(Edit(a.text.strip(), b.text.strip()) for a, b in values)
        before = values[0][0].table.layout(old).before(values[0][0].span)
        topic = str(doubtful[0].message) if ruling.likely_noise else topic_after(before)
        return Verdict("changed", ruling, edits, topic, revealed=revealed)

    def _values(self, field: Field, old: int, new: int) -> tuple[Value, Value]:
        a, b = self.old.layout(old).values[field.slot], self.new.layout(new).values[field.slot]
        return Value(self.old, old, a, self.old.value(old, a)), Value(self.new, new, b, self.new.value(new, b))

    def _ruling(self, field: Field, old: int, new: int) -> Ruling | None:
        """Config outranks reruns, reruns outrank the pair, and the pair outranks a value's form or name."""
        a, b = self._values(field, old, new)
        if a.text == b.text or (self.tolerances and self.tolerances.allow(a, b)):
            return None
        variation = self.lessons.fields.get(field)
        if variation and variation.by_row and variation.allows(b.text, old):
            return None
        if variation and variation.is_set and sorted(split_items(a.text)) == sorted(split_items(b.text)):
            return None
        ruling = judge_values(a, b, partial(self._is_measured, field))
        if not ruling or self.lessons.runs < 2 or a.span.kind in TIMES or (a.span.placeholder and b.span.placeholder):
            return ruling
        if field in self.lessons.flaky:
            return Ruling(why="an outcome that varies among the old runs too")
        if variation and not variation.is_set and a.text not in variation.fixed and len(set(variation.seen)) > 1:
            return Ruling(why="unlike anything in the old runs")
        is_luck = a.span.placeholder or _COARSE.fullmatch(a.text) or self._is_redealt(field, b.text)
        return Ruling(why=f"the same in all {self.lessons.runs} old runs", was_steady=not is_luck)

    def _is_redealt(self, field: Field, value: str) -> bool:
        """Whether it holds the same values as before on other lines or, where lines race, one that it had."""
        if field not in self._dealt:
            before = Counter(self.old.values_of(field))
            is_dealt = field.message in self.lessons.shifts or before == Counter(self.new.values_of(field))
            self._dealt[field] = set(map(decode, before)) if is_dealt else set()
        return value in self._dealt[field]

    def _is_measured(self, field: Field) -> bool:
        self.used_evidence = True
        return fields.holds_measurements(self.old, field) or fields.holds_measurements(self.new, field)

    def _are_shuffled(self, before: Sequence[str], after: Sequence[str]) -> bool:
        return (
            self.lessons.runs < 2
            and len(before) >= SHUFFLED_WORDS
            and sorted(before) == sorted(after)
            and len(set(before)) == len(before)
        )


def _revealing(values: Sequence[Value]) -> str:
    """The normalized line with these values unmasked."""
    table, row = values[0][:2]
    layout = table.layout(row)
    return table.text(row, layout.with_values({layout.values.index(value.span): value.span.kept() for value in values}))
