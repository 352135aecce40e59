"""Loopback stand-ins for GitHub Actions and GitLab CI, with two items to a page."""

import json
import os
import re
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

TOKEN = "-".join(["test", "token", "42"])
NOW = datetime(2026, 6, 14, 12, tzinfo=UTC)
NOT_FOUND = 404, {}, {"message": "Not Found"}


def stamp(hours_ago=0):
    return f"{NOW - timedelta(hours=hours_ago):%Y-%m-%dT%H:%M:%SZ}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, data = self.server.respond(self.path, self.headers)
        body = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.server.posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.do_GET()

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.token = TOKEN
        self.requests, self.posted = [], []
        self.scripted = {}  # answers to give first, by the end of the path
        self.ids = count(1)
        self.runs, self.jobs, self.logs = {}, {}, {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [target for target, _ in self.requests]

    def respond(self, target, headers):
        self.requests.append((target, dict(headers)))
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        for end, answers in self.scripted.items():
            if answers and path.endswith(end):
                return answers.pop(0)
        return self.answer(path, query, headers)

    def page(self, path, query, items, key=None):
        page = int(query.get("page", 1))
        link = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        part = items[2 * page - 2 : 2 * page]
        return 200, {"Link": link} if items[2 * page :] else {}, {"total_count": len(items), key: part} if key else part


class Storage(Server):
    """The host that GitHub's signed links lead to."""

    def answer(self, path, query, headers):
        if "Authorization" in headers:
            return 403, {}, b"<Error><Code>AuthenticationFailed</Code></Error>"
        log = self.logs.get(int(path[1:]))
        return (200, {}, log.encode()) if log else (404, {}, b"<Error><Code>BlobNotFound</Code></Error>")


def links(names):
    return {f"{name}_url": f"https://example.com/{name}" for name in names.split()}


def user(login):
    unread = "avatar events followers following gists html organizations received_events repos starred subscriptions"
    given = {"login": login, "id": 1, "node_id": "U", "type": "User", "site_admin": False, "gravatar_id": None}
    return given | links(unread) | {"url": "https://example.com/user"}


def repository(owner):
    return {
        "id": sum(owner.encode()),
        "node_id": "R",
        "name": "shop",
        "full_name": f"{owner}/shop",
        "owner": user(owner),
        "default_branch": "main",
        "url": "https://example.com/shop",
        **links(
            "archive assignees blobs branches clone collaborators comments commits compare contents contributors "
            "deployments downloads events forks git git_commits git_refs git_tags hooks html issue_comment "
            "issue_events issues keys labels languages merges milestones mirror notifications pulls releases ssh "
            "stargazers statuses subscribers subscription svn tags teams trees"
        ),
        **dict.fromkeys(["description", "homepage", "language", "license"]),
        **dict.fromkeys(["private", "fork", "archived", "disabled"], False),
        **{f"has_{part}": False for part in ("issues", "projects", "wiki", "pages", "discussions", "downloads")},
        **{f"{part}_count": 0 for part in ("forks", "open_issues", "stargazers", "watchers", "network", "subscribers")},
        **dict.fromkeys(["forks", "open_issues", "watchers", "size"], 0),
        **dict.fromkeys(["created_at", "updated_at", "pushed_at"], stamp()),
    }


def pull_request(owner, branch, sha, base, into="acme"):
    def end(owner, ref):
        return {"label": f"{owner}:{ref}", "ref": ref, "sha": sha, "repo": repository(owner), "user": user(owner)}

    relations = ["comments", "commits", "statuses", "html", "issue", "review_comments", "review_comment", "self"]
    return {
        "head": end(owner, branch),
        "base": end(into, base),
        "id": 7,
        "number": 7,
        "node_id": "P",
        "title": "Fix",
        "state": "open",
        "locked": False,
        "labels": [],
        "author_association": "NONE",
        "url": "https://example.com/7",
        "created_at": stamp(),
        "updated_at": stamp(),
        **links("comments commits diff html issue patch review_comment review_comments statuses"),
        **dict.fromkeys(["assignee", "body", "closed_at", "merge_commit_sha", "merged_at", "milestone", "user"]),
        "auto_merge": None,
        "_links": {name: {"href": "https://example.com/7"} for name in relations},
    }


class GitHub(Server):
    """Enterprise Server's form. It lists runs in an order that is neither by time nor by id."""

    def __init__(self, storage):
        super().__init__()
        self.storage, self.logs, self.pulls = storage, storage.logs, []
        self.api, self.site = f"{self.url}/api/v3", f"{self.url}/acme/shop"

    def run(self, hours_ago, conclusion="success", branch="main", event="push", owner="acme", base=None, into="acme"):
        number = next(self.ids)
        url, sha = f"{self.site}/actions/runs/{number}", f"{number:07}" + "a" * 33
        pulls = [pull_request(owner, branch, sha, base, into)] if base else []
        self.pulls += pulls if into == "acme" else []
        self.runs[number] = {
            "id": number,
            "html_url": url,
            "url": url,
            "workflow_id": 9,
            "event": event,
            "head_branch": branch,
            "status": "completed" if conclusion else "in_progress",
            "conclusion": conclusion,
            "head_sha": sha,
            "repository": repository("acme"),
            "head_repository": repository(owner),
            "head_commit": None,
            "pull_requests": pulls if owner == "acme" else [],
            "created_at": stamp(hours_ago),
            "updated_at": stamp(),
            "node_id": "W",
            "run_number": number,
            "display_title": "Fix",
            "path": "ci.yml",
            **links("jobs logs check_suite cancel rerun artifacts workflow"),
        }
        return url

    def job(self, run_url, log, conclusion="success", name="test", attempt=1):
        """A log of None has expired."""
        number, run = next(self.ids), self.runs[int(run_url.rpartition("/")[2])]
        url = f"{run_url}/job/{number}"
        self.logs[number] = log
        self.jobs[number] = {
            "id": number,
            "run_id": run["id"],
            "run_attempt": attempt,
            "name": name,
            "html_url": url,
            "url": url,
            "status": "completed" if conclusion else "in_progress",
            "conclusion": conclusion,
            "node_id": "J",
            "head_sha": run["head_sha"],
            "head_branch": run["head_branch"],
            "workflow_name": "CI",
            "labels": [],
            **dict.fromkeys(["created_at", "started_at", "completed_at"], run["created_at"]),
            **dict.fromkeys(["runner_id", "runner_name", "runner_group_id", "runner_group_name"]),
            **links("run check_run"),
        }
        return url

    def passed(self, hours_ago, log=None, **run):
        url = self.run(hours_ago, **run)
        self.job(url, log or self.log())
        return url

    def failed(self, log=None, **run):
        log = log or self.log("ERROR cart total is wrong", failed=True)
        return self.job(self.run(0, "failure", **run), log, "failure")

    @staticmethod
    def log(*lines, failed=False, preamble=(), checkout=()):
        lines = [
            *("Current runner version: '2.330.0'", *preamble, "Complete job name: test"),
            *("##[group]Run actions/checkout@v4", "##[endgroup]", "Syncing repository", *checkout, "Checking out"),
            *("##[group]Run make test", "##[endgroup]", "collecting tests", *lines, "tests finished"),
            *["##[error]Process completed with exit code 1."] * failed,
            *("Post job cleanup.", "Cleaning up orphan processes"),
        ]
        return "\ufeff" + "".join(f"2026-06-14T12:00:00.{n:07}Z {line}\n" for n, line in enumerate(lines))

    def answer(self, path, query, headers):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        match [int(part) if part.isdecimal() else part for part in path.split("/")[1:]]:
            case ["api", "v3", "repos", "acme", "shop", *route]:
                return self.route(route, path, query)
        return NOT_FOUND

    def route(self, route, path, query):
        match route:
            case []:
                return 200, {}, repository("acme")
            case ["pulls"]:
                return self.page(path, query, [pull for pull in self.pulls if pull["head"]["label"] == query["head"]])
            case ["actions", "workflows", 9, "runs"]:
                start, end = query["created"].split("..")
                runs = [
                    run
                    for run in self.runs.values()
                    if (run["head_branch"], run["conclusion"]) == (query["branch"], query["status"])
                    and start <= run["created_at"] <= end
                ]
                return self.page(path, query, runs[1::2] + runs[::2], "workflow_runs")
            case ["actions", "runs", run, *attempt, "jobs"] if run in self.runs:
                jobs = [job for job in self.jobs.values() if job["run_id"] == run]
                wanted = attempt[1] if attempt else max((job["run_attempt"] for job in jobs), default=1)
                return self.page(path, query, [job for job in jobs if job["run_attempt"] == wanted], "jobs")
            case ["actions", "runs", run] | ["actions", "runs", run, "attempts", _] if run in self.runs:
                return 200, {}, self.runs[run]
            case ["actions", "jobs", job] if job in self.jobs:
                return 200, {}, self.jobs[job]
            case ["actions", "jobs", job, "logs"] if self.logs[job] is None:
                return 410, {}, {"message": "Server Error"}
            case ["actions", "jobs", job, "logs"]:
                return 302, {"Location": f"{self.storage.url}/{job}?sig=signature"}, b""
        return NOT_FOUND


class GitLab(Server):
    """An instance under a path, with a project in a subgroup. Add pipelines in the order of time."""

    def __init__(self):
        super().__init__()
        self.api, self.site = f"{self.url}/lab/api/v4", f"{self.url}/lab/acme/web/shop"
        self.bridges, self.merge_requests = [], []

    def run(self, status="success", ref="main", parent=None, trigger=None):
        number = next(self.ids)
        self.runs[number] = run = {
            "id": number,
            "project_id": 5,
            "ref": ref,
            "sha": f"{number:07}" + "a" * 33,
            "status": status,
            "source": "push",
            "created_at": stamp(1000 - number),
            "web_url": f"{self.site}/-/pipelines/{number}",
        }
        if parent:
            above = self.runs[int(parent.rpartition("/")[2])]
            run.update(source="parent_pipeline", ref=above["ref"], sha=above["sha"])
            self.bridges.append({"name": trigger, "pipeline": above, "downstream_pipeline": run})
        return run["web_url"]

    def job(self, run_url, log, status="success", name="test", **more):
        number, run = next(self.ids), self.runs[int(run_url.rpartition("/")[2])]
        url = f"{self.site}/-/jobs/{number}"
        self.logs[number] = log
        self.jobs[number] = {"id": number, "name": name, "status": status, "pipeline": run, "web_url": url} | more
        return url

    def passed(self, log=None, **run):
        url = self.run(**run)
        self.job(url, self.log() if log is None else log)
        return url

    def failed(self, log=None, **run):
        return self.job(self.run("failed", **run), log or self.log("ERROR cart total is wrong", failed=True), "failed")

    @staticmethod
    def log(*lines, failed=False, checkout=(), reached=True):
        steps = {"get_sources": ["Getting source from Git repository", *checkout, "Skipping Git submodules setup"]}
        steps |= (
            {"step_script": ["Executing the job script", "$ make test", *lines, "tests finished"]} if reached else {}
        )
        steps |= {"cleanup_file_variables": ["Cleaning up project directory"]}
        text = "\x1b[0KRunning with gitlab-runner\x1b[0;m\n"
        for name, body in steps.items():
            text += f"section_start:1:{name}\r\x1b[0K" + "\n".join(body) + f"\nsection_end:2:{name}\r\x1b[0K"
        return text + ("\x1b[31;1mERROR: Job failed: exit code 1\n" if failed else "\x1b[32;1mJob succeeded\n")

    def answer(self, path, query, headers):
        if headers["PRIVATE-TOKEN"] != TOKEN:
            return 401, {}, {"message": "401 Unauthorized"}
        if not (inside := re.fullmatch("/lab/api/v4/projects/acme%2Fweb%2Fshop(.*)", path)):
            return NOT_FOUND
        match [int(part) if part.isdecimal() else part for part in inside[1].split("/")[1:]]:
            case []:
                return 200, {}, {"id": 5, "default_branch": "main"}
            case ["merge_requests"]:
                found = [item for item in self.merge_requests if item["source_branch"] == query["source_branch"]]
                return self.page(path, query, found)
            case ["merge_requests", number] if number <= len(self.merge_requests):
                return 200, {}, self.merge_requests[number - 1]
            case ["pipelines"]:
                return self.page(path, query, [run for run in self.runs.values() if self.is_listed(run, query)][::-1])
            case ["pipelines", run] if run in self.runs:
                return 200, {}, self.runs[run]
            case ["pipelines", run, kind]:
                items = self.bridges if kind == "bridges" else self.jobs.values()
                return self.page(path, query, [item for item in items if item["pipeline"]["id"] == run])
            case ["jobs", job] if job in self.jobs:
                return 200, {}, self.jobs[job]
            case ["jobs", job, "trace"]:
                return 200, {}, self.logs[job].encode()
        return NOT_FOUND

    def is_listed(self, run, query):
        """A branch's list also holds the pipelines of merge requests from it."""
        request = re.fullmatch(r"refs/merge-requests/(\d+)/head", run["ref"])
        seen = run | ({"ref": self.merge_requests[int(request[1]) - 1]["source_branch"]} if request else {})
        wanted = all(seen[key] == query[key] for key in ("ref", "status", "sha") if key in query)
        return wanted and run["source"] != "parent_pipeline"


@pytest.fixture(autouse=True)
def cache(tmp_path, write, monkeypatch, _clean_surroundings):
    """No test sees the cache, the proxy or the gh of whoever runs it."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("GH_")]:
        monkeypatch.delenv(name)
    write("bin/gh", "#!/bin/sh\nexit 4\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/logdiff/ci"


@pytest.fixture
def github(monkeypatch, cache):
    with Storage() as storage, GitHub(storage) as server:
        monkeypatch.setenv("GITHUB_API_URL", server.api)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        yield server


@pytest.fixture
def gitlab(monkeypatch, cache):
    with GitLab() as server:
        monkeypatch.setenv("CI_API_V4_URL", server.api)
        monkeypatch.setenv("GITLAB_TOKEN", TOKEN)
        yield server


@pytest.fixture
def ci(cli):
    """`found` has the new text of each change, in order, and `runs` the passing runs that the report names."""

    def run(*args, **options):
        done = cli("ci", "--format", "json", *args, **options)
        if done.out:
            done.report = json.loads(done.out)
            done.found = ["\n".join(change["new_text"]) for change in done.report["changes"]]
            done.runs = re.findall(r"http\S+", " ".join(done.report["remarks"]))
        return done

    return run


@pytest.fixture
def refusal(ci):
    """The one line of a command that ends in trouble."""

    def run(*args, **options):
        done = ci(*args, **options)
        assert (done.returncode, done.out, done.err.count("\n")) == (2, "", 1), done.err
        return done.err

    return run
