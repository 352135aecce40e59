"""The syntax of golden files. In any other log, a placeholder is just text. docs/golden-format.md describes it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from logdiff.errors import LogdiffError
from logdiff.mask.message import Span, Spans, decode
from logdiff.mask.placeholders import FORMAT_1_FORMS, FORMS, POSITION, WILDCARD
from logdiff.mask.rule import PLACEHOLDER, SECRET, USER, Kind, Rule
from logdiff.mask.shapes import without_digits
from logdiff.mask.visible import visible

VERSION = 2
START = "# logdiff golden "
HEADER = f"{START}{VERSION}"
LESSON = "# learned: "  # starts a line of the header that holds a rule
RULE = "golden"  # stands for the rule of a placeholder that was read from a file
FORMAT_1_RULE = "golden-1"  # the same, for `pattern_of`, if the file is in format 1
ESCAPE = Span(0, 0, "spelling", RULE)  # for `pattern_of`: the text that follows only looks like syntax

TAGGED = re.compile(r"(<[A-Z][A-Z0-9_]*)#(\d+)>")
DISTANCE = re.compile(r"‹([-+]\d+)s›")

_TAG = r"#\d+|\.N\+?|=0(?:\.0)?|~\d+"
_BEFORE_POSITION = (r"\w[:(]", r":\[", "line ", "#L", "L#", " @ ", r"a\$", '[oe]":', '[oe]": ')
_POSITION = rf"(?:{'|'.join(f'(?<={before})' for before in _BEFORE_POSITION)})N\b(?!/)"
_SYNTAX = rf"(?:\dx(?=<ADDR|<OFFSET))?(<[A-Z][A-Z0-9_]*)({_TAG})?>|{_POSITION}|(?<![^ >])N(?= ?\||  |\t|: |$)"
_TOKEN = re.compile(rf"‹(?:{PLACEHOLDER[:-1]}[^ >]*>|N|‹)›|‹[-+]\d+s›|{_SYNTAX}".encode())
_OPENING = "‹‹›"  # the log's own ‹
_SPELLED = re.compile(r"‹U\+([0-9A-F]{4,6})›|␍")


def is_golden(start: bytes) -> bool:
    return start.startswith(START.encode())


def header(name: str, text: bytes) -> list[str]:
    """The lines before the log; none unless this is a golden file."""
    if not is_golden(text):
        return []
    lines = decode(re.match(rb"(?:.*\n)(?:%b.*\n)*|.*" % LESSON.encode(), text)[0]).split("\n")  # type: ignore[index]
    if lines[0].rstrip() not in (HEADER, f"{START}1"):
        raise LogdiffError(
            f"{name}: starts with {lines[0][:40]!r}, but this logdiff reads formats up to {VERSION}; upgrade it"
        )
    return list(filter(None, lines)) if lines[0].rstrip() == HEADER else lines[:1]


def version(header: Sequence[str]) -> int:
    return int(header[0].split()[-1]) if header else 0


def unspelled(text: bytes) -> bytes:
    """With the invisible characters that the file spells out. Format 1 had no other use for the signs ‹ and ›."""

    def character(found: re.Match[str]) -> str:
        code = int(found[1], 16) if found[1] else ord("\r")
        return chr(code) if code != ord("\n") and (code < 0xD800 or 0xDFFF < code <= 0x10FFFF) else found[0]

    plain = _SPELLED.sub(character, decode(text))
    return (plain if text.startswith(HEADER.encode()) else plain.replace("‹", _OPENING)).encode()


class Syntax:
    def __init__(self, rules: Iterable[Rule]) -> None:
        named = [rule for rule in rules if rule.kind != "spelling" and re.search(PLACEHOLDER, rule.placeholder)]
        self._kinds: dict[str, Kind] = dict.fromkeys([*FORMS, WILDCARD, "<VAR>"], "noise")
        for rule in sorted(named, key=lambda rule: (rule.kind in ("object", "thread"), rule.group == USER)):
            self._kinds[rule.placeholder.strip("[] ").removeprefix("0x")] = rule.kind
        self._kinds.pop(SECRET)
        self._names = {decode(without_digits(name.encode())): name for name in self._kinds}

    def before(self, shape: bytes, others: Spans) -> Spans:
        """Its spans in this line, and those of the others that they leave alone."""
        own = tuple(self._spans(shape))
        return own + tuple(span for span in others if not span.overlaps(own))

    def _spans(self, shape: bytes) -> Iterator[Span]:
        for found in _TOKEN.finditer(shape):
            start, end = found.span()
            text, tag = decode(found[0]), decode(found[2] or b"")
            if DISTANCE.match(text):
                yield Span(start, end, "spelling", RULE)
            elif text[0] == "‹":
                yield from (
                    Span(at, at + len("‹".encode()), "spelling", RULE) for at in (start, end - len("›".encode()))
                )
            elif text == "N":
                yield Span(start, end, "noise", RULE, text)
            elif name := self._names.get(decode(found[1]) + ">"):
                yield Span(
                    start, end, self._kind(name, tag), RULE, "0x" * (text[0] == "0") + name, tag * tag.startswith("=")
                )

    def escaped(self, text: str) -> str:
        """A log's own text, written so that none of it reads as syntax."""

        def literal(found: re.Match[str]) -> str:
            is_syntax = found[0] == "N" or found[1] + ">" in self._kinds
            return re.sub(r"<.*|N$", r"‹\g<0>›", found[0]) if is_syntax else found[0]

        if not text.isascii():
            text = text.replace("‹", _OPENING).replace("␍", "‹U+240D›")
        return visible(re.sub(_SYNTAX, literal, text) if "<" in text or "N" in text else text)

    def _kind(self, name: str, tag: str) -> Kind:
        if tag.startswith("#"):
            is_thread = self._kinds[name] in ("thread", "label") or name in ("<PID>", "<TID>", "<WORKER>")
            return "thread" if is_thread else "object"
        if tag.startswith("~"):
            return "time"
        return "measured" if tag or name in ("<DURATION>", "<RATE>", "<NUM>") else "noise"


class LinePattern(NamedTuple):
    regex: re.Pattern[str]
    escapes: int

    def fits(self, normalized: str, own: str) -> bool:
        """Escaped text is the log's own, so a masked value cannot stand in for it."""
        has_them = not self.escapes or len(re.findall(f"‹|{_SYNTAX}", own)) >= self.escapes
        return bool((has_them and self.regex.fullmatch(normalized)) or self.regex.fullmatch(own))


def pattern_of(pieces: Sequence[str | Span]) -> LinePattern:
    """Matches the lines that a golden line stands for, masked or not, whatever rules are in force."""

    def part(piece: str | Span) -> str:
        if isinstance(piece, str):
            return re.sub(r"(?:\\[ \t])+", r"[ \\t]*+", re.escape(visible(piece)))
        if piece == ESCAPE:
            return ""
        name = piece.placeholder.removeprefix("0x")
        if name == WILDCARD:
            return ".*?"
        form = POSITION if name == "N" else FORMS.get(name, "(?!)")
        if piece.rule == FORMAT_1_RULE and name in FORMAT_1_FORMS:
            form += f"|{FORMAT_1_FORMS[name]}"
        # A value that was only masked when the file was written may be redacted by now.
        return f"{'0x' * (name != piece.placeholder)}(?:{re.escape(name)}|{SECRET}|{form})"

    indent = re.match(r"[ \t]*(?=\S)", pieces[0]) if isinstance(pieces[0], str) else None
    # Once the text after a wildcard is found, no later place for it need be tried.
    first, *rest = "".join(map(part, pieces)).split(".*?")
    middle = "".join(f"(?>.*?{each})" for each in rest[:-1])
    last = "".join(f".*?{each}" for each in rest[-1:])
    start = f"(?={indent[0]}\\S)" if indent else ""
    return LinePattern(re.compile(start + first + middle + last), pieces.count(ESCAPE))
