import gzip
import json
import multiprocessing
import os
import pty
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import logdiff
from logdiff.cli import run
from logdiff.render import FORMATS


@pytest.fixture
def folders(write):
    for side, date, pid, sent in (("old", "2026-06-14", 4711, 64), ("new", "2026-06-15", 52001, 0)):
        for host in range(5):
            write(f"{side}/{date}/host-{host}.{pid}.log", f"{date} 18:36:30 host {host} up\nsent {sent} rows\n")
        write(f"{side}/only-{side}.log", "x\n")
    write("old/same.log", "fine\n")
    write("new/same.log.gz", gzip.compress(b"fine\n"))
    return Path("old"), Path("new")


@pytest.fixture
def fleet(write):
    """Enough files for several batches."""
    for n in range(400):
        write(f"old/{n}.log", f"job {n}\nsent 64 rows\n")
        write(f"new/{n}.log", f"job {n}\nsent {n if n % 40 == 0 else 64} rows\n")
    return Path("old"), Path("new")


def summary(report):
    return [(change.kind, change.file, change.new, len(change.elsewhere)) for change in report.changes]


def test_files_pair_through_noise_and_a_recurring_finding_is_one(folders):
    assert summary(logdiff.compare(*folders)) == [
        ("changed", "2026-06-15/host-0.52001.log", [2], 4),
        ("removed", "only-old.log", [], 0),
        ("added", "only-new.log", [], 0),
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_one_report_in_every_format(name, folders, cli, write):
    write("old/bad.log", "x\n")
    write("new/bad.log", gzip.compress(b"x\n" * 99)[:-9])
    done = cli(*folders, "--format", name)
    assert done.returncode == 2
    assert all(text in done.out for text in ("host-0.52001.log", "only-old.log", "only-new.log", "bad.log", "0 rows"))


def test_archives_equal_their_folders(folders):
    archives = [Path(shutil.make_archive(folder.name, "zip", folder)) for folder in folders]
    assert (
        summary(logdiff.compare(*archives))
        == summary(logdiff.compare(archives[0], folders[1]))
        == summary(logdiff.compare(*folders))
    )


def test_steps_of_a_ci_archive_may_be_renumbered(cli):
    for name, step in (("old.zip", 3), ("new.zip", 4)):
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr(f"build/{step}_Run tests.txt", "ok\n")
    assert cli("old.zip", "new.zip").out == "No changes in 1 line of 1 file.\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["0_test (2022).txt", "1_test (2025).txt"], ["1_test (2022).txt", "0_test (2025).txt"]),
        (["0_windows-2022.txt", "1_windows-2025.txt"], ["2_windows-2022.txt", "-7_windows-2025.txt"]),
        (["job/3_Run make.txt", "job/4_Run make.txt"], ["job/4_Run make.txt", "job/5_Run make.txt"]),
        (["worker-2019.log", "x-2022-81723.log"], ["worker-4711.log", "x-2022-90011.log"]),
    ],
)
def test_a_file_finds_its_own_counterpart(old, new, write):
    for side, names in (("old", old), ("new", new)):
        for name, text in zip(names, ("first\n", "second\n"), strict=True):
            write(f"{side}/{name}", text)
    assert logdiff.compare(Path("old"), Path("new")).changes == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("test-windows-2019.log", "test-windows-2022.log"),
        ("0_ubuntu-2204.txt", "1_ubuntu-2404.txt"),
        ("batch-1024.log", "batch-50000.log"),
        ("8_threads.log", "16_threads.log"),
    ],
)
def test_a_number_that_someone_chose_names_another_file(old, new, write):
    folders = write(f"old/{old}", "ok\n").parent, write(f"new/{new}", "ok\n").parent
    assert summary(logdiff.compare(*folders)) == [("removed", old, [], 0), ("added", new, [], 0)]


def test_baselines_may_be_folders(write):
    for n, side in enumerate(("old", "again", "more", "new")):
        write(f"{side}/a.log", f"sent {(63, 64, 61, 62)[n]} rows\n")
    assert not logdiff.compare(Path("old"), Path("new"), baseline=[Path("again"), Path("more")]).changes


def test_only_some_files(folders, cli):
    assert cli(*folders, "--only", "same*").returncode == 0


def test_trouble_never_reads_as_no_changes(cli, write, folders):
    whole = Path(shutil.make_archive("whole", "zip", "old"))
    write("cut.zip", whole.read_bytes()[:-30])
    os.makedirs("empty")
    assert [cli(*pair).returncode for pair in ((whole, "cut.zip"), ("empty", "empty"), ("old", "old/same.log"))] == [
        2
    ] * 3
    os.mkfifo("old/pipe")
    done = cli("old", "old")
    assert (done.returncode, "pipe: is not a regular file" in done.out) == (2, True)


def test_any_executor_gives_the_same_report(fleet):
    local = logdiff.compare(*fleet)
    assert len(local.changes) == 10
    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert logdiff.compare(*fleet, executor=threads) == logdiff.compare(*fleet, executor=processes) == local


def test_an_unguarded_script_is_safe(fleet, write):
    script = write(
        "s.py", "import logdiff, pathlib\nprint(len(logdiff.compare(pathlib.Path('old'), pathlib.Path('new')).changes))"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, timeout=120).stdout.split() == [b"10"]


@pytest.mark.skipif(os.cpu_count() < 2, reason="one core needs no workers")
def test_a_killed_worker_is_an_error(fleet, monkeypatch):
    monkeypatch.setattr(
        "logdiff.align.worker._CHILD", "import os, sys; sys.stdin.buffer.read(1); os.kill(os.getpid(), 9)"
    )
    report = logdiff.compare(*fleet)
    assert (len(report.errors), report.failed) == (400, True)
    assert "a worker process ended" in report.errors[0]


def test_long_work_shows_progress_on_a_terminal(fleet):
    ours, theirs = pty.openpty()
    done = subprocess.run(["logdiff", *fleet], stdout=subprocess.PIPE, stderr=theirs)
    os.close(theirs)
    assert b"400/400" in os.read(ours, 65536)
    assert b"Comparing" not in done.stdout
    os.close(ours)


def test_a_dask_cluster_gives_the_same_report_even_if_it_loses_a_worker(fleet, cli):
    from distributed import Client, LocalCluster

    local = cli(*fleet, "-f", "json").out
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        assert cli(*fleet, "-f", "json", "--scheduler", cluster.scheduler_address).out == local

        def die_at_first_file(marker):
            from logdiff.folders.members import Member

            def open(*args):
                Path(marker).touch()
                os._exit(1)

            Member.open = open

        client.run(die_at_first_file, os.path.abspath("died"), workers=[next(iter(client.nthreads()))])
        assert cli(*fleet, "-f", "json", "--scheduler", cluster.scheduler_address).out == local
    assert os.path.exists("died")
    assert len(json.loads(local)["changes"]) == 10


def test_a_dask_scheduler_without_workers_is_no_endless_wait(folders, monkeypatch, capsys):
    from distributed import LocalCluster

    monkeypatch.setattr("logdiff.cli.folders._WORKER_SECONDS", 1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        assert run(["old", "new", "--scheduler", cluster.scheduler_address]) == 2
    said = capsys.readouterr().err
    assert "has no workers; waiting" in said
    assert "logdiff: no worker joined" in said
