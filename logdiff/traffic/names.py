"""Rules run once for each shape of line, and each new name makes a new shape. So names are blanked beforehand."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from logdiff.config import Config
from logdiff.mask.split import Excerpt
from logdiff.mask.vocabulary import OUTCOME_WORD
from logdiff.pcre import compiled
from logdiff.read.log import Log
from logdiff.traffic.templates import ANY, Template, generalized, template_of, verdict

_WORTH_IT_BYTES = 1024**2
_PIECES, _PIECE_BYTES = 16, 6000
_MANY = 60
_NAME = r"[A-Za-z][\w@-]++(?:\.[\w@-]++)*+(?<!Error|Exception|Warning)(?![/\\\x80-\xff])"
_NO_OUTCOME = rf"(?!{OUTCOME_WORD.pattern})"


def name_pattern(logs: Sequence[Log], config: Config) -> str:
    """Matches the names in the places where a sample of the logs has very many. Users' rules must see them all."""
    if config.user_rules or max(log.size for log in logs) < _WORTH_IT_BYTES:
        return ""
    text = b"".join(log.sample(_PIECES, _PIECE_BYTES) for log in logs)
    lines = text.count(b"\n")
    table = config.splitter().split(Excerpt(logs[0].name, text, range(1, lines + 1), lines, 0))
    names = defaultdict(set)
    for template, whole in generalized(dict.fromkeys(map(template_of, table.messages))).items():
        for place, word in enumerate(whole.words):
            if word == ANY:
                names[_pattern(whole, place)].add(template.words[place])
    return "|".join(sorted(pattern for pattern, found in names.items() if pattern and len(found) > _MANY))


def blanked(text: bytes, pattern: str) -> bytes:
    without: bytes = compiled(pattern).sub(ANY.encode(), text)
    return without


def _pattern(template: Template, place: int) -> str:
    """A name is known by its key, or else by two of the words around it."""
    name, earlier = template.name(place), template.name(max(0, place - 1))
    if not name.isidentifier() or not name.isascii():
        return ""
    later = template.name(place + 2) if place + 1 < len(template.words) else ""
    own = rf"\b{name}{_gap(template, place)}\K{_NO_OUTCOME}{_NAME}"
    if template.has_key(place):
        return own
    if later:
        return f"{own}(?={_gap(template, place + 1)}{re.escape(later)})"
    in_a_phrase = earlier and not verdict(name) and not template.gaps[place]
    return f"{re.escape(earlier)}{_gap(template, place - 1)}{own}" if in_a_phrase else ""


def _gap(template: Template, place: int) -> str:
    return " *+".join(["", *map(re.escape, template.gaps[place]), ""]) if template.gaps[place] else " ++"
