"""Sweeps give the command's rows, in memory and in folders."""

import itertools
import os
from pathlib import Path

import duckdb
import numpy
import pytest

import cellsweep

SMALL = {"preset": "stocked", "size": 4, "ticks": 30}
SMALL_FLAGS = "--preset stocked --size 4 --ticks 30"


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        (
            {"preset": "stocked", "max_swap": [2, 8], "start_stock": range(0, 11, 5), "count": 20},
            "--preset stocked --max-swap 2,8 --start-stock 0..10:5 --count 20",
        ),
        (
            SMALL | {"count": 9, "seed": -4, "tables": ["measures", "cells", "ticks"], "resilience": False},
            f"{SMALL_FLAGS} --count 9 --seed -4 --tables measures,cells,ticks --no-resilience",
        ),
        (
            SMALL | {"count": 30, "ticks": [10, 30], "keep": "healthy", "rng": "dotnet", "cells": ["100%", 12]},
            f"{SMALL_FLAGS} --count 30 --ticks 10,30 --keep healthy --rng dotnet --cells 100%,12",
        ),
        (
            SMALL | {"count": 5, "start_stock": 0, "keep": ["broad", "low_strain"], "tables": "measures"},
            f"{SMALL_FLAGS} --count 5 --start-stock 0 --keep broad,low_strain --tables measures",
        ),
        (
            SMALL | {"count": 3, "resources": "2..9", "max_swap": range(1, 9), "sample": 7, "skip_invalid": True},
            f"{SMALL_FLAGS} --count 3 --resources 2..9 --max-swap 1..8 --sample 7 --skip-invalid",
        ),
        (
            {"plan": "data/plan.toml", "count": 4, "size": 3, "shard": (2, 3), "engine": "reference", "threads": 1},
            "data/plan.toml --count 4 --size 3 --shard 2/3",
        ),
        (
            {"levels": "data/levels", "in_play": True, "ticks": 30, "layout": "nudged", "count": 3},
            "--levels data/levels --in-play --ticks 30 --layout nudged --count 3",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*(is unfinished|stands for its 3 solutions)")
def test_a_sweep_has_the_commands_rows_and_summary(keywords, flags, command_json, assert_same_tables):
    [summary] = command_json(f"sweep {flags} --out theirs")
    del summary["out"], summary["already_finished"]
    for out in (None, "ours"):
        results = cellsweep.sweep(**keywords, out=out)
        assert_same_tables(results, "theirs")
        assert results.summary == summary | {"out": out, "made": summary["evaluated"]}
    assert Path("ours/plan.json").read_text() == Path("theirs/plan.json").read_text()


def test_a_sweep_without_a_folder_writes_nothing():
    results = cellsweep.sweep(**SMALL, count=5)
    assert os.listdir() == ["data"] and results.folder is None
    assert str(results).startswith(f"{sum(results.runs['stable'])} of 5 runs")


@pytest.mark.parametrize(
    "values",
    [(2, 10), {10, 2}, range(2, 11, 8), iter([2, 10]), numpy.array([2.0, 10.0]), [numpy.int8(2), "10"], "2..10:8"],
)
def test_values_come_in_any_collection(values):
    assert cellsweep.sweep(**SMALL, count=1e0, max_swap=values, rocks=None).runs["max_swap"] == [2, 10]


def test_an_endless_iterator_is_refused():
    with pytest.raises(ValueError, match="max_swap: the list has more than the limit"):
        cellsweep.sweep(count=1, max_swap=itertools.count(1))


def test_scenarios_and_dicts_are_swept_as_their_files_are():
    level = cellsweep.Scenario("data/levels/myco-30-solution.json")
    of_file = cellsweep.sweep(levels="data/levels/myco-30-solution.json", in_play=True, ticks=40).runs
    mixed = cellsweep.sweep(levels=[level, level.to_dict()], in_play=True, ticks=40).runs
    assert mixed["name"] == ["myco-30-solution.json", "scenario-1"]
    assert mixed["won_tick"] == [12, 12] and mixed["total_score"] == 2 * of_file["total_score"]


def test_a_board_keeps_its_score_as_a_dict_as_a_file_and_as_a_level_of_a_sweep():
    board = cellsweep.Scenario(seed=7, preset="stocked", size=5, ticks=200)
    level = cellsweep.Scenario("data/levels/myco-30-solution.json", in_play=True, ticks=40)
    scores = [board.run().total_score, level.run().total_score]
    assert board.to_dict()["cellsweep"] == {"ticks": 200, "event_capacity": 262_144}
    board.save("board.json")
    level.save("level.json")
    unnamed = [cellsweep.Scenario(one.to_dict()) for one in (board, level)]
    assert unnamed == [board, level]
    for sources in ([board, level], [board.to_dict(), level.to_dict()], ["board.json", "level.json"], unnamed):
        assert cellsweep.run_many(sources).runs["total_score"] == scores
        assert cellsweep.sweep(levels=sources).runs["total_score"] == scores
    assert cellsweep.sweep(levels=unnamed, ticks=9).runs["ticks"] == [9, 9]
    assert cellsweep.sweep(levels=unnamed).runs["name"] == ["scenario", "scenario (2)"]


def test_a_folder_is_resumed_extended_and_overwritten(command, assert_same_tables):
    cellsweep.sweep(**SMALL, count=10, shard="1/2", out="grown")
    with pytest.warns(cellsweep.CellsweepWarning, match="unfinished"):
        assert len(cellsweep.open("grown").runs) == 5
    first = cellsweep.sweep(**SMALL, count=10, out="grown")
    assert first.summary["made"] == 5 and first.status()["finished"]
    assert cellsweep.sweep(**SMALL, count=10, out="grown").summary["made"] == 0

    with pytest.raises(ValueError, match="extend=True"):
        cellsweep.sweep(**SMALL, count=15, out="grown")
    wider = cellsweep.sweep("grown/plan.json", count=15, tables="measures", out="grown", extend=True)
    assert wider.summary["made"] == 5
    assert list(first.measures) == list(cellsweep.sweep(**SMALL, count=15, tables="measures").measures)

    with pytest.raises(ValueError, match="overwrite=True"):
        cellsweep.sweep(**SMALL, count=2, max_swap=3, out="grown")
    command(f"sweep {SMALL_FLAGS} --count 2 --max-swap 3 --out theirs")
    assert_same_tables(cellsweep.sweep(**SMALL, count=2, max_swap=3, out="grown", overwrite=True), "theirs")


def test_opening_reads_no_table_and_damage_is_named_on_use():
    cellsweep.sweep(**SMALL, count=3, out="hurt")
    Path("hurt/runs/part-000000000000.parquet").write_bytes(b"torn")
    results = cellsweep.open("hurt")
    assert "total_score" in results.runs.columns and "hurt" in repr(results) and "hurt" in repr(results.runs)
    assert len(results.status()["damaged"]) == 1
    with pytest.raises(ValueError, match=r"part-000000000000\.parquet .*to mend it"):
        results.runs.__arrow_c_stream__()


def test_a_folder_is_found_from_another_working_folder_and_below_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    relative, below_home = (cellsweep.sweep(**SMALL, count=2, out=out) for out in (Path("here"), "~/there"))
    monkeypatch.chdir("data")
    assert relative.folder == tmp_path / "here" and below_home.folder == tmp_path / "there"
    assert relative.runs["seed"] == [1, 2]


def test_the_first_releases_folder_opens_with_todays_columns(command_json):
    rows = command_json("top data/format-1-finished --by run_id:min --count 1000")
    results = cellsweep.open("data/format-1-finished")
    assert [row | run for row, run in zip(rows, results.runs, strict=True)] == rows
    assert results.scenario(3).run().total_score == rows[3]["total_score"]


def test_a_row_gives_its_scenario_back_even_if_it_is_not_kept():
    everything = list(cellsweep.sweep(**SMALL, count=4, start_stock=[0, 10]).runs)
    kept = cellsweep.sweep(**SMALL, count=4, start_stock=[0, 10], keep="stable")
    assert 2 not in kept.runs["run_id"]
    assert dict(kept.scenario(numpy.int64(2)).run()) == everything[2] | {"run_id": 0}


def test_other_kinds_of_board_their_features_and_formulas_are_keywords(command_json):
    board = {"preset": "stocked", "size": 5, "ticks": 20, "min_needs": 2, "rate_spread": 1, "products": "even"}
    results = cellsweep.sweep(**board, mycos=[0, "8%"], count=9, tables="boards", keep=["broad", "seed in (2, 3)"])
    runs, boards = results.runs, results.boards
    found = duckdb.sql(
        "SELECT mycos, seed, least_supply FROM runs JOIN boards USING (run_id) ORDER BY run_id"
    ).fetchall()
    assert [row[:2] for row in found] == [(0, 2), (0, 3), (2, 2), (2, 3)] and len(runs) == len(boards)
    flags = "--preset stocked --size 5 --ticks 20 --min-needs 2 --rate-spread 1 --products even --mycos 2 --seed 3"
    [row] = command_json(f"run {flags} --tables boards")
    assert (
        row["least_supply"]
        == found[3][2]
        == cellsweep.Scenario(3, mycos=2, **board).run(tables="boards")["least_supply"]
    )
    assert cellsweep.search(**board, goal="strained_cells < 12", evaluations=5000).finds[0]["strained_cells"] < 12
