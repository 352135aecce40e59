"""Run one rule's pattern.

Built-in rules run on PCRE2's JIT over many lines at once. Users' rules run on `regex`, a line at a time and under a
time limit, so that no pattern of theirs can reach across a line end or hang.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, compress, count, repeat
from typing import TYPE_CHECKING, Any, TypeAlias

import pcre2

from logdiff.errors import LogdiffError
from logdiff.mask.rule import PLACEHOLDER, USER, Rule

if TYPE_CHECKING:
    import regex

Span: TypeAlias = tuple[int, int]

SECONDS_PER_LINE = 2
_CLASS = re.compile(r"\\.|(\[(?:\\.|[^\]\\])+\])(?:\{0,(\d+)\}([+?]?))?")
_BATCH_LINES = 1024
_JIT_FROM_BYTES = 2048  # below this, compiling to machine code takes longer than it saves


def encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


def substitute(pattern: str, template: bytes, data: bytes) -> tuple[bytes, int]:
    result: tuple[bytes, int] = _for(pattern, data).subn(template, data)
    return result


def occurs(pattern: str, data: bytes) -> bool:
    return _for(pattern, data).search(data) is not None


def rewrite(rule: Rule, data: bytes, replace: Callable[[str], str]) -> tuple[bytes, int]:
    """Replace what a user's rule picks out of each line."""
    lines = decode(data).split("\n")
    hits = matching_lines(rule, lines)
    for index in hits:
        line = lines[index]
        for start, end in reversed(spans(rule, line)):
            if not _is_masked(line, start, end):
                line = line[:start] + replace(line[start:end]) + line[end:]
        lines[index] = line
    return encode("\n".join(lines)), len(hits)


def matching_lines(rule: Rule, lines: Sequence[str]) -> list[int]:
    search = partial(compiled(rule).search, timeout=SECONDS_PER_LINE)
    try:
        return list(compress(count(), map(search, lines)))
    except TimeoutError:
        raise _too_slow(rule) from None


def spans(rule: Rule, line: str) -> list[Span]:
    """What the rule picks out of a line: its outermost groups, or the whole match if it has none."""
    pattern = compiled(rule)
    groups = range(1, pattern.groups + 1) or [0]
    found: list[Span] = []
    try:
        for match in pattern.finditer(line, timeout=SECONDS_PER_LINE):
            for start, end in map(match.span, groups):
                if (start < end or (start == end and rule.group != USER)) and start >= (found[-1][1] if found else 0):
                    found.append((start, end))
    except TimeoutError:
        raise _too_slow(rule) from None
    return found


def first_matches(rule: Rule, lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each line that the rule matches, by index, with the first thing that it picks out."""
    if rule.group == USER:
        for index in matching_lines(rule, lines):
            start, end = next(iter(spans(rule, lines[index])), (0, 0))
            yield index, lines[index][start:end]
        return
    for start, data in _batches(lines):
        parts = substitute(rule.pattern, b"\xff$0\xff", data)[0].split(b"\xff")
        first = dict(zip(reversed(_line_indexes(parts[::2], start)), reversed(parts[1::2]), strict=True))
        yield from zip(reversed(first), map(decode, reversed(first.values())), strict=True)


def lines_with(pattern: str, lines: Sequence[str]) -> list[int]:
    """The indexes of the lines that hold a built-in pattern."""
    found = []
    for start, data in _batches(lines):
        marked, matches = substitute(f"(?:{pattern})[^\n]*", b"\xff", data)
        found += _line_indexes(marked.split(b"\xff"), start) if matches else []
    return found


def replace_in(lines: Sequence[str], *steps: tuple[str, str]) -> list[str]:
    """The lines after each step's built-in pattern was replaced by its template."""
    replaced: list[str] = []
    for start, data in _batches(lines):
        matches = 0
        for pattern, template in steps:
            data, more = substitute(pattern, encode(template), data)
            matches += more
        replaced += decode(data).split("\n") if matches else lines[start : start + _BATCH_LINES]
    return replaced


def _batches(lines: Sequence[str]) -> Iterator[tuple[int, bytes]]:
    """Pieces that fit in the processor's cache, each with the index of its first line."""
    for start in range(0, len(lines), _BATCH_LINES):
        yield start, encode("\n".join(lines[start : start + _BATCH_LINES]))


def _line_indexes(between: list[bytes], start: int) -> list[int]:
    """The line of each cut in a text, given the pieces."""
    return list(accumulate(map(bytes.count, between[:-1], repeat(b"\n")), initial=start))[1:]


def compiled(rule: Rule) -> regex.Pattern[str]:
    return _regex(rule.pattern, rule.group != USER)


@lru_cache(4096)
def _regex(pattern: str, ascii_only: bool) -> regex.Pattern[str]:
    import regex

    return regex.compile(pattern, regex.ASCII if ascii_only else 0)


def _is_masked(line: str, start: int, end: int) -> bool:
    """Whether the span lies within a placeholder, as it can in a golden file."""
    placeholder = re.compile(PLACEHOLDER).match(line, line.rfind("<", 0, start + 1)) if "<" in line else None
    return bool(placeholder and placeholder.start() <= start and end <= placeholder.end())


def _for(pattern: str, data: bytes) -> Any:
    compiled_pattern = _pcre2(pattern)
    if len(data) >= _JIT_FROM_BYTES:
        compiled_pattern.jit_compile()
    return compiled_pattern


@lru_cache(512)
def _pcre2(pattern: str) -> Any:
    # PCRE2 10.47's JIT can skip real matches of a pattern in which [a]{0,n} comes early, so it gets (?:[a]{1,n})?.
    pattern = _CLASS.sub(
        lambda found: f"(?:{found[1]}{{1,{found[2]}}}{found[3]})?{found[3]}" if found[2] else found[0], pattern
    )
    return pcre2.compile(b"(*LF)" + pattern.encode(errors="backslashreplace"), pcre2.MULTILINE, jit=False)


def _too_slow(rule: Rule) -> LogdiffError:
    return LogdiffError(f"{rule.origin or rule.name}: the pattern took over {SECONDS_PER_LINE} seconds on one line")
