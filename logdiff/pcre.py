"""Compile built-in patterns, which run on PCRE2 over many lines of bytes at once."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache
from typing import Any

import pcre2

MARK = b"\xff"  # no valid UTF-8 holds it

_ESCAPE_OR_CLASS = re.compile(r"\\.|(\[(?:\\.|[^\]\\])+\])(?:\{0,(\d+)\}([+?]?))?")


@cache
def compiled(pattern: str) -> Any:
    """`^` and `$` match at each line feed, and at no other line break."""
    source = "(*LF)" + _ESCAPE_OR_CLASS.sub(_without_zero_minimum, pattern)
    result = pcre2.compile(source.encode(errors="backslashreplace"), pcre2.MULTILINE, jit=False)
    with suppress(pcre2.LibraryError):  # where executable memory is denied, the interpreter runs the pattern
        result.jit_compile()
    return result


def _without_zero_minimum(found: re.Match[str]) -> str:
    """PCRE2 10.47's JIT can skip real matches of a pattern in which [a]{0,n} comes early, so it gets (?:[a]{1,n})?."""
    characters, most, greed = found.groups()
    return f"(?:{characters}{{1,{most}}}{greed})?{greed}" if most else found[0]
