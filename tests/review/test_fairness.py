"""Both sides are treated alike, and a branch cannot pass for unchanged."""

import pytest

SHOW_ALL = "find . -name .git -prune -o -print | sort; cksum data; git diff-index --name-only HEAD"
SECRET = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    "settings",
    [
        {"core.autocrlf": "true", "core.safecrlf": "true"},
        {"filter.large.smudge": "sed s/pointer/content/", "filter.large.clean": "sed s/content/pointer/"},
    ],
    ids=["line-ends", "not-fetched"],
)
def test_an_unchanged_tree_is_unchanged_however_git_would_write_it(repo, review, settings):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    (repo.path / "lib").mkdir()
    repo.branch({"data": "pointer\n", ".gitattributes": "data filter=large\n"}, {})
    for setting in settings.items():
        repo.git("config", *setting)
    assert review(SHOW_ALL).found == []
    repo.write({"data": "pointer\nmore\n"})
    assert review("cat data").found == ["more"]


def test_a_sparse_checkout_and_a_conflict(repo, review):
    repo.branch({"data": "mode old\n", "far/away": ""}, {})
    repo.git("sparse-checkout", "set", "near")
    assert review(SHOW_ALL).found == []
    blob = repo.git("rev-parse", "HEAD:data")
    repo.git("update-index", "--force-remove", "data")
    repo.git("update-index", "--index-info", stdin=f"100644 {blob} 2\tdata\n100644 {blob} 3\tdata\n")
    repo.write({"data": "mode new\n"})
    assert review("cat data").found == ["mode new"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements-dev.txt", "click=={}\n"),
        ("requirements/base.in", "click=={}\n"),
        ("web/package-lock.json", '{{"lockfileVersion": {}}}'),
        ("poetry.lock", "\0{}"),
        ("pyproject.toml", '[project]\ndependencies = ["click=={}"]\n'),
    ],
)
def test_changed_dependencies_are_a_doubt(repo, review, name, text):
    repo.branch({name: text.format(7)}, {name: text.format(8), "README": "news"})
    done = review("echo ok")
    assert (done.returncode, f"no verdict: the branch changes {name}" in done.err) == (2, True)


def test_dependencies_are_no_doubt_if_they_stay_or_are_installed(repo, review):
    repo.branch({"pyproject.toml": "[project]\nname = 'a'\n"}, {"pyproject.toml": "[project]\nname = 'b'\n"})
    assert review("echo ok").returncode == 0
    repo.write({"uv.lock": "", "uv": "#!/bin/sh\necho ok\n"})
    ways = [["--setup", "true", "echo ok"], ["--allow", "dependencies", "echo ok"], ["--copy", "uv", "./uv", "run"]]
    assert [review(*args).returncode for args in ways] == [0, 0, 0]


def test_a_moved_submodule_that_is_not_checked_out_is_a_doubt(repo, review):
    (repo.path / "lib").mkdir()
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        repo.git("commit", "-qm", "pin")
    assert "no verdict: the branch changes lib" in review("--base", "HEAD~", "echo ok").err


@pytest.mark.parametrize(
    ("name", "config", "args"),
    [
        ("logdiff.toml", "[[rule]]\npattern = 'mode (\\w+)'\n", []),
        ("pyproject.toml", "[tool.logdiff]\naccept = ['mode']\n", []),
        ("ci/rules.toml", "[[rule]]\npattern = 'mode'\naction = 'drop'\n", ["--config", "ci/rules.toml"]),
    ],
)
def test_what_the_branchs_config_hides_is_said(repo, review, name, config, args):
    repo.branch({"data": "lease a\nmode old\n", "pyproject.toml": ""}, {"data": "lease b\nmode new\n", name: config})
    done = review(*args, "--mask", r"lease (\w)", "cat data")
    assert done.returncode == 0
    assert [remark for remark in done.report["remarks"] if "hides" in remark] == [
        "The branch's config hides what the base's would show as changed, in new line 2: mode new"
    ]


def test_a_config_that_hides_nothing_new_gets_no_remark(repo, review):
    rule = "[[rule]]\npattern = 'lease (\\w+)'\n"
    repo.branch(
        {"data": "lease a\nup\n", "logdiff.toml": rule}, {"data": "lease b\ndown\n", "logdiff.toml": f"{rule}#"}
    )
    assert "hides" not in review("cat data").out
    repo.write({"logdiff.toml": f"fail-on = 'never'\n{rule}"})
    assert "this report would fail" in review("cat data").report["remarks"][-1]


def test_a_secret_that_only_the_branch_names_is_not_quoted(repo, review):
    rule = "[[rule]]\npattern = 'seat (\\w+)'\nplaceholder = '<SECRET>'\n"
    repo.branch({"data": "seat abcd\n"}, {"data": "seat wxyz\n", "logdiff.toml": rule})
    assert review("cat data").report["remarks"][-1].endswith("line 1: seat <SECRET>")


@pytest.mark.parametrize("more", [[], ["--reuse"]])
def test_a_set_up_that_fails_on_the_branch_alone_is_the_report(repo, review, more):
    repo.branch({"build": "#!/bin/sh\necho compiling\n", "main.c": "\n" * 20}, {})
    args = ["--keep-logs", "logs", *more, "--setup", "./build", "echo ok"]
    assert review(*args).returncode == 0
    repo.write({"build": "#!/bin/sh\necho compiling\necho 'main.c:12:5: error: no such type'\nexit 1\n"})
    done = review(*args)
    assert (done.returncode, done.found) == (1, ["main.c:12:5: error: no such type", "[exit status 1]"])
    assert "main.c:12:5" in done.report["changes"][0]["summary"]
    assert "set-up failed on the branch alone" in done.report["remarks"][0]
    assert "no such type" in (repo.path / "logs/new.log").read_text()
    (repo.path / "build").unlink()
    assert "not found" in str(review(*args).found)


def test_kept_logs_hold_no_secret_and_can_be_reused(repo, review, write):
    repo.branch({"data": "mode old\n"}, {"data": "mode new\n"})
    show = f"cat {write('secret', f'token {SECRET}')}; echo; cat data"
    for _ in range(2):
        done = review("--keep-logs", "logs", "--reuse", "--setup", show, show)
        assert done.found == ["mode new"]
    assert "reusing" in done.err
    kept = {path.name: path.read_text() for path in (repo.path / "logs").iterdir()}
    assert kept["new.log"] == "token <SECRET>\nmode new\n[exit status 0]\n"
    assert SECRET not in str(kept)


@pytest.mark.parametrize("command", [[f"{SECRET} x"], [SECRET, "x"], ["--setup", SECRET, "ls"]])
def test_a_command_that_is_not_found_is_named_without_its_secret(repo, review, command):
    repo.branch({}, {})
    done = review(*command)
    assert (done.returncode, "<SECRET>" in done.err, SECRET in done.err) == (2, True, False)


def test_a_kept_log_that_lacks_a_redacted_word_is_not_reused(repo, review):
    repo.branch({"data": "mounting secret=db-prod-creds\n"}, {"data": "mounting secret=db-test-creds\n"})
    assert [review("--keep-logs", "logs", "--reuse", "--max-runs", "1", "cat data").returncode for _ in "12"] == [1, 1]
