import pytest

import logdiff

LOG = "2026-06-14 18:36:30 run=ab12 took 5ms\nDEBUG cache\nBEGIN\ninside\nEND\nlast\n"


def test_rules_from_a_config_file(write):
    write(
        "logdiff.toml",
        """
        [[rule]]
        name = "run-id"
        pattern = 'run=(\\w+)'

        [[rule]]
        pattern = 'took \\d+ms'
        action = "keep"

        [[rule]]
        pattern = '^DEBUG'
        action = "drop"

        [[rule]]
        pattern = '^BEGIN'
        until = '^END'
        action = "drop"
        """,
    )
    assert logdiff.normalize(LOG) == "<TIMESTAMP> run=<RUN_ID> took 5ms\nlast\n"


def test_rules_from_the_command_line(cli, write):
    options = ["--mask", r"run=(\w+)", "--keep", r"\d+ms", "--drop", "^DEBUG", "--drop-block", "^BEGIN", "^END"]
    done = cli("normalize", write("run", LOG), *options, "--disable", "timestamps")
    assert done.out == "2026-06-14 18:36:30 run=<MASKED> took 5ms\nlast\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pyproject_is_found_from_a_folder_below(encoding, write, monkeypatch):
    write("pyproject.toml", '[tool.logdiff]\r\ndisable = ["duration"]\r\n'.encode(encoding))
    monkeypatch.chdir(write("sub/pyproject.toml", "[tool.other]\n").parent)
    assert logdiff.normalize("took 5ms") == "took 5ms\n"


def test_a_rule_never_reaches_across_a_line_end(changes):
    rules = [{"pattern": r"\s*\d+: .*", "placeholder": ""}]
    assert changes("trace:\n  0: main\nfatal: stop\n", "trace:\n  0: run\nfatal: halt\n", rules=rules) == [
        ("changed", [3], [3])
    ]


def test_a_block_that_never_ends_is_kept():
    rules = [{"pattern": "^BEGIN", "until": "^END", "action": "drop"}]
    assert logdiff.normalize("BEGIN\npanic: stop\n", rules=rules) == "BEGIN\npanic: stop\n"


def test_rules_see_a_line_without_its_ci_prefix():
    rules = [{"pattern": "^BEGIN", "until": "^END", "action": "drop"}, {"pattern": "^DEBUG", "action": "drop"}]
    log = "".join(f"2026-06-14T18:36:30.1234567Z {line}\n" for line in LOG.splitlines()[1:])
    assert logdiff.normalize(log, rules=rules) == "last\n"


def test_a_rule_can_track_identity(changes):
    rules = [{"name": "lease", "pattern": r"lease (\w+)", "identity": True}]
    old = ["get lease aa", "take lease bb", "free lease aa"]
    assert changes(old, ["get lease xx", "take lease yy", "free lease xx"], rules=rules) == []
    assert changes(old, ["get lease xx", "take lease yy", "free lease yy"], rules=rules) == [("changed", [3], [3])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ordre = 'auto'", "unknown key 'ordre' (did you mean 'order'?)"),
        ("order = 'loose'", "order: must be one of auto, strict, ignore"),
        ("disable = 'duration'", "disable: must be a list"),
        ("disable = ['durations']", "did you mean 'duration'?"),
        ("tolerance = 'some'", "tolerance: must be a number"),
        ("[[rule]]\nname = 'a'\npattern = '('", "rule 'a': pattern: '(' is not a valid pattern"),
        ("[[rule]]\npatern = 'a'", "rule 1: unknown key 'patern' (did you mean 'pattern'?)"),
        ("[[rule]]\npattern = 'a'\nuntil = 'b'", "unknown key 'until'"),
        ("[rule]\npattern = 'a'", "written as [[rule]]"),
        ("order = ", "is not valid TOML"),
    ],
)
def test_an_error_names_the_file_and_the_key(text, message, cli, write):
    write("my.toml", text)
    done = cli("normalize", "--config", "my.toml", write("run", LOG))
    assert (done.returncode, done.err.count("\n")) == (2, 1)
    assert done.err.startswith("logdiff: my.toml: ")
    assert message in done.err


def test_a_pattern_that_never_finishes_is_stopped(monkeypatch):
    monkeypatch.setattr("logdiff.mask.patterns.SECONDS_PER_LINE", 0.05)
    with pytest.raises(logdiff.LogdiffError, match="rule 'slow': the pattern took over"):
        logdiff.normalize("a" * 60 + "!", rules=[{"name": "slow", "pattern": r"^(a|aa)+\1\1$"}])
