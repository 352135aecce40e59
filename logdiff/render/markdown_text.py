"""Put untrusted text in Markdown. It goes in code, where tags, links, mentions and emphasis mean nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import quote

from logdiff.mask.visible import visible

_SPAN_BYTES = 300
_LINE_BYTES = 5000
_URL_LENGTH = 500
_PLAIN_WORD = re.compile(r"\(?[A-Za-z][A-Za-z'-]*[.,:;)]*|\(?[\d,]+[.,:;)]*")


def code(text: str) -> str:
    text = _literal(text.strip(), _SPAN_BYTES) or " "
    ticks = _longer_than_any_run(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def sentence(text: str) -> str:
    """Our own prose, which may quote a name. Whatever is not a plain word becomes code."""
    words = _literal(text, 2 * _SPAN_BYTES).split()
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else code(word) for word in words)


def link(label: str, url: str) -> str:
    address = quote(url, safe=":/#%")
    return f"[{code(label)}]({address})" if re.match("https?://", url) and len(address) <= _URL_LENGTH else code(label)


def diff_line(sign: str, text: str) -> str:
    """The sign also keeps the line from starting with a slash, as GitLab's quick actions do."""
    return f"{sign} {_literal(text, _LINE_BYTES)}".rstrip()


def diff_block(lines: Sequence[str]) -> list[str]:
    fence = _longer_than_any_run("\n".join(lines), 3)
    return [f"{fence}diff", *lines, fence, ""]


def size(lines: Sequence[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _literal(text: str, limit: int) -> str:
    # Parsers count backticks only so far, so a very long run would end any code.
    data = re.sub("`{10,}", lambda run: f"`‹×{len(run[0])}›", visible(text)).encode()
    return data[:limit].decode(errors="ignore") + "…" * (len(data) > limit)


def _longer_than_any_run(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
