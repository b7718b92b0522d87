#!/usr/bin/env python3
"""Runs a sweep on a Dask cluster, as shards that write into one folder.

Every worker needs cellsweep, and must see the plan and the folder under the same paths as this script. Run the
script again to resume: it makes only the runs that the folder lacks.
"""

import argparse
from pathlib import Path

from distributed import Client, LocalCluster

import cellsweep


def run_shard(number: int, shards: int, plan: Path, out: Path) -> None:
    # Dask gives a worker a task for each of its threads, so each task keeps to one.
    cellsweep.sweep(plan, shard=(number, shards), out=out, threads=1, progress=False)


def sweep_on_cluster(client: Client, plan: Path, out: Path, shards: int) -> cellsweep.Results:
    # Without pure=False, Dask would take a second sweep for the first, and not resume it.
    numbers = range(1, shards + 1)
    client.gather(client.map(run_shard, numbers, shards=shards, plan=plan.resolve(), out=out.resolve(), pure=False))
    # The folder is finished, so this runs nothing. It checks the files, and gives the summary of all shards.
    return cellsweep.sweep(plan, out=out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path, help="a plan in TOML")
    parser.add_argument("out", type=Path, help="the folder to write, or to resume")
    parser.add_argument("--scheduler", help="a cluster's address [default: start two workers on this machine]")
    parser.add_argument("--shards", type=int, help="[default: four for each of the cluster's threads]")
    arguments = parser.parse_args()

    cluster = arguments.scheduler or LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with Client(cluster) as client:
        client.wait_for_workers(1)
        shards = arguments.shards or 4 * sum(client.nthreads().values())
        print(sweep_on_cluster(client, arguments.plan, arguments.out, shards))


if __name__ == "__main__":
    main()
