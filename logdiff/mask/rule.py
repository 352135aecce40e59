"""The one contract for built-in, user and learned rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

Action: TypeAlias = Literal[
    # These see the original line.
    "mask",  # replace the groups, or the whole match, with the placeholder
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

# What a masked value still counts for: which object a line refers to, which thread wrote it, how long something took.
Tracks: TypeAlias = Literal["object", "thread", "measure"]

USER = "user"
CI = "ci"
SECRETS = "secrets"
LEARNED = "reruns"  # the origin of a rule that reruns gave
PLACEHOLDER = r"<[A-Z][A-Z0-9_]*>"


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
    pattern: str
    placeholder: str = ""
    why: str = ""
    action: Action = "mask"
    group: str = USER
    tracks: Tracks | None = None
    when: str = ""  # the rule applies only to logs whose start holds this pattern
    needs: str = ""  # something quicker to find that every line with a match holds
    until: str = ""  # the last line of a block
    body: str = ""  # the lines that are still dropped from a block that never ends
    tolerance: Tolerance | None = None
    missing: int = 0
    extra: int = 0
    examples: Mapping[str, str] = {}  # a line, and what the rules make of it
    near_misses: Sequence[str] = ()  # lines that the rules must leave alone
    check: str = ""  # the one [[check]] that the rule is for
    origin: str = ""  # where a user's rule was written, for error messages


def in_group(group: str, *rules: Rule) -> list[Rule]:
    return [rule._replace(group=group) for rule in rules]
