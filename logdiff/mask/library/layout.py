"""Spacing that follows the width of a masked value."""

from logdiff.mask.library.fragments import DURATION
from logdiff.mask.rule import Rule, in_group
from logdiff.mask.vocabulary import LEVEL

RULES = in_group(
    "layout",
    Rule(
        "omitted-timestamp",
        rf"^ {{11,22}}(?={LEVEL} )",
        "[<TIMESTAMP>] ",
        when=rf"^\[[^\]\n]{{8,20}}\] {LEVEL} ",
        why="Rich leaves the time blank while it is the same as on the line before.",
        examples={"[18:36:30] INFO up\n           INFO on": "[<TIMESTAMP>] INFO up\n[<TIMESTAMP>] INFO on"},
        near_misses=["           INFO on"],
    ),
    Rule(
        "banner",
        rf"^={{3,}}+(?= [^\n]{{1,400}}(?:{DURATION}|<DURATION\b))|(?:{DURATION}|\d\)|>) \K={{3,}}+$",
        "===",
        "spelling",
        when="^===",
        why="A banner that is centred around a time.",
        examples={"===== 3 passed in 9.81s ======": "=== 3 passed in <DURATION> ==="},
        near_misses=["===== FAILURES ====="],
    ),
    Rule(
        "padding",
        "",
        " ",
        "spelling",
        why="Spaces that align a masked value.",
        examples={"Passed    0.04 sec": "Passed <DURATION>"},
        near_misses=["Passed    4 tests"],
    ),
)
