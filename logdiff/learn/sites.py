"""Find the places in a line that differ among runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from os.path import commonprefix
from typing import Literal, NamedTuple

from logdiff.align.leniency import NUMBER
from logdiff.align.structure import Forms, split_items
from logdiff.explain.words import differences
from logdiff.mask.patterns import Span
from logdiff.mask.rule import PLACEHOLDER
from logdiff.mask.vocabulary import OUTCOME_WORD

# Wide enough to hold a random token whole, whatever signs it happens to have.
_CHUNK = re.compile(
    rf"{PLACEHOLDER}|\b[0-9A-Fa-f]{{2}}(?::[0-9A-Fa-f]{{2}}){{3,}}|(?:(?!->)[\w+/.~*\\-])+|\s+|.", re.DOTALL
)


class Site(NamedTuple):
    text: str  # the line in the first run
    start: int
    end: int
    kind: Literal["number", "text", "set"]
    values: list[str]  # one for each run


def varying_sites(texts: Sequence[str], forms: Forms) -> list[Site]:
    """`texts` holds one line as each run printed it."""
    first = texts[0]
    texts = [_in_order_of(first, text, forms) for text in texts]
    spans = _merged(span for text in texts[1:] if text != first for span in _differing(first, text))
    if not spans:
        return []
    if reordered := _reordered(texts, spans[0][0], spans[-1][1]):
        return [reordered]
    edges = [0, *(edge for span in spans for edge in span), len(first)]
    fixed = [first[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    columns = [values for text in texts if (values := _between(fixed, text))]
    sites = [site for span, *values in zip(spans, *columns, strict=True) for site in _narrowed(first, span[0], values)]
    return [site for site in sites if not _is_outcome(site.values)]


def _in_order_of(first: str, text: str, forms: Forms) -> str:
    """The line with its fields in the order that the first run has."""
    a, b = forms.record(first), forms.record(text)
    if (
        not a
        or not b
        or list(a.fields) == list(b.fields)
        or a.fields.keys() != b.fields.keys()
        or a.is_json != b.is_json
    ):
        return text
    old, new = (
        split_items(line[len(r.prefix) + r.is_json : len(line) - r.is_json]) for line, r in ((first, a), (text, b))
    )
    if len(old) != len(a.fields) or len(new) != len(b.fields):
        return text
    item = dict(zip(b.fields, new, strict=True))
    separator = (", " if ', "' in first else ",") if a.is_json else " "
    return b.prefix + "{" * a.is_json + separator.join(item[key] for key in a.fields) + "}" * a.is_json


def _differing(old: str, new: str) -> Iterator[Span]:
    a, b = _CHUNK.findall(old), _CHUNK.findall(new)
    if len(a) == len(b) and all(x == y or len(x + y) > 2 or (x + y).isalnum() for x, y in zip(a, b, strict=True)):
        ends = accumulate(map(len, a))
        yield from ((end - len(x), end) for x, y, end in zip(a, b, ends, strict=True) if x != y and (x + y).strip())
    else:
        yield from ((found.old_start, found.old_end) for found in differences(old, new, _CHUNK))


def _merged(spans: Iterator[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _between(fixed: list[str], text: str) -> list[str] | None:
    """What stands between these pieces of the line."""
    if len(text) > 10_000:
        return None
    pieces = (re.sub(r"(?:\\ )+", " +", re.escape(piece)) for piece in fixed)
    match = re.match(
        "".join(f"(?>{'(.*?)' * bool(n)}{piece}{'$' * (n == len(fixed) - 1)})" for n, piece in enumerate(pieces)), text
    )
    return list(match.groups()) if match else None


def _reordered(texts: Sequence[str], start: int, end: int) -> Site | None:
    """The narrowest list around the differences that has the same items in every run."""
    first = texts[0]
    starts = [match.end() for match in re.finditer(r"[(\[{]|[:=] *| ", first[: start + 1]) if match.end() <= start]
    ends = [end + match.start() for match in re.finditer(r"[)\]}]|$", first[end:])]
    # A list starts at a bracket or after a label, if there is one; a bare space is the last resort.
    starts.sort(key=lambda left: (first[left - 1] == " " and first[:left].rstrip()[-1:] not in ":=", -left))
    for left in starts[:8]:
        for right in ends[:12] + ends[-1:]:
            values = [text[left : len(text) - len(first) + right] for text in texts]
            items = sorted(split_items(values[0]))
            balanced = all(values[0].count(a) == values[0].count(b) for a, b in ("()", "[]", "{}"))
            if balanced and len(items) > 1 and all(sorted(split_items(value)) == items for value in values[1:]):
                return Site(first, left, right, "set", values)
    return None


def _narrowed(text: str, start: int, values: list[str]) -> Iterator[Site]:
    """Leave out what all the values share, and find the numbers among the rest."""
    if len(set(values)) < 2:
        return
    if len({NUMBER.sub("0", value) for value in values}) == 1 and not re.search(
        r"\b0\d", " ".join(values).replace(".", "_")
    ):
        for number, *others in zip(*map(NUMBER.finditer, values), strict=True):
            if any(other[0] != number[0] for other in others):
                yield Site(
                    text, start + number.start(), start + number.end(), "number", [m[0] for m in (number, *others)]
                )
        return
    if not re.search(r"[^\W_]", "".join(values)):  # a row of dots or the like shares its ends by chance
        yield Site(text, start, start + len(values[0]), "text", values)
        return
    # A shared start is a prefix only if a sign or a number follows it: ids that are made from the time share one too.
    lead = len(re.sub(r"[^\W_]*$", "", commonprefix(values)))
    if len(stems := {value.rstrip("0123456789") for value in values}) == 1:
        lead = len(stems.pop())
    tail = len(re.sub(r"[^\W_]*$", "", commonprefix([value[lead:][::-1] for value in values])))
    yield Site(
        text, start + lead, start + len(values[0]) - tail, "text", [value[lead : len(value) - tail] for value in values]
    )


def _is_outcome(values: list[str]) -> bool:
    """Whether the values differ in a level or in a word for how things went."""
    words = {frozenset(map(str.lower, OUTCOME_WORD.findall(value))) for value in values}
    return len(words) > 1 or not any(values)
