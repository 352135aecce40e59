import shutil
import subprocess
import sys

import pytest

import logdiff
from logdiff.golden.fixture import file_stem


def test_from_missing_to_recorded_to_changed(pytester, run, goldens, monkeypatch):
    pytester.makepyfile(
        test_app="import os\ndef test_run(golden_log):\n    golden_log.check(''.join(f'{n} x' + os.environ['N'] "
        "* (n % 2) + '\\n' for n in range(int(os.environ['N']))))"
    )
    monkeypatch.setenv("N", "2")
    run().stdout.fnmatch_lines(["*no golden file*", "*pytest --logdiff-update test_app.py::test_run", "*1 failed*"])
    assert not goldens()
    run("--logdiff-update").stdout.fnmatch_lines(["written: __golden__/test_app/test_run.golden", "*1 passed*"])
    run().assert_outcomes(passed=1)
    monkeypatch.setenv("N", "30")
    run("--logdiff-save", "out").stdout.fnmatch_lines(["+*29 x30", "To accept it*", "*1 failed*"])
    monkeypatch.setenv("N", "2")
    run("--logdiff-prune").assert_outcomes(passed=1)
    assert "29 x30" in (pytester.path / "out/__golden__/test_app/test_run.golden").read_text()


def test_an_empty_capture_fails_unless_expected(pytester, run, goldens):
    pytester.makepyfile(
        "def test_a(golden_log): golden_log.check()\ndef test_b(golden_log): golden_log.check(allow_empty=True)"
    )
    run("--logdiff-update").stdout.fnmatch_lines(["*The log is empty*", "*1 failed, 1 passed*"])
    assert goldens() == {"test_b": ""}


def test_a_test_passes_its_own_settings(pytester, run):
    source = "def test_a(golden_log): golden_log.check({!r}, order='ignore', rules=[dict(pattern='n=(.)')])"
    pytester.makepyfile(source.format("a n=1\nb"))
    run("--logdiff-update")
    pytester.makepyfile(source.format("b\na n=22"[:-1]) + "\n")
    run().assert_outcomes(passed=1)


def test_names_never_collide():
    ids = ["a<b", "a>b", "a/b", "ab", "A", "a", "é", "x" * 300, "x" * 301, "a.b"]
    stems = [
        *(file_stem(f"test_op[{id}]") for id in ids),
        *map(file_stem, ["con", "test_a", "test_A"]),
        file_stem("test_a", "B"),
        file_stem("test_a", "b"),
    ]
    assert len({stem.lower() for stem in stems}) == len(stems)
    assert all(
        stem.isascii() and len(stem) < 80 and not set(stem) & set('<>:"/\\|?*') and stem != "con" for stem in stems
    )


def test_parallel_updates_lose_nothing(pytester, run, goldens, monkeypatch):
    pytester.makepyfile(
        "import os, pytest\n@pytest.mark.parametrize('n', range(500))\ndef test_item(golden_log, "
        "n): golden_log.check(f'item {n} ' + os.environ['WORD'])"
    )
    for word in ("a", "b"):
        monkeypatch.setenv("WORD", word)
        run("--logdiff-update", "-n", "2").assert_outcomes(passed=500)
    assert sorted(goldens().values()) == sorted(f"item {n} b\n" for n in range(500))
    run("-n", "2").assert_outcomes(passed=500)


KEPT = "def test_kept(golden_log): golden_log.check('x')\n"


@pytest.fixture
def stale(pytester):
    """A project with the golden files of one test that is there and of two that are gone."""
    for name in ("test_a/test_kept", "test_a/test_gone", "test_old/test_moved"):
        path = pytester.path / "__golden__" / f"{name}.golden"
        logdiff.check_golden("x", path, update=True)
    return lambda more="": pytester.makepyfile(test_a=f"import os, pytest\n{KEPT}{more}")


@pytest.mark.parametrize("options", [[], ["-n", "2"]], ids=str)
def test_unused_files_are_listed_and_only_pruning_removes_them(options, stale, run, goldens):
    stale()
    listed = ["unused: *test_gone.golden", "unused: *test_moved.golden", "*pytest --logdiff-prune", "*1 passed*"]
    run("--logdiff-update", *options).stdout.fnmatch_lines(listed)
    assert len(goldens()) == 3
    run("--logdiff-prune", *options).stdout.fnmatch_lines(["removed: *test_gone.golden"])
    assert list(goldens()) == ["test_kept"]


def test_an_update_keeps_the_files_of_parameters_that_this_environment_lacks(pytester, run, goldens, monkeypatch):
    pytester.makepyfile(
        "import os, pytest\n@pytest.mark.parametrize('db', os.environ['DBS'].split())\n"
        "def test_a(golden_log, db): golden_log.check(db)"
    )
    for databases in ("sqlite postgres", "sqlite"):
        monkeypatch.setenv("DBS", databases)
        run("--logdiff-update")
    assert sorted(goldens().values()) == ["postgres\n", "sqlite\n"]


def test_saving_cannot_overwrite_the_golden_files(pytester, stale, run, goldens):
    stale()
    pytester.makepyfile(test_a=KEPT.replace("'x'", "'y'"))
    run("--logdiff-save", ".").stdout.fnmatch_lines(["*needs a folder of its own*"])
    assert goldens()["test_kept"] == "x\n"


@pytest.mark.parametrize(
    ("more", "options"),
    [
        ("", ["-k", "kept"]),
        ("", ["-k", "kept", "-n", "2"]),
        ("", ["test_a.py::test_kept"]),
        ("", ["--collect-only"]),
        ("def test_gone(golden_log): pytest.skip()", []),
        ("def test_gone(golden_log): pytest.skip()", ["-n", "2"]),
        ("@pytest.mark.xfail\ndef test_gone(golden_log): 1 / 0", []),
        ("def test_gone(golden_log): 1 / 0", []),
        ("def test_gone(golden_log): os._exit(1)", ["-n", "2"]),
        ("def test_gone(golden_log): pytest.exit('enough', 0)", []),
        ("pytest.importorskip('absent')", []),
        ("import absent", []),
    ],
    ids=range(12),
)
def test_a_run_that_could_not_have_used_a_file_leaves_it(more, options, stale, run, goldens):
    stale(more)
    run("--logdiff-prune", *options).stdout.no_fnmatch_line("*: __golden__/test_a/*")
    assert {"test_kept", "test_gone"} <= goldens().keys()


def test_one_module_says_nothing_of_another(pytester, stale, run, goldens):
    stale()
    run("--logdiff-prune", "test_a.py")
    assert goldens().keys() == {"test_kept", "test_moved"}


def test_a_threaded_program_passes_200_times_and_fails_on_each_planted_change(pytester, run, root, monkeypatch):
    shutil.copy(root / "fixtures" / "shop.py", pytester.path)
    pytester.makepyfile("import shop\ndef test_shop(golden_log):\n    shop.main()\n    golden_log.check()")
    run("--logdiff-update").assert_outcomes(passed=1)
    pytester.makeconftest(
        """
        import os, pytest

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(items):
            faults = os.environ["FAULTS"].split()
            items[:] = [pytest.Function.from_parent(items[0].parent, name="test_shop") for _ in faults]
            for item, fault in zip(items, faults):
                item.fault = fault

        def pytest_runtest_setup(item):
            os.environ["FAULT"] = item.fault
        """
    )
    monkeypatch.setenv("FAULTS", "none " * 200)
    run().assert_outcomes(passed=200)
    monkeypatch.setenv("FAULTS", "swap retry lost level value request " * 5)
    run().assert_outcomes(failed=30)


def test_pytest_7(pytester, run, goldens, tmp_path_factory, monkeypatch):
    old = tmp_path_factory.mktemp("pytest7")
    install = [sys.executable, "-m", "pip", "install", "-q", "--target", old, "pytest==7.4.4", "pluggy==1.0.0"]
    subprocess.run(install, check=True)
    monkeypatch.setenv("PYTHONPATH", str(old))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile("def test_a(golden_log):\n    print('x')\n    golden_log.check()\ndef test_b(): pass")
    run("-p", "logdiff.pytest_plugin", "--logdiff-update").stdout.fnmatch_lines(["*pytest-7.4.4*", "*2 passed*"])
    assert goldens() == {"test_a": "x\n"}


def test_the_plugin_loads_almost_nothing():
    code = (
        "import pytest, sys; before = set(sys.modules); import logdiff.pytest_plugin; "
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert loaded == ["logdiff", "logdiff.golden", "logdiff.golden.ledger", "logdiff.pytest_plugin"]
