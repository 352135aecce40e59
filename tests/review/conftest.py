import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

TOKEN = "-".join(["test", "token", "42"])


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *args, stdin=""):
        done = subprocess.run(["git", *args], cwd=self.path, input=stdin, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def write(self, files):
        for name, text in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            path.chmod(0o755 if text.startswith("#!") else 0o644)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self.git("rev-parse", "HEAD")

    def branch(self, base, change):
        self.commit(base)
        self.git("checkout", "-q", "-b", "topic")
        return self.commit(change)

    def state(self):
        """Every file, Git's own included. Git touches an object whenever it would have written the same one."""
        return {
            path: path.is_file() and (path.read_bytes(), "objects" in path.parts or path.stat().st_mtime_ns)
            for path in self.path.rglob("*")
        }


@pytest.fixture
def temp(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    return tmp_path / "temp"


@pytest.fixture
def new_repo(tmp_path, write, monkeypatch, _clean_surroundings):
    settings = '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write("gitconfig", settings)))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return lambda name: Repo(tmp_path / name)


@pytest.fixture
def repo(new_repo, temp, monkeypatch):
    repo = new_repo("shop")
    monkeypatch.chdir(repo.path)
    return repo


@pytest.fixture
def review(cli, repo):
    """Runs review against main. `found` has the new text of each change, or the old text if there is none."""

    def run(*args, **options):
        done = cli("review", "--base", "main", "--format", "json", *args, **options)
        done.report = json.loads(done.out) if done.out else None
        done.found = done.report and [line for c in done.report["changes"] for line in c["new_text"] or c["old_text"]]
        return done

    return run


class Service(ThreadingHTTPServer):
    """The documented comment APIs of GitHub Enterprise (/api/v3) and GitLab (/api/v4), with two items to a page."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.login = "github-actions[bot]"
        self.comments = []
        self.pulls = []
        self.requests = []
        self.scripted = {}  # answers to give first, by method

    def add(self, author, body, **more):
        comment = {"id": len(self.comments) + 1, "user": {"login": author}, "author": {"username": author}}
        self.comments.append(comment | {"body": body} | more)
        return self.comments[-1]

    @property
    def writes(self):
        return [method for method, target in self.requests if method != "GET" and target != "/api/graphql"]

    def answer(self, method, target, headers, body):
        self.requests.append((method, target))
        if self.scripted.get(method):
            return self.scripted[method].pop(0)
        path, query = urlsplit(target).path, parse_qs(urlsplit(target).query)
        gitlab = path.startswith("/api/v4/")
        if (headers["PRIVATE-TOKEN"] != TOKEN) if gitlab else (headers["Authorization"] != f"Bearer {TOKEN}"):
            return 401, {}, {"message": "Bad credentials"}
        if path in ("/api/v3/user", "/api/v4/user"):
            if self.login.endswith("[bot]"):
                return 403, {}, {"message": "Resource not accessible by integration"}
            return 200, {}, {"login": self.login, "username": self.login}
        if (method, path) == ("POST", "/api/graphql") and "viewer" in body["query"]:
            return 200, {}, {"data": {"viewer": {"login": self.login}}}
        if path == "/api/v3/repos/acme/shop/pulls":
            return 200, {}, [pull for pull in self.pulls if [pull["head"]["label"]] == query["head"]]
        notes = "/api/v4/projects/acme%2Fshop/merge_requests/7/notes"
        if path in (notes, "/api/v3/repos/acme/shop/issues/7/comments"):
            if method == "POST":
                return 201, {}, self.add(self.login, body["body"])
            page = int(query.get("page", [1])[0])
            more = {"Link": f'<{self.url}{path}?page={page + 1}>; rel="next"'} if len(self.comments) > 2 * page else {}
            return 200, more, self.comments[:: -1 if gitlab else 1][2 * page - 2 : 2 * page]
        parent, _, number = path.rpartition("/")
        if (method, parent) in (("PUT", notes), ("PATCH", "/api/v3/repos/acme/shop/issues/comments")):
            self.comments[int(number) - 1].update(body)
            return 200, {}, self.comments[int(number) - 1]
        return 404, {}, {"message": "Not Found"}


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        status, headers, data = self.server.answer(self.command, self.path, self.headers, sent and json.loads(sent))
        body = json.dumps(data).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = respond

    def log_message(self, *args):
        pass


@pytest.fixture
def new_service(monkeypatch, _clean_surroundings):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name == "GH_TOKEN"]:
        monkeypatch.delenv(name)
    started = []

    def start():
        started.append(Service())
        threading.Thread(target=started[-1].serve_forever, args=[0.01], daemon=True).start()
        return started[-1]

    yield start
    for service in started:
        service.shutdown()
        service.server_close()


@pytest.fixture
def event(write, monkeypatch, _clean_surroundings):
    return lambda **data: monkeypatch.setenv("GITHUB_EVENT_PATH", str(write("event.json", json.dumps(data))))


@pytest.fixture
def github(new_service, event, monkeypatch):
    service = new_service()
    monkeypatch.setenv("GITHUB_API_URL", f"{service.url}/api/v3")
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/shop")
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    event(pull_request={"number": 7, "head": {"repo": {"full_name": "acme/shop"}}})
    return service


@pytest.fixture
def gitlab(new_service, monkeypatch):
    service = new_service()
    service.login = "project_bot"
    monkeypatch.setenv("CI_API_V4_URL", f"{service.url}/api/v4")
    monkeypatch.setenv("CI_PROJECT_ID", "99")  # a fork's
    monkeypatch.setenv("CI_MERGE_REQUEST_PROJECT_ID", "acme/shop")
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", "7")
    monkeypatch.setenv("GITLAB_TOKEN", TOKEN)
    return service
