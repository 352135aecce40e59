import os

import pytest

from logdiff.ci import cache as stored


def test_a_log_is_downloaded_once(github, ci):
    github.passed(1)
    first = ci(job := github.failed(github.log("ERROR wrong", failed=True, checkout=["fetched 12 objects"])))
    assert ci(job).report == first.report
    assert ci(job, "--mask", "(wrong)").returncode == 1
    assert len(github.storage.requests) == 2


@pytest.mark.parametrize("options", [[], ["--disable", "secrets"]])
def test_no_secret_is_stored(options, github, ci, cache, write):
    secret = "ghp" + "_" + "aB3dE6gH9" * 4
    write("logdiff.toml", "[[rule]]\npattern = 'voucher (\\w+)'\nplaceholder = '<SECRET>'\n")
    github.passed(1)
    ci(github.failed(github.log(f"ERROR refused {secret}", "voucher plum", failed=True)), *options)
    text = "".join(path.read_text() for path in cache.iterdir())
    assert "ERROR refused" in text
    assert [word for word in (secret, "plum", github.token) if word in text] == []
    assert cache.stat().st_mode & 0o077 == 0


def test_a_damaged_or_unusable_cache_changes_nothing(github, ci, cache, write):
    github.passed(1)
    first = ci(job := github.failed())
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:50])
    assert ci(job).report == first.report
    assert ci(job, env={"XDG_CACHE_HOME": str(write("a-file", ""))}).report == first.report


def test_what_was_used_longest_ago_goes_first(cache, monkeypatch):
    monkeypatch.setattr(stored, "MAX_BYTES", 250)
    for key in "ab":
        stored.store(key, key * 100)
    for path in cache.iterdir():
        os.utime(path, (0, 0))
    stored.load("a")
    stored.store("c", "c" * 100)
    stored.store("d", "d" * 300)
    assert [key for key in "abcd" if stored.load(key)] == ["a", "c"]
