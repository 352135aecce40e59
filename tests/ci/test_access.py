"""Where the token comes from, and where it goes. The public sites' addresses are only worked out, never called."""

import pytest

from logdiff.ci.access import api_url, site_of
from logdiff.ci.address import Address, read_address
from logdiff.errors import LogdiffError

ON_GITHUB, ON_GITLAB = "https://github.com/a/b/actions/runs/1", "https://gitlab.com/a/b/-/jobs/1"


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://www.GitHub.com/a/b.c/actions/runs/1/", Address("github", "github.com", "a/b.c", run=1)),
        ("https://h/a/b/actions/runs/1/job/2?pr=3#step:4:5", Address("github", "h", "a/b", run=1, job=2)),
        ("https://h/a/b/actions/runs/1/attempts/2", Address("github", "h", "a/b", run=1, attempt=2)),
        ("https://h/a/b/runs/2?check_suite_focus=true", Address("github", "h", "a/b", job=2)),
        ("https://h/a/b/pull/7/checks?check_run_id=2", Address("github", "h", "a/b", job=2)),
        ("https://h:8443/a/b/c/-/jobs/2#L10", Address("gitlab", "h:8443", "a/b/c", job=2)),
        ("https://h/a/b/-/pipelines/1/failures", Address("gitlab", "h", "a/b", run=1)),
    ],
)
def test_addresses(url, address):
    assert read_address(url) == address


@pytest.mark.parametrize(
    "url", ["", "a.log", "https://h/a/b/pull/7", "https://h/a/../actions/runs/1", "https://me:word@h/a/b/-/jobs/1"]
)
def test_what_is_no_address(url):
    with pytest.raises(LogdiffError, match="web address of a job or a run"):
        read_address(url)


def test_the_public_sites_need_no_setting():
    assert api_url(read_address(ON_GITHUB), None) == "https://api.github.com"
    assert api_url(read_address(ON_GITLAB), None) == "https://gitlab.com/api/v4"
    assert site_of("https://api.github.com") == "github.com"


def test_a_token_of_another_server_does_not_go_to_a_public_site(monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", "https://git.example.com/api/v3")
    assert api_url(read_address(ON_GITHUB), None) == "https://git.example.com/api/v3"
    monkeypatch.setenv("GITLAB_HOST", "git.example.com")
    with pytest.raises(LogdiffError, match=r"no token goes to gitlab\.com"):
        api_url(read_address(ON_GITLAB), None)


def test_a_pasted_host_is_never_called(github, gitlab, ci, refusal, monkeypatch):
    github.passed(1)
    job = github.failed()
    assert "another site's" in refusal(job.replace(github.url, gitlab.url))
    monkeypatch.delenv("GITHUB_API_URL")
    monkeypatch.delenv("CI_API_V4_URL")
    github.requests.clear()
    assert "set GITHUB_API_URL" in refusal(job)
    assert "set CI_API_V4_URL" in refusal(gitlab.failed())
    assert github.requests == gitlab.requests == []
    assert ci(job, "--api-url", github.api).returncode == 1


def test_the_host_of_the_logs_gets_no_token(github, ci):
    github.passed(1)
    assert ci(github.failed()).returncode == 1
    assert len(github.storage.requests) == 2
    assert github.token not in str(github.storage.requests)


def test_gitlabs_token_does_not_follow_a_redirect_either(github, gitlab, ci):
    gitlab.passed()
    github.storage.logs[1] = gitlab.log("ERROR stored elsewhere", failed=True)
    gitlab.scripted["/trace"] = [(302, {"Location": f"{github.storage.url}/1"}, b"")]
    assert "stored elsewhere" in ci(gitlab.failed()).found[0]
    assert gitlab.token not in str(github.storage.requests)


def test_a_renamed_repository_keeps_the_token(github, ci):
    github.passed(1)
    github.scripted["/logs"] = [(301, {"Location": "/api/v3/repos/acme/shop/actions/jobs/4/logs"}, b"")]
    assert "cart total" in ci(github.failed()).found[0]


@pytest.mark.parametrize("answer", [(403, {}, b"bad sig=signature"), (200, {"Content-Length": 999}, b"half a log")])
def test_a_failed_download_is_neither_quoted_nor_kept(answer, github, refusal, cache):
    github.storage.scripted[""] = [answer]
    line = refusal(github.failed())
    assert "the download" in line
    assert "signature" not in line
    assert not cache.exists()


def test_gh_supplies_the_token_of_the_apis_host(github, ci, refusal, write, monkeypatch):
    github.passed(1)
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "GITHUB_TOKEN is not set" in refusal(job := github.failed())
    host = github.url.removeprefix("http://")
    write("bin/gh", f'#!/bin/sh\ntest "$*" = "auth token --hostname={host}" && echo {github.token}\n')
    assert ci(job).returncode == 1
