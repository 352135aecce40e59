"""Put lessons into rules, for a config file or a golden file to hold."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil, floor, log10

from logdiff.config import Config
from logdiff.judge.lessons import VARIES, Range, Variation
from logdiff.learn import patterns
from logdiff.learn.remainder import rules_for_the_remainder
from logdiff.learn.study import Study, study
from logdiff.mask import quantities
from logdiff.mask.masking import AMOUNTS
from logdiff.mask.message import Field, Message, Span, decode
from logdiff.mask.rule import Rule, Tolerance
from logdiff.mask.table import Table, gathered

_ROUNDS = 3
_MARGIN = 1.4
_WIDEST_TOLERANCE = 20
_OWN_FORM_LENGTH = 8  # a random token this long is known by its form alone


def learn_rules(runs: Sequence[Table], config: Config) -> tuple[list[Rule], Sequence[str]]:
    """Rules under which these runs are the same, and as little else as possible; and remarks on the runs."""
    learned = study(runs, (), config)
    writer = _Writer(learned, runs)
    rules = _new_rules([*writer.fields(), *writer.fixed_values(), *writer.counts(), *writer.order()], config)
    fit = [writer.originals[id(run.lines)] for run in learned.olds]
    for _ in range(_ROUNDS if learned.lessons.fields or rules else 0):
        tried = config.with_rules(rules)
        if not (more := _new_rules(rules_for_the_remainder(fit, tried), tried)):
            break
        rules = more + rules  # where two pick out the same text, the first wins
    return rules, learned.remarks


def _new_rules(written: Iterable[Rule], config: Config) -> list[Rule]:
    """Each once, and with a name."""
    taken = {name for rule in config.rules() for name in rule.names}
    known = {(rule.action, rule.pattern) for rule in config.rules()}
    rules = {key: rule for rule in written if (key := (rule.action, rule.pattern)) not in known}
    return [rule._replace(name=patterns.name_for(rule.pattern, taken)) for rule in rules.values()]


class _Writer:
    def __init__(self, learned: Study, runs: Sequence[Table]) -> None:
        self.learned, self.lessons = learned, learned.lessons
        self.originals = {id(run.lines): run for run in runs}
        self.example = {m: (t, min(t.rows_of(m))) for t in reversed(learned.olds) for m in t.messages}

    def fields(self) -> Iterator[Rule]:
        """One rule serves all the fields that have the same words before them, if no steady field has those too."""
        varying = {field: each for field, each in self.lessons.fields.items() if not self._is_masked(field)}
        steady = {
            self._lead(Field(m, n))
            for m in self.example
            for n in range(len(m.pieces) - 1)
            if Field(m, n) not in varying
        }
        by_lead: dict[tuple[str, str], list[Field]] = defaultdict(list)
        for field, variation in varying.items():
            by_lead[self._lead(field), patterns.of_values(variation)].append(field)
        by_values: dict[tuple[str, tuple[str, ...]], list[Field]] = defaultdict(list)
        forms = Counter(form for _, form in by_lead)
        for (lead, form), fields in by_lead.items():
            variation = varying[fields[0]]
            if forms[form] > 1 and self._has_its_own_form(variation, form, varying):
                yield self._rule(rf"\b({form})\b", fields)
            elif (
                lead
                and lead not in steady
                and (len(fields) > 1 or lead.rstrip(" \"'").endswith(("=", ":")))
                and not variation.is_set
            ):
                yield self._rule(
                    rf"\b{patterns.literal(lead)}({form})" + (r"(?![\d.])" if variation.is_amount else r"(?!\w)"),
                    fields,
                )
            else:
                for field in fields:
                    by_values[form, varying[field].seen].append(field)
        for (form, _), fields in by_values.items():
            yield self._rule(self._start(fields, form) or self._whole_lines(fields, form), fields)

    def _start(self, fields: Sequence[Field], form: str) -> str:
        """One pattern for a column, if these are all the fields that stand after the same text."""
        message, slot = fields[0]
        column = {Field(m, slot) for m in self.example if m.pieces[:-1][: slot + 1] == message.pieces[: slot + 1]}
        if len(fields) < 2 or column != set(fields):
            return ""
        pattern = self._pattern(message, [slot], form)
        return pattern[: pattern.rindex(f"({form})")] + rf"({form})(?![\d.])"

    def _whole_lines(self, fields: Sequence[Field], form: str) -> str:
        slots = gathered((field.message for field in fields), (field.slot for field in fields))
        return "|".join(self._pattern(message, picked, form) for message, picked in slots.items())

    def fixed_values(self) -> Iterator[Rule]:
        for field, variation in self.lessons.fields.items():
            if self._is_masked(field) and (variation.fixed or variation.is_limited):
                for value in sorted(variation.fixed or variation.seen)[:10]:
                    pattern, examples = rf"(?<![\w.]){patterns.literal(value)}(?!\w)", self._examples(field.message)
                    # Another line may have the same value by chance.
                    if len({run.lines.text.count(value.encode()) for run in self.learned.olds}) == 1 or variation.fixed:
                        yield Rule("", pattern, action="keep", why="the same in every run", examples=examples)

    def counts(self) -> Iterator[Rule]:
        found: dict[str, Rule] = {}
        for judgement in self.learned.judgements:
            copies = Counter(judgement.old.keys_of(judgement.old.rows))
            for side in (judgement.old, judgement.new):
                for row in side.unmatched():
                    if counts := self.lessons.counts.get(side.keys[row]):
                        had, pattern = copies[side.keys[row]], self._line(side.table, row)
                        examples = {side.table.text(row): ""}
                        missing, extra = (
                            int(had - counts.low) + (counts.low <= 0) * int(counts.high),
                            int(counts.high - had),
                        )
                        found[pattern] = Rule(
                            "",
                            pattern,
                            action="optional",
                            why="comes and goes",
                            examples=examples,
                            missing=missing,
                            extra=extra,
                        )
        return iter(found.values())

    def order(self) -> Iterator[Rule]:
        # A thread keeps all its lines in order, so each must have kept its place against every other.
        before, in_jobs = self.lessons.before, set[Message]()
        for message, _ in Counter(message for pair in sorted(before) for message in pair).most_common():
            if all((message, other) in before or (other, message) in before for other in in_jobs):
                in_jobs.add(message)
        for message in self.lessons.shifts:
            table, row = self.example[message]
            layout, examples = table.layout(row), self._examples(message)
            if message in in_jobs:
                pattern = self._pattern(message, [layout.values.index(layout.shown[0])], r"\S+?")
                yield Rule("", pattern, action="thread", why="jobs interleave", examples=examples)
            else:
                yield Rule("", self._pattern(message), action="unordered", why="comes in any order", examples=examples)

    def _span(self, field: Field) -> Span:
        table, row = self.example[field.message]
        return table.layout(row).values[field.slot]

    def _is_masked(self, field: Field) -> bool:
        """Whether the built-in rules take it for noise."""
        span = self._span(field)
        variation = self.lessons.fields[field]
        only_fixed = variation.fixed and not (variation.alphabet or variation.bounds or variation.choices)
        spans = (g.layout.values[field.slot] for run in self.learned.olds for g in run.messages.get(field.message, ()))
        return bool(only_fixed or (span.kind in AMOUNTS and any(s.placeholder and s.rule != VARIES for s in spans)))

    def _has_its_own_form(self, variation: Variation, form: str, varying: dict[Field, Variation]) -> bool:
        if (
            not variation.alphabet
            or variation.lengths[0] < _OWN_FORM_LENGTH
            or not variation.alphabet & set("0123456789")
        ):
            return False
        first = self.learned.olds[0]
        shown = first.texts(range(len(first)))
        return not any(map(re.compile(rf"\b(?:{form})\b").search, shown))

    def _lead(self, field: Field) -> str:
        """The word before a field, with the signs between."""
        table, row = self.example[field.message]
        found = re.search(r"(?<![\w<])[A-Za-z_]{2,}[\"']?[=: ] ?[\"']?$", table.layout(row).before(self._span(field)))
        return found[0] if found else ""

    def _examples(self, message: Message) -> dict[str, str]:
        table, row = self.example[message]
        return {self.originals[id(table.lines)].text(row): ""}

    def _rule(self, pattern: str, fields: Sequence[Field]) -> Rule:
        variations = [self.lessons.fields[field] for field in fields]
        examples = self._examples(fields[0].message)
        if variations[0].is_set:
            return Rule("", pattern, action="set", why="the items come in any order", examples=examples)
        tolerance = max(map(_tolerance, variations)) if all(each.is_limited for each in variations) else None
        if tolerance and tolerance.relative and tolerance.amount > _WIDEST_TOLERANCE:
            tolerance = None  # it would only pretend to check
        return Rule(
            "",
            pattern,
            "<VAR>",
            why=f"varies: {variations[0].examples}",
            action="vary",
            examples=examples,
            tolerance=tolerance,
        )

    def _pattern(self, message: Message, picked: Collection[int] = (), form: str = "") -> str:
        """Matches the normalized lines of a message, whatever their values."""
        table, row = self.example[message]
        return self._line(table, row, picked, form, exact=False)

    def _line(self, table: Table, row: int, picked: Collection[int] = (), form: str = "", exact: bool = True) -> str:
        layout, line, pieces, done = table.layout(row), table.lines.line(row), ["^"], 0
        for span in layout.spans:
            pieces.append(patterns.literal(decode(line[done : span.start])))
            done = span.end
            slot = layout.values.index(span) if span in layout.values else None
            variation = None if slot is None else self.lessons.fields.get(Field(layout.message, slot))
            if slot in picked:
                has_unit = variation and variation.is_limited and quantities.unit(variation.seen[0])
                pieces.append(f"({form})" + r" ?[^\d ]*" * bool(has_unit))
            elif span.kind == "spelling" or (
                span.placeholder and span.rule not in (VARIES, "header-clock", "header-label")
            ):
                pieces.append(" +" if span.rule == "padding" else patterns.literal(span.placeholder))
            elif exact and not variation and not span.placeholder:
                pieces.append(patterns.literal(table.value(row, span)))
            else:
                pieces.append(".+?" if " " in table.value(row, span) else r"\S+?")
        return "".join([*pieces, patterns.literal(decode(line[done:])), "$"])


def _tolerance(variation: Variation) -> Tolerance:
    ranges: list[Range] = [variation.bounds] if variation.bounds else list(variation.by_row.values())
    if any(each.low <= 0 <= each.high for each in ranges):
        return Tolerance(_rounded_up(max(each.high - each.low for each in ranges) * 0.75))
    ratios = (max(abs(each.low), abs(each.high)) / min(abs(each.low), abs(each.high)) for each in ranges)
    # One tolerance serves every line, and both ways, so it stays nearer to what the runs showed than their ranges do.
    factor = min(max(ratios) ** 0.5, _MARGIN * variation.spread * min(variation.spread, _MARGIN))
    return Tolerance(_rounded_up(factor - 1), relative=True)


def _rounded_up(number: float) -> float:
    if number <= 0:
        return 0
    unit = 10.0 ** (floor(log10(min(number, 1e300))) - 1)
    return float(f"{ceil(min(number, 1e300) / unit) * unit:.2g}")
