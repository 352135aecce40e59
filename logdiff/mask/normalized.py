"""A log seen through a set of rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, filterfalse, groupby, islice, repeat
from operator import itemgetter
from typing import TypeAlias

from logdiff.mask import engine, excerpts, patterns, tables, tags
from logdiff.mask.blocks import find_blocks
from logdiff.mask.engine import DROPPED, Masked
from logdiff.mask.library.measurements import TABLE_RULE
from logdiff.mask.library.positions import EXCERPT_RULE
from logdiff.mask.library.processes import ECHO_RULE
from logdiff.mask.patterns import Span, decode, encode
from logdiff.mask.rule import CI, SECRETS, Rule, Tracks
from logdiff.mask.vocabulary import OUTCOME_WORD
from logdiff.read.log import BLOCK_BYTES, Block, Log

_BATCH_LINES = 4096
_MAX_ECHOES = 256


Value: TypeAlias = tuple[str, bytes]  # something that was masked but still counts: its placeholder and its text


class NormalizedLog:
    """Normalizes lines on request, and remembers them."""

    def __init__(self, log: Log, rules: Sequence[Rule]) -> None:
        self.log = log
        start = log.sample(1, BLOCK_BYTES)
        self.rules = [*tags.tag_rules(log.name, start, rules), *_suited(rules, start)]
        self.line_rules = [rule for rule in self.rules if engine.sees_original(rule)]
        self.texts: dict[int, str] = {}
        self.values: dict[Tracks, dict[int, tuple[Value, ...]]] = {"object": {}, "thread": {}, "measure": {}}
        self.zeros: list[int] = []  # a line for each measurement of exactly 0
        self.fired: Counter[str] = Counter()
        self._ids: list[bytes] = []  # of processes and threads
        self._last: tuple[tuple[bytes, Collection[str]], Masked] | None = None

    @cached_property
    def hidden(self) -> dict[int, str]:
        """The lines in dropped blocks, each with its rule's name."""
        return find_blocks(self.log, self.rules)

    def blocks(self) -> Iterator[Block]:
        """The original text, with dropped blocks blanked out."""
        hidden = self.hidden
        for first, text in self.log.blocks():
            if hidden and not hidden.keys().isdisjoint(range(first, first + text.count(b"\n"))):
                text = b"\n".join(self._hide(range(first, first + text.count(b"\n")), text.split(b"\n"))) + b"\n"
            yield Block(first, text)

    def mask(self, data: bytes, skipped: Collection[str] = ()) -> Masked:
        """Apply every rule that works within a line. A short log is asked for twice, so the last answer is kept."""
        if not self._last or self._last[0] != (data, skipped):
            rules = [rule for rule in self.line_rules if rule.name not in skipped or rule.placeholder == "<SECRET>"]
            self._last = (data, skipped), engine.apply(rules, data)
            for captured in self._last[1].captured:
                if captured.rule.tracks == "thread" and len(self._ids) < _MAX_ECHOES:
                    ids = (part for value in dict.fromkeys(captured.values) for part in value.split(b"#"))
                    self._ids += islice(
                        (n for n in ids if n.isdigit() and len(n) > 3 and n not in self._ids), _MAX_ECHOES
                    )
        return self._last[1]

    def load(self, numbers: Iterable[int], skipped: Collection[str] = ()) -> None:
        """Fill in `texts` and `values` for these lines. Tables are found among them, so ask for whole runs.

        `skipped` names rules to go without for now; see refine(). Secrets are masked all the same.
        """
        wanted = sorted(set(numbers).difference(self.texts))
        texts: list[str] = []
        for start in range(0, len(wanted), _BATCH_LINES):
            batch = wanted[start : start + _BATCH_LINES]
            masked = self.mask(self._read(batch), skipped)
            texts += decode(masked.text).split("\n")[:-1]
            self.fired.update(masked.fired)
            for captured in masked.captured:
                lines = list(map(batch.__getitem__, captured.lines(0, len(batch))))
                self._remember(captured.rule, lines, captured.values)
        for index, rule, cell in self._mask_normalized(texts):
            if rule.tracks:
                self._remember(rule, [wanted[index]], [encode(cell)])
        self.texts.update(zip(wanted, texts, strict=True))

    def refine(self, numbers: Sequence[int], skipped: Collection[str]) -> None:
        """Load again, with every rule, those of these lines in which a skipped rule makes a difference."""
        data = self._read(numbers)
        rough, full = (self.mask(data, without).text.split(b"\n") for without in (skipped, ()))
        stale = list(compress(numbers, map(bytes.__ne__, rough, full)))
        for number in stale:
            del self.texts[number]
            for values in self.values.values():
                values.pop(number, None)
        self.zeros = list(filterfalse(set(stale).__contains__, self.zeros))
        self.load(stale)

    def load_all(self) -> range:
        self.hidden  # noqa: B018 - this pass also counts the lines
        numbers = range(1, self.log.line_count + 1)
        self.load(numbers)
        return numbers

    def stream(self) -> Iterator[str]:
        """The whole normalized text, in pieces, without the dropped lines."""
        before: list[str] = []
        for _, text in self.blocks():
            # The end of the last block is read again, in case it holds a table's heading.
            lines = decode(self.mask(text).text).split("\n")[:-1]
            texts, known = before + lines, len(before)
            before = texts[-1000:]
            self._mask_normalized(texts)
            yield "".join([line + "\n" for line in texts[known:] if line != DROPPED])

    def originals(self, numbers: Sequence[int]) -> list[str]:
        """The lines as they were written, but for secrets and terminal codes. The numbers should ascend."""
        redact = [rule for rule in self.line_rules if rule.placeholder == "<SECRET>"]
        secret_blocks = {rule.name for rule in self.rules if rule.until and rule.group == SECRETS}
        lines = [
            b"<SECRET>" if self.hidden.get(number) in secret_blocks else line
            for number, line in zip(numbers, self.log.lines(numbers), strict=True)
        ]
        return decode(engine.apply(redact, b"\n".join([*lines, b""])).text).split("\n")[:-1]

    def late_spans(self, texts: Sequence[str]) -> Iterator[dict[int, list[tuple[Span, Rule]]]]:
        """What the rules that need normalized text mask in it, stage by stage. Apply one before asking for the next."""
        finders: dict[str, Callable[[Sequence[str]], Iterator[tuple[int, Span]]]] = {
            ECHO_RULE.name: self._echoes,
            EXCERPT_RULE.name: excerpts.numbered_lines,
            TABLE_RULE.name: tables.measured_cells,
        }
        found: dict[int, list[tuple[Span, Rule]]]
        for rule in self.rules:
            if not rule.pattern:
                found = {}
                for index, span in finders[rule.name](texts):
                    found.setdefault(index, []).append((span, rule))
                yield found
        found = {}
        for rule in self.rules:
            if rule.action == "vary" and not rule.tolerance:
                for index in patterns.matching_lines(rule, texts):
                    for start, end in patterns.spans(rule, texts[index]):
                        taken = any(start < e and s < end for (s, e), _ in found.get(index, ()))
                        if not taken and not OUTCOME_WORD.fullmatch(texts[index], start, end):
                            found.setdefault(index, []).append(((start, end), rule))
        yield found

    def _remember(self, rule: Rule, lines: list[int], texts: list[bytes]) -> None:
        assert rule.tracks
        values = self.values[rule.tracks]
        for line, found in groupby(zip(lines, zip(repeat(rule.placeholder), texts), strict=True), itemgetter(0)):
            values[line] = (*values.get(line, ()), *map(itemgetter(1), found))
        if rule.tracks == "measure":
            self.zeros += compress(lines, map(tags.is_zero, texts))

    def _echoes(self, texts: Sequence[str]) -> Iterator[tuple[int, Span]]:
        if self._ids:
            rule = ECHO_RULE._replace(pattern=rf"(?<!\d|\d\.)(?:{b'|'.join(self._ids).decode()})(?![\dA-Za-z]|\.\d)")
            for index, _ in patterns.first_matches(rule, texts):
                yield from ((index, span) for span in patterns.spans(rule, texts[index]))

    def _mask_normalized(self, texts: list[str]) -> list[tuple[int, Rule, str]]:
        masked = []
        for stage in self.late_spans(texts):
            for index, found in stage.items():
                text = texts[index]
                found.sort(key=lambda item: item[0])
                masked += [(index, rule, text[start:end].strip()) for (start, end), rule in found]
                for (start, end), rule in reversed(found):
                    text = text[:start] + rule.placeholder + text[end:]
                    self.fired[rule.name] += 1
                texts[index] = text
        return masked

    def _read(self, numbers: Sequence[int]) -> bytes:
        return b"\n".join(self._hide(numbers, self.log.lines(numbers))) + b"\n"

    def _hide(self, numbers: Sequence[int], lines: list[bytes]) -> list[bytes]:
        if not self.hidden:
            return lines
        return [
            encode(DROPPED) if number in self.hidden else line for number, line in zip(numbers, lines, strict=False)
        ]


def _suited(rules: Sequence[Rule], start: bytes) -> list[Rule]:
    """The rules whose `when` the start of the log meets. All but the CI rules see it without its CI prefix."""

    def suits(rule: Rule, text: bytes) -> bool:
        return not rule.when or patterns.occurs(rule.when, text)

    ci = [rule for rule in rules if rule.group == CI and suits(rule, start)]
    unwrapped = engine.apply(ci, start).text
    return [rule for rule in rules if (rule in ci if rule.group == CI else suits(rule, unwrapped))]
