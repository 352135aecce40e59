"""Noise that no pattern names. These rules are here so that they can be listed and disabled."""

from logdiff.mask.rule import Rule

ECHO = Rule(
    "process-echo",
    "",
    "<PID>",
    group="processes",
    why="A number of four digits or more that another line shows to be a process or a thread.",
    examples={"==21419== wrote core.21419": "==<PID>== wrote core.<PID>"},
    near_misses=["wrote core.21419"],
)
HEADER_CLOCK = Rule(
    "header-clock",
    "",
    "<TIMESTAMP>",
    group="timestamps",
    why="In a comparison: a column of the header that differs between the runs and rises line by line.",
)
HEADER_LABEL = Rule(
    "header-label",
    "",
    "<PID>",
    "thread",
    group="processes",
    family="steady-column",
    why="In a comparison: a column of the header whose numbers map one to one between the runs.",
)
RULES = [ECHO, HEADER_CLOCK, HEADER_LABEL]
