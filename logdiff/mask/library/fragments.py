"""Pieces of pattern that several rules share.

Built-in patterns run on PCRE2 over many shapes at once. So every digit that they see is 0, and none may match a line
feed: write `[ \\t]`, never `\\s`. `\\K` marks where the value starts. Leave what a pattern cannot say plainly to the
rule's `decide`, and any test on the digits to its `unless`.
"""

from logdiff.mask.vocabulary import LEVEL

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_ZONE_NAME = r"UTC|GMT(?:[+-]\d{4})?|[ECMP][SD]T|[CEW]ES?T|[BIJK]ST|AE[SD]T|MSK"
ZONE = rf"(?:Z| ?[+-]\d\d:?\d\d(?!\d)|[+-]\d\d(?![\d.]))?(?: (?:{_ZONE_NAME})\b)?"
CLOCK = r"\d?\d:\d\d:\d\d(?:\.\d{1,12}|,\d{3,9}(?!\d)|:\d{3}(?!\d))?(?: ?[AaPp][Mm]\b)?"
_CLOCK_END = r":\d\d(?:[.,]\d{1,12}+)?(?:Z| ?[+-][\d:]{1,5}| [A-Z]{2,4})?"
# The end of a time in a header, and perhaps the level after it.
AFTER_CLOCK = rf"(?:{_CLOCK_END}|<TIMESTAMP>)\]?(?: +\[?{LEVEL}\]?)?"

# Between a field's name and its value, in logfmt, JSON (escaped or not), YAML and most reprs.
IS = r"""\\?["']?[ \t]{0,8}(?:=>|[=:])[ \t]{0,24}(?:\\?["'])?"""

DECIMAL = r"\d++(?:\.\d++)?(?:[eE][-+]?\d{1,3})?"
_THOUSANDS = r"\d{1,2}(?:,\d{3}){1,3}(?:\.\d+)?|\d{3},\d{3}\.\d+"  # 120,450 alone may be two numbers
NUMBER = rf"(?:(?<![,;|])(?:{_THOUSANDS}|\d,\d\d?)(?![\d,])|{DECIMAL})"
NUMBER_START = r"(?=\d)(?<![\w.])"

SMALL_UNIT = r"(?:(?:[mnu]|µ|μ)?s(?:ecs?)?|(?:milli|micro|nano)?seconds?(?:\(s\))?|millis|micros|nanos)"
_LARGE_UNIT = r"(?:min(?:ute)?s?|h(?:ou)?rs?)"
DURATION = (
    rf"(?:\d{{1,3}}(?:[dhms] ?| ?(?:{_LARGE_UNIT}|seconds?),? (?:and )?)(?=\d+(?:\.\d+)? ?[hms])){{0,3}}"
    rf"{NUMBER}(?: ?{SMALL_UNIT}| ?{_LARGE_UNIT}(?! +\d|:)|[hm])(?![\w=]|/[a-z]|-[a-z])"
)

# How test runners say that they shuffle.
SHUFFLE_SEED = (
    r"(?:Random(?:i[sz]ed with|i[sz]ing [^\n]{1,30}?|ness)? [Ss]eed(?: of|ed to)?:? +"
    r"|Run options:[^\n]{0,80}? --seed |ExUnit with seed: |-test\.shuffle |--random[\w= -]{0,10}-seed=)"
)
