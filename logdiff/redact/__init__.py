"""Take the secrets out of a text, and leave every line in its place."""

# Annotations are not postponed here, as NamedTuple takes a millisecond to compile them.
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from logdiff.redact.signs import signed_lines

if TYPE_CHECKING:
    from logdiff.redact.finders import FINDERS, Finder

__all__ = ["FINDERS", "Finder", "Redacted", "redact"]

_MOST_PASSES = 4


class Redacted(NamedTuple):
    text: bytes
    dropped: frozenset[int]  # the indexes of a private key's lines, whose number varies
    words: dict[int, tuple[int, ...]]  # for lines whose secrets are all plain words, a hash of each; never to be stored
    fired: frozenset[str]


def redact(text: bytes, disabled: Collection[str] = (), more: Iterable[tuple[int, int]] = ()) -> Redacted:
    """`disabled` holds names of finders, or "secrets" for all. `more` holds spans that are known to be secret."""
    if "secrets" in disabled:
        return _once(text, [], disabled, list(more))
    first = last = _once(text, signed_lines(text), disabled, list(more))
    # On a garbled line, a placeholder can bring more into a name's reach. A stored log must not change when reread.
    for _ in range(_MOST_PASSES):
        if last.text is text:
            break
        text = last.text
        last = _once(text, signed_lines(text), disabled, [])
    return first._replace(text=last.text, dropped=last.dropped)


def _once(text: bytes, lines: list[int], disabled: Collection[str], more: list[tuple[int, int]]) -> Redacted:
    if not lines and not more:
        return Redacted(text, frozenset(), {}, frozenset())
    from logdiff.redact.replace import without_secrets

    return without_secrets(text, lines, disabled, more)


def __getattr__(name: str) -> object:
    # Most logs have no sign of a secret, and need not wait for the finders to load.
    if name not in ("FINDERS", "Finder"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from logdiff.redact import finders

    return getattr(finders, name)
