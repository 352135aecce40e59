"""A migrated file is the record of one run, and no blend of two."""

import re
import uuid
from pathlib import Path

import logdiff


def pool(jobs):
    steps = ("starting job {id}", "adding {n}", "job {id} done")
    named = [(worker, n, uuid.UUID(int=(n + 1) * 0x9E3779B97F4A7C15F39CC0605CEDC83)) for worker, n in jobs]
    return "".join(f"[thread-{worker}] {step.format(id=id, n=n)}\n" for worker, n, id in named for step in steps)


def test_each_job_keeps_its_id(tmp_path):
    golden = Path(tmp_path, "pool.golden")
    logdiff.check_golden(pool([(0, 0), (1, 1), (0, 2), (1, 3)]), golden, update=True)
    golden.write_text(golden.read_text().replace("golden 2", "golden 1"))
    logdiff.check_golden(pool([(0, 3), (0, 1), (1, 2), (2, 0)]), golden, update=True)
    text = golden.read_text()
    assert text.startswith("# logdiff golden 2")
    assert re.findall(r"adding (\d)", text) == list("3120")
    assert re.findall(r"starting job (\S+)", text) == re.findall(r"job (\S+) done", text)
