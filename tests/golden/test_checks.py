import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.fixture
def config(write):
    return lambda *checks: write("logdiff.toml", "".join(f"[[check]]\n{check}\n" for check in checks))


def test_output_and_exit_status_are_both_pinned(cli, config, write):
    config('name = "tune"\nrun = "sh tune.sh"\ngolden = "gold/tune.golden"')
    write("tune.sh", "date; echo tuned >&2")
    assert (cli("check").returncode, os.path.exists("gold")) == (1, False)
    assert cli("check", "--update").returncode == 0
    assert Path("gold/tune.golden").read_text().partition("\n")[2] == "<TIMESTAMP>\ntuned\n[exit status 0]\n"
    assert cli("check", "tune").returncode == 0
    write("tune.sh", "date; echo tuned >&2; exit 3")
    done = cli("check")
    assert done.returncode == 1
    assert "0 → 3" in done.out
    assert "logdiff check --update tune" in done.out


def test_checks_run_at_the_same_time(cli, config):
    os.mkfifo("pipe")
    config('name = "a"\nrun = "cat pipe"\ntimeout = 60', 'name = "b"\nrun = "echo hello | tee pipe"\ntimeout = 60')
    assert "2 checks: 2 recorded" in cli("check", "--update", "-j", "2").out


def test_folder_variables_and_settings_of_a_check(cli, config, write, monkeypatch):
    config('name = "a"\nrun = ["sh", "-c", "cat data; echo $WORD"]\ncwd = "sub"\nenv = {WORD = "hi"}\norder = "ignore"')
    data = write("sub/data", "x\ny\n")
    monkeypatch.chdir("sub")
    cli("check", "--update")
    assert "x\ny\nhi\n" in Path("../golden/a.golden").read_text()
    data.write_text("y\nx\n")
    assert cli("check").returncode == 0


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('run = "echo started; sleep 60"\ntimeout = 0.2', "did not finish within 0.2 seconds"),
        ('run = "no-such-program"', "cannot start"),
        ('run = ["no-such-program"]', "cannot start"),
        ('run = "echo hi"\ncwd = "absent"', "cannot start"),
        ('run = "true"', "printed nothing"),
    ],
)
def test_trouble_records_nothing_and_stops_no_other_check(keys, cause, cli, config):
    config(f'name = "bad"\n{keys}', 'name = "good"\nrun = "echo hi"')
    done = cli("check", "--update")
    assert (done.returncode, os.listdir("golden")) == (2, ["good.golden"])
    assert cause in done.out


def test_a_command_that_writes_its_own_golden_file_is_refused(cli, config, write):
    golden = write("golden/a.golden", "# logdiff golden 1\nok\n")
    config('name = "a"\nrun = "echo broken | tee golden/a.golden"')
    assert (cli("check").returncode, golden.read_text()) == (2, "# logdiff golden 1\nok\n")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.suffix in (".golden", ".toml")}


@pytest.mark.parametrize("options", [[], ["--update"]], ids=str)
@pytest.mark.parametrize("ending", ["echo built", "sleep 60"])
def test_a_command_that_deletes_the_golden_folder_loses_nothing(ending, options, cli, config, write):
    config('name = "a"\nrun = "sh build.sh"\ntimeout = 1', 'name = "b"\nrun = "echo b"')
    write("build.sh", "echo built")
    cli("check", "--update")
    before = snapshot()
    write("build.sh", f"rm -r golden; {ending}")
    assert (cli("check", "a", *options).returncode, snapshot(), len(before)) == (2, before, 3)


@pytest.mark.parametrize("recorded", [True, False])
def test_an_update_whose_runs_disagree_changes_nothing(recorded, cli, config, write):
    config('name = "a"\nrun = "sh job.sh"')
    if recorded:
        write("job.sh", "echo ready")
        cli("check", "--update")
    before = snapshot()
    write(
        "job.sh",
        'echo x >>count; echo "lease $(wc -l <count | sha1sum | cut -c1-12) holds 4 slots"\n'
        "if [ $(wc -l <count) = 1 ]; then echo 'INFO job passed'; else echo 'ERROR job failed'; fi",
    )
    done = cli("check", "--update", "--runs", "2")
    assert (done.returncode != 0, snapshot()) == (True, before)


@pytest.mark.parametrize("target", ["logdiff.toml", "golden/a.golden", "golden/b.golden"])
def test_junit_overwrites_neither_the_config_nor_a_golden_file(target, cli, config):
    config('name = "a"\nrun = "echo a"', 'name = "b"\nrun = "echo b"')
    cli("check", "--update", "a")
    before = snapshot()
    done = cli("check", "--update", "--junit", target)
    assert (done.returncode, snapshot()) == (2, before)
    assert "would be overwritten" in done.err


def test_what_the_shell_says_of_a_missing_command_is_redacted(cli, config):
    secret = "Zq7" + "xw93Lm" * 3
    config(f"name = 'a'\nrun = '\"deploy --password={secret}\"'")
    done = cli("check", "--junit", "out.xml")
    assert "cannot start" in done.out
    assert secret not in done.out + done.err + Path("out.xml").read_text()


def test_several_runs_learn_the_noise_for_that_check_alone(cli, config, write):
    write("lease.sh", 'echo x >>count; echo "lease $(wc -l <count | sha1sum | cut -c1-12) holds $1 slots"')
    config('name = "a"\nrun = "sh lease.sh $SLOTS"')
    assert "learned 1 rule" in cli("check", "--update", "--runs", "3", env={"SLOTS": "4"}).out
    assert cli("check", "--runs", "3", env={"SLOTS": "4"}).returncode == 0
    assert cli("check", env={"SLOTS": "5"}).returncode == 1
    assert "lease" not in cli("rules").out.partition("\nuser\n")[2]


def test_changed_files_trigger_checks(cli, config):
    config('name = "a"\nrun = "echo a"\nfiles = ["src/**/*.c"]', 'name = "b"\nrun = "echo b"\nfiles = ["docs"]')

    def triggered(*files):
        return [
            line.split()[1] for line in cli("check", "--files", *files).out.splitlines() if line.startswith("missing")
        ]

    assert triggered("src/a.c") == triggered("src/x/a.c") == triggered("golden/a.golden") == ["a"]
    assert (triggered("docs/x.md"), triggered("README"), triggered("logdiff.toml")) == (["b"], [], ["a", "b"])


def test_junit(cli, config, write):
    config('name = "a"\nrun = "cat data"', 'name = "b"\nrun = "echo b"', 'name = "c"\nrun = "true"')
    write("data", "x\n")
    cli("check", "--update")
    write("data", "x\n]]></failure> \x01\n")
    cli("check", "--junit", "out.xml")
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "]]></failure> ‹U+0001›" in suite.find("testcase/failure").text
    assert ElementTree.fromstring(cli("golden/a.golden", "data", "-f", "junit").out).find(".//failure") is not None


def test_no_other_command_runs_a_check(cli, config, write):
    config('name = "a"\nrun = "touch ran"')
    write("log", "x\n")
    statuses = [
        cli(*args).returncode for args in (["log", "log"], ["normalize", "log"], ["rules"], ["learn", "log", "log"])
    ]
    assert (statuses, os.path.exists("ran")) == ([0] * 4, False)


@pytest.mark.parametrize(
    ("checks", "cause"),
    [
        (['name = "a"'], "check 'a': run: is missing"),
        (['name = "a"\nrun = "x"\ntimeot = 1'], "unknown key 'timeot'"),
        (['name = "a"\nrun = "x"', 'name = "A"\nrun = "y"'], "has the same file"),
        ([], "has no [[check]]"),
    ],
)
def test_mistakes_in_the_config(checks, cause, cli, config):
    config(*checks)
    done = cli("check")
    assert done.returncode == 2
    assert cause in done.err


COUNTED = "echo x >>count; n=$(wc -l <count)\n"


def runs_so_far():
    return len(Path("count").read_text().split())


def test_an_update_runs_a_quick_command_until_it_shows_nothing_new(cli, config, write):
    config('name = "a"\nrun = "sh job.sh"')
    write("job.sh", COUNTED + "echo start; [ $((n % 5)) = 0 ] && echo compacting the cache; echo done")
    assert "after 11 runs, and learned 1 rule" in cli("check", "--update").out
    before = snapshot()
    assert "# learned: " in Path("golden/a.golden").read_text()
    assert cli("check", "--runs", "5").returncode == 0
    assert (cli("check", "--update").returncode, snapshot()) == (0, before)
    os.remove("count")
    cli("check", "--update", "--runs", "1")
    assert runs_so_far() == 1


def test_an_order_that_the_first_runs_share_by_chance_is_not_stored(cli, config, write):
    config('name = "a"\nrun = "sh job.sh"')
    lines = "echo cache is warm", "echo listening for clients"
    write("job.sh", COUNTED + "if [ $((n % 4)) = 0 ]; then {1}; {0}; else {0}; {1}; fi; echo done".format(*lines))
    assert cli("check", "--update").returncode == 0
    assert cli("check", "--runs", "4").returncode == 0


def test_a_failing_check_tells_steady_from_flaky_and_how_to_learn_that(cli, config, write):
    config('name = "a"\nrun = "sh job.sh"')
    job = COUNTED + "echo mode {}; echo start; [ $((n % 2)) = 0 ] && echo compacting the cache; echo done"
    write("job.sh", job.format("old"))
    cli("check", "--update", "--runs", "1")
    done = cli("check")
    assert (done.returncode, runs_so_far()) == (1, 3)
    assert ("0 steady differences and 1 flaky one" in done.out, "To accept it" in done.out) == (True, False)
    write("job.sh", job.format("new"))
    done = cli("check")
    assert "old → new; steady" in done.out
    assert "1 steady difference and 1 flaky one" in done.out
    assert cli(*re.search(r"flaky as well, run: logdiff (.*)", done.out)[1].split()).returncode == 0
    assert cli("check", "--runs", "2").returncode == 0


def test_an_update_widens_a_rule_that_proved_too_narrow(cli, config, write):
    config('name = "a"\nrun = "sh job.sh"')
    for step in (1, 90):
        write("job.sh", COUNTED + f"echo queue holds $((1000 + n % 3 * {step})) items")
        assert cli("check", "--update").returncode == 0
    assert Path("golden/a.golden").read_text().count("# learned: ") == 1
    assert cli("check", "--runs", "3").returncode == 0
