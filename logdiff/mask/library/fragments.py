"""Pieces of pattern that several rules share.

Built-in patterns run over many lines at once, so none may match a line feed: write `[ \\t]`, never `\\s`. They hold no
groups; `\\K` marks where the masked text starts. Their syntax is what PCRE2 and `regex` have in common.

For speed, start a pattern with a literal or with a cheap test that most places fail, and put look-behinds last.
"""

LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRIT(?:ICAL)?|FATAL|SEVERE|FINE|LOG)"
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
ZONE = (
    r"(?:Z| ?[+-](?:0\d|1[0-4]):?[034][05](?!\d)|[+-]\d\d(?![\d.]))?"
    r"(?: (?:UTC|GMT(?:[+-]\d{4})?|[ECMP][SD]T|[CEW]ES?T|[BIJK]ST|AE[SD]T|MSK)\b)?"
)
FRACTION = r"(?:\.\d{1,12}|,\d{3}(?:\d{3}){0,2}(?!\d)|:\d{3}(?!\d))?"
CLOCK = r"[0-2]?\d:[0-5]\d:[0-6]\d" + FRACTION + r"(?: ?[AaPp][Mm]\b)?"

# Between a field's name and its value, in logfmt, JSON (escaped or not), YAML and most reprs.
IS = r"""\\?["']?[ \t]{0,8}(?:=>|[=:])[ \t]{0,24}(?:\\?["'])?"""

DECIMAL = r"\d++(?:\.\d++)?(?:[eE][-+]?\d{1,3})?"
NUMBER = r"(?:(?<![,;|])(?:\d{1,2}(?:,\d{3}){1,3}(?:\.\d+)?|\d,\d\d?)(?![\d,])|" + DECIMAL + ")"
NUMBER_START = r"(?=\d)(?<![\w.])"

_SETTINGS = (
    r"time[-_ ]?outs?|interval|period|ttl|limit|deadline|threshold|budget|quota|expir[a-z]{1,5}|lifetime|retention"
    r"|keep[-_ ]?alive|max[-_ ]?age|grace|cool[-_ ]?down|debounce|lease|window"
    r"|frequency|granularity|resolution|capped|throttled"
)
_PLANS = (
    r"every|sleep|sleeping|waiting|delay|delaying|back[-_ ]?off|backing off|retry|retrying|again|reconnecting|next"
    r"|timed out|within|than|up to|exceed[a-z]{0,3}|valid|heartbeat|poll|polling|target|(?:max|min)[-_ ]?[a-z]{3,12}"
)
_THEN = (
    r"""(?:[-_ ]?(?:ms|secs?|seconds|millis|duration|time)|(?:\.|"?: ?\{"?)[a-z]{2,12})?"""
    r"""(?: (?:of|is|to|set to|in|for|after|at))?[ =:("']{1,4}"""
)
_ROUND = r"(?:[1-9]\d?[05]?0*(?:\.0+)?|\d\.\d0*|0\.0*\d5?0*)(?![\d]|[.,]\d)"

# Stands before a quantity. One named as a setting is signal, and so is a round one that the program plans to wait.
# The first two branches settle the commonest cases without the slow look-behind.
NOT_A_SETTING = (
    r"""(?:(?<=took |took":"|took=|elapsed=|latency=|elapsed":"|latency":"|[A-Z] \()"""
    rf"|(?<= in | after )(?!{_ROUND})"
    rf"|(?<!(?i:{_SETTINGS}){_THEN})(?!(?={_ROUND})(?<=(?i:{_PLANS}){_THEN})))"
)

# How test runners say that they shuffle.
SHUFFLE_SEED = (
    r"(?:Random(?:i[sz]ed with|i[sz]ing [^\n]{1,30}?|ness)? [Ss]eed(?: of|ed to)?:? +"
    r"|Run options:[^\n]{0,80}? --seed |ExUnit with seed: "
    r"|-test\.shuffle |--random(?:ly|-order)-seed=|--random=true --seed=)"
)
