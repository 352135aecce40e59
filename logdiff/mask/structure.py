"""See through how a line happens to be laid out: the order of fields and of a set's items, and padding."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from logdiff.mask import patterns
from logdiff.mask.rule import PLACEHOLDER, Rule

_STRING = r'"(?:[^"\\]|\\.)*+"'
_BARE_PLACEHOLDER = re.compile(rf"({_STRING})|(?<=[:,\[ ])({PLACEHOLDER}|N)(?= ?[,}}\]])")
_PAIR = re.compile(rf'(?<!\S)([A-Za-z_][\w./-]*+)=({_STRING}|[^\s"]*+)(?: +|$)')
_TOKEN = re.compile(rf"{_STRING}|(?<!\w)'[^']*+'|[()\[\]{{}}]|, *| +")
_IS_PADDED = re.compile(rf"{PLACEHOLDER}|\| |\S  ++\S.*?  \S").search
_FILL = re.compile(r"^ ++(?=[^|]*+\|[^|]*+\|)|(?<=\S)(?:([.=_*-])\1{2,}+|( ) ++)")
_PADDING = re.compile(rf"[ \t](?:(?<=[>\[].)[ \t]*+|(?<![ \t].)[ \t]*+(?={PLACEHOLDER}|\]))")
_NUMBERS = re.compile(r"(?:[-+\d.,exa-f\s]|<V\d+>)*")
_IS_ORDERED = re.compile(r"(?:OrderedDict\(|(?<!map)\[\d*\][\w.*]+)\{$").search  # the second is a slice in Go
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MAX_DEPTH = 100  # deeper structures are compared as plain text

RULER = re.compile(r"[-=+|_*: \u2500-\u257f]{4,}")
BARE = "\0"  # starts a string that stands for a number, or for a placeholder, that had no quotes


class Record(NamedTuple):
    """A line that ends in fields, as JSON or as logfmt."""

    prefix: str
    fields: dict[str, Any]
    is_json: bool


class Forms:
    """Gives lines that say the same thing the same form."""

    def __init__(self, rules: Sequence[Rule], ignore_fields: Sequence[str]) -> None:
        self._sets = [rule for rule in rules if rule.action == "set"]
        self._ignored = ignore_fields

    def of(self, text: str) -> str:
        if RULER.fullmatch(text):
            return re.sub(r"(.)\1+", r"\1", text)
        if self.may_rearrange(text):
            text = self._arranged(text)
        if ("  " in text or ".." in text or "--" in text or "==" in text) and _IS_PADDED(text):
            text = _FILL.sub(r"\1\2", text)
        return _PADDING.sub("", text) if "<" in text or "[" in text else text

    def of_line(self, text: str) -> str:
        """The form of a normalized line, in which items that differ only in their digits can be sorted too."""
        for rule in self._sets:
            for start, end in reversed(patterns.spans(rule, text)):
                text = text[:start] + ", ".join(sorted(split_items(text[start:end]))) + text[end:]
        return self.of(text)

    def may_rearrange(self, text: str) -> bool:
        return bool(self._sets) or "{" in text or text.count("=") > (0 if self._ignored else 1)

    def _arranged(self, text: str) -> str:
        record = self.record(text)
        if record and record.is_json:
            return record.prefix + _encode(record.fields).replace("\\u0000", BARE)
        if "{" in text:
            text = _sort_braces(text)
            record = self.record(text)
        if record and not record.is_json:
            return record.prefix + " ".join(map("=".join, sorted(record.fields.items())))
        return text

    def record(self, text: str) -> Record | None:
        record = _json_record(text) or _logfmt_record(text, 1 if self._ignored else 2)
        if record and self._ignored:
            return record._replace(fields=self._without_ignored(record.fields, ""))
        return record

    def _without_ignored(self, value: Any, path: str) -> Any:
        if isinstance(value, list):
            return [self._without_ignored(item, path) for item in value]
        if not isinstance(value, dict):
            return value
        return {
            key: self._without_ignored(item, f"{path}{key}.")
            for key, item in value.items()
            if not any(fnmatchcase(path + key, pattern) for pattern in self._ignored)
        }


def split_items(text: str) -> list[str]:
    """The items of a collection: split at the outermost commas or, if there are none, at the outermost spaces."""
    separators = [token for token, depth in _tokens(text) if depth == 0 and token[0][0] in ", "]
    separators = [token for token in separators if token[0][0] == ","] or separators
    edges = [0, *(edge for token in separators for edge in token.span()), len(text)]
    return [item for start, end in zip(edges[::2], edges[1::2], strict=True) if (item := text[start:end].strip())]


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Brackets, strings and separators, each with the depth of brackets around it."""
    open_brackets: list[str] = []
    for token in _TOKEN.finditer(text):
        if open_brackets and token[0] == open_brackets[-1]:
            open_brackets.pop()
        yield token, len(open_brackets)
        if token[0] in _CLOSERS:
            open_brackets.append(_CLOSERS[token[0]])


def _sort_braces(text: str, levels: int = 8) -> str:
    """Sort the items of each set and map. Numbers in braces are more often an array, and keep their order."""
    pieces, done, opened = [], 0, None
    for token, depth in _tokens(text):
        if token[0] == "{" and opened is None:
            opened = token.end(), depth
        elif token[0] == "}" and opened and depth == opened[1]:
            inside = text[opened[0] : token.start()]
            if "," in inside and not _IS_ORDERED(text, max(0, opened[0] - 40), opened[0]):
                items = split_items(_sort_braces(inside, levels - 1) if levels and "{" in inside else inside)
                is_array = all(item[0] == "{" or _NUMBERS.fullmatch(item) for item in items)
                if not is_array and len({re.split(r"\"?[:=]", item)[0] for item in items}) == len(items):
                    items.sort()
                pieces += [text[done : opened[0]], ", ".join(items)]
                done = token.start()
            opened = None
    return "".join([*pieces, text[done:]])


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a repeated key would hide one of its values")
    return fields


# Numbers keep their spelling: as floats, large integers would be rounded and 1.0 would equal 1.
_decode = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_float=BARE.__add__, parse_int=BARE.__add__).decode
_encode = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


def _json_record(text: str) -> Record | None:
    start = text.find("{")
    if start < 0 or not text.endswith("}") or (text.count("{") + text.count("[") > _MAX_DEPTH and _too_deep(text)):
        return None
    quoted = _BARE_PLACEHOLDER.sub(lambda match: match[1] or f'"\\u0000{match[2]}"', text[start:])
    try:
        return Record(text[:start], _decode(quoted), True)
    except ValueError:
        return None


def _too_deep(text: str) -> bool:
    return any(depth > _MAX_DEPTH for _, depth in _tokens(text))


def _logfmt_record(text: str, least: int) -> Record | None:
    if text.count("=") < least:
        return None
    pairs, end = [], len(text)
    for pair in reversed(list(_PAIR.finditer(text))):
        if pair.end() != end:
            break
        pairs.append((pair[1], pair[2]))
        end = pair.start()
    fields = dict(reversed(pairs))
    return Record(text[:end], fields, False) if len(fields) == len(pairs) >= least else None
