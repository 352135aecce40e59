"""The values that each placeholder stands for.

A rule that goes by looks misses a value now and then, and rules differ between releases. So a placeholder on one side
matches an unmasked value of its kind on the other. No kind includes None, N/A, a null pointer or a configured port.
"""

from logdiff.mask.library.fragments import CLOCK, MONTH, NUMBER, ZONE
from logdiff.mask.library.measurements import DURATION
from logdiff.mask.library.places import EPHEMERAL_PORT

WILDCARD = "<ANY>"

_PRESENT = r"(?!(?i:none|null|undefined|unknown|missing|0+)\b)"
_DATE = rf"(?:(?:[A-Z][a-z]{{2,8}},? )?(?:\d{{1,4}}[-/. ]?|{MONTH}[-/ ] ?){{2,3}}[T_ :,-]{{1,2}})"

KINDS = {
    "<TIMESTAMP>": rf"{_DATE}?{CLOCK}{ZONE}(?: 20\d\d\b)?|(?:1[4-9]|20)\d{{8,17}}(?:\.\d+)?",
    "<ELAPSED>": rf" *{NUMBER}",
    "<DURATION>": rf"(?!0 ?[a-z]){DURATION}|\d+(?::\d\d){{1,2}}(?:\.\d+)?",
    "<RATE>": rf"{NUMBER} ?\S*/\w+",
    "<NUM>": r"\d+\.\d+(?:[eE][-+]?\d+)?|[1-9]\d*",
    "<PROGRESS>": r" *\d+%?",
    "<ADDR>": r"(?!0+\b)[0-9a-fA-F]{5,16}",
    "<OFFSET>": r"[0-9a-f]+",
    "<UUID>": r"(?!0{8}-0000)[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "<ID>": rf"{_PRESENT}[\w-]{{6,}}",
    "<SESSION>": r"[0-9a-f]{8}\.[0-9a-f]+",
    "<PID>": r"[1-9]\d*",
    "<TID>": r"[1-9]\d*",
    "<WORKER>": r"\d+",
    "<TMP>": rf"\w{{1,16}}<TMP>|{_PRESENT}\w{{4,32}}|[1-9]\d+",
    "<PORT>": EPHEMERAL_PORT,
    "<SECRET>": r"\*{3,}|\[MASKED\]|\[secure\]",
}
