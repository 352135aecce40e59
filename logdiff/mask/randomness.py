"""Tell a token that chance made from a name that a person chose."""

from __future__ import annotations

import re

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_CONSONANTS = "[b-df-hj-np-tv-xz]"
_UNSPEAKABLE = (
    rf"\d_?[A-Za-z]|{_CONSONANTS}{{4}}|q[^u\W]|[jv]{_CONSONANTS}|{_CONSONANTS}[jqxz]"
    r"|[a-z][A-Z](?![a-z]{3})|[A-Z]{2}[a-z]|__|_\b"
)
_LEAST_DIFFERING = 4
_RANDOM_DIGITS = 9
_CONTENT = r"(?i)(?:sha\w*|md\d|crc\w*|hash|digest|checksum|etag|commit|build|image|rev(?:ision)?|version|key|model)"


def is_unspeakable(token: str) -> bool:
    """A low bar, for places in which a random name is expected."""
    return bool(re.search(_UNSPEAKABLE, token))


def looks_random(token: str) -> bool:
    """Hexadecimal, or letters and digits that change more often than those of any words and numbers."""
    if re.fullmatch(r"(?:0x)?(?=.*\d)(?=.*[a-fA-F])(?:[0-9a-f-]{6,}|[0-9A-F:-]{8,})", token):
        return True
    words = _WORDS.findall(token)
    length = sum(map(len, words))
    spoken = sum(len(word) for word in words if len(word) > 3 and word.isalpha() and not is_unspeakable(word.lower()))
    choppy = len(words) >= 3 and (length < 3.5 * len(words) or (length >= 20 and token.isalnum()))
    return length >= 6 and choppy and spoken * 2 < length and sum(map(str.isalpha, words)) >= 2


def is_jumbled(token: str) -> bool:
    """A high bar, for places in which a name is as likely: both cases, and no word."""
    words = _WORDS.findall(token)
    has_a_word = any(len(word) > 4 and word.isalpha() and not is_unspeakable(word.lower()) for word in words)
    return len(words) * 3 >= len(token) and not (token.islower() or token.isupper() or has_a_word)


def could_be_ids(old: str, new: str) -> bool:
    """A low bar, for ids that are made from the time and so differ in little: letters and digits, of one length."""
    are_mixed = all(re.fullmatch(r"(?=.*\d)(?=(?:.*[A-Za-z]){3})[\w-]{8,}", token) for token in (old, new))
    return are_mixed and len(old) == len(new) and any(is_unspeakable(token.lower()) for token in (old, new))


def differ_by_chance(old: str, new: str) -> bool:
    """Whether both look random, and differ as two draws would. One draw in a few is all digits, or all letters."""
    if min(len(old), len(new)) > 20 and not re.search(r"\w", old + new):
        return True  # a row of dots or the like
    if abs(len(old) - len(new)) > 2 + len(old) // 8 or sum(map(str.__ne__, old, new)) < _LEAST_DIFFERING:
        return False
    if numbered := re.fullmatch(r"([A-Za-z]*)([\d-]+) \1([\d-]+)", f"{old} {new}"):
        old, new = numbered[2], numbered[3]
        return len(old) >= _RANDOM_DIGITS and not old.endswith("00") and not new.endswith("00")
    if re.sub(r"\d+", "0", old) == re.sub(r"\d+", "0", new) and re.fullmatch(r"\D*\d+\D*", old):
        return False  # one word with another number
    if len(old) == len(new) and re.fullmatch(r"[0-9a-f]{12,}", old + new):
        return True
    return (looks_random(old) or looks_random(new)) and all(is_unspeakable(t) or t.isdigit() for t in (old, new))


def names_content(before: str) -> bool:
    """Whether the text ends in the name of something that looks random, and is the same for the same content."""
    return bool(re.search(rf"{_CONTENT}(?:[-_. ]?id)?[^\w)]{{1,4}}$|[:=] ?#$", before[-40:]))
