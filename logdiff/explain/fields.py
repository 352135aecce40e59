"""Name the fields in which two JSON or logfmt lines differ."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from logdiff.mask.structure import BARE, Record
from logdiff.report import Edit

_ABSENT = object()


def field_edits(old: Record, new: Record) -> list[Edit]:
    def show(value: Any) -> str:
        if value is _ABSENT:
            return ""
        if not old.is_json:
            return str(value) or '""'
        return re.sub(r'"\\u0000([^"]*)"', r"\1", json.dumps(value, ensure_ascii=False)).replace(BARE, "")

    edits: list[Edit] = []
    for name in old.fields | new.fields:
        before, after = old.fields.get(name, _ABSENT), new.fields.get(name, _ABSENT)
        edits += (Edit(show(a), show(b), name + path) for path, a, b in _differences(before, after))
    return sorted(edits, key=lambda edit: edit.path)


def _differences(old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    """Within one field, each with its path. Most fields are flat, and need not wait for deepdiff to load."""
    if old == new:
        return
    if not isinstance(old, dict | list) or type(old) is not type(new):
        yield "", old, new
        return
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    # Without the threshold of 0, a record with few keys in common would be reported as one changed value.
    tree = DeepDiff(
        old, new, view="tree", threshold_to_diff_deeper=0, zip_ordered_iterables=True, ignore_private_variables=False
    )
    for level in chain.from_iterable(tree.values()):
        path = "".join(
            f"[{step}]" if isinstance(step, int) else f".{step}" for step in level.path(output_format="list")
        )
        before, after = (_ABSENT if value is notpresent else value for value in (level.t1, level.t2))
        yield path, before, after
