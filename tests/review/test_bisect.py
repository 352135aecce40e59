def test_bisect_finds_the_change_and_skips_what_cannot_be_judged(repo, tmp_path):
    good = repo.commit({"build": "#!/bin/sh\n", "run": "#!/bin/sh\necho mode old\n"})
    repo.commit({"build": "#!/bin/sh\nexit 1\n"})
    repo.commit({"build": "#!/bin/sh\nrm run\n"})
    repo.commit({"build": "#!/bin/sh\n"})
    culprit = repo.commit({"run": "#!/bin/sh\necho mode new\n"})
    repo.git("bisect", "start", repo.commit({}), good)
    review = ["review", "--base", good, "--setup", "./build", "--keep-logs", tmp_path / "logs", "--reuse", "./run"]
    assert f"{culprit} is the first bad commit" in repo.git("bisect", "run", "logdiff", *review)
    assert "git bisect skip" in repo.git("bisect", "log")


def test_a_broken_build_is_skipped(repo, review):
    repo.branch({"build": "#!/bin/sh\n"}, {"build": "#!/bin/sh\nexit 1\n"})
    repo.git("bisect", "start")
    assert review("--setup", "./build", "ls").returncode == 125
