import os
import signal
import subprocess

import pytest


@pytest.fixture
def branch(repo):
    repo.branch({"run": "#!/bin/sh\ncat data\n", "data": "mode old\n", ".gitignore": "build\n"}, {"data": "mode new\n"})


def test_uncommitted_work_counts_and_the_repository_is_untouched(repo, branch, review, temp):
    repo.write({"data": "stashed\n"})
    repo.git("stash")
    repo.commit({"deleted.txt": "deleted\n"})
    (repo.path / "deleted.txt").unlink()
    repo.write({"staged.txt": "staged\n"})
    repo.git("add", "staged.txt")
    repo.write({"data": "mode edited\n", "untracked.txt": "untracked\n", "build/ignored.txt": "ignored\n"})
    os.utime(repo.path / "run", (1, 1))  # `git status` would now rewrite the index
    before = repo.state()
    done = review("cat data *.txt build/* 2>/dev/null; rm data; git add -A; git stash -q; git tag mine")
    assert done.found == ["mode edited", "staged", "untracked"]
    assert repo.state() == before
    assert not list(temp.iterdir())


def test_a_git_hooks_variables_do_not_lead_back(repo, branch, review):
    before = repo.state()
    env = {"GIT_DIR": str(repo.path / ".git"), "GIT_INDEX_FILE": str(repo.path / ".git/index")}
    assert review("./run; git rm -qf run", env=env).found == ["mode new"]
    assert repo.state() == before


def test_the_base_is_where_the_branch_left(repo, branch, review):
    repo.git("checkout", "-q", "main")
    repo.commit({"data": "mode new\n", "more": ""})
    repo.git("checkout", "-q", "topic")
    assert review("./run").found == ["mode new"]


def test_each_copy_is_fresh_and_its_path_is_noise(repo, branch, review):
    repo.git("tag", "v1", "main")
    done = review("--setup", "mkdir build && echo $$", "pwd; ls build; git describe --tags --abbrev=0; git ls-files")
    assert (done.returncode, done.report["learned"], done.report["new"]["lines"]) == (0, [], 6)
    assert [line[:5] for line in done.err.splitlines() if line.endswith("running")] == ["[1/3]", "[2/3]", "[3/3]"]


def test_the_exit_status_is_compared(repo, review):
    repo.branch({"run": "#!/bin/sh\n"}, {"run": "#!/bin/sh\nexit 3\n"})
    assert review("./run").found == ["[exit status 3]"]


def test_from_a_subfolder_of_a_linked_worktree(repo, review, tmp_path):
    repo.branch({"a b/data": "mode old\n", "top": "top\n"}, {"a b/data": "mode new\n"})
    repo.git("worktree", "add", "--detach", tmp_path / "other tree")
    assert review("cat", "data", "../top", cwd=tmp_path / "other tree/a b").found == ["mode new"]


def test_submodules_are_at_each_sides_commit(repo, new_repo, review):
    library = new_repo("library")
    library.commit({"lib.sh": "echo lib.sh:1 mode old\n"})
    repo.git("submodule", "add", library.path, "lib")
    repo.branch({}, {})
    repo.write({"lib/lib.sh": "echo lib.sh:1 mode edited\n"})
    before = repo.state()
    [change] = review("sh", "lib/lib.sh").report["changes"]
    assert change["edits"] == [{"old": "old", "new": "edited", "path": ""}]
    assert change["place"] == {"path": "lib/lib.sh", "line": 1, "url": "", "touched": True}
    assert repo.state() == before
    repo.git("-C", "lib", "commit", "-qam", "change")
    repo.commit({})
    assert review("sh", "lib/lib.sh").found == ["lib.sh:N mode edited"]
    repo.git("submodule", "deinit", "-f", "lib")
    assert "not checked out" in review("--allow", "dependencies", "ls").report["remarks"][-1]


def test_a_submodule_that_lacks_the_bases_commit(repo, new_repo, review):
    new_repo("shop/lib").commit({"file": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "pin")
    done = review("ls")
    assert (done.returncode, f"fetch origin {'1' * 40}" in done.err) == (2, True)


def test_a_folder_that_became_a_link_is_not_written_through(repo, review, tmp_path):
    repo.branch({"assets/deep/data": "mode old\n"}, {})
    (repo.path / "assets").rename(tmp_path / "assets")
    (repo.path / "assets").symlink_to(tmp_path / "assets")
    (tmp_path / "assets/deep/data").write_text("mode new\n")
    assert review("cat assets/deep/data").found == ["mode new"]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)])
def test_a_signal_stops_the_command_and_removes_the_copies(repo, branch, temp, tmp_path, number, status):
    before = repo.state()
    os.mkfifo(tmp_path / "pipe")
    command = f"mkdir -p locked/in; chmod 500 locked; exec >{tmp_path}/pipe; sleep 100 & echo ready; wait"
    with (
        subprocess.Popen(["logdiff", "review", "--base", "main", command]) as process,
        open(tmp_path / "pipe") as pipe,
    ):
        assert pipe.readline() == "ready\n"
        process.send_signal(number)
        assert pipe.read() == ""  # the pipe ends once the command and its child have gone
        assert process.wait() == status
    assert not list(temp.iterdir())
    assert repo.state() == before


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["echo broken; exit 4"], "both sides failed, with exit status 4"),
        (["true"], "--allow silence"),
        (["no-such-program", "x"], "cannot start"),
        (["no-such-program | x; exit 127"], "cannot start"),
        (["--timeout", "1", "echo waiting; sleep 100"], "raise --timeout"),
        (["--setup", "exit 5", "./run"], "--setup failed with exit status 5"),
        (["--base", "nope", "./run"], "does not know 'nope'"),
        (["--base=--all", "./run"], "does not know"),
        (["--reuse", "./run"], "--keep-logs"),
        (["--copy", "..", "./run"], "inside the working tree"),
        (["-o", "absent/report", "./run"], "a folder that exists"),
        (["--before-after", "./run"], "--format markdown"),
    ],
)
def test_trouble_says_what_to_do(branch, review, temp, args, advice):
    done = review(*args)
    assert (done.returncode, done.out) == (2, "")
    assert advice in done.err.splitlines()[-1]
    assert not list(temp.iterdir())


def test_a_command_that_timed_out_may_clean_up_and_its_log_is_kept(repo, branch, review):
    done = review("--timeout", "2", "--keep-logs", "logs", "trap 'echo cleaned; exit' TERM; sleep 100 & wait")
    assert "| cleaned" in done.err
    assert (repo.path / "logs/base-1.log").read_text().startswith("cleaned\n")


def test_failing_alike_and_silence_can_be_allowed(branch, review):
    assert review("--allow", "failure", "echo broken; exit 4").returncode == 0
    assert review("--allow", "silence", "true").returncode == 0
    assert review("./run; exit 4").report["remarks"] == ["Both sides failed, with exit status 4."]


def test_a_failures_last_lines_are_shown_without_secrets_or_commands(branch, review, write):
    secret = "ghp_" + "a1B2" * 9
    log = write("failure", f"token {secret}\n##[error]oops\n")
    done = review("--setup", f"cat {log}; false", "./run", env={"GITHUB_ACTIONS": "true"})
    assert "| token <SECRET>\n  | ## [error]oops" in done.err


def test_a_script_that_only_one_side_has(repo, branch, review):
    repo.write({"tools/show": "#!/bin/sh\ncat data build/input\n", "build/input": "input\n"})
    assert "if the branch adds it, give it to the base with --copy" in review("tools/show").err
    assert review("--copy", "tools/show", "--copy", "build", "tools/show").found == ["mode new"]
    (repo.path / "run").unlink()
    assert "working tree: the command cannot start" in review("./run").err


def test_shallow_and_partial_clones(repo, branch, review, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--depth=1", "--no-single-branch", repo.path.as_uri(), tmp_path / "shallow")
    assert "try --base origin/main" in review("./run", cwd=tmp_path / "shallow").err
    assert "git fetch --unshallow" in review("--base", "origin/main", "./run", cwd=tmp_path / "shallow").err
    repo.git("clone", "--filter=blob:none", repo.path.as_uri(), tmp_path / "partial")
    assert review("--base", "origin/main", "./run", cwd=tmp_path / "partial").found == ["mode new"]


def test_outside_a_repository_and_before_the_first_commit(review, temp):
    assert "in a Git working tree" in review("ls", cwd=temp).err
    assert "no commit yet" in review("ls").err


def test_kept_base_runs_are_reused_only_for_the_same_commit_and_command(repo, branch, review, cli, tmp_path):
    def runs(*args):
        (tmp_path / "count").write_text("")
        done = review("--keep-logs", "logs", "--reuse", *args, f"echo >>{tmp_path}/count; pwd; ls; ./run")
        assert done.found == ["mode new"]
        return len((tmp_path / "count").read_text())

    assert [runs(), runs(), runs("--base-runs", "4")] == [6, 3, 4]
    assert "1 change" in cli("logs/base-1.log", "logs/new.log").out
    (repo.path / "logs/base-1.log").write_text("mode new\n")
    assert [runs(), runs("--setup", "true")] == [4, 6]
    repo.git("checkout", "-q", "main")
    repo.git("commit", "--allow-empty", "-m", "later")
    repo.git("rebase", "main", "topic")
    assert runs("--setup", "true") == 6
