"""Each built-in rule is tested by the examples and near misses that it carries."""

import re

import pytest

from logdiff.config import Config
from logdiff.mask import patterns
from logdiff.mask.engine import DROPPED
from logdiff.mask.kinds import KINDS
from logdiff.mask.library import built_in_rules
from logdiff.mask.normalized import NormalizedLog
from logdiff.mask.trace import trace
from logdiff.read.source import open_log

RULES = built_in_rules(("/srv/ci/shop",), "/home/ann", ("lab-a1",), "ann")
EXAMPLES = [
    pytest.param(rule, *pair, id=f"{rule.name}-{n}") for rule in RULES for n, pair in enumerate(rule.examples.items())
]
NEAR_MISSES = [
    pytest.param(rule, line, id=f"{rule.name}-{n}") for rule in RULES for n, line in enumerate(rule.near_misses)
]


def normalized(text):
    log = NormalizedLog(open_log(text), RULES)
    log.load_all()
    return log


def result(rule, text):
    """The normalized text or, for a rule about order, what it picks out."""
    log = normalized(text)
    lines = [line for line in log.texts.values() if line != DROPPED]
    if rule.group != "concurrency":
        return "\n".join(lines)
    found = [value for _, value in patterns.first_matches(rule, lines)] if rule in log.rules else []
    return None if not found else found[0] * (rule.action == "thread")


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_explains_itself(rule):
    assert rule.why
    assert rule.examples
    assert rule.near_misses


def test_names_are_unique():
    names = [rule.name for rule in Config().rules()]
    assert len(names) == len(set(names))
    assert not set(names) & {rule.group for rule in RULES}


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_example(rule, line, expected):
    assert result(rule, line) == expected
    log = normalized(line)
    assert rule.group == "concurrency" or rule.name in {*log.fired, *log.hidden.values()}


@pytest.mark.parametrize(("rule", "line"), NEAR_MISSES)
def test_near_miss(rule, line):
    assert result(rule, line) == (None if rule.group == "concurrency" else line)


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_normalizing_twice_equals_once(rule, line, expected):
    once = "".join(normalized(line).stream())
    assert "".join(normalized(once).stream()) == once


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_both_pattern_engines_agree(rule, line, expected):
    """Masks are traced on `regex`, and applied on PCRE2."""
    log = normalized(line)
    numbers = list(log.texts)
    for number, text, masks in zip(numbers, log.originals(numbers), trace(log, numbers), strict=True):
        for mask in reversed(masks):
            text = text[: mask.start] + mask.placeholder + text[mask.end :]
        assert text == log.texts[number].replace(DROPPED, "")


@pytest.mark.parametrize("placeholder", KINDS)
@pytest.mark.parametrize("value", ["None", "N/A", "null"])
def test_no_placeholder_stands_for_a_missing_value(placeholder, value):
    assert not re.fullmatch(KINDS[placeholder], value)


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule.pattern], ids=lambda rule: rule.name)
def test_machine_code_matches_what_the_interpreter_matches(rule, root):
    lines = [line for each in RULES for line in (*each.examples, *each.examples.values(), *each.near_misses)]
    lines += ["Cookie: theme=dark; sessionid=" + "a1B2" * 4]
    text = "\n".join(lines).encode() + b"".join(
        path.read_bytes()[:1500] for path in root.glob("fixtures/runs/*/base1.log")
    )
    compiled = patterns._pcre2.__wrapped__(rule.pattern)
    interpreted = compiled.sub(b"X", text)
    compiled.jit_compile()
    assert compiled.sub(b"X", text) == interpreted
