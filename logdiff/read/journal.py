"""Read what `journalctl` prints as the lines that the programs logged."""

from __future__ import annotations

import re
from collections.abc import Mapping

from logdiff.pcre import compiled

_LEVELS = dict(
    zip("01234567", ("EMERG", "ALERT", "CRITICAL", "ERROR", "WARNING", "NOTICE", "INFO", "DEBUG"), strict=True)
)
# Shown before the message, or added by the journal and systemd to say where and when a record was made.
_BOOKKEEPING = re.compile(
    r"_(?!UID$).*|MESSAGE|PRIORITY|SYSLOG_(?:IDENTIFIER|FACILITY|PID|TIMESTAMP|RAW)|TID|JOB_ID|(?:USER_)?INVOCATION_ID"
    r"|CODE_LINE|CONTAINER_(?:ID|ID_FULL|TAG|LOG_EPOCH|LOG_ORDINAL)|CPU_USAGE_NSEC|MEMORY_(?:SWAP_)?PEAK"
)
_BOOT = r"-- Boot [0-9a-f]{32} --"
_SPAN = re.compile(rb"-- (?:Logs begin|Journal begins) at .*, ends? at .* --")


def without_markers(lines: bytes) -> bytes:
    """That the machine restarted still counts. The new boot's id does not, nor how far back the journal goes."""
    if span := _SPAN.match(lines):
        lines = lines[span.end() :]
    return compiled(_BOOT).sub(b"-- Reboot --", lines) if compiled(_BOOT).search(lines) else lines


def line_for(record: Mapping[str, object]) -> str | None:
    """A record of `-o json` as `-o short-iso-precise` shows it, with its level and the program's own fields."""
    microseconds = _text(record.get("__REALTIME_TIMESTAMP"))
    if not re.fullmatch("[0-9]{1,17}", microseconds):
        return None
    from datetime import UTC, datetime, timedelta

    def field(*names: str) -> str:
        return next(filter(None, (_text(record.get(name)) for name in names)), "")

    time = datetime.fromtimestamp(0, UTC) + timedelta(microseconds=int(microseconds))
    pid = field("_PID", "SYSLOG_PID")
    parts = [
        time.isoformat(timespec="microseconds"),
        field("_HOSTNAME"),
        (field("SYSLOG_IDENTIFIER", "_COMM") or "unknown") + (f"[{pid}]:" if pid else ":"),
        _LEVELS.get(field("PRIORITY"), field("PRIORITY")),
        field("MESSAGE").removesuffix("\n"),
        *(f"{name}={field(name)}" for name in sorted(record) if not _BOOKKEEPING.fullmatch(name)),
    ]
    return " ".join(filter(None, parts))


def _text(value: object) -> str:
    """A value that is not printable comes as a list of bytes, and a repeated field as a list of values."""
    if not isinstance(value, list):
        return "" if value is None else str(value)
    if all(isinstance(each, int) and 0 <= each < 256 for each in value):
        return bytes(value).decode(errors="backslashreplace")
    return ",".join(map(_text, value))
