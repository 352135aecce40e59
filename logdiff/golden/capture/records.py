"""Take logging records where loggers pass them on, so that neither `propagate` nor a new config can hide them."""

from __future__ import annotations

import copy
import json
import logging
import re
import sys
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from logdiff.golden.capture.descriptors import Descriptors
from logdiff.golden.capture.transcript import Transcript

_USUAL_FIELDS = {*vars(logging.LogRecord("", 0, "", 0, "", None, None)), "message", "asctime"}


class _LentLevel(int):
    """The root logger's level while we listen. Its type tells it from any level that the program sets."""

    usual: int


@contextmanager
def watching_loggers(transcript: Transcript, descriptors: Descriptors) -> Iterator[None]:
    """The root logger's level keeps nothing from us, while handlers get just the records that they would have got."""
    is_enabled_for, call_handlers = logging.Logger.isEnabledFor, logging.Logger.callHandlers
    handle = logging.Handler.handle
    taken: set[Hashable] = set()

    def also_for_us(logger: logging.Logger, level: int) -> bool:
        return is_enabled_for(logger, level) or (
            isinstance(logger.getEffectiveLevel(), _LentLevel)
            and not logger.disabled
            and level > logger.manager.disable
            and _asked_in_order_to_log()
        )

    def take(logger: logging.Logger, record: logging.LogRecord) -> None:
        level = logger.getEffectiveLevel()
        descriptors.catch_up()
        taken.add(_identity(record))
        with transcript.muted():
            transcript.logged(_text(record), record.name, record.levelno)
            if not isinstance(level, _LentLevel) or record.levelno >= level.usual:
                call_handlers(logger, record)

    def handle_unheard(handler: logging.Handler, record: logging.LogRecord) -> object:
        """A queue's listener prints a record later, and in another thread."""
        with transcript.muted() if _identity(record) in taken else nullcontext():
            return handle(handler, record)

    root = logging.getLogger()
    lent = _LentLevel(min(root.level, logging.INFO))
    lent.usual = getattr(root.level, "usual", root.level)
    with (
        patch.multiple(logging.Logger, isEnabledFor=also_for_us, callHandlers=take),
        patch.object(logging.Handler, "handle", handle_unheard),
    ):
        before = root.level
        root.setLevel(lent)
        try:
            yield
        finally:
            if root.level is lent:
                root.setLevel(before)


def take_back_lent_level() -> None:
    """For after a teardown, in which a fixture such as caplog may have "restored" the level that it found."""
    root = logging.getLogger()
    if isinstance(root.level, _LentLevel):
        root.setLevel(root.level.usual)


def _asked_in_order_to_log() -> bool:
    """True within `logger.debug(...)`. A program that asks for itself gets the true answer."""
    caller = sys._getframe(2)
    while caller.f_back and (caller.f_code.co_name == "isEnabledFor" or caller.f_globals is globals()):
        caller = caller.f_back
    return caller.f_globals is vars(logging)


def _identity(record: logging.LogRecord) -> Hashable:
    """A queue carries a copy of the record."""
    return record.created, record.process, record.name, record.lineno


def _text(record: logging.LogRecord) -> str:
    try:
        return _Formatter().format(copy.copy(record))  # formatting leaves traces on a record
    except Exception as error:  # it is for the program's own handlers to complain
        template = record.msg if isinstance(record.msg, str) else ""
        return f"{record.levelname} {record.name}: {template} (cannot be formatted: {type(error).__name__})"


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        extra = {str(key): value for key, value in vars(record).items() if key not in _USUAL_FIELDS}
        fields = "".join(f" {key}={_value(extra[key])}" for key in sorted(extra) if not key.startswith("_"))
        return f"{record.levelname} {record.name}: {record.message}{fields}"


def _value(value: object) -> str:
    try:
        text = str(value)
    except Exception as error:
        return f"(cannot be formatted: {type(error).__name__})"
    needs_quotes = isinstance(value, str) and not re.fullmatch(r'[^\s"=]+', text)
    return json.dumps(text, ensure_ascii=False) if needs_quotes else text
