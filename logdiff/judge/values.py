"""Judge two values that stand in the same place of matched lines. None means noise."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from logdiff.align.threads import own_ids
from logdiff.config import Config
from logdiff.judge.times import against_stored_time, judge_times
from logdiff.judge.value import Value
from logdiff.judge.verdict import A_SETTING, CLEAR, Ruling
from logdiff.mask import golden, quantities
from logdiff.mask.library.temporary import could_be_handed_out
from logdiff.mask.masking import AMOUNTS, DECIMAL_ZERO, TIMES, ZERO, precision
from logdiff.mask.message import Span
from logdiff.mask.placeholders import FORMS, POSITION, WILDCARD
from logdiff.mask.vocabulary import is_http_status

_MAY_BE_MEASURED = "a round amount that may have been measured"
_CHILDREN = 100
_LEAST_PID_MOVE = 10  # a count could move by less along with it
_SETTING_SECONDS = 5
_SHORT_TIME = re.compile(r"(?<![\d.-])0\.00\d{4}(?<!00)(?!\d)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_LARGE_SIZE = re.compile(rb"[0.,/]+ ?(?:[kKMG]i?[Bb](?:ytes)?|[KMGkg])\b")


class Tolerances:
    def __init__(self, config: Config) -> None:
        self.general = config.tolerance
        self._own = {rule.name: rule.tolerance for rule in config.rules() if rule.tolerance}
        self.used: Counter[str] = Counter()  # by rule; the general tolerance has no name

    def __bool__(self) -> bool:
        return bool(self.general or self._own)

    def allow(self, old: Value, new: Value) -> bool:
        """A rule's tolerance replaces the general one."""
        name = old.span.rule if old.span.rule in self._own and new.span.rule in self._own else ""
        tolerance = self._own.get(name, self.general)
        before, after = (_THOUSANDS.sub("", value.text) for value in (old, new))
        if not tolerance or quantities.NUMBER.sub("0", before) != quantities.NUMBER.sub("0", after):
            return False
        numbers = zip(*(map(float, quantities.NUMBER.findall(text)) for text in (before, after)), strict=True)
        allowed = all(tolerance.allows(*pair) for pair in numbers)
        self.used[name] += allowed
        return allowed


def judge_values(old: Value, new: Value, is_measured: Callable[[], bool]) -> Ruling | None:
    """`is_measured` tells whether other lines of the field show that chance makes its values."""
    a, b = old.span, new.span
    if old.is_placeholder or new.is_placeholder:
        return _against_placeholder(old, new) if old.is_placeholder else _against_placeholder(new, old)
    if "kept" in (a.kind, b.kind):
        return CLEAR
    if a.kind in TIMES and b.kind in TIMES:
        return judge_times(old, new)
    if a.kind in AMOUNTS and b.kind in AMOUNTS:
        return _judge_amounts(old, new, is_measured)
    if a.placeholder and b.placeholder:
        return None if _stand_for_the_same(a, b) or _fits(a, new.text) or _fits(b, old.text) else CLEAR
    if a.kind == b.kind == "random" and all(map(could_be_handed_out, (old.text, new.text))) and is_measured():
        return None  # one port in a hundred is round by chance
    if a.kind == b.kind == "plain" and _moved_with_the_pid(old, new):
        return None
    if a.kind == b.kind == "plain" and _is_a_size_that_wobbles(old, new):
        return Ruling(True, "a size that moved by very little")
    if a.kind == b.kind == "plain" and _may_be_timed(old) and _may_be_timed(new):
        return Ruling(True, "it may be a time, to the microsecond")
    masked, other = (a, new.text) if a.placeholder else (b, old.text)
    if masked.placeholder == "<NUM>" and re.fullmatch(r"\d+\.\d|0", other):
        return _by_zero(old, new)  # a rule asked for more decimals, and the last ones happen to be zeros
    if not _fits(masked, other) or masked.kind in (*TIMES, *AMOUNTS):
        return CLEAR
    if masked.kind in ("label", "process"):
        return Ruling(True, "it may be a process's id") if _could_be_a_pid(other) else CLEAR
    return None


def _moved_with_the_pid(old: Value, new: Value) -> bool:
    """A number that keeps its distance from the line's own pid is that of the same process, or of its child."""
    before, after = _own_pid(old), _own_pid(new)
    if not (before and after and old.text.isdigit() and new.text.isdigit()) or len(old.text + new.text) > 14:
        return False
    offset = int(old.text) - before
    return offset == int(new.text) - after and 0 <= offset < _CHILDREN and abs(after - before) >= _LEAST_PID_MOVE


def _own_pid(value: Value) -> int:
    pids = (span for span in own_ids(value.table.layout(value.row)) if span.placeholder == "<PID>")
    digits = re.match(r"\d{1,7}", next((value.table.value(value.row, span) for span in pids), ""))
    return int(digits[0]) if digits else 0


def _is_a_size_that_wobbles(old: Value, new: Value) -> bool:
    """Memory in use, and sizes given in larger units than bytes, are rarely the same twice."""
    before, after = quantities.amount(old.text), quantities.amount(new.text)
    if not before or not after or not quantities.are_alike(old.text, new.text):
        return False
    layout = old.table.layout(old.row)
    is_memory = re.search(r"(?i)(?:mem|heap|rss|alloc)\S*\W+$", layout.before(old.span)[-40:]) and before > 1e5
    is_scaled = _LARGE_SIZE.match(layout.shape, old.span.start)
    limit = 0.1 if is_memory else 0.03 if is_scaled else 0
    return abs(after - before) < limit * before and not all(quantities.is_round(each.text) for each in (old, new))


def _may_be_timed(value: Value) -> bool:
    """Six decimals are common, but in a line with an odd amount below a hundredth they are seldom data."""
    return bool(re.fullmatch(r"\d+\.\d{6}", value.text) and _SHORT_TIME.search(value.table.text(value.row)))


def _could_be_a_pid(text: str) -> bool:
    return len(text) >= 3 and not is_http_status(text)


def _stand_for_the_same(one: Span, other: Span) -> bool:
    """A rule that lets a value vary passes over those that are masked already."""
    names = {one.placeholder.strip("[] "), other.placeholder.strip("[] ")}
    return "" not in names and (len(names) == 1 or "<VAR>" in names)


def _fits(masked: Span, text: str) -> bool:
    name = masked.placeholder.strip("[] ")
    form = POSITION if name == "N" and masked.rule == golden.RULE else FORMS.get(name.removeprefix("0x"))
    return bool(form and re.fullmatch(f"{'0x' * name.startswith('0x')}(?:{form})", text.strip()))


def _against_placeholder(stored: Value, other: Value) -> Ruling | None:
    placeholder, span = stored.span.placeholder, other.span
    same = _stand_for_the_same(stored.span, span) or other.text == "N" == placeholder
    if not same and placeholder != WILDCARD and not _fits(stored.span, other.text):
        return CLEAR
    if not same and placeholder in ("<PID>", "<TID>") and stored.table.lines.golden > 1 and len(other.text) < 3:
        return CLEAR
    if span.kind in TIMES:
        return against_stored_time(stored, other)
    return _by_zero(stored, other) if stored.span.kind in AMOUNTS else None


def _judge_amounts(old: Value, new: Value, is_measured: Callable[[], bool]) -> Ruling | None:
    kinds = {old.span.kind, new.span.kind}
    before, after = quantities.amount(old.text), quantities.amount(new.text)
    if before is not None and before == after and quantities.are_alike(old.text, new.text):
        return None
    if "setting" in kinds:
        return CLEAR
    if before != after and _is_a_slip_of_the_unit(old, new):
        return Ruling(why="the same number, in another unit")
    if old.span.placeholder or new.span.placeholder:
        return _by_zero(old, new)
    if is_measured():
        return _by_zero(old, new)
    if kinds == {"measured"}:  # only because it follows "in" or "after"
        return _judge_spans(before or 0, after or 0)
    if "planned" in kinds or before is None or after is None or not quantities.are_alike(old.text, new.text):
        return A_SETTING
    low, high = sorted((before, after))
    is_time = quantities.seconds(old.text) is not None
    large = not is_time or high >= _SETTING_SECONDS or high < 1 or "ms" in old.text + new.text
    if is_time:
        in_steps = low % 5 == high % 5 == 0 or 0 < low < high < 1  # such milliseconds are one in fifty
    else:
        in_steps = all(quantities.is_round_in_binary(int(n)) for n in (low, high))
    if large and (high >= 2 * low or in_steps):
        return A_SETTING
    return Ruling(True, _MAY_BE_MEASURED)


def _judge_spans(before: float, after: float) -> Ruling | None:
    low, high = sorted((before, after))
    if low % 5 == high % 5 == 0 and high >= 2 * _SETTING_SECONDS:
        return A_SETTING
    return Ruling(True, _MAY_BE_MEASURED) if high >= max(2 * low, _SETTING_SECONDS) else None


def _is_a_slip_of_the_unit(old: Value, new: Value) -> bool:
    is_chosen = not (old.span.placeholder and new.span.placeholder) and "." not in old.text
    return is_chosen and quantities.number(old.text) == quantities.number(new.text) != 0


def _by_zero(old: Value, new: Value) -> Ruling | None:
    """A measurement that had decimals and is now 0 was not taken."""
    for zero, other in ((old, new), (new, old)):
        note = zero.span.note or (ZERO if re.fullmatch(quantities.ZERO, zero.text) else "")
        tag = "".join(re.findall(r"\.N\+?", other.text)) if other.is_placeholder else precision(other.text)
        if (note == ZERO and tag) or (note == DECIMAL_ZERO and tag == ".N+"):
            return Ruling(why="a measurement is zero on one side only")
    return None
