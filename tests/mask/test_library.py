"""Each built-in rule is tested by the examples and near misses that it carries."""

import re

import pytest

import logdiff
from logdiff.config import Config
from logdiff.explain.lines import Shown
from logdiff.mask.placeholders import FORMS
from logdiff.mask.spans import Sheet
from logdiff.mask.split import Excerpt
from logdiff.pcre import compiled
from logdiff.read.source import open_log

CONFIG = Config(workspaces=("/srv/ci/shop",), machine=("/home/ann", ("lab-a1",), "ann"))
RULES = CONFIG.rules()
NEED_TWO_LOGS = {"header-clock", "header-label", "random-token"}
EXAMPLES = [
    pytest.param(rule, *pair, id=f"{rule.name}-{n}") for rule in RULES for n, pair in enumerate(rule.examples.items())
]
NEAR_MISSES = [
    pytest.param(rule, line, id=f"{rule.name}-{n}") for rule in RULES for n, line in enumerate(rule.near_misses)
]


def table_of(text):
    return CONFIG.splitter().split(Excerpt.whole(open_log(text)))


def result(rule, text):
    """The normalized text or, for a rule about order, what it picks out."""
    normalized = logdiff.normalize(text, config=CONFIG).removesuffix("\n")
    if rule.group != "concurrency":
        return normalized
    sheet = Sheet(normalized.encode().split(b"\n"))
    found = [sheet.lines[n][start:end].decode() for n, start, end in sheet.matches(rule.pattern)]
    return found[0] * (rule.action == "thread") if found and sheet.has(rule.when) else None


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_explains_itself(rule):
    assert rule.why
    assert rule.name in NEED_TWO_LOGS or (rule.examples and rule.near_misses)


def test_names_are_unique():
    names = [rule.name for rule in RULES]
    assert len(names) == len(set(names))
    assert not set(names) & {rule.group for rule in RULES}


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_example(rule, line, expected):
    assert result(rule, line) == expected
    layouts = [group.layout for group in table_of(line).groups]
    fired = {name for layout in layouts for name in (layout.dropped, *(span.rule for span in layout.spans))}
    assert rule.group == "concurrency" or rule.name in fired


@pytest.mark.parametrize(("rule", "line"), NEAR_MISSES)
def test_near_miss(rule, line):
    assert result(rule, line) == (None if rule.group == "concurrency" else line)


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_normalizing_twice_equals_once(rule, line, expected):
    once = logdiff.normalize(line, config=CONFIG)
    assert logdiff.normalize(once, config=CONFIG) == once


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_an_example_passes_its_own_golden_file(rule, line, expected):
    for update in (True, False):
        logdiff.check_golden(line, "a.golden", update=update, config=CONFIG)
    assert not logdiff.compare(open_log(open("a.golden").read()), line, config=CONFIG).changes  # noqa: SIM115


@pytest.mark.parametrize(("rule", "line", "expected"), EXAMPLES)
def test_the_masks_turn_the_original_into_the_normalized_line(rule, line, expected):
    table = table_of(line)
    for row in table.rows:
        _, normalized, text, masks = Shown(table).line(row, with_masks=True)
        for mask in reversed(masks):
            text = text[: mask.start] + mask.placeholder + text[mask.end :]
        assert text == normalized


@pytest.mark.parametrize("placeholder", FORMS)
@pytest.mark.parametrize("value", ["None", "N/A", "null"])
def test_no_placeholder_stands_for_a_missing_value(placeholder, value):
    assert not re.fullmatch(FORMS[placeholder], value)


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule.pattern], ids=lambda rule: rule.name)
def test_machine_code_matches_what_the_interpreter_matches(rule, root):
    lines = [line for each in RULES for line in (*each.examples, *each.examples.values(), *each.near_misses)]
    text = "\n".join(lines).encode() + b"".join(
        path.read_bytes()[:1500] for path in root.glob("fixtures/runs/*/base1.log")
    )
    assert compiled(rule.pattern).sub(b"X", text) == compiled(f"(*NO_JIT){rule.pattern}").sub(b"X", text)


def test_the_names_that_the_first_release_could_disable_still_work(root):
    names = (root / "fixtures" / "0.1.0" / "rule-names.txt").read_text().split()
    assert len(names) > 80
    assert (
        logdiff.normalize("18:36:30 [4711] INFO a.cc:12 took 5ms", disable=names)
        == "18:36:30 [4711] INFO a.cc:12 took 5ms\n"
    )
