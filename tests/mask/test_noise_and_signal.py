import pytest

import logdiff


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("indexed 4 files in 870ms", "indexed 4 files in 1.32s"),
        ("BUILD SUCCESSFUL in 58s", "BUILD SUCCESSFUL in 1m 3s"),
        ("[ OK ] Cache.Get (0 ms)", "[ OK ] Cache.Get (12 ms)"),
        ("Time elapsed: 0 sec", "Time elapsed: 0.005 sec"),
        ("retrying in 1.2s", "retrying in 1.873s"),
        ("Jun 14, 2026 9:05:01\u202fAM a.B run", "Jun 14, 2026 11:45:10 PM a.B run"),
        ("  --> a.rs:98:5\n   |\n98 | go();", "   --> a.rs:103:5\n    |\n103 | go();"),
        ("wrote /tmp/job-q0stok9y/a", "wrote /tmp/job-banedora/a"),
        ("accepted 127.0.0.1:51234", "accepted 127.0.0.1:40000"),
        ("traceparent: 00-0c33116e07d10a7a-5f21ab-01", "traceparent: 00-91d4be7730c2f8e5-c47d02-01"),
        ("span_id=0c33116e07d10a7a", "span_id=1234567890123456"),
        ("Name  Time (ms)  Rows\nscan  9.5  40", "Name   Time (ms)  Rows\nscan  112.25  40"),
        ("loaded {'csv', 'json'}", "loaded {'json', 'csv'}"),
        ("env {a=1, b={x=1, y=2}}", "env {b={y=2, x=1}, a=1}"),
        ("==4711== wrote core.4711", "==5120== wrote core.5120"),
        ("took PT1.234S", "took PT1M2.5S"),
        ("done in 1 second, 234 milliseconds", "done in 812 milliseconds"),
        ("[I 270102 17:00:26 app:26] up", "[I 270102 17:02:05 app:29] up"),
        ("ready", "ready\n\n"),
    ],
)
def test_noise(old, new, changes):
    assert changes(old, new) == changes(new, old) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("indexed 4 files in 870ms", "indexed 5 files in 1.32s"),
        ("client ready timeout=30s", "client ready timeout=5s"),
        ('{"readTimeout": "250ms"}', '{"readTimeout": "500ms"}'),
        ("retrying in 2s", "retrying in 4s"),
        ("latency: 8.41", "latency: N/A"),
        ("latency: 8.41", "latency: nan"),
        ("latency: 8.41", "latency: 0"),
        ("took 0.52s", "took 0s"),
        ("throughput 812.3 req/s", "throughput 0 req/s"),
        ('{"timeout":{"read":"30s"}}', '{"timeout":{"read":"5s"}}'),
        ("lease duration: 15s", "lease duration: 60s"),
        ("job    timeout  elapsed\nbuild  30s      1.2s", "job    timeout  elapsed\nbuild  60s      1.4s"),
        ("route 2001:db8::10:20:30", "route 2001:db8::10:20:31"),
        ("Applying migration 20240301100000_add_users", "Applying migration 20240415120000_add_users"),
        ("INFO rows:12 done", "INFO rows:13 done"),
        ("qps=100", "qps=250"),
        ("eta=0.3", "eta=0.1"),
        ("ctx=0x00007ffa4b05a04f", "ctx=0x0000000000000000"),
        ("listening on 127.0.0.1:8080", "listening on 127.0.0.1:51234"),
        ("sha256=e7e2dcff542de953", "sha256=f8c784aa6b57396e"),
        ("wrote /tmp/tmph75hd_yg/export.csv", "wrote /tmp/tmp0c2kq9zz/import.csv"),
        ("search path ['a', 'b']", "search path ['b', 'a']"),
        ("shape {2, 3}", "shape {3, 2}"),
        ("Name | Time (ms) | Rows\nscan | 9.5 | 40", "Name | Time (ms) | Rows\nscan | 9.7 | 41"),
        ("Name | Timeout (ms)\nscan | 500", "Name | Timeout (ms)\nscan | 900"),
        ("request_id=0c33116e07d10a7a", "request_id=None"),
        ("2024-03-01T10:00:01Z|INFO|push|ok", "2024-03-02T11:30:02Z|INFO|push|denied"),
    ],
)
def test_signal(old, new, changes):
    line = old.count("\n") + 1
    assert changes(old, new) == changes(new, old) == [("changed", [line], [line])]


def test_a_user_name_is_masked_only_where_it_stands_as_one(monkeypatch):
    monkeypatch.setenv("LOGNAME", "art")
    assert logdiff.normalize("worker started by user=art, state of the art") == (
        "worker started by user=<USER>, state of the art\n"
    )


def test_known_hosts(changes):
    assert changes('{"msg": "running on lab-a1"}', '{"msg": "running on lab-b7"}', hosts=["lab-a1", "lab-b7"]) == []


def test_known_workspaces_with_either_separator(changes):
    old, new = '{"file": "/ci/proj/lib/a.py"}', r'{"file": "D:\\ci\\proj\\lib\\a.py"}'
    assert changes(old, new, workspaces=["/ci/proj", r"D:\ci\proj"]) == []


def test_the_current_project_is_the_workspace(tmp_path, changes):
    assert changes(f"read {tmp_path}/a.txt", "read /home/runner/work/shop/shop/a.txt") == []


def test_a_backslash_is_a_separator_only_in_a_path():
    [change] = logdiff.compare("src\\cfg.c: separator is '\\t'", "src/cfg.c: separator is '/t'").changes
    assert [edit[:2] for edit in change.edits] == [("\\t", "/t")]
