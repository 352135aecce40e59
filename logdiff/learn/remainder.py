"""Try learned rules on the runs that taught them, and write plainer ones for what still differs.

A pattern cannot say all that a lesson does, and a file whose own runs fail it would be of no use.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from logdiff.config import Config
from logdiff.judge import severity, words
from logdiff.judge.judgement import Judgement
from logdiff.learn import patterns
from logdiff.learn.evidence import weigh
from logdiff.mask.memory import Memory
from logdiff.mask.rule import PLACEHOLDER, Rule
from logdiff.mask.split import Excerpt
from logdiff.mask.table import Table
from logdiff.mask.vocabulary import CODE_NAME, FAILURE_COUNT, OUTCOME_WORD, is_http_status

_TOKEN = re.compile(rf"(?:{PLACEHOLDER}|[\w.+-])+|\s+|.")
_DISTINCTIVE = 4  # characters
_NUMBER = r"\d[\d.,]*"


def rules_for_the_remainder(runs: Sequence[Table], config: Config) -> Iterator[Rule]:
    """`runs` are split without the learned rules, and `config` has them."""
    splitter, memory = config.splitter(), Memory()
    first, *others = (splitter.split(Excerpt.of(run.lines), memory) for run in runs)
    for run, other in zip(runs[1:], others, strict=True):
        yield from _rules(weigh([first, other], 1, config).judgements[0], runs[0], run)


def _rules(judgement: Judgement, old: Table, new: Table) -> Iterator[Rule]:
    """A `vary` rule sees lines as `old` and `new` have them, and the others see what such rules made of them."""
    steady = _steady_words(old, new) if judgement.differences else set()
    for verdict, olds, news in judgement.differences:
        if verdict.kind == "moved":
            for text in judgement.old.table.texts(olds):
                yield Rule("", f"^{_like(text)}$", action="unordered", why="comes in any order", examples={text: ""})
        elif verdict.kind == "changed":
            before, after = severity.alarms(old, olds), severity.alarms(new, news)
            for i, j in zip(olds, news, strict=True):
                if before.get(i) == after.get(j) and (pattern := _with_holes(old.text(i), new.text(j), steady)):
                    yield Rule("", pattern, "<VAR>", why="varies", action="vary", examples={old.text(i): ""})
        else:
            texts = (judgement.old if olds else judgement.new).table.texts(olds or news)
            for pattern, copies in Counter(f"^{_like(text)}$" for text in texts).items():
                yield Rule("", pattern, action="optional", why="comes and goes", missing=copies, extra=copies)


def _steady_words(old: Table, new: Table) -> set[str]:
    """Those that both runs have equally often are data, even if they differ between two lines that were paired."""
    before, after = (Counter(_TOKEN.findall(" ".join(table.texts(table.rows)))) for table in (old, new))
    return {word for word, _ in before.items() & after.items() if len(word) >= _DISTINCTIVE}


def _with_holes(old: str, new: str, steady: set[str]) -> str:
    """Matches both lines, and picks out the words in which they differ. Empty if one of those must count."""
    pieces, done = [], 0
    for start, end, new_start, new_end in words.differences(old, new, _TOKEN):
        values = old[start:end], new[new_start:new_end]
        if not all(values) or not steady.isdisjoint(values) or _is_an_outcome(old[:start], values, old[end:]):
            return ""
        pieces += [_like(old[done:start]), f"({_hole(values)})"]
        done = end
    return f"^{''.join(pieces)}{_like(old[done:])}$" if pieces and re.search(r"[a-z]", old) else ""


def _hole(values: Sequence[str]) -> str:
    if all(re.fullmatch(_NUMBER, value) for value in values):
        return _NUMBER
    return ".+?" if " " in "".join(values) else r"\S+?"


def _is_an_outcome(before: str, values: Sequence[str], after: str) -> bool:
    is_a_code = CODE_NAME.search(before) or FAILURE_COUNT.search(f"{before[-20:]}0{after[:20]}")
    return bool(is_a_code or all(map(is_http_status, values)) or OUTCOME_WORD.search(" ".join(values)))


def _like(text: str) -> str:
    """Matches the text with any numbers, whether or not they are masked as varying."""
    return r"\S+?".join(map(patterns.literal, re.split(r"(?:\w*\d\w*|<VAR>)+", text)))
