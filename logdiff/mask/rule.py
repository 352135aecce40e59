"""The one contract for built-in, user and learned rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from logdiff.pcre import compiled

Action: TypeAlias = Literal[
    # These see the original line.
    "mask",  # the groups, or the whole match, are a value of the rule's kind
    "keep",  # protect the groups, or the whole match, from the built-in rules
    "drop",  # leave out the line or, with `until`, the block that it starts
    # These see the normalized line.
    "vary",  # the groups may hold any value that they match or, with `tolerance`, a close number
    "set",  # the items in the group may come in any order
    "thread",  # the group, or the whole match, names the thread that wrote the line
    "unordered",  # the line may come anywhere
    "ordered",  # the line keeps its order among all such lines, whatever its thread
    "optional",  # up to `missing` such lines may go and `extra` may come
]

Kind: TypeAlias = Literal[
    "plain",  # compared as it is
    "kept",  # likewise, and no evidence excuses it
    "spelling",  # no value: another way to write the placeholder
    "noise",  # nothing about it counts
    "random",  # noise, unless reruns show that it is fixed
    "object",  # likewise, and which object it names still counts
    "thread",  # names the process or thread that wrote the line
    "process",  # a process that the message talks about
    "label",  # may name a process or a thread, or be a count or a code
    "clock",  # when the line was written
    "time",  # noise if it follows the clock
    "date",  # the same, but data where there is no clock
    "measured",  # an amount that the run measured about itself
    "amount",  # measured, or a setting if it is round
    "planned",  # the same, in a line that speaks of a wait or a limit
    "setting",  # an amount that is named as a setting
]

USER = "user"
CI = "ci"
PLACEHOLDER = r"<[A-Z][A-Z0-9_]*>"
SECRET = "<SECRET>"


class Site(NamedTuple):
    """What a rule's pattern picked out, and the text on either side. Every digit reads as 0."""

    before: str
    value: str
    after: str

    def follows(self, pattern: str) -> bool:
        return _has(f"(?:{pattern})$", self.before)

    def precedes(self, pattern: str) -> bool:
        return _has(f"^(?:{pattern})", self.after)


@lru_cache(4096)
def _has(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text.encode()) is not None


Decide: TypeAlias = Callable[[Site], Kind | bool]  # whether a match counts, or its kind if not the usual one


class Tolerance(NamedTuple):
    amount: float
    relative: bool = False

    def allows(self, old: float, new: float) -> bool:
        if self.relative and old * new <= 0:
            return old == new
        limit = self.amount * min(abs(old), abs(new)) if self.relative else self.amount
        return abs(old - new) <= limit * (1 + 1e-9)  # 0.51 - 0.50 is a hair over 0.01 in binary

    def __str__(self) -> str:
        return f"{self.amount * 100:g}%" if self.relative else f"{self.amount:g}"


class Rule(NamedTuple):
    name: str
    pattern: str  # empty for a rule that is all code
    placeholder: str = ""
    kind: Kind = "noise"
    why: str = ""
    action: Action = "mask"
    group: str = USER
    family: str = ""  # one more name under which it can be disabled
    decide: Decide | None = None
    unless: Callable[[str], object] | None = None  # the values that stay
    when: str = ""  # the rule applies only to logs that hold this pattern
    least: int = 1  # and only to those in which it matches so often
    exact: bool = False  # the pattern must see the real digits
    until: str = ""  # the last line of a block
    tolerance: Tolerance | None = None
    missing: int = 0
    extra: int = 0
    examples: Mapping[str, str] = {}  # a line, and what the rules make of it
    near_misses: Sequence[str] = ()  # lines that the rules must leave alone
    check: str = ""  # the one [[check]] that the rule is for
    origin: str = ""  # where a user's rule was written, for error messages

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.name, self.family, self.group)))


def in_group(group: str, *rules: Rule) -> list[Rule]:
    return [rule._replace(group=group) for rule in rules]
