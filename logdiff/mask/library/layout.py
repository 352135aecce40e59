"""Spacing that follows the width of a masked value. These rules run last."""

from logdiff.mask.library.fragments import LEVEL
from logdiff.mask.rule import PLACEHOLDER, Rule, in_group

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
        "padding",
        rf"(?<=[A-Z]>|:N|:N\]) {{2,}}+(?=\S)(?<!^<TIMESTAMP> {{2,200}})|(?<=\S) {{2,}}+(?={PLACEHOLDER})",
        " ",
        why="Spaces that align a masked value.",
        examples={"Passed    0.04 sec": "Passed <DURATION>"},
        near_misses=["Passed    4 tests"],
    ),
    Rule(
        "banner",
        r"^={3,}+(?= [^\n]{1,400}<DURATION>)|(?<=<DURATION> |<DURATION>\) )={3,}+$",
        "===",
        why="A banner that is centred around a time.",
        examples={"===== 3 passed in 9.81s ======": "=== 3 passed in <DURATION> ==="},
        near_misses=["===== FAILURES ====="],
    ),
    Rule(
        "trailing-space",
        r"(?<![ \t])[ \t]++$",
        why="Editors and hooks add and remove it.",
        examples={"up \t": "up"},
        near_misses=["  up"],
    ),
)
