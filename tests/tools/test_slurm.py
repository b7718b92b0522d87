"""docs/slurm.sh, with the variables that Slurm gives the tasks of an array."""

import json
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "docs/slurm.sh"
PLAN = "size = 3\ncells = 5\nrocks = 0\nticks = 5\ncount = 48"


def submit(shell, tasks, arguments):
    array = {"MIN": min(tasks), "MAX": max(tasks), "COUNT": len(tasks)}
    for task in tasks:
        variables = " ".join(f"SLURM_ARRAY_TASK_{key}={value}" for key, value in (array | {"ID": task}).items())
        shell(f"set +e; {variables} SLURM_CPUS_PER_TASK=1 sh '{SCRIPT}' {arguments}")


def done(shell):
    return json.loads(shell("cellsweep status out --json"))["done"]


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
    Path("plan.toml").write_text(PLAN)
    for tasks, runs in submissions:
        submit(shell, tasks, f"plan.toml out {shards}")
        assert done(shell) == runs


def test_a_submission_that_fails_leaves_no_number_of_shards(shell):
    Path("plan.toml").write_text(PLAN + "\nmax_swop = 2")
    submit(shell, range(1, 17), "plan.toml out 2>/dev/null; test $? = 2")
    assert not Path("out").exists()
    Path("plan.toml").write_text(PLAN)
    submit(shell, range(1, 9), "plan.toml out")
    assert done(shell) == 48


def test_a_whole_array_does_all_that_is_left_and_flags_are_passed_on(shell):
    Path("plan.toml").write_text(PLAN)
    submit(shell, [2, 16], "plan.toml out")
    submit(shell, range(1, 9), "plan.toml out")
    assert done(shell) == 48
    submit(shell, range(1, 4), "plan.toml out --count 60 --extend")
    assert (done(shell), Path("out/.slurm-shards").read_text()) == (60, "3\n")
    submit(shell, [1], "plan.toml out 2 --count 80 --extend")
    assert done(shell) == 70
