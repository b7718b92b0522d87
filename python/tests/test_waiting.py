"""While work goes on, other threads run, progress is shown, and Ctrl-C stops it."""

import json
import os
import pty
import signal
import subprocess
import sys
import threading

import pytest

import cellsweep

ENDLESS = {
    "sweep": "sweep(count=1e12, keep='stable')",
    "sweep with reference": "sweep(count=1, ticks=2e9, preset='stocked', engine='reference')",
    "run": "Scenario('data/levels/myco-50-solution.json').run(ticks=2e9, engine='reference')",
    "explain": "Scenario(1, preset='stocked').explain(ticks=2e9)",
    "run_many": "run_many([Scenario(1, preset='stocked')] * 100_000, ticks=2e9, engine='reference')",
    "search": "search(preset='puzzle', time_limit=1e6)",
    "solve": "solve('data/levels/myco-50.json', alive=200, time_limit=1e6)",
    "make_levels": "make_levels(range(900, 1000), time_limit=1e6)",
}


class Enough(Exception):
    pass


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_stops_endless_work_and_leaves_no_thread(code):
    """The signal comes from a Python thread, which can only send it if the work has let go of the GIL."""
    script = f"""import os, signal, threading, time
from cellsweep import *
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {code}
except KeyboardInterrupt:
    while os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    print(len(sweep(count=3, ticks=1).runs))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120) == "3\n"


def test_an_interrupted_sweep_is_saved_and_resumes():
    plan = {"size": 3, "cells": 6, "rocks": 0, "ticks": 200, "count": 40_000, "engine": "reference", "threads": 1}

    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="saved in 'long'. To resume"):
        cellsweep.sweep(**plan, out="long", progress=interrupt)
    done = cellsweep.open("long").status()["done"]
    resumed = cellsweep.sweep(**plan | {"engine": None}, out="long")
    assert 0 < done < 40_000 and resumed.summary["made"] == 40_000 - done
    assert resumed.runs["total_score"] == cellsweep.sweep(**plan | {"engine": None}).runs["total_score"]


def test_a_listener_is_called_on_the_callers_thread_up_to_the_end():
    heard = []
    cellsweep.sweep(count=2_000, ticks=20, progress=lambda progress: heard.append((progress, threading.get_ident())))
    assert {thread for _, thread in heard} == {threading.get_ident()}
    assert heard[-1][0][1:] == (2_000, 2_000) and heard[-1][0].text.startswith("2,000 of 2,000 runs")


def test_a_listeners_exception_stops_a_search():
    def give_up(progress):
        raise Enough(progress.total)

    with pytest.raises(Enough, match="None"):
        cellsweep.search(preset="puzzle", time_limit=1e6, progress=give_up)


def test_a_single_long_run_shows_that_it_is_working():
    def give_up(progress):
        raise Enough(progress.text)

    with pytest.raises(Enough, match="working, "):
        cellsweep.Scenario(1, preset="stocked").run(ticks=2e9, engine="reference", progress=give_up)


def test_a_warning_that_is_an_error_stops_endless_work():
    with pytest.raises(cellsweep.CellsweepWarning, match="flow_window"):
        cellsweep.sweep(count=1e12, flow_window=[1, 2])


def test_threads_sweep_at_once():
    scores = {}

    def sweep(seed):
        scores[seed] = cellsweep.sweep(preset="dense", ticks=50, count=40, seed=seed).runs["total_score"]

    threads = [threading.Thread(target=sweep, args=(seed,)) for seed in (1, 41)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert scores[1] + scores[41] == cellsweep.sweep(preset="dense", ticks=50, count=80).runs["total_score"]


@pytest.mark.parametrize(("progress", "is_shown"), [(True, True), (False, False)])
def test_a_terminal_shows_a_line_and_then_loses_it(progress, is_shown):
    ours, theirs = pty.openpty()
    code = f"import cellsweep; cellsweep.search(preset='puzzle', time_limit=2, progress={progress})"
    subprocess.run([sys.executable, "-c", code], stderr=theirs, check=True)
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 1 << 16)
    assert (b" s: " in shown) == shown.endswith(b" \rend") == is_shown and b"\n" not in shown


def test_the_packages_command_is_interrupted_as_the_binary_is(command):
    words = "sweep --count 1e12 --ticks 5 --out long"
    with subprocess.Popen(
        [sys.executable, "-m", "cellsweep", *words.split()], stderr=subprocess.PIPE, text=True
    ) as child:
        assert child.stderr.readline().startswith("Sweeping")
        child.send_signal(signal.SIGINT)
        said = child.stderr.read()
    assert child.returncode == -signal.SIGINT and "To resume" in said and "Traceback" not in said
    assert json.loads(command("status long --json"))["damaged"] == []


def test_the_packages_command_leaves_an_ignored_signal_ignored():
    words = f"trap '' INT; exec {sys.executable} -m cellsweep sweep --count 1e12 --ticks 5 --out long"
    with subprocess.Popen(["sh", "-c", words], stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr.readline().startswith("Sweeping")
        child.send_signal(signal.SIGINT)
        child.send_signal(signal.SIGTERM)
        child.stderr.read()
    assert child.returncode == -signal.SIGTERM


def test_a_sweep_that_would_fill_the_memory_is_warned_of_first():
    with pytest.raises(cellsweep.CellsweepWarning, match=r"roughly 4\.\d+ GB of memory; give a folder as out"):
        cellsweep.sweep(count=1e5, tables="ticks")


@pytest.mark.parametrize("keywords", [{"count": 2**50}, {"count": 2**40, "tables": "ticks", "max_swap": range(1, 99)}])
def test_a_sweep_that_cannot_fit_into_memory_is_refused(keywords):
    with pytest.raises(ValueError, match="of memory or more.*give a folder as out"):
        cellsweep.sweep(**keywords)
