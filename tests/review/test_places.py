import pytest

SOURCE = "one\ntwo\nthree\n"
POSITIONS = {
    "[cart.py:2]": ("src/shop/cart.py", 2, True),
    "[cart.py:3]": ("src/shop/cart.py", 3, False),
    'File "$PWD/src/shop/cart.py", line 2, in add': ("src/shop/cart.py", 2, True),
    '{"file": "shop/cart.py", "lineno": 1}': ("src/shop/cart.py", 1, False),
    "shop.cart:add:2": ("src/shop/cart.py", 2, True),
    "..\\\\a\\\\util.c(1,5):": ("a/util.c", 1, False),
    "$PWD/util.c:1": ("util.c", 1, False),
    "moved.go:1": ("moved.go", 1, False),
    "fresh.rs:3:1": ("fresh.rs", 3, True),
    "util.c:1": None,  # ambiguous
    "art.py:2": None,
    "cart.py:4": None,  # past the file's end
    "/usr/lib/shop/cart.py:2": None,
}


def test_each_position_leads_to_one_source_line_or_to_none(repo, review, write):
    files = dict.fromkeys(["src/shop/cart.py", "a/util.c", "util.c"], SOURCE) | {"old.go": "package main\n"}
    repo.branch(files, {"src/shop/cart.py": SOURCE.replace("two", "++ two")})
    repo.git("mv", "old.go", "moved.go")
    repo.write({"fresh.rs": SOURCE})
    lines = [f"{position} step{n} was $state{n}" for n, position in enumerate(POSITIONS)]
    states = "".join(f"state{n}=$(test -e fresh.rs && echo new{n} || echo old{n})\n" for n in range(len(lines)))
    script = write("script", states + "cat <<END\n" + "\n".join(lines) + "\nEND\n")
    places = {change["new"][0]: change["place"] for change in review("sh", script).report["changes"]}
    found = [place and (place["path"], place["line"], place["touched"]) for _, place in sorted(places.items())]
    assert found == list(POSITIONS.values())


def test_a_change_inside_an_event_takes_the_events_place(repo, review):
    log = "10:00:00 [ERROR] [tune.cc:2] ScheduleError\n" + "".join(f"    block {n}\n" for n in range(9))
    repo.branch({"tune.cc": SOURCE, "log": log + "    unroll\n"}, {"log": log + "    unroll twice\n"})
    [change] = review("cat log").report["changes"]
    assert change["place"] == {"path": "tune.cc", "line": 2, "url": "", "touched": False}


@pytest.mark.parametrize(
    ("remote", "env", "address"),
    [
        ("https://me:" + "hunter2@github.com/acme/shop.git", {}, "https://github.com/acme/shop/blob"),
        ("ssh://git@gitlab.example.com:2222/a/b/shop", {}, "https://gitlab.example.com/a/b/shop/-/blob"),
        ("git@code.example.com:a/b", {"CI_PROJECT_URL": "https://x.example/a/b"}, "https://x.example/a/b/-/blob"),
        ("/b", {"GITHUB_SERVER_URL": "https://x.example", "GITHUB_REPOSITORY": "a/b"}, "https://x.example/a/b/blob"),
        ("/srv/github/shop", {}, None),
    ],
)
def test_web_addresses(repo, review, remote, env, address):
    head = repo.branch({"my dir/a.sh": "echo a.sh:1 mode old\n"}, {"my dir/a.sh": "echo a.sh:1 mode new\n"})
    repo.git("remote", "add", "origin", remote)
    [change] = review("sh", "my dir/a.sh", env=env).report["changes"]
    assert change["place"]["url"] == (f"{address}/{head}/my%20dir/a.sh#L1" if address else "")


def test_an_uncommitted_line_has_no_web_address(repo, review):
    repo.branch({"a.sh": "echo a.sh:1 mode old\n"}, {})
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    repo.write({"a.sh": "\necho a.sh:2 100% new\n"})
    done = review("sh", "a.sh", env={"GITHUB_ACTIONS": "true"})
    assert done.report["changes"][0]["place"] == {"path": "a.sh", "line": 2, "url": "", "touched": True}
    assert done.err.endswith("a.sh:N 100%25 new\n")
