"""Words and codes that say how things went. Nothing is ever inferred to be noise over them."""

import re

MEASURING_WORDS = ("took", "elapsed", "latency", "spent", "taken", "uptime")
LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRIT(?:ICAL)?|FATAL|SEVERE|FINE|LOG)"
SHORT_LEVEL = r"TRC|DBG|DEB|INF|WRN|ERR|FTL"

_OUTCOME = (
    r"trace|debug|info|notice|warn(?:ing)?|err(?:or)?s?|fatal|crit(?:ical)?|panic|severe"
    r"|ok|okay|pass(?:ed)?|fail(?:ed|ure|ing)?|x(?:fail|pass)(?:ed)?|skip(?:ped)?|ignored|success(?:ful)?|succeeded"
    r"|done|abort(?:ed)?|cancell?ed|crash(?:ed)?|killed|timeout|denied|refused|rejected|accepted|allowed|invalid|valid"
    r"|missing|enabled|disabled|up|down|on|off|yes|no|not|true|false|none|null|nil|nan|inf|undefined|unknown|n/a"
)
OUTCOME_WORD = re.compile(rf"(?i)(?<![\w-])(?:{_OUTCOME})(?![\w-])")
CODE_NAME = re.compile(r"(?i)(?:status|code|exit|errno|signal|\brc)\W{1,4}$")
_FAILURES = r"(?:errors?|fail(?:ed|ures?))"
FAILURE_COUNT = re.compile(rf"(?i)\b{_FAILURES}\W{{1,4}}0|0 {_FAILURES}\b")  # in a shape

is_http_status = re.compile(r"10[0-3]|20[0-8]|30[0-8]|4[0-2]\d|431|451|499|50\d|51[01]").fullmatch
