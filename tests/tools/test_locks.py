"""Folders on file systems without locks, or with locks that other processes do not see."""

import json
import subprocess
import time
from pathlib import Path

import duckdb
import pytest

SWEEP = "cellsweep sweep --preset stocked --size 4 --ticks 30 --count 60000 --threads 1 --checkpoint 0.02"
FLOCKS = {"missing": "errno = ENOSYS; return -1;", "unseen": "return 0;"}


@pytest.fixture(params=FLOCKS, autouse=True)
def flock(request, desk, shell, monkeypatch):
    Path("flock.c").write_text(f"#include <errno.h>\nint flock(int file, int how) {{ {FLOCKS[request.param]} }}\n")
    shell("cc -shared -fPIC -o flock.so flock.c")
    monkeypatch.setenv("LD_PRELOAD", str(Path("flock.so").resolve()))
    shell("flock -n held flock -n held true" if request.param == "unseen" else "! flock -n held true")


def start(flags):
    return subprocess.Popen(f"{SWEEP} {flags}".split(), stdout=subprocess.DEVNULL)


def wait_for_a_part(child):
    while not list(Path("out").glob("census/part-*")):
        assert child.poll() is None
        time.sleep(0.01)


def assert_finished(shell):
    assert json.loads(shell("cellsweep status out --json"))["finished"] and not Path("out/.work").exists()
    counts = duckdb.sql("SELECT count(*), count(DISTINCT run_id) FROM 'out/runs/*.parquet'").fetchall()
    assert counts == [(60_000, 60_000)]


def test_one_process_works_and_resumes_at_once_after_a_kill(shell):
    child = start("--out out")
    wait_for_a_part(child)
    child.kill()
    assert child.wait() == -9
    assert "waiting" not in shell(f"{SWEEP} --out out 2>&1")
    assert_finished(shell)


def test_shards_share_a_folder(shell):
    children = [start(f"--shard {shard}/8 --out out") for shard in range(1, 9)]
    assert [child.wait() for child in children] == [0] * 8
    assert_finished(shell)


def test_runs_that_a_living_process_has_are_refused(shell):
    child = start("--count 1e9 --out out")
    try:
        wait_for_a_part(child)
        assert "another process is working" in shell(f"{SWEEP} --count 1e9 --shard 1/2 --out out 2>&1 || test $? = 1")
        assert child.poll() is None
    finally:
        child.kill()
