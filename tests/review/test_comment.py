import os

import pytest

MARKER = "<!-- logdiff: report -->"


@pytest.fixture
def comment(cli):
    return lambda text, *args, **options: cli("comment", "-", *args, stdin=text.encode(), **options)


@pytest.fixture(params=["github", "gitlab"])
def service(request):
    return request.getfixturevalue(request.param)


def test_only_our_own_comment_is_updated_on_whatever_page(service, comment):
    def chatter():
        service.add("someone", f"{MARKER}\nquoted")
        service.add(service.login, f"another tool's log holds {MARKER}")
        service.add(service.login, "<!-- logdiff: report 2 -->\nanother report")

    chatter()
    assert "Posted" in comment("first").err
    chatter()
    others = [dict(each) for each in service.comments if each["id"] != 4]
    assert "Updated" in comment("second ✓\n").err
    assert "up to date" in comment("second ✓\n").err
    assert service.comments.pop(3)["body"] == f"{MARKER}\nsecond ✓"
    assert (service.comments, len(service.writes)) == (others, 2)


def test_keys_and_update_only(service, comment):
    assert (comment("clean", "--update-only").returncode, service.comments) == (0, [])
    comment("one", "--key", "linux")
    comment("two", "--key", "mac")
    comment("clean", "--key", "linux", "--update-only")
    assert [each["body"].split("\n")[1] for each in service.comments] == ["clean", "two"]


@pytest.mark.parametrize(
    ("login", "args"), [("someone", []), ("shop[bot]", []), ("shop[bot]", ["--author", "shop[bot]"])]
)
def test_a_users_or_an_apps_token(github, comment, write, login, args):
    github.login = login
    github.add("github-actions[bot]", MARKER)
    env = {"NETRC": str(write("netrc", "default login a password b\n"))}
    assert [comment(text, *args, env=env).returncode for text in ("first", "second")] == [0, 0]
    assert [each["body"] for each in github.comments] == [MARKER, f"{MARKER}\nsecond"]


def test_a_workflows_token_needs_no_graphql(github, comment):
    github.add(github.login, MARKER)
    github.scripted["POST"] = [(403, {}, {})]
    assert "Updated" in comment("text").err


def test_rate_limits_are_waited_out(service, comment):
    service.scripted["GET"] = [(502, {}, {})]
    service.scripted["POST"] = [
        (429, {"Retry-After": 0}, {}),
        (403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 1}, {}),
    ]
    assert (comment("text").returncode, len(service.comments)) == (0, 1)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(429, {"Retry-After": 0}, {})] * 4, "rate limit is used up"),
        ([(403, {"Retry-After": 3000}, {})], "try again in 3000 seconds"),
        ([(403, {}, {"message": "Forbidden"})], "the token needs"),
        ([(502, {}, {})], "502"),
        ([(200, {}, "a login page")], "check that address"),
    ],
)
def test_a_refusal_is_status_2(service, comment, answers, message):
    service.scripted["POST"] = list(answers)
    done = comment("text")
    assert (done.returncode, service.comments) == (2, [])
    assert message in done.err.splitlines()[-1]


def test_a_redirect_that_drops_the_post_is_no_success(service, comment):
    service.scripted["POST"] = [(301, {"Location": "?moved"}, {})]
    assert "has moved" in comment("text").err


def test_a_forks_read_only_token_is_no_failure(github, comment, event):
    event(pull_request={"number": 7, "head": {"repo": {"full_name": "visitor/shop"}}})
    github.scripted["POST"] = [(403, {}, {"message": "Resource not accessible by integration"})]
    done = comment("text")
    assert (done.returncode, "read-only token" in done.err) == (0, True)


def test_a_workflow_run_finds_its_pull_request_by_commit(github, comment, event):
    event(workflow_run={"head_sha": "abc", "head_branch": "a&b", "head_repository": {"owner": {"login": "visitor"}}})
    github.pulls = [{"number": 6, "head": {"label": "visitor:a&b", "sha": "def"}}]
    assert "no open pull request" in comment("text").err
    github.pulls.append({"number": 7, "head": {"label": "visitor:a&b", "sha": "abc"}})
    assert "Posted a comment on acme/shop#7" in comment("text").err


@pytest.mark.parametrize("way", ["redirect", "next page"])
def test_the_token_goes_to_no_other_address(service, new_service, comment, way):
    other = new_service()
    answers = {
        "redirect": (307, {"Location": f"{other.url}/api"}, {}),
        "next page": (200, {"Link": f'<{other.url}/api>; rel="next"'}, []),
    }
    service.scripted["GET"] = [answers[way]]
    done = comment("text", "--author", service.login)
    assert (done.returncode, other.requests, "was not sent there" in done.err) == (2, [], True)


def test_the_token_is_never_printed(github, comment):
    token = os.environ["GITHUB_TOKEN"]
    github.scripted["GET"] = [(401, {}, {"message": f"{token} has expired"})]
    for done in (comment("text"), comment("text", env={"GITHUB_TOKEN": f"{token}\nmore"})):
        assert (done.returncode, token in done.err) == (2, False)


@pytest.mark.parametrize(
    ("text", "args", "env", "advice"),
    [
        ("text", [], {"GITHUB_TOKEN": ""}, "GITHUB_TOKEN is not set"),
        ("text", [], {"GITHUB_API_URL": ""}, "--api-url"),
        ("text", [], {"GITHUB_EVENT_PATH": ""}, "--number"),
        ("text", ["--repo", "shop"], {}, "OWNER/NAME"),
        ("text", ["--key", "a-->"], {}, "--key"),
        ("\n", [], {}, "empty"),
        pytest.param("x" * 70_000, [], {}, "a comment holds 65,536", id="long"),
    ],
)
def test_bad_input_sends_nothing(github, comment, text, args, env, advice):
    done = comment(text, *args, env=env)
    assert (done.returncode, github.requests, done.err.count("\n"), advice in done.err) == (2, [], 1, True)
