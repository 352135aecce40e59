"""Write a log's lines in the golden format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from logdiff.config import Config
from logdiff.config.lessons import golden_rules, with_golden_rules
from logdiff.learn.toml import inline
from logdiff.mask import golden
from logdiff.mask.masking import AMOUNTS, distance, precision
from logdiff.mask.message import Span, decode
from logdiff.mask.rule import Rule
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Group, Table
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
    config = config.with_rules(learned)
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
    found: dict[int, Draft] = {}
    for group in table.groups:
        if not group.layout.dropped:
            columns = list(_columns(table, group, syntax))
            found.update(zip(group.rows, map(list, zip(*columns, strict=True)), strict=True))
    return dict(sorted(found.items()))


def finish(line: Draft, tag: Callable[[Id], str]) -> str:
    return "".join(part if isinstance(part, str) else tag(part) for part in line)


def assemble(rules: Sequence[Rule], lines: Iterable[str]) -> str:
    """A whole file. It ends in exactly one line feed, as the usual hooks want."""
    body = "\n".join(lines)
    gap = [""] * body.startswith(golden.LESSON)  # so that the log's own text is not read as a rule
    return "\n".join([golden.HEADER, *(golden.LESSON + inline(rule) for rule in rules), *gap, body]).rstrip("\n") + "\n"


def _columns(table: Table, group: Group, syntax: golden.Syntax) -> Iterator[Sequence[str | Id]]:
    """The parts of a group's drafts: the log's own text, and between it what stands for each value."""
    pieces: list[Sequence[bytes]] = []
    done = 0
    for span in group.layout.spans:
        is_a_kept_time = span.kind in ("time", "date") and not span.placeholder
        if span.placeholder or span.kind == "spelling" or is_a_kept_time:
            pieces.append(group.column(Span(done, span.end if is_a_kept_time else span.start)))
            done = span.end
            if span.kind == "spelling":
                pieces.append([span.placeholder.encode()] * len(group.rows))
                continue
            yield _escaped(pieces, syntax)
            pieces = []
            if is_a_kept_time:
                distances = (distance(table, row, span) for row in group.rows)
                yield ["" if away is None else f"‹{away:+.0f}s›" for away in distances]
            else:
                yield from _stand_ins(group, span)
    yield _escaped([*pieces, group.column(Span(done, len(group.layout.shape)))], syntax)


def _escaped(pieces: Sequence[Sequence[bytes]], syntax: golden.Syntax) -> list[str]:
    texts = list(map(decode, map(b"".join, zip(*pieces, strict=True))))
    # The texts differ only in digits, which count only in the name of a placeholder.
    is_plain = "<" not in texts[0] and syntax.escaped(texts[0]) == texts[0]
    return texts if is_plain else list(map(syntax.escaped, texts))


def _stand_ins(group: Group, span: Span) -> Iterator[Sequence[str | Id]]:
    before, sign, name = span.placeholder.partition("<")
    values = group.column(span)
    if span.rule == golden.RULE:
        yield list(map(decode, values))
    elif span.kind in ("object", "thread", "label"):
        yield [before] * len(values)
        yield [Id(sign + name, decode(value).strip(), span.kind != "object") for value in values]
    elif span.kind in AMOUNTS and not span.note:
        yield [_tagged(span.placeholder, precision(decode(value).strip())) for value in values]
    else:
        yield [_tagged(span.placeholder, span.note)] * len(values)


def _tagged(placeholder: str, tag: str) -> str:
    return f"{placeholder.removesuffix('>')}{tag}>" if tag else placeholder
