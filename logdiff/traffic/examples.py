"""Make the few lines that a report shows fit to be shown."""

from __future__ import annotations

from collections.abc import Iterable

from logdiff.config import Config
from logdiff.explain.lines import Shown
from logdiff.judge import severity
from logdiff.mask import patterns
from logdiff.mask.split import Excerpt
from logdiff.read.log import Log
from logdiff.report import Line
from logdiff.traffic.tally import Example, excerpts


class Examples:
    """Some lines of one log."""

    def __init__(self, log: Log, has_secrets: bool, examples: Iterable[Example], config: Config) -> None:
        chosen = sorted(set(examples))
        splitter, text = config.splitter(), b"".join([example.line + b"\n" for example in chosen])
        # A secret that is named in one piece of the log may stand bare in another.
        for excerpt, _ in excerpts(log) if has_secrets and chosen else ():
            text = splitter.redacted(excerpt.text + b"\n" + text).text.split(b"\n", len(excerpt.numbers) + 1)[-1]
        table = splitter.split(Excerpt(log.name, text, [example.number for example in chosen], log.line_count, 0))
        self._rows = {example: row for row, example in enumerate(chosen)}
        self._shown = Shown(table)
        self._alarms = severity.alarms(table, range(len(table)))
        self._accept = config.accept

    def line(self, example: Example, with_masks: bool = False) -> Line:
        return self._shown.line(self._rows[example], with_masks)

    def alarm(self, example: Example) -> int:
        return self._alarms.get(self._rows[example], severity.PLAIN)

    def is_accepted(self, example: Example) -> bool:
        line = self.line(example)
        return any(patterns.matching_lines(rule, [line.text, line.original]) for rule in self._accept)

    def hid_a_secret(self, example: Example) -> bool:
        """Whether it was counted with a secret still in it."""
        return self._shown.table.lines.line(self._rows[example]) != example.line
