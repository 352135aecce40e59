"""Words that say how things went. Nothing is ever inferred to be noise over them."""

import re

_OUTCOME = (
    r"trace|debug|info|notice|warn(?:ing)?|err(?:or)?s?|fatal|crit(?:ical)?|panic|severe"
    r"|ok|okay|pass(?:ed)?|fail(?:ed|ure|ing)?|x(?:fail|pass)(?:ed)?|skip(?:ped)?|ignored|success(?:ful)?|succeeded|done|abort(?:ed)?"
    r"|cancell?ed|crash(?:ed)?|killed|timeout|denied|refused|rejected|accepted|allowed|invalid|valid|missing|enabled|disabled"
    r"|up|down|on|off|yes|no|not|true|false|none|null|nil|nan|inf|undefined|unknown|n/a"
)
OUTCOME_WORD = re.compile(rf"(?i)(?<![\w-])(?:{_OUTCOME})(?![\w-])")
