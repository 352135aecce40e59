"""Remove what only a terminal or an editor would notice. Each step costs nothing on text that lacks its sign."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from logdiff.read.journal import without_markers

_RETURN, _BACKSPACE = b"\r\b"
_ESCAPES = (
    rb"\x1b(?:\[8mha:[A-Za-z0-9+/=]*+"  # a Jenkins console note
    rb"|\[[0-?]*+[ -/]*+[@-~]"  # colour and cursor movement
    rb"|[\]_][^\x07\x1b\n]*+(?:\x07|\x1b\\)"  # titles, links, Buildkite's timestamps
    rb"|[()][0-9AB]|[78=>M])"
)
_MARKER = rb"section_(?:start|end):\d+:[\w.-]+(?:\[[^\]\r]*\])?|travis_(?:fold|time):(?:start|end):\S+"
_PROGRESS = (
    r"\d ?%|\d ?[kKMG]?i?B?/ ?\d|\d ?(?:[kKMG]i?B|B|it)\b|--:--|\d:\d\d:\d\d +\d+[kM]?$|\[\d\d:\d\d|[=#]{2}>?|\bETA\b"
    r"|[\u2580-\u259f\u2800-\u28ff━]|^\s*[|/\\-](?:\s|$)|\s[|/\\-]\s*$|\(Reading database"
)
_MESSAGE = r"(?i)\b(?:warn(?:ing)?|error|fatal|fail(?:ed|ure)|panic|exception|denied|retrying)\b(?![-_/=]|\.\w)"


class Cleaned(NamedTuple):
    text: bytes
    overdrawn: int  # how many lines lost progress frames


def clean(data: bytes) -> Cleaned:
    """Valid UTF-8 with as many lines as `data`, without escapes, progress frames or carriage returns at line ends."""
    if not data.isascii():
        text = data.decode(errors="backslashreplace")
        data = unicodedata.normalize("NFC", text).encode()
        for odd, plain in (("\ufeff", ""), ("\xa0", " "), ("\u202f", " ")):
            if odd in text:
                data = data.replace(odd.encode(), plain.encode())
    data = without_markers(data.lstrip(b"\0"))
    if b"\x1b" in data:
        data = re.sub(_ESCAPES, b"", data)
    if _RETURN in data:
        data = data.replace(b"\r\n", b"\n")
    if _RETURN not in data and _BACKSPACE not in data:
        return Cleaned(data, 0)
    lines, overdrawn = data.split(b"\n"), 0
    for index, line in enumerate(lines):
        if _RETURN in line or _BACKSPACE in line:
            lines[index], dropped = _as_shown(line.rstrip(b"\r"))
            overdrawn += dropped
    return Cleaned(b"\n".join(lines), overdrawn)


def _as_shown(line: bytes) -> tuple[bytes, bool]:
    """The line, and whether any of it was drawn over."""
    line, dropped = _drop_frames(line) if _RETURN in line else (line, False)
    return (_erase(line), True) if _BACKSPACE in line else (line, dropped)


def _drop_frames(line: bytes) -> tuple[bytes, bool]:
    """Text before a carriage return goes only if it is a progress frame."""
    *frames, last = re.sub(rb"(?:" + _MARKER + rb")(?:\r|$)", b"", line).decode().split("\r")
    shapes = [re.sub(r"[\d\W]+", "", frame) for frame in (*frames, last)]
    kept, dropped = [], False
    for index, frame in enumerate(frames):
        redrawn = shapes[index] == shapes[index + 1] or (index > 0 and shapes[index] == shapes[index - 1])
        completed = set(frame.split()) <= set([*frames[index + 1 : index + 2], last][0].split())  # so nothing is lost
        if completed or ((redrawn or re.search(_PROGRESS, frame)) and not re.search(_MESSAGE, frame)):
            dropped = dropped or bool(frame.strip())
        elif frame.strip():
            kept.append(frame.rstrip())
    return "\r".join([*kept, last]).rstrip().encode(), dropped


def _erase(line: bytes) -> bytes:
    """Apply backspaces, which spinners and some progress bars use."""
    shown: list[str] = []
    for character in line.decode():
        if character != "\b":
            shown.append(character)
        elif shown:
            shown.pop()
    return "".join(shown).encode()
