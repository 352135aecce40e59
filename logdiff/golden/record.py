"""Write a log's lines in the golden format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from logdiff.config import Config
from logdiff.config.lessons import golden_rules, with_golden_rules
from logdiff.learn.toml import inline
from logdiff.mask import golden
from logdiff.mask.masking import AMOUNTS, distance, precision
from logdiff.mask.message import Span, decode
from logdiff.mask.rule import Rule
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Table
from logdiff.read.log import Log


class Id(NamedTuple):
    """A masked value that names an object or a thread."""

    placeholder: str
    value: str
    is_thread: bool


Draft = list[str | Id]  # a line whose ids have no tags yet


class Numbering:
    """Gives each id a tag, and never one that is in use."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.tags: dict[Id, str] = {}
        self._last: dict[str, int] = {}
        for line in taken:
            for start, number in golden.TAGGED.findall(line):
                self._last[start] = max(self._last.get(start, 0), int(number))

    def __call__(self, id: Id) -> str:
        if id not in self.tags:
            start = id.placeholder.removesuffix(">")
            self._last[start] = self._last.get(start, 0) + 1
            self.tags[id] = f"{start}#{self._last[start]}>"
        return self.tags[id]


def record(log: Log, config: Config, learned: Sequence[Rule] = ()) -> str:
    """`learned` are rules for this log alone, which the file then holds."""
    config = with_golden_rules(config, log)
    config = config._replace(user_rules=(*config.user_rules, *learned))
    table = config.splitter().split(Excerpt.whole(log))
    lines = list(drafts(table, config).values())
    numbering = Numbering(part for line in lines for part in line if isinstance(part, str) and table.lines.golden)
    return assemble(merged(golden_rules(log), learned), (finish(line, numbering) for line in lines))


def merged(held: Sequence[Rule], learned: Sequence[Rule]) -> list[Rule]:
    """A rule that is learned again takes the wider limits of the two."""
    rules = {(rule.action, rule.pattern): rule for rule in held}
    for rule in learned:
        before = rules.get((rule.action, rule.pattern), rule)
        tolerance = rule.tolerance
        if tolerance and before.tolerance and tolerance.relative == before.tolerance.relative:
            tolerance = max(tolerance, before.tolerance)
        rules[rule.action, rule.pattern] = rule._replace(
            tolerance=tolerance, missing=max(rule.missing, before.missing), extra=max(rule.extra, before.extra)
        )
    return list(rules.values())


def drafts(table: Table, config: Config) -> dict[int, Draft]:
    """By row, without the dropped ones."""
    syntax = golden.Syntax(config.rules())
    return {row: _draft(table, row, syntax) for row in range(len(table)) if not table.layout(row).dropped}


def finish(line: Draft, tag: Callable[[Id], str]) -> str:
    return "".join(part if isinstance(part, str) else tag(part) for part in line)


def assemble(rules: Sequence[Rule], lines: Iterable[str]) -> str:
    """A whole file. It ends in exactly one line feed, as the usual hooks want."""
    body = "\n".join(lines)
    gap = [""] * body.startswith(golden.LESSON)  # so that the log's own text is not read as a rule
    return "\n".join([golden.HEADER, *(golden.LESSON + inline(rule) for rule in rules), *gap, body]).rstrip("\n") + "\n"


def _draft(table: Table, row: int, syntax: golden.Syntax) -> Draft:
    line, text, done = table.lines.line(row), "", 0
    draft: Draft = []
    for span in table.layout(row).spans:
        away = distance(table, row, span) if span.kind in ("time", "date") and not span.placeholder else None
        if span.placeholder or span.kind == "spelling" or away is not None:
            text += decode(line[done : span.start if away is None else span.end])
            done = span.end
            if span.kind == "spelling":
                text += span.placeholder
            else:
                draft += [
                    syntax.escaped(text),
                    *([f"‹{away:+.0f}s›"] if away is not None else _stand_in(span, table.value(row, span))),
                ]
                text = ""
    return [*draft, syntax.escaped(text + decode(line[done:]))]


def _stand_in(span: Span, value: str) -> Draft:
    if span.rule == golden.RULE:
        return [value]
    before, sign, name = span.placeholder.partition("<")
    if span.kind in ("object", "thread", "label"):
        return [before, Id(sign + name, value.strip(), span.kind != "object")]
    tag = span.note or (precision(value.strip()) if span.kind in AMOUNTS else "")
    return [span.placeholder.removesuffix(">") + tag + ">" if tag else span.placeholder]
