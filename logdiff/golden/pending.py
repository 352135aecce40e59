"""A kept log beside its golden file, and what becomes of both when some of its changes are accepted."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection

from logdiff.comparison import compare_logs
from logdiff.errors import LogdiffError
from logdiff.golden.distinct import Finding, findings
from logdiff.golden.kept import Kept, digest
from logdiff.golden.record import record
from logdiff.golden.store import open_golden, save
from logdiff.golden.update import updated
from logdiff.read.source import open_file


class Pending:
    def __init__(self, kept: Kept) -> None:
        """Raises LogdiffError if the log no longer says anything about the golden file."""
        self.name = os.path.relpath(kept.golden)
        self._kept, self._config, self._log = kept, kept.config(), open_file(kept.log)
        self._compare()
        if self._all and digest(self._golden) != kept.note.digest:
            raise self._stale()
        if not self._golden and not self.name.endswith(".golden"):
            raise LogdiffError(f"{self.name}: a new file is made from a kept log only if its name ends in .golden")

    @property
    def findings(self) -> list[Finding]:
        """Those that still wait for an answer."""
        return [finding for finding in self._all if _fingerprint(finding) not in self._kept.note.rejected]

    def settle(self, accepted: Collection[Finding], rejected: Collection[Finding]) -> bool:
        """Whether the golden file was written. The log is kept for as long as it has changes without an answer."""
        text = self._text_with(accepted) if accepted else None
        if text:
            if digest(open_golden(self._kept.golden)) != self._kept.note.digest:  # while the user was reading
                raise self._stale()
            save(self._kept.golden, text)
            self._compare()
        note = self._kept.note
        if text or rejected:
            note = note._replace(digest=digest(self._golden), rejected=[*note.rejected, *map(_fingerprint, rejected)])
            self._kept = self._kept._replace(note=note)
            self._kept.write()
        if self._kept.shelf.is_own and not self.findings:
            self._kept.shelf.discard(self._kept.golden)
        return bool(text)

    def _compare(self) -> None:
        self._golden = open_golden(self._kept.golden)
        # An update picks changes by their rank in the whole logs.
        self.report = compare_logs(self._golden, self._log, self._config, skims=False) if self._golden else None
        if self.report:
            self._all = findings(self.name, self.report)
        else:
            lines = record(self._log, self._config).split("\n")[1:-1]
            self._all = [Finding(self.name, 0, "new", "info", "there is no such golden file yet", [], lines)]

    def _text_with(self, accepted: Collection[Finding]) -> str | None:
        if not self._golden:
            return record(self._log, self._config)
        return updated(self._golden, self._log, self._config, only={finding.position for finding in accepted})

    def _stale(self) -> LogdiffError:
        return LogdiffError(
            f"{self.name}: has changed since this log was kept; "
            f"run its test or check again, or delete {os.path.relpath(self._kept.path)}"
        )


def _fingerprint(finding: Finding) -> str:
    """Stays the same when other changes are accepted around it."""
    return hashlib.sha256(ascii((finding.kind, finding.old, finding.new)).encode()).hexdigest()[:16]
