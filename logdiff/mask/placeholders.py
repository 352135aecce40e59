"""What each placeholder stands for in a golden file. None stands for None, N/A, a null pointer or a low port."""

from __future__ import annotations

from logdiff.mask.library.fragments import CLOCK, DURATION, MONTH, NUMBER, ZONE

WILDCARD = "<ANY>"
POSITION = r"\d+(?:[:,.-] ?\d+)*"  # what N stands for: a line, with any column or range

_PRESENT = r"(?!(?i:none|null|undefined|unknown|missing|0+)\b)"
_NO_WORD = r"(?!(?=[a-f]*[g-z])(?:[a-z]{0,2}[aeiouy]){2,}+[a-z]{0,2}\b(?!-))"  # lower case, and easy to say
_DATE = rf"(?:(?:[A-Z][a-z]{{2,8}},? )?(?:\d{{1,4}}[-/. ]?|{MONTH}[-/ ] ?){{2,3}}[T_ :,-]{{1,2}})"

FORMS = {
    "<TIMESTAMP>": rf"{_DATE}?{CLOCK}{ZONE}(?: 20\d\d\b)?|(?:1[4-9]|20)\d{{8,17}}(?:\.\d+)?|\d{{8}}[-_T]\d{{6}}Z?",
    "<DATE>": rf"\d{{4}}[-/.]?\d\d[-/.]?\d\d|(?:\w+,? )?(?:\d\d? {MONTH}|{MONTH} \d\d?,) \d{{4}}",
    "<ELAPSED>": rf" *{NUMBER}",
    "<DURATION>": rf"{DURATION}|\d+(?::\d\d){{1,2}}(?:\.\d+)?",
    "<RATE>": rf"{NUMBER} ?(?:(?:\w+ )?\S*/\w+|\w+ per \w+|\w*(?:ps|PS))",
    "<NUM>": rf"{NUMBER}(?:[x%]| ?[kKMGT]i?[Bb]?)?",
    "<PROGRESS>": r" *\d+%?",
    "<ADDR>": r"(?!0+\b)[0-9a-fA-F]{5,16}",
    "<OFFSET>": r"[0-9a-f]+",
    "<UUID>": r"(?!0{8}-0000)[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "<ID>": rf"{_PRESENT}{_NO_WORD}[\w-]{{6,}}",
    "<SEED>": r"\d+",
    "<SESSION>": r"[0-9a-f]{8}\.[0-9a-f]+",
    "<PID>": r"[1-9]\d*",
    "<TID>": r"(?:0x)?[\da-f]+",
    "<WORKER>": r"\d+",
    "<TMP>": rf"{_PRESENT}\w{{4,32}}|[1-9]\d+",
    "<PORT>": r"(?:3(?:27[7-9]\d|276[89]|2[89]\d\d|[3-9]\d{3})|[45]\d{4}|6[0-4]\d{3}|65[0-5]\d\d)",
    "<SECRET>": r"\*{3,}|\[MASKED\]|\[secure\]",
}

# The rules that wrote format 1 took more for these.
FORMAT_1_FORMS = {
    "<SECRET>": rf"{_PRESENT}\S{{1,256}}",
    "<TID>": rf"{_PRESENT}\w+",
    "<TMP>": rf"{_PRESENT}[\w.-]{{4,64}}",
}
