"""Secrets that are known by their name. Each function takes the text and the span of a name in it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from logdiff.pcre import compiled
from logdiff.redact import nearby
from logdiff.redact.looks import Look, is_plain, look
from logdiff.redact.names import least_look
from logdiff.redact.values import IS, PAIRED, QUOTE, Span, line_at, lines_after, secrets_at

_VALUE_IS = rf"(?:Parameter)?[Vv]alue{IS}"
_ELEMENT = r"""(?: [\w:]++="[^"\n]{0,200}+"){0,4}(?:><value|</key><string)?>(?=[^<\n]{1,512}+</)"""
# What stands between a name and its value, where the syntax leaves no doubt.
_HOLDS = "|".join(
    [
        IS,
        rf"{QUOTE}?(?:, ?| ){QUOTE}?{_VALUE_IS}",
        rf"\"?{_ELEMENT}|>(?=<!\[CDATA)",
        rf"{PAIRED}(?=b?.[^\"'\n]{{1,512}}+.\))",  # a tuple of two
        r"(?<=(?i:password)) (?='[^'\s]{1,512}+')",  # SQL
    ]
)

# The same in prose, tables and command lines.
_FOR_WHOM = r"(?: for(?: \S{1,64}?){1,2}?(?::(?= )|(?= is )))"
_VERBS = r"(?: (?:is|was|has been|set|changed|to|generated|provided|used):?){0,3}"
_BESIDE = rf"{_VERBS}{_FOR_WHOM}?{_VERBS}(?:[ \t|]{{1,80}}+|\.{{3,80}}+|\.++(?= )|->|│){{1,4}}+"
_PROSE = r"(?<=: )[A-Za-z][a-z]*+ [a-z]++(?![\w=:])|(?<=\S= )[\w.-]++=[^=\s]"
_PASS_AS_RESULT = r"PASS:? "
_STEP = r"(?:[A-Za-z][a-z._-]*+(?:2(?=[A-Za-z]{2}))?+)++(?:(?<![a-z]{5})\d)?+(?![\w!@#$%^&*/+])"  # mem2reg, cse1
_PASS_AS_STEP = (
    r"(?i:(?:first|second|next|last|current|render|opt|llvm|compiler|running)[-_.]?pass\b)"
    rf"""|[-Pp]*+ass[\\"':= ]{{1,6}}+{_STEP}"""
)
_AFTER_USER = r"""(?<=(?i:user|username|login|email)[\\"']{0,2}[=:] ?\S{1,64}[ &,;][\\"']{0,2})(?i:pass)\b"""
_RANDOM_FOLDER = r"(?<=/)[a-z_]*+\d[a-z\d_]*+/"  # it may spell "pw" by chance
_ROUTE = r"(?<=/)(?:login|auth)[ \"]"
_ANOTHER_FIELD = r"[\w.-]{1,64}+(?:=[^=\s]|:(?!\S)|\()|[\w./-]{1,128}+:\d"
_NO_ARGUMENT = r" ++(?:-|(?:is|was|has|or|and|for|must|to|option|flag) )|\W{3,4}--"
_LAST_VALUE = r"(?!\d++\.\d)\S++(?<!ed|ing)(?: ++\|)?$"
# Forms without a sign that are no prose, so that even a plain word in them is the password.
_SETTING = "|".join(
    [
        r"(?<= )-[\w.-]++ ",
        rf"(?<=\bset |\bsetenv |\bENV )[\w.-]++ {_LAST_VALUE}",
        rf"(?<!\w\t|\w {{2,40}}|\w {{0,40}}\| )[\w.-]++(?: *+[\t|] *+| {{2,}}+){_LAST_VALUE}",  # a table of two columns
        r"(?i:password) (?:is: |(?:(?:is|was|has been|set to) ){0,2}[\[\"'])",
    ]
)

# A value that is apart from its name.
_AFTER_NAME_IS = r"""(?<=(?i:name|key)[\\"':= ]{2,8})"""
_VALUE_THEN_NAME = rf"{_VALUE_IS}(?={QUOTE}[^\n\"']*?{QUOTE}(?:,\s*+| ){QUOTE}?(?i:name|key){IS}{QUOTE}\z)"
_EMPTY = r"\G$|(?<!\S)[-=]{4,}+$"  # or a rule under a title
_AFTER_A_WORD = r"(?<=[A-Za-z]{2} )"
_LAST_WORD = r"""(?<![^\s,])(?<![:=] )(?:"[^"\n]*+",?|'[^'\n]*+',?|[^\s,:=]++=*+)$"""


def named(text: bytes, start: int, end: int) -> list[Span]:
    name = text[start:end]
    least = least_look(name)
    if least is None:
        return []
    if name.lower().endswith(b"pass"):
        least = _least_for_pass(text, start, least)
    elif compiled(_ROUTE).match(text, start) or (least >= Look.MIXED and compiled(_RANDOM_FOLDER).match(text, start)):
        return []
    elif text[start - 1 : start] in (b"?", b"&"):  # in a query, a key is no cache's
        least = min(least, Look.HEX)
    if holds := compiled(_HOLDS).match(text, end):
        found = [] if compiled(_PROSE).match(text, holds.end()) else secrets_at(text, holds.end(), least)
        found = [span for span in found if not _is_harmless(name, holds[0], text[slice(*span)], least)]
    else:
        found = _beside(text, name, end, least)
    found = found or _value_before(text, start, least)
    if found:
        is_convincing = look(text[slice(*found[-1])]) >= Look.HEX
        return found if is_convincing else found + nearby.after_a_value(text, found[-1][1])
    return nearby.after(text, end, least) or (_apart(text, start, end, least) if least < Look.RANDOM else [])


def _apart(text: bytes, start: int, end: int, least: Look) -> list[Span]:
    return [
        *(nearby.quoted(text, end) if text[start:end].lower().endswith(b"password") else ()),
        *nearby.before(text, start),
        *nearby.in_details(text, end),
        *nearby.in_column(text, start, end, least),
    ]


def _least_for_pass(text: bytes, start: int, least: Look) -> Look:
    """The word also names a test's result and a compiler's step, but hardly after a user's name."""
    if compiled(_PASS_AS_RESULT).match(text, start):
        return Look.RANDOM
    if compiled(_AFTER_USER).match(text, start):
        return Look.ANY
    return Look.HEX if compiled(_PASS_AS_STEP).match(text, start) else least


def _is_harmless(name: bytes, separator: bytes, value: bytes, least: Look) -> bool:
    if name.lower().endswith(b"pass"):  # tests_pass=1200 counts, where DB_PASS=1200 does not
        return bool(compiled(r"\d{1,3}" if name.isupper() else r"\d{1,5}(?:[./]\d+)?%?").fullmatch(value))
    if name.lower().endswith(b"authorization"):  # its scheme is no secret
        return True
    if separator == b"=" and compiled(r"0x[\da-f]{4,12}").fullmatch(value):  # a debugger shows the text after it
        return True
    if name.lower() == b"pwd":  # the working directory
        return bool(compiled(r"(?:/|~/|[A-Za-z]:[/\\])[^+=]*").fullmatch(value))
    if least == Look.LONG:  # unexpected token: return
        return name.isalpha() and separator == b": " and len(value) < 16 and value.isalpha() and value.islower()
    return least > Look.LONG and value.startswith(b"-----BEGIN")  # its markers tell whether it is private


def _beside(text: bytes, name: bytes, end: int, least: Look) -> list[Span]:
    """With no sign between them, what follows a name may as well be prose, another field or the next name in a list."""
    gap = compiled(f"({PAIRED})|{_BESIDE}").match(text, end)
    if not gap:
        return []
    if name.startswith(b"--"):
        return [] if compiled(_NO_ARGUMENT).match(text, end) else secrets_at(text, gap.end(), least)
    if compiled(_ANOTHER_FIELD).match(text, gap.end()):
        return []
    if least == Look.ANY and compiled(_SETTING).match(text, end - len(name)):
        return secrets_at(text, gap.end(), Look.LONG)
    is_number = least == Look.ANY and compiled(r"\W?\d{6,}+\W?(?!\S)").match(text, gap.end())
    needed = max(least, Look.HEX) if least > Look.LONG else Look.LONG if gap[1] or is_number else Look.MIXED
    return [(start, end) for start, end in secrets_at(text, gap.end(), needed) if not is_plain(text[start:end])]


def _value_before(text: bytes, start: int, least: Look) -> list[Span]:
    """As in {"value": "…", "name": "PASSWORD"}."""
    if not compiled(_AFTER_NAME_IS).match(text, start):
        return []
    found = compiled(_VALUE_THEN_NAME).search(text, max(0, start - 512), start)
    return secrets_at(text, found.end(), least) if found else []


def below(text: bytes, start: int, end: int) -> list[Span]:
    """The name ends its line. Lines may have a prefix, so what is indented is told by the name's column."""
    least = least_look(text[start:end])
    if least is None or compiled(_PASS_AS_RESULT).match(text, start):
        return []
    column = start - line_at(text, start)[0] - (text[start - 1 : start] in (b'"', b"'", b"<"))
    if compiled(rf"{IS}[|>][-+]?$").match(text, end):
        return list(_block(text, end, column, least))
    line = next((line for line in islice(lines_after(text, end), 2) if not compiled(_EMPTY).search(text, *line)), None)
    if not line:
        return []
    if compiled(_AFTER_NAME_IS).match(text, start) and (value := compiled(_VALUE_IS).search(text, *line)):
        return secrets_at(text, value.end(), Look.MIXED if text[start:end] == b"token" else least)
    found = list(nearby.nested(text, end, column)) if least < Look.RANDOM else []
    if last_word := compiled(_LAST_WORD).search(text, *line):
        is_its_value = compiled(f"{IS}$").match(text, end) and text[line[0] + column : last_word.start()].isspace()
        if is_its_value:
            needed = least if last_word[0][0] in b"\"'" else Look.MIXED
        else:
            needed = Look.RANDOM if compiled(_AFTER_A_WORD).match(text, last_word.start()) else Look.HEX
        found += secrets_at(text, last_word.start(), max(least, needed))
    return found


def _block(text: bytes, end: int, column: int, least: Look) -> Iterator[Span]:
    """YAML's `name: |`. A key's markers stay, for the sake of the finder that reads them."""
    for start, stop in lines_after(text, end):
        indented = compiled(r" ++\K(?!-----BEGIN|.*: [|>][-+]?$).+").match(text, min(start + column, stop), stop)
        if not indented:
            return
        if look(indented[0]) >= least:
            yield indented.span()
