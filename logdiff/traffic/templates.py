"""A template is a message as words. Templates that differ only in a name are one, with a field in its place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from logdiff.mask.message import Message
from logdiff.mask.structure import BARE
from logdiff.mask.vocabulary import OUTCOME_WORD

VALUE = "\ue000"  # stands for one of the message's own values
ANY = "\ue001"  # stands for a word that varies

_WORD = re.compile(r"""([^\s=:,;"'`()\[\]{}<>|]++(?<![.!?])|[^\s=:,;"'`()\[\]{}<>|.!?]+)""")
_IS_VERDICT = re.compile(rf"[VDIWEF]{VALUE}?|\S*(?:Error|Exception|Warning)").fullmatch
_IS_NAME = re.compile(rf"{VALUE}|\w[./@_\\]\w|^/").search
_IS_VERB = re.compile(r"[A-Za-z]{3,}(?:ed|ing)").fullmatch
_MESSAGE_KEYS = {"msg", "message", "event", "error", "err", "reason", "level", "lvl", "severity"}
_BEFORE_A_NAME = {"user", "username", "host", "hostname", "tenant", "account", "customer"}
_PREPOSITIONS = {"for", "from", "to", "by", "on", "as", "at"}
# How many different words must stand in a place to make it a field.
_AFTER_A_PREPOSITION, _ANYWHERE, _BESIDE_ANOTHER = 3, 6, 30


class Template(NamedTuple):
    words: tuple[str, ...]
    gaps: tuple[str, ...]  # the punctuation before each word, and after the last

    def name(self, place: int) -> str:
        """What the line calls the word in this place: its key, or the word before it."""
        return self.words[place - 1] if place and {VALUE, ANY}.isdisjoint(self.words[place - 1]) else ""

    def has_key(self, place: int) -> bool:
        """Whether the word is the whole value of a key."""
        opens_a_sentence = self.gaps[place].endswith('"') and not self.gaps[place + 1].startswith('"')
        return bool(self.name(place)) and self.gaps[place].startswith(("=", '":')) and not opens_a_sentence


@lru_cache(8192)
def template_of(message: Message) -> Template:
    """A message does not say whether a value had a space before it, so a value joins only a word that is cut short."""
    pieces = [piece.replace(BARE, "").replace(VALUE, "?") for piece in message.pieces]
    text = re.sub(rf"(?<=[^\W_]){VALUE}", f" {VALUE}", VALUE.join(pieces))
    text = re.sub(rf"^(\[?)(?:{VALUE}[-:./])+(?={VALUE})", r"\1", text)  # an unpadded clock splits in several ways
    text = re.sub(r"([.+*=#~-])\1+", r"\1", text)  # dots and rulers come in any length
    parts = _WORD.split(re.sub(rf"{VALUE}(?=[^\W_]|{VALUE})", f"{VALUE} ", text))
    return Template(tuple(parts[1::2]), tuple(gap.replace(" ", "") for gap in parts[::2]))


def generalized(templates: Iterable[Template], eagerly: bool = False) -> dict[Template, Template]:
    """For each template, the one that stands for it. Eagerly, two words in a place are enough for a field."""
    alike = defaultdict(list)
    for template in templates:
        alike[template.gaps, tuple(map(verdict, template.words))].append(template)
    return {member: whole for members in alike.values() for whole, some in _parted(members, eagerly) for member in some}


@lru_cache(8192)
def verdict(word: str) -> str:
    """A level or an outcome is never a field."""
    return word if OUTCOME_WORD.fullmatch(word) or _IS_VERDICT(word) else ""


def _parted(templates: list[Template], eagerly: bool) -> Iterator[tuple[Template, list[Template]]]:
    """Part the templates by their steadiest word, until all that varies within a part is a field."""
    pending = [templates]
    while pending:
        members = pending.pop()
        columns = list(map(set, zip(*(member.words for member in members), strict=True)))
        shared = members[0]._replace(words=tuple(ANY if len(words) > 1 else min(words) for words in columns))
        varying = {place: words for place, words in enumerate(columns) if len(words) > 1}
        if not (wording := _wording(shared, varying, eagerly)):
            yield shared, members
            continue
        steadiest = min(wording, key=lambda place: (ANY in varying[place], len(varying[place])))
        parts = defaultdict(list)
        for member in members:
            parts[member.words[steadiest]].append(member)
        pending += parts.values()


def _wording(shared: Template, varying: dict[int, set[str]], eagerly: bool) -> list[int]:
    """The places whose words tell one message from another."""
    if not any(word[0].isalpha() and not verdict(word) for word in shared.words):
        return list(varying)
    if titles := [at for at in varying if shared.has_key(at) and shared.name(at).lower() in _MESSAGE_KEYS]:
        return titles
    plain = [place for place, words in varying.items() if not _holds_names(shared, place, words)]
    least = _BESIDE_ANOTHER if len(plain) > 1 else 2 if eagerly else _ANYWHERE

    def is_wording(place: int) -> bool:
        words = varying[place]
        in_a_phrase = any(ANY in shared.words[at : at + 1] and not shared.gaps[gap] for at, gap in _beside(place))
        return in_a_phrase or len(words) < least or _mostly(map(_IS_VERB, words), words)

    return list(filter(is_wording, plain))


def _beside(place: int) -> list[tuple[int, int]]:
    """The neighbouring places, each with the gap that lies between."""
    return [(place - 1, place), (place + 1, place + 1)]


def _holds_names(shared: Template, place: int, words: set[str]) -> bool:
    name = shared.name(place).lower()
    if ANY in words or shared.has_key(place):
        return True
    announced = name in _BEFORE_A_NAME or (name in _PREPOSITIONS and len(words) >= _AFTER_A_PREPOSITION)
    return _mostly(map(_IS_NAME, words), words) or (announced and not _mostly(map(_IS_VERB, words), words))


def _mostly(tests: Iterable[object], words: Collection[str]) -> bool:
    return 2 * sum(map(bool, tests)) >= len(words)
