import random

import pytest

import logdiff

COUNTS = [f"Sending {n} valid sample(s)\nkept 7 rows\n" for n in (63, 64, 61)]
NAMES = [f"lease {name} holds 4 slots\n" for name in ("kqzv", "mwpa", "tbxe")]
SOMETIMES = ["up\nretry\ndone\n", "up\ndone\n", "up\nretry\ndone\n"]
TWO_MESSAGES = [f"cache size={n}\ndisk size=60\n" for n in (63, 64, 61)]
FLAKY = ["test a passed\n", "test a failed\n", "test a passed\n"]
LEVELS = ["INFO flush\n", "WARN flush\n", "INFO flush\n"]


def jobs(seed, steps=("start", "copy", "finish")):
    chance = random.Random(seed)
    left = {n: list(steps) for n in range(8)}
    lines = ["plan", "begin"]
    while left:
        n = chance.choice(list(left))
        lines.append(f"{left[n].pop(0)} job {n}")
        if not left[n]:
            del left[n]
    return "\n".join([*lines, "sum up", "exit\n"])


JOBS = [jobs(seed) for seed in range(3)]

CASES = [
    (COUNTS, "Sending 62 valid sample(s)\nkept 7 rows\n", False),
    (COUNTS, "Sending 66 valid sample(s)\nkept 7 rows\n", False),
    (COUNTS, "Sending 0 valid sample(s)\nkept 7 rows\n", True),
    (COUNTS, "Sending 32 valid sample(s)\nkept 7 rows\n", True),
    (COUNTS, "Sending -62 valid sample(s)\nkept 7 rows\n", True),
    (COUNTS, "Sending 62.5 valid sample(s)\nkept 7 rows\n", True),
    (COUNTS, "Sending 62 valid sample(s)\nkept 8 rows\n", True),
    (NAMES, "lease hhud holds 4 slots\n", False),
    (NAMES, "lease hhud holds 5 slots\n", True),
    (NAMES, "lease none holds 4 slots\n", True),
    (NAMES, "lease 1234 holds 4 slots\n", True),
    (SOMETIMES, "up\ndone\n", False),
    (SOMETIMES, "up\nretry\nretry\ndone\n", False),
    (SOMETIMES, "up\n" + "retry\n" * 40 + "done\n", True),
    (TWO_MESSAGES, "cache size=62\ndisk size=60\n", False),
    (TWO_MESSAGES, "cache size=62\ndisk size=61\n", True),
    ([f"GET /a {status}\n" for status in (200, 304, 200)], "GET /a 304\n", False),
    ([f"GET /a {status}\n" for status in (200, 304, 200)], "GET /a 404\n", True),
    ([f"exit code {status}\n" for status in (0, 1, 0)], "exit code 2\n", True),
    (FLAKY, "test a failed\n", True),
    (LEVELS, "WARN flush\n", True),
    (JOBS, jobs(9), False),
    (JOBS, jobs(9, ("start", "finish", "copy")), True),
    (JOBS, jobs(9).replace("plan\nbegin", "begin\nplan"), True),
]


@pytest.mark.parametrize(("runs", "new", "differs"), CASES, ids=range(len(CASES)))
def test_baselines_and_learned_config_give_the_same_verdict(runs, new, differs, cli, write):
    assert logdiff.compare(runs[0], new, baseline=runs[1:]).failed == differs
    write("logdiff.toml", cli("learn", *(write(f"run{n}", run) for n, run in enumerate(runs))).out)
    assert logdiff.compare(runs[0], new).failed == differs


def test_the_report_says_what_was_learned():
    assert "varies: 63, 64, 61" in logdiff.compare(COUNTS[0], COUNTS[1], baseline=COUNTS[1:]).learned[0]


def test_a_field_of_many_messages_gets_one_rule(cli, write):
    chance = random.Random(1)
    runs = [
        "".join(f"{verb} it salt={chance.getrandbits(40):010x}\n" for verb in ("get", "put", "cut")) for _ in range(3)
    ]
    assert cli("learn", *(write(f"run{n}", run) for n, run in enumerate(runs))).out.count("[[rule]]") == 1


@pytest.mark.parametrize(
    ("name", "before"),
    [("logdiff.toml", "# mine\r\norder   =  'auto'"), ("pyproject.toml", "[tool.logdiff]\n\n[tool.ruff]  # last\n")],
)
def test_learning_adds_to_the_config_and_disturbs_nothing(name, before, cli, write):
    config = write(name, before)
    runs = [write(f"run{n}", run) for n, run in enumerate(NAMES)]
    assert cli("learn", "--write", *runs).returncode == 0
    after = config.read_bytes()
    assert after.startswith(before.encode())
    assert b"# lease kqzv holds 4 slots" in after
    assert cli(*runs[:2]).returncode == 0
    assert "Nothing to learn" in cli("learn", "--write", *runs).err
    assert config.read_bytes() == after


@pytest.mark.parametrize(
    ("template", "values", "near", "far"),
    [
        ("Total bytes sent: {0}\n", ["215,971", "216,010", "215,990"], "216,002", "315,990"),
        ("asked {0} times, answered {0} times\n", [120, 131, 126], 124, 300),
        ("the timeout is {0}ms\n", [660000, 600000, 660000], 600000, 60000),
        ("exported {0} rows\n", [1000, 1260, 1100], 1400, 2600),
    ],
)
def test_learned_config_passes_what_is_near_its_runs_and_no_more(template, values, near, far, cli, write):
    runs = list(map(template.format, values))
    write("logdiff.toml", cli("learn", *(write(f"run{n}", run) for n, run in enumerate(runs))).out)
    failed = [logdiff.compare(runs[0], template.format(value)).failed for value in (*values, near, far)]
    assert failed == [False, False, False, False, True]


def test_a_finding_says_whether_every_new_run_shows_it():
    report = logdiff.compare("up\nkept 7\n", "up\nkept 8\n", reruns=["up\nERROR lost it\nkept 8\n"])
    assert [(change.kind, change.in_every_run) for change in report.changes] == [("changed", True), ("added", False)]
