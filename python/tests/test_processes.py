"""A folder that several processes use: forked children, and a sweep beside a reader."""

import json
import os
import signal
import subprocess
import sys

import pytest

import cellsweep

SWEEP = {"preset": "stocked", "size": 4, "ticks": 30, "threads": 1}
FORKING = f"""import os, signal, sys, threading, cellsweep

def fork():
    # The child lives until its standard input is closed, and holds all that the sweep had open.
    if os.fork() == 0:
        os.close(1)
        os.read(0, 1)
        os._exit(0)

def sweep(**keywords):
    return cellsweep.sweep(**{SWEEP}, out="out", checkpoint=0.001, **keywords)
"""


def start(code):
    arguments = [sys.executable, "-W", "ignore", "-c", FORKING + code]
    return subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_children_that_are_forked_during_a_sweep_do_not_hold_it_up():
    code = """
thread = threading.Thread(target=lambda: print(len(sweep(count=20_000, progress=False).runs)))
thread.start()
for _ in range(100):
    fork()
    thread.join(0.005)
thread.join()
print(len(sweep(count=20_010, extend=True).runs))"""
    with start(code) as parent:
        assert parent.wait(timeout=120) == 0
        assert parent.stdout.read().split() == ["20000", "20010"]


def test_the_child_of_a_killed_sweep_does_not_block_a_resume(command):
    code = """
def fork_and_die(progress):
    if os.path.isdir("out/.work") and progress.done:
        fork()
        os.kill(os.getpid(), signal.SIGKILL)

sweep(count=1e9, progress=fork_and_die)"""
    with start(code) as parent:
        assert parent.wait(timeout=120) == -signal.SIGKILL and os.listdir("out/.work")
        cellsweep.sweep("out/plan.json", shard=(1, 1_000_000), out="out")
        assert json.loads(command("status out --json"))["done"] >= 1_000


@pytest.mark.parametrize("table", ["runs", "measures"])
def test_a_table_is_read_to_its_end_while_a_sweep_merges_its_parts(table):
    plan = SWEEP | {"count": 400, "tables": "measures", "out": "out"}
    for shard in (1, 2, 3):
        cellsweep.sweep(**plan, shard=(shard, 4))
    rows = iter(cellsweep.open("out").tables[table])
    with pytest.warns(cellsweep.CellsweepWarning, match="lacks 100 runs"):
        first = next(rows)
    assert cellsweep.sweep(**plan).status()["parts"] == 1
    assert [row["run_id"] for row in (first, *rows)] == list(range(300))
