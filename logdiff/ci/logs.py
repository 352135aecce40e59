"""Get a finished job's log, without its secrets, from the cache or from the service."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from logdiff.ci import cache
from logdiff.ci.service import Job, Service
from logdiff.ci.steps import routine_lines
from logdiff.config import Config
from logdiff.mask.rule import SECRET
from logdiff.read.log import Log
from logdiff.read.source import open_log
from logdiff.redaction import redacted

_END_CHARACTERS = 500  # hold the notice that a log was cut off


class JobLog(NamedTuple):
    log: Log
    routine: list[range]  # of line numbers
    cut_off: bool


def fetch_log(service: Service, job: Job, config: Config) -> JobLog | None:
    """None if it is gone. A fresh log is compared in its stored form too, so that the cache changes no report."""
    if not job.has_log:
        return None
    # No setting may let a secret into the cache, and trying another --mask should not cost a download.
    own_secrets = tuple(rule for rule in config.user_rules if rule.placeholder == SECRET)
    storing = Config(user_rules=own_secrets, encoding=config.encoding)
    key = service.api.url, job.id, job.url, own_secrets, config.encoding
    if not (entry := cache.load(key)):
        if not (content := service.log(job)).strip():
            return None
        cache.store(key, entry := _entry(open_log(content, config.encoding, job.url), service, storing))
    routine = [range(start, stop) for start, stop in entry["routine"]]
    return JobLog(open_log(entry["text"], name=job.url), routine, entry["cut_off"])


def _entry(log: Log, service: Service, config: Config) -> dict[str, Any]:
    text, notice = "".join(redacted(log, config)), service.markers.cut_off
    return {
        "text": text,
        "routine": [(lines.start, lines.stop) for lines in routine_lines(log, service.markers)],
        "cut_off": bool(notice and re.search(notice, text[-_END_CHARACTERS:].encode())),
    }
