"""Review small noisy programs many times, and count how often the verdict is exactly right.

python benchmarks/live.py [--reviews 20] [--misses FOLDER] [PROGRAM]...

Each program is reviewed after a refactoring, which should be quiet in 19 reviews of 20, and after a planted change,
which should be found in all 20 and be the only finding in 18.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

PRELUDE = """\
import os, random, threading, time

def log(text):
    os.write(1, f"{time.strftime('%H:%M:%S')} {text}\\n".encode())

def name():
    return "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=8))

def in_threads(work, jobs):
    threads = [threading.Thread(target=work, args=[job]) for job in jobs]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)

def pause():
    time.sleep(random.random() / 300)
"""


class Program(NamedTuple):
    source: str
    plant: tuple[str, str]  # an edit of the source
    sign: str  # what a line of the right finding holds


PROGRAMS = {
    "threads": Program(
        """
def convert(page):
    pause()
    log(f"INFO opening {page}")
    pause()
    log(f"INFO wrote {page} at quality 80")
log("INFO converting 4 pages")
in_threads(convert, ["index", "about", "prices", "contact"])
log("INFO all pages converted")
""",
        ("quality 80", "quality {60 if page == 'prices' else 80}"),
        "quality 60",
    ),
    "names": Program(
        """
bucket = name()
log(f"INFO created bucket {bucket}")
for part in range(3):
    log(f"INFO stored part {part} as {name()} with 2 replicas")
log(f"INFO removed bucket {bucket}")
""",
        ("removed bucket {bucket}", "left behind bucket {bucket}"),
        "left behind",
    ),
    "counts": Program(
        """
log("INFO crawl started with depth 3")
log(f"INFO fetched {random.randint(950, 1050)} pages")
log(f"INFO cache hits: {random.randint(40, 60)}")
log(f"INFO index holds {random.randint(7000, 9000)} terms")
log("INFO crawl finished")
""",
        ("randint(950, 1050)", "randint(95, 105)"),
        "fetched",
    ),
    "occasional": Program(
        """
log("INFO opening the journal")
if random.random() < 0.3:
    log("INFO compacting old segments")
log("INFO replayed 12 entries")
if random.random() < 0.5:
    log("DEBUG refreshing the lease")
log("INFO checksum verified")
log("INFO journal closed")
""",
        ('log("INFO checksum verified")', "pass"),
        "checksum verified",
    ),
    "everything": Program(
        """
def sync(table):
    pause()
    log(f"INFO copying {table} through slot {name()}")
    if random.random() < 0.2:
        log("DEBUG waiting for a free connection")
    pause()
    log(f"INFO copied {table}: {random.randint(480, 520)} rows")
log(f"INFO session {name()} started")
in_threads(sync, ["users", "orders", "items"])
log("INFO committing with isolation serializable")
log("INFO sync finished")
""",
        ("isolation serializable", "isolation snapshot"),
        "isolation snapshot",
    ),
}


def reviews(before: str, after: str, times: int) -> Iterator[tuple[list[dict[str, Any]] | None, Path]]:
    """The findings of each review, or None if it gave no verdict; and the folder with its logs and its report."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        project.mkdir()
        (project / "app.py").write_text(before)
        git = ["git", "-c", "user.name=logdiff", "-c", "user.email=logdiff@example.com"]
        for args in (["init", "-q"], ["add", "app.py"], ["commit", "-qm", "Start"]):
            subprocess.run([*git, *args], cwd=project, check=True)
        (project / "app.py").write_text(after)
        for number in range(times):
            logs = Path(folder, str(number))
            options = ["--base", "HEAD", "--format", "json", "--keep-logs", str(logs)]
            command = [sys.executable, "-m", "logdiff", "review", *options, "--", sys.executable, "-S", "app.py"]
            done = subprocess.run(command, cwd=project, capture_output=True)
            (logs / "report.json").write_bytes(done.stdout or done.stderr)
            yield json.loads(done.stdout)["changes"] if done.stdout else None, logs


def score(name: str, times: int, misses: Path | None) -> tuple[int, int, int]:
    """How many reviews were quiet on the refactoring, found the planted change, and found nothing else."""
    program = PROGRAMS[name]
    source = PRELUDE + program.source
    refactored = "# Writes its log to standard output.\n" + source.replace("log(", "say(")
    quiet = found = alone = 0

    def keep(kind: str, logs: Path) -> None:
        if misses:
            shutil.copytree(logs, misses / f"{name}-{kind}-{logs.name}", dirs_exist_ok=True)

    for changes, logs in reviews(source, refactored, times):
        quiet += changes == []
        if changes != []:
            keep("refactored", logs)
    for changes, logs in reviews(source, source.replace(*program.plant), times):
        right = [any(program.sign in line for line in each["old_text"] + each["new_text"]) for each in changes or ()]
        found += any(right)
        alone += right == [True]
        if right != [True]:
            keep("planted", logs)
    return quiet, found, alone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(PROGRAMS))
    parser.add_argument("--reviews", type=int, default=20)
    parser.add_argument("--misses", type=Path, metavar="FOLDER", help="keep the logs of each wrong verdict here")
    options = parser.parse_args()
    if unknown := set(options.programs).difference(PROGRAMS):
        parser.error(f"no program is called {min(unknown)}")
    print(f"{f'of {options.reviews}':12}{'quiet':>7}{'found':>7}{'alone':>7}")
    for name in options.programs or PROGRAMS:
        counts = score(name, options.reviews, options.misses)
        print(f"{name:12}" + "".join(f"{count:7}" for count in counts), flush=True)


if __name__ == "__main__":
    main()
