"""Time every interface beside the rivals, check each answer, and print Markdown tables.

    python benchmarks/speed.py [shapes] [sizes] [interfaces] [real] [fixture] [hostile] [--lines N]

logfold takes part if it is on PATH. The exit status is 1 if any answer was wrong.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from shapes import MARK, PLANTED, SHAPES

from logdiff.render import FORMATS

RUNS = Path(__file__).resolve().parent.parent / "fixtures" / "runs"
SED = r"s/^[0-9-]{10} [0-9:.]+/T/; s/\.cc:[0-9]+/.cc:N/g; s/0x[0-9a-f]{8,}/ADDR/g; s/[0-9.]+m?s\b/DUR/g"
RIVALS = {"sed, diff": ["bash", "-c", 'export LC_ALL=C; diff <(sed -E "$0" "$1") <(sed -E "$0" "$2")', SED]}
RIVALS |= {"logfold": ["logfold", "diff", "-f", "plain"]} if shutil.which("logfold") else {}
USER_RULES = "[[rule]]\npattern = 'tenant ([\\w-]+)'\n[[rule]]\npattern = '^DEBUG'\naction = 'drop'\n"
API = (
    "import logdiff, pathlib; print(*(t for c in logdiff.compare(*map(pathlib.Path, "
    "'01')).changes for t in c.new_text))"
)

wrong: list[str] = []


class Timing(NamedTuple):
    seconds: float
    megabytes: int  # of the largest process
    status: int


def measure(command: Sequence[str]) -> Timing:
    """The best of three runs, or one run if it is slow. The output goes to the file `out`."""
    timings: list[Timing] = []
    while len(timings) < 3 and sum(timing.seconds for timing in timings) < 3:
        with open("out", "wb") as output:
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL).pid, 0)
        timings.append(Timing(time.perf_counter() - start, usage.ru_maxrss >> 10, os.waitstatus_to_exitcode(status)))
    return min(timings)


def checked(name: str, timing: Timing, is_right: bool) -> str:
    if not is_right or timing.status > 1:
        wrong.append(name)
    return f"{timing.seconds:.2f}" + " WRONG" * (name in wrong)


def generate(shape: str, length: int, runs: int = 2) -> None:
    """In a child process, so that this one stays small: a command's peak memory starts from ours."""
    code = (
        f"import shapes\nfor n in range({runs}): open(str(n), 'w').writelines(l + '\\n' "
        f"for l in shapes.SHAPES[{shape!r}].lines({length}, n))"
    )
    subprocess.run([sys.executable, "-X", "utf8", "-c", code], env=os.environ | {"PYTHONPATH": sys.path[0]}, check=True)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def against_rivals(shape: str, length: int, label: object) -> None:
    generate(shape, length)
    rivals = [f"{measure([*command, '0', '1']).seconds:.2f}" for command in RIVALS.values()]
    ours = measure(["logdiff", "0", "1", "--format", "json"])
    judge = "import json, shapes; found = {n for c in json.load(open('out'))['changes'] for n in c['new']}\n"
    judge += f"raise SystemExit(not shapes.SHAPES[{shape!r}].is_right(open('1').read().splitlines(), found))"
    verdict = subprocess.run([sys.executable, "-X", "utf8", "-c", judge], env=os.environ | {"PYTHONPATH": sys.path[0]})
    row(label, checked(f"{shape} {length}", ours, not verdict.returncode), *rivals, ours.megabytes)


def shapes(lines: int) -> None:
    heading(f"Shape, {lines:,} lines a side", "logdiff", *RIVALS, "Peak MB")
    for shape in SHAPES:
        against_rivals(shape, lines, shape)


def sizes(lines: int) -> None:
    heading("Lines a side", "logdiff", *RIVALS, "Peak MB")
    for length in (10, 10_000, lines, 10 * lines):
        against_rivals("service", length, f"{length:,}")


def growth(lines: int) -> None:
    """Start-up is taken off, as it would flatter the ratio."""
    heading("Shape", f"{lines // 10:,} lines", f"{lines:,} lines", "Ratio, less start-up")
    generate("service", 10)
    start_up = measure(["logdiff", "0", "1"]).seconds
    for shape in SHAPES:
        seconds = []
        for length in (lines // 10, lines):
            generate(shape, length)
            seconds.append(measure(["logdiff", "0", "1"]).seconds)
        row(shape, *(f"{each:.2f}" for each in seconds), f"{(seconds[1] - start_up) / (seconds[0] - start_up):.1f}×")


def interfaces(lines: int) -> None:
    def shows_the_changes(text: str) -> bool:
        return "rows=0 " in text or "failure" in text or '"rows="' in text or "4 changed" in text

    commands: dict[str, tuple[list[str], Callable[[str], bool]]] = {
        **{f"diff, {name}": (["logdiff", "0", "1", "-f", name], shows_the_changes) for name in FORMATS},
        "diff --baseline, two reruns": (["logdiff", "0", "1", "--baseline=2", "--baseline=3"], shows_the_changes),
        "normalize": (["logdiff", "normalize", "1"], lambda text: text.count(MARK) == PLANTED and "2026-" not in text),
        "learn, three runs": (["logdiff", "learn", "0", "2", "3"], lambda text: not text),
        "check": (["logdiff", "check"], shows_the_changes),
        "logdiff.compare": ([sys.executable, "-c", API], lambda text: text.count(MARK) == PLANTED),
    }
    lengths = (10, 10_000, lines)
    cells: dict[str, list[str]] = {name: [] for name in commands}
    for length in lengths:
        generate("service", length, runs=4)
        for rules in ("", USER_RULES):
            Path("logdiff.toml").write_text(f"[[check]]\nname = 'a'\nrun = 'cat $RUN'\ngolden = 'a.golden'\n{rules}")
            Path("a.golden").unlink(missing_ok=True)
            subprocess.run(
                ["logdiff", "check", "--update"], env=os.environ | {"RUN": "0"}, capture_output=True, check=True
            )
            for name, (command, is_right) in commands.items():
                timing = measure(["env", "RUN=1", *command])
                cells[name].append(checked(f"{name} {length}", timing, is_right(Path("out").read_text("utf-8"))))
    os.unlink("logdiff.toml")
    heading("Interface: seconds without and with two user rules", *(f"{length:,} lines" for length in lengths))
    for name, times in cells.items():
        row(name, *map(", ".join, zip(times[::2], times[1::2], strict=True)))


def real(lines: int) -> None:
    heading("Captured logs", "logdiff", *RIVALS)
    totals = [0.0] * (1 + len(RIVALS))
    cases = sorted(RUNS.iterdir())[::4]
    for case in cases:
        pair = [str(case / "base1.log"), str(case / "changed.log")]
        timings = [measure([*command, *pair]) for command in (*RIVALS.values(), ["logdiff", "-f", "json"])]
        checked(case.name, timings[-1], bool(json.loads(Path("out").read_bytes())["changes"]))
        totals = [total + timing.seconds for total, timing in zip(totals, [timings[-1], *timings[:-1]], strict=True)]
    row(f"Mean of {len(cases)} programs", *(f"{total / len(cases):.2f}" for total in totals))


def fixture(lines: int) -> None:
    """What a check adds to a test, measured inside the tests."""
    Path("test_items.py").write_text(
        "import logging, time, pytest\n"
        "spent = []\n"
        "@pytest.mark.parametrize('n', range(500))\n"
        "def test_item(golden_log, n):\n"
        "    for step in range(10):\n"
        "        logging.info('item %d step %d took %.2fms', n, step, time.time() % 1)\n"
        "    start = time.perf_counter()\n"
        "    golden_log.check()\n"
        "    spent.append(time.perf_counter() - start)\n"
        "def teardown_module():\n"
        "    open('spent', 'w').write(str(1000 * sum(spent) / len(spent)))\n"
    )
    heading("500 golden tests of 10 lines", "Seconds", "ms a check")
    for options in (["--logdiff-update", "-n", "2"], ["-n", "2"], []):
        timing = measure([sys.executable, "-m", "pytest", "-q", *options])
        passed = bool(re.search(r"\b500 passed", Path("out").read_text()))
        row(
            f"`{' '.join(['pytest', *options])}`",
            checked(f"fixture {options}", timing, passed),
            f"{float(Path('spent').read_text()):.1f}",
        )


def hostile(lines: int) -> None:
    """Each built-in rule on runs of one unit, after each start of its examples. Linear growth gives 4×."""
    from logdiff.config import Config
    from logdiff.pcre import compiled

    def seconds(pattern: str, start: str, unit: str, length: int) -> float:
        line = f"{start}{unit * (length // len(unit))}\x01\n".encode()
        return min(timeit.repeat(lambda: compiled(pattern).sub(b"", line), number=1, repeat=2))

    units = [*" \t1a.A:/\\-=\"'[{(<|,_", "1.", "1,", "1:", "a.", "a/", "a\\", "0x", "1m", "a=", "a-", "a ", "1 "]
    slowest = []
    for rule in filter(lambda rule: rule.pattern, Config().rules()):
        starts = {example[: sign.end()] for example in rule.examples for sign in re.finditer(r"\W", example)}
        cases = [(start, unit) for start in ("", *starts) for unit in (*units, start or "\xe9")]
        worst = max(cases, key=lambda case: seconds(rule.pattern, *case, 8000))
        slowest.append((seconds(rule.pattern, *worst, 400_000), seconds(rule.pattern, *worst, 100_000), rule.name))
    heading("Slowest rules on a hostile line", "Seconds for 400 KB", "Against 100 KB")
    for long, short, name in sorted(slowest, reverse=True)[:3]:
        row(name, f"{long:.2f}", f"{long / short:.1f}×")


def main() -> None:
    parts = {part.__name__: part for part in (shapes, sizes, growth, interfaces, real, fixture, hostile)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help="all of them by default")
    parser.add_argument("--lines", type=int, default=300_000)
    arguments = parser.parse_args()
    sys.path[0] = os.path.abspath(sys.path[0])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in arguments.parts or parts:
            parts[name](arguments.lines)
    sys.exit(f"Wrong answers: {', '.join(wrong)}" if wrong else 0)


if __name__ == "__main__":
    main()
