"""docs/slurm.sh, with the variables that Slurm gives the tasks of an array."""

import json
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "docs/slurm.sh"


@pytest.mark.parametrize(
    ("submissions", "shards"),
    [
        ([([1, 2, 3, 4], 48)], ""),
        ([([0, 1, 2, 3], 48)], ""),
        ([([1, 2, 3], 48)], ""),
        ([([1], 48)], ""),
        ([([1, 2, 4], 36), ([3], 48)], ""),
        ([([3], 12), ([1], 24), ([0, 2], 48)], ""),
        ([([1, 8], 12), ([3], 18), ([2, 4, 5, 6, 7, 9], 48)], ""),
        ([([1, 2], 16), ([3, 4, 5, 6], 48)], "6"),
    ],
)
def test_any_subset_of_the_tasks_does_its_share(shell, submissions, shards):
    Path("plan.toml").write_text("size = 3\ncells = 5\nrocks = 0\nticks = 5\ncount = 48")
    for tasks, done in submissions:
        array = {"MIN": min(tasks), "MAX": max(tasks), "COUNT": len(tasks)}
        for task in tasks:
            variables = " ".join(f"SLURM_ARRAY_TASK_{key}={value}" for key, value in (array | {"ID": task}).items())
            shell(f"{variables} SLURM_CPUS_PER_TASK=1 sh '{SCRIPT}' plan.toml out {shards}")
        assert json.loads(shell("cellsweep status out --json"))["done"] == done
