import shutil
import subprocess
import sys

import pytest

A, B = (f"{n}f2b8c1e-9a4d-4e6f-8b1a-2c3d4e5f6a7b" for n in "12")
SAMPLE = f"18:36:30 open {A}\n18:36:31 open {B}\n18:36:32 shut {A}\n"


def sh(command, **options):
    return subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def init(folder="."):
    assert (
        sh("git init -q && git config user.name test && git config user.email test@example.com", cwd=folder).returncode
        == 0
    )


@pytest.mark.parametrize(
    ("setting", "command", "shown"),
    [
        ("diff.logdiff.command 'logdiff git-diff'", "git diff", "64 → 0"),
        ("diff.logdiff.textconv 'logdiff normalize --golden --'", "git diff", "+<TIMESTAMP> sent 0 rows"),
        ('difftool.logdiff.cmd \'logdiff --no-pager -- "$LOCAL" "$REMOTE"\'', "git difftool -y -t logdiff", "64 → 0"),
    ],
)
def test_git_recipes(setting, command, shown, write, root):
    assert f"git config {setting}" in (root / "docs" / "git.md").read_text()
    init()
    write(".gitattributes", "*.log diff=logdiff\n")
    for name in ("-n.log", "same.log", "gone.log"):
        write(name, "18:36:30 sent 64 rows\n")
    sh(f"git config {setting} && git add . && git commit -qm first && rm gone.log")
    write("-n.log", "19:00:00 sent 0 rows\n")
    write("same.log", "19:00:00 sent 64 rows\n")
    done = sh(command)
    assert (done.returncode, done.stdout.count(shown)) == (0, 1)
    assert "19:00:00" not in done.stdout


def test_git_diff_survives_renames_and_binary_files(write):
    init()
    write(".gitattributes", "*.log diff=logdiff\n")
    write("a.log", SAMPLE * 9)
    sh("git config diff.logdiff.command 'logdiff git-diff' && git add . && git commit -qm first && git mv a.log b.log")
    write("0.log", bytes(range(256)))
    write("b.log", SAMPLE * 9 + "done\n")
    done = sh("git add . && git diff --cached")
    assert done.returncode == 0
    assert all(text in done.stdout for text in ("is binary", "a.log → b.log", "1 added"))


def test_in_place_refuses_what_git_cannot_restore(cli, write):
    sample = write("a.log", SAMPLE)
    assert cli("normalize", "--in-place", "a.log").returncode == 2
    init()
    write(".gitattributes", "*.log diff=logdiff\n")
    assert cli("normalize", "--in-place", "a.log").returncode == 2
    sh("git config diff.logdiff.textconv 'logdiff normalize' && git add a.log")
    sample.write_text(edited := SAMPLE.replace("18:", "19:"))
    assert (cli("normalize", "--in-place", "a.log").returncode, sample.read_text()) == (2, edited)
    assert cli("normalize", "--in-place", "--force", "a.log").returncode == 0
    assert sample.read_text().splitlines()[-1].startswith("<TIMESTAMP> shut <")
    assert cli("normalize", "--in-place", "a.log").err == ""


@pytest.mark.parametrize(
    ("setting", "status"),
    [
        ("git config filter.f.clean 'grep -v shut'", 2),
        ("git config filter.f.clean 'gzip -n' && git config filter.f.smudge 'gzip -d'", 0),
        ("git config core.autocrlf true", 0),
    ],
)
def test_in_place_needs_a_filter_to_give_the_original_back(setting, status, cli, write):
    init()
    write(".gitattributes", "/samples/*.log filter=f\n")
    sample = write("samples/a.log", SAMPLE)
    sh(f"{setting} && git add .")
    assert (cli("normalize", "--in-place", sample).returncode, sample.read_text() == SAMPLE) == (status, bool(status))


def test_both_hooks_through_pre_commit(root, write, tmp_path_factory, monkeypatch):
    hooks = tmp_path_factory.mktemp("hooks")
    shutil.copytree(root / "logdiff", hooks / "logdiff", ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".pre-commit-hooks.yaml", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, hooks)
    init(hooks)
    revision = sh("git add . && git commit -qm hooks && git rev-parse HEAD", cwd=hooks).stdout.strip()
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    init()
    write(
        ".pre-commit-config.yaml",
        f"repos:\n- repo: {hooks}\n  rev: {revision}\n  hooks:\n  - id: logdiff-check\n  - id: logdiff-normalize\n",
    )
    write("logdiff.toml", '[[check]]\nname = "app"\nrun = "python app.py"\nfiles = ["*.py"]\n')
    # The hook's own virtualenv has no pytest, so this runs only in the user's environment.
    app = write("app.py", "import pytest, sys; print('sent 64 rows', sys.prefix)")
    sample = write("-sample.log", SAMPLE)
    install = f"{sys.executable} -m pre_commit install -t pre-commit -t post-commit"
    assert sh(f"logdiff check --update && {install} && git add .").returncode == 0

    first = sh("git commit -m first")
    assert "Rewrote -sample.log" in first.stdout, first.stdout
    assert (first.returncode, sample.read_text().count("<TIMESTAMP>")) == (1, 3)
    second = sh("git add . && git commit -m first")
    assert (second.returncode, second.stdout.count("logdiff check")) == (0, 1), second.stdout

    app.write_text(app.read_text().replace("64", "0"))
    third = sh("git commit -am second")
    assert (third.returncode, "64 → 0" in third.stdout) == (1, True)
    sh("git checkout HEAD app.py && git rm -q app.py")
    write("notes.txt", "x\n")
    assert sh("git add . && git commit -m third").returncode == 1
