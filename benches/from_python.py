#!/usr/bin/env python3
"""Times the installed Python package beside the release build of the command, in turns and on all cores."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Literal

import duckdb
import pyarrow  # type: ignore[import-untyped]
from processes import CELLSWEEP, ROOT

import cellsweep

Preset = Literal["sparse", "dense", "puzzle"]
SWEEPS: dict[Preset, int] = {"sparse": 150_000, "dense": 8_000, "puzzle": 4_000}
BOARDS = 1_000
ROWS = 3_000_000


def best_times(rounds: int, *works: Callable[[str], object]) -> list[float]:
    """Each work is given the path of a folder that is not there yet."""

    def seconds(work: Callable[[str], object]) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            started = time.perf_counter()
            work(f"{scratch}/out")
            return time.perf_counter() - started

    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [min(of_one) for of_one in zip(*times, strict=True)]


def run(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True, capture_output=True)


def sweeps(preset: Preset, count: int, rounds: int) -> None:
    command, in_folder, in_memory = best_times(
        rounds,
        lambda out: run(CELLSWEEP, "sweep", "--preset", preset, "--count", count, "--out", out),
        lambda out: cellsweep.sweep(preset=preset, count=count, out=out),
        lambda _: cellsweep.sweep(preset=preset, count=count),
    )
    ratios = f"{in_folder / command:.2f} times that into a folder, {in_memory / command:.2f} in memory"
    print(f"{preset:7} the command takes {command:.2f} s; Python {ratios}", flush=True)


def lists(rounds: int) -> None:
    def generate() -> list[cellsweep.Scenario]:
        return [cellsweep.Scenario(seed, preset="dense") for seed in range(1, BOARDS + 1)]

    boards = generate()
    dicts = [board.to_dict() for board in boards]
    sweep, *others = best_times(
        rounds,
        lambda _: cellsweep.sweep(preset="dense", count=BOARDS),
        lambda _: cellsweep.run_many(boards),
        lambda _: cellsweep.run_many(generate()),
        lambda _: cellsweep.run_many(dicts, event_capacity=262_144),
    )
    print(f"A sweep of {BOARDS:,} dense boards takes {sweep:.2f} s. run_many takes so many times that:")
    for what, seconds in zip(("Scenarios", "Scenarios, with making them", "dicts"), others, strict=True):
        print(f"  {seconds / sweep:.2f} for {what}")


def columns(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = cellsweep.sweep(preset="stocked", size=3, ticks=10, max_swap=[1, 2, 8], count=ROWS // 3, out=folder)
        runs = results.runs
        query = "SELECT max_swap, avg(total_score) FROM runs GROUP BY ALL"
        works: dict[str, Callable[[str], object]] = {
            "all columns, for pyarrow": lambda _: pyarrow.table(runs),
            "one column, for pyarrow": lambda _: pyarrow.table(runs.select("total_score")),
            "one column, as a list": lambda _: runs["total_score"],
            "top": lambda _: cellsweep.top(results),
            "a query on the table": lambda _: (
                duckdb.from_arrow(runs).aggregate("max_swap, avg(total_score)").fetchall()
            ),
            "a query on the views, with making them": lambda _: (
                results.views(duckdb.connect()).execute(query).fetchall()
            ),
        }
        print(f"Of a folder with {ROWS:,} runs:")
        for what, seconds in zip(works, best_times(rounds, *works.values()), strict=True):
            print(f"  {seconds:.2f} s for {what}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--columns", action="store_true", help="only times reading a large folder")
    arguments = parser.parse_args()
    rounds = arguments.rounds
    columns(rounds)
    if arguments.columns:
        return
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    for preset, count in SWEEPS.items():
        sweeps(preset, count, rounds)
    lists(rounds)
    [start] = best_times(rounds, lambda _: run(sys.executable, "-c", "import cellsweep"))
    print(f"Starting Python and importing the package takes {start:.2f} s.")


if __name__ == "__main__":
    main()
