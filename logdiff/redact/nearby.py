"""Secrets that no syntax ties to a name: they look random, and stand near one, or in a command."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from logdiff.pcre import compiled
from logdiff.redact.looks import MASKED, Look, look
from logdiff.redact.signs import LINES_BELOW
from logdiff.redact.values import ARGUMENT_GAP, IS, Span, lines_after

_NEAR, _FAR = 64, 256

# A word that could be random, and what rules it out.
_ID = (
    r"(?i:id|id-2|sha|sha-?\d{1,3}|md5|hash|digest|commit|sum|print|trace|request|name|user|version|tag|arn|dir|nonce)"
)
_IS_AN_ID = rf"""(?<={_ID}[\\"':= ]{{1,6}})"""
_SAYS_NOTHING = r"(?i:values?|string|sid|parameters|\barg\d|\b[a-z]\d?)"
_HAS_A_NAME = rf"""(?<==|\w=\\?["']|\w": |\w\\?": ?\\?")(?<!{_SAYS_NOTHING}\W{{1,4}})"""
_PATH = r"(?:[~.]*+/[a-z]{2,}+/|/\S{0,256}\.\w{1,4}\b)"
_WORD = rf"""(?=\S{{0,64}}?(?:\d|[a-z][A-Z]))(?!{_PATH}|{_IS_AN_ID})[^\s"'`\\,;:=<>()\[\]{{}}]{{10,}}+=*+(?![\w:(])"""
_WORD_APART = rf"""(?:(?<=[\s"'`>(\[,;:=]|\\0)(?:(?<![A-Z] ){MASKED}|{_WORD}))"""
_UNNAMED_WORD = rf"(?!{_HAS_A_NAME}){_WORD_APART}"
_MIXES_ALL = r"(?=[^\s/]{0,64}?[a-z])(?=[^\s/]{0,64}?[A-Z])(?=\S{0,64}?\d)"

# Where such a word stands in relation to a name.
_IN_PATH = r"/(?:\w{1,16}+/)?\K(?=[\w-]{16})(?![^/\s]*\.)[\w-]++"
_IN_BRACES = rf"{IS}[{{\[]\K[^\n}}]{{1,400}}+(?=\}})"
_IN_DETAILS = rf".{{0,4000}}+\n(?:.{{0,4000}}\n)??.{{0,{_FAR}}}?(?:[Pp]aram(?:eter)?s:|_value=)\K.{{0,2000}}+"
_QUOTED = rf""".{{0,48}}?(?<=[ :(<,]["'])(?!{_IS_AN_ID}|{_HAS_A_NAME})\K(?=[a-z]*+[A-Z\d])[^\s"'/:]{{6,}}+(?=["'])"""
_IS_CALLED = (
    rf"""(?:^{_WORD}|{_UNNAMED_WORD})(?=["'`\]]? (?:is|was|as|for|==) [\w ."']{{0,40}}\z)"""
    rf"""|(?<=[ (\[,]["'])(?<!^..){_UNNAMED_WORD}(?=\\?\w?["'](?!:).{{0,40}}\z)"""
)
# A name with a cell's border on one side, and after it only more titles.
_TITLE = r"[A-Za-z_ ]{1,64}?"
_HEADER = rf"(?|(?<=([,;\t|])|\| |  ){_TITLE}(?= *$)|{_TITLE}([,;](?! )|\t| ?\||  ))[A-Za-z_ ,;\t|]{{0,400}}+$"
_RULE = r"[-=─]{3}"

# In a command: after an option of one letter or one that names nothing, or wherever a shell echoes it.
_AFTER_P = rf"""(?<=[ "'])-[pP]{ARGUMENT_GAP}?["']?"""
_AFTER_OPTION = rf"""(?<=[ "'])(?:-[a-zA-Z]|--(?:user|value)){ARGUMENT_GAP}"""
_ECHOED = r"(?:\G(?!^)|(?:^|(?<=[Z\]] ))(?:\++|\$) (?=[a-z\[])).{0,400}?(?<![^ ])(?<!--[\w-]{1,32} )"
_USER = r"""["']?(?:[\w.@/-]{1,64}[:,%]|\w{1,32}/(?=[^\s/]*+(?!/)))?"""
_ARGUMENT = rf"""(?!{_PATH}|-)[^\s"'=.:,%]{{10,}}+=*+(?![^\s"'])"""
ARGUMENT = rf"(?:{_AFTER_P}|(?:{_AFTER_OPTION}|{_ECHOED}){_USER}{_MIXES_ALL})\K{_ARGUMENT}"
ARGUMENT += rf"|(?:{_AFTER_P}|{_AFTER_OPTION}{_USER})\K{MASKED}"

_VARIABLE_OR_HEADER = r"""(?:\b[A-Z][A-Z\d_]{2,64}+=|\bX-[\w-]{1,64}+: )["']?"""
SETTING = rf"{_VARIABLE_OR_HEADER}(?!{_IS_AN_ID}|{_PATH})\K(?:{_MIXES_ALL}[\w+/-]{{16,}}+=*+(?![.:])|{MASKED})"
BEFORE_HOST = rf"(?<=\w:|://)(?<!mailto:)(?:[^\s:/@\"']{{10,128}}+|{MASKED})(?=@\w)"


def random(text: bytes, start: int, end: int) -> list[Span]:
    return [(start, end)] if look(text[start:end]) >= Look.RANDOM else []


def after(text: bytes, end: int, least: Look) -> list[Span]:
    """The first random word, unless it has a name of its own. A telling name also reaches a quoted one further on."""
    is_telling = least <= Look.LONG
    needed = Look.HEX if is_telling else Look.RANDOM
    if (part := compiled(_IN_PATH).match(text, end)) and least < Look.RANDOM and look(part[0]) >= needed:
        return [part.span()]
    if inner := compiled(_IN_BRACES).match(text, end):
        return list(_random_words(text, *inner.span()))
    reach = _FAR if is_telling else _NEAR
    stop = compiled(rf".{{0,{reach}}}?(?=<SECRET>)|.{{0,{reach}}}+\S{{0,512}}+").match(text, end).end()
    for word in islice(compiled(_UNNAMED_WORD).finditer(text, end, stop), 8):
        is_near = word.start() <= end + _NEAR
        if look(word[0]) >= (needed if is_near else Look.RANDOM) and (is_near or text[word.start() - 1] in b"\"'"):
            return [word.span()]
    return []


def after_a_value(text: bytes, end: int) -> list[Span]:
    """What was taken for the value may have been its type, or the user's name."""
    word = compiled(rf"(?:(?!<SECRET>).){{0,12}}?\K{_UNNAMED_WORD}").match(text, end)
    return random(text, *word.span()) if word else []


def quoted(text: bytes, end: int) -> list[Span]:
    """Soon after the word "password", quotes make up for less randomness."""
    word = compiled(_QUOTED).match(text, end)
    return [word.span()] if word and look(word[0]) >= Look.MIXED else []


def before(text: bytes, start: int) -> list[Span]:
    """As in "… is no valid token", or in quotes. Any other random word before a name is more likely a request's id."""
    found = compiled(_IS_CALLED).search(text, max(0, start - 2 * _NEAR), start)
    return random(text, *found.span()) if found else []


def nested(text: bytes, end: int, column: int) -> Iterator[Span]:
    """The random words of the block that a name opens."""
    for start, stop in islice(lines_after(text, end), LINES_BELOW):
        if not text[start + column : min(stop, start + column + 1)].isspace():
            return
        yield from _random_words(text, start + column, stop)


def in_details(text: bytes, end: int) -> Iterator[Span]:
    """The values of a statement of SQL, or of a field that is not valid, are logged below the names."""
    if listed := compiled(_IN_DETAILS).match(text, end):
        yield from _random_words(text, *listed.span())


def in_column(text: bytes, start: int, end: int, least: Look) -> Iterator[Span]:
    """Under a name in a table's header. Lines may have a prefix, so cells are counted from the right."""
    header = compiled(_HEADER).match(text, start)
    if not header:
        return
    border = compiled(r"[,;]" if header[1] in (b",", b";") else r" *+[\t|][\t ]*+| {2,}+")
    to_the_right = len(border.findall(text[end : header.end()]))
    for index, line in enumerate(lines_after(text, end)):
        if index == 0 and compiled(_RULE).search(text, *line):
            continue
        ends = [*(each.start() for each in border.finditer(text, *line)), line[1]]
        if len(ends) <= max(1, to_the_right):
            return
        cell = compiled(r"(?<![^\s,;|])[^\s,;|]++\z").search(text, line[0], ends[-1 - to_the_right])
        if cell and look(cell[0]) >= max(least, Look.MIXED):
            yield cell.span()
        elif index >= LINES_BELOW - 1:
            return


def _random_words(text: bytes, start: int, end: int) -> Iterator[Span]:
    for word in compiled(_WORD_APART).finditer(text, start, end):
        yield from random(text, *word.span())
