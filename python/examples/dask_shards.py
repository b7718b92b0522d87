#!/usr/bin/env python3
"""Runs a sweep on a Dask cluster, as shards that write into one folder.

Every worker needs cellsweep, and must see the plan and the folder under the same paths as this script. Ctrl-C has
the shards save and end. Run the script again to resume: it makes only the runs that the folder lacks.
"""

import argparse
import signal
import sys
import time
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from distributed import Client, Event, LocalCluster, wait

import cellsweep

SECONDS_BETWEEN_LOOKS = 0.5


class Stopped(Exception):
    """The sweep as a whole has been stopped."""


def run_shard(number: int, shards: int, plan: Path, out: Path, stop: Event) -> None:
    next_look = 0.0

    # Dask cannot end a task that is running, but an exception from a sweep's `progress` can.
    def check_stop(_: object = None) -> None:
        nonlocal next_look
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
            if stop.is_set():
                raise Stopped

    with suppress(Stopped):
        check_stop()
        # Dask gives a worker a task for each of its threads, so each task keeps to one.
        cellsweep.sweep(plan, shard=(number, shards), out=out, threads=1, progress=check_stop)


def sweep_on_cluster(client: Client, plan: Path, out: Path, shards: int) -> cellsweep.Results:
    stop = Event(client=client)
    task = partial(run_shard, shards=shards, plan=plan.resolve(), out=out.resolve(), stop=stop)
    # Without pure=False, Dask would take a second sweep for the first, and not resume it.
    tasks = client.map(task, range(1, shards + 1), pure=False)
    try:
        client.gather(tasks)
    finally:
        # After Ctrl-C or a failure, the other shards save what they have, and let go of their runs.
        stop.set()
        wait(tasks)
        stop.clear()
    # The folder is finished, so this runs nothing. It merges the shards' files, and gives the summary of all.
    return cellsweep.sweep(plan, out=out)


def start_local_cluster() -> LocalCluster:
    """A terminal sends Ctrl-C to the workers too. They are started to ignore it, so that they live to save."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    finally:
        signal.signal(signal.SIGINT, handler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path, help="a plan in TOML")
    parser.add_argument("out", type=Path, help="the folder to write, or to resume")
    parser.add_argument("--scheduler", help="a cluster's address [default: start two workers on this machine]")
    parser.add_argument("--shards", type=int, help="[default: four for each of the cluster's threads]")
    arguments = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        nullcontext(arguments.scheduler) if arguments.scheduler else start_local_cluster() as cluster,
        Client(cluster) as client,
    ):
        client.wait_for_workers(1)
        shards = arguments.shards or 4 * sum(client.nthreads().values())
        with suppress(KeyboardInterrupt):
            print(sweep_on_cluster(client, arguments.plan, arguments.out, shards))
            return
    print(f"Interrupted. What is done is saved in {arguments.out}; run this again to resume.", file=sys.stderr)
    # A shell only ends its loop if the process dies of the signal.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
