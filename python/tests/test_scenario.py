"""One's own scenarios, alone and in lists."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest

import cellsweep
from cellsweep import Scenario

LEVEL = "data/levels/myco-30-solution.json"


def test_a_seed_a_file_and_a_dict_give_the_commands_row(command_json):
    [row] = command_json("run --preset stocked --seed 7 --ticks 90 --tables measures,cells")
    assert dict(Scenario(seed=7, preset="stocked", ticks=90).run(tables=["measures", "cells"])) == row
    assert Scenario(7, preset="stocked").run(ticks=90).total_score == row["total_score"]

    [row] = command_json(f"run {LEVEL} --in-play --ticks 60 --source-rate 8 --layout nudged --seed 2")
    settings = {"in_play": True, "ticks": 60, "source_rate": 8, "layout": "nudged", "seed": 2}
    as_dict = json.loads(Path(LEVEL).read_text())
    assert dict(Scenario(Path(LEVEL), **settings).run()) == dict(Scenario(LEVEL).run(**settings)) == row
    assert dict(Scenario(as_dict, name="myco-30-solution.json", **settings).run()) == row
    assert Scenario(LEVEL, **settings).parameters.items() <= row.items()


def test_a_run_and_its_explanation_print_as_the_commands_do(command):
    village = Scenario("data/scenarios/village.json")
    assert str(village.run()) == command("run data/scenarios/village.json").rstrip()
    sections = village.explain().sections
    printed = command("run data/scenarios/village.json --explain")
    assert sections[0].title == "Why it is not won" and "stable" not in printed
    assert all(str(section) in printed for section in sections)


def test_a_run_says_if_play_would_go_the_other_way():
    assert Scenario(LEVEL).run(ticks=30).difference_in_play is None
    short_buffer = Scenario(LEVEL).run(ticks=30, event_capacity=1)
    assert short_buffer.won_tick is None and "in play" in short_buffer.difference_in_play.lower()


def test_a_level_runs_in_play_unless_it_is_to_run_as_loaded():
    def starts(**settings):
        runs = [Scenario(LEVEL, **settings).run(), Scenario(Scenario(LEVEL).to_dict()).run(**settings)]
        tables = [cellsweep.run_many([LEVEL], **settings).runs, cellsweep.sweep(levels=LEVEL, **settings).runs]
        return {(run["moves"], run["event_capacity"]) for run in runs} | {
            (table["moves"][0], table["event_capacity"][0]) for table in tables
        }

    assert starts() == starts(in_play=True) == starts(as_loaded=False) == {(1, 65_536)}
    assert starts(as_loaded=True) == starts(in_play=False) == {(0, 4_096)}


def test_a_run_says_if_the_other_simulator_would_go_the_other_way():
    cases = map(json.loads, Path("data/conformance/web.jsonl").read_text().splitlines())
    level = Scenario(next(case for case in cases if "web-made-level" in json.dumps(case))["scenario"], ticks=60)
    assert "on web it is not won" in level.run().difference_between_simulators
    assert cellsweep.sweep(levels=[level], simulator=["csharp", "web"]).runs["won_tick"] == [level.run().won_tick, None]
    assert Scenario(LEVEL).run().difference_between_simulators is None


def test_a_scenario_is_a_value():
    board = Scenario(3, preset="dense")
    assert board == Scenario(board) == Scenario(board.to_dict())
    assert board not in (Scenario(board, ticks=1), Scenario(board, event_capacity=4096), Scenario(4, preset="dense"), 3)
    assert len({board, Scenario(board, name="mine")}) == 1
    board.to_dict()["cells"].clear()
    assert len(board.to_dict()["cells"]) == 100


def test_a_scenario_is_saved_as_the_command_exports_it_and_replaces_nothing_unasked(command):
    Scenario(3, preset="dense").save("board.json")
    assert Path("board.json").read_text() == command("export --preset dense --seed 3")
    with pytest.raises(ValueError, match="overwrite=True"):
        Scenario(4).save("board.json")
    Scenario(4).save("board.json", overwrite=True)
    assert Scenario("board.json").to_json() == Scenario(4).to_json()


def test_the_picture_is_valid_svg_in_which_names_stay_text():
    board = Scenario("data/scenarios/market.json").to_dict()
    hostile = '<script>alert("x")</script> & \x1b\uffff'
    board["cells"][0]["id"] = hostile
    del board["win"]
    image = ElementTree.fromstring(Scenario(board, name=hostile)._repr_svg_())
    assert len(image.findall(".//{*}g")) == len(board["cells"]) and not image.findall(".//{*}script")
    assert "".join(image.itertext()).count('<script>alert("x")</script> & ') == 2
    rules = image.find("{*}style").text.splitlines()
    assert all(
        selector.strip().startswith(".cellsweep") for rule in rules for selector in rule.split("{")[0].split(",")
    )


def test_a_dict_may_hold_numpys_values_and_tuples():
    board = Scenario(LEVEL).to_dict()
    board["resources"] = numpy.array(board["resources"])
    board["cells"] = tuple(cell | {"x": numpy.int16(cell["x"]), "y": float(cell["y"])} for cell in board["cells"])
    board["engine"]["allowNeedOverflowPayments"] = numpy.True_
    assert Scenario(board) == Scenario(LEVEL)


def test_a_mistyped_key_is_warned_of_at_the_callers_line():
    board = Scenario(LEVEL).to_dict()
    board["cells"][3]["kinde"] = "RedMyco"
    with pytest.warns(cellsweep.CellsweepWarning, match=r'cells\[3\]\.kinde: unknown key .*"kind"') as warned:
        Scenario(board)
    assert warned[0].filename == __file__


def test_many_boards_give_the_rows_of_their_sweep():
    swept = cellsweep.sweep(preset="dense", ticks=60, count=70, tables="measures")
    boards = [Scenario(seed, preset="dense") for seed in range(1, 71)]
    ran = cellsweep.run_many(iter(boards), ticks=60, tables="measures")
    assert list(ran.runs) == list(swept.runs) and list(ran.measures) == list(swept.measures)
    assert ran.census["evaluated"] == [70]
    as_dicts = cellsweep.run_many([board.to_dict() for board in boards], ticks=60, event_capacity=262_144)
    assert as_dicts.runs["total_score"] == swept.runs["total_score"]


def test_a_mixed_list_keeps_its_order_and_each_ones_settings():
    scenarios = [Scenario(LEVEL, in_play=True, ticks=40), Scenario(5, ticks=7), LEVEL, Scenario(LEVEL).to_dict()]
    runs = cellsweep.run_many(scenarios).runs
    assert runs["name"] == ["myco-30-solution.json", None, "myco-30-solution.json", "scenario-3"]
    assert runs["total_score"] == [Scenario(scenario).run().total_score for scenario in scenarios]
    assert len(cellsweep.run_many([]).runs) == 0


def test_files_run_into_the_commands_tables(command, assert_same_tables):
    command("run data/levels --in-play --ticks 25 --tables ticks --out theirs")
    assert_same_tables(cellsweep.run_many("data/levels", in_play=True, ticks=25, tables="ticks"), "theirs")
    saved = cellsweep.run_many(
        ["data/levels/myco*", "data/levels/plain*"], in_play=True, ticks=25, tables="ticks", out="ours"
    )
    assert_same_tables(saved, "theirs")
    assert saved.scenario(0) == Scenario(LEVEL, in_play=True, ticks=25)


def test_a_dicts_text_stays_as_it_is():
    board = Scenario(1, size=2, cells=4, rocks=0).to_dict()
    for cell, name in zip(board["cells"], ['a"b', "back\\slash", "tab\t\0", "é🍄"], strict=True):
        cell["id"] = name
    assert Scenario(board).to_dict() == board


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory in other units")
def test_a_long_list_holds_no_copies_of_its_boards():
    """A copy of each would take 2 GB."""
    code = """import cellsweep, resource
try:
    cellsweep.run_many([cellsweep.Scenario(1)] * 100_000, ticks=-1)
except ValueError:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    peak_kilobytes = int(subprocess.check_output([sys.executable, "-c", code]))
    assert peak_kilobytes < 1_000_000


def test_a_whole_number_stays_itself_as_a_float():
    for float_type in (float, numpy.float32, numpy.float64, lambda number: numpy.array(number, dtype="float32")):
        board = cellsweep.Scenario(seed=float_type(2**60), max_swap=float_type(2**30))
        assert (board.parameters["seed"], board.parameters["max_swap"]) == (2**60, 2**30)
    swept = cellsweep.sweep(max_swap=numpy.array([2**30, 2**29], dtype="float32"), count=1, ticks=1)
    assert swept.runs["max_swap"] == [2**30, 2**29]
    scenario = board.to_dict()
    scenario["engine"]["maxSwapQuantityPerEdge"] = numpy.float32(2**29)
    assert cellsweep.Scenario(scenario).parameters["max_swap"] == 2**29
    with pytest.raises(ValueError, match="can be read in two ways"):
        cellsweep.sweep(event_capacity="65,536", count=1)
