"""Name the fields in which two JSON or logfmt lines differ."""

from __future__ import annotations

import json
import re
from typing import Any

from logdiff.mask.structure import BARE, Record
from logdiff.report import Edit


def field_edits(old: Record, new: Record) -> list[Edit]:
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    def show(value: Any) -> str:
        if value is notpresent:
            return ""
        if not old.is_json:
            return str(value) or '""'
        return re.sub(r'"\\u0000([^"]*)"', r"\1", json.dumps(value, ensure_ascii=False)).replace(BARE, "")

    # Without the threshold of 0, a record with few keys in common would be reported as one changed value.
    tree = DeepDiff(
        old.fields,
        new.fields,
        view="tree",
        threshold_to_diff_deeper=0,
        zip_ordered_iterables=True,
        ignore_private_variables=False,
    )
    edits = []
    for levels in tree.values():
        for level in levels:
            path = "".join(
                f"[{step}]" if isinstance(step, int) else f".{step}" for step in level.path(output_format="list")
            )
            edits.append(Edit(show(level.t1), show(level.t2), path.removeprefix(".")))
    return sorted(edits, key=lambda edit: edit.path)
