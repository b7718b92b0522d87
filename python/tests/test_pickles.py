"""Scenarios and results can be sent to other processes."""

import copy
import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor

import pyarrow
import pytest

import cellsweep
from cellsweep import Scenario

LEVEL = "data/levels/myco-30-solution.json"


def sent(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_scenario_keeps_the_settings_that_its_json_cannot_hold(protocol):
    scenarios = [Scenario(7, preset="stocked", ticks=30), Scenario(LEVEL, in_play=True, layout="nudged", ticks=30)]
    pickled = pickle.dumps(scenarios, protocol)
    shutil.rmtree("data")
    assert pickle.loads(pickled) == scenarios == copy.deepcopy(scenarios)
    assert [scenario.run() for scenario in pickle.loads(pickled)] == [scenario.run() for scenario in scenarios]


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_results_in_memory_keep_their_rows_and_their_plan(protocol):
    plan = {"levels": LEVEL, "layout": "nudged", "count": 9, "max_swap": [2, 8], "ticks": 30, "tables": "measures"}
    results = cellsweep.sweep(**plan)
    shutil.rmtree("data")
    again = sent(results, protocol)
    assert all(pyarrow.table(again.tables[name]).equals(pyarrow.table(table)) for name, table in results.tables.items())
    assert (str(again), again.summary, again.scenario(11)) == (str(results), results.summary, results.scenario(11))
    assert cellsweep.effects(again, "calm_index") == cellsweep.effects(results, "calm_index")


def test_a_table_is_sent_alone_and_a_folder_as_its_path():
    in_memory, in_folder = (cellsweep.sweep(count=2_000, ticks=1, out=out) for out in (None, "swept"))
    assert list(sent(in_memory.census)) == list(sent(in_folder.census)) == list(in_memory.census)
    assert sent(in_folder).runs["seed"] == in_memory.runs["seed"]
    assert max(len(pickle.dumps(value)) for value in (in_memory.census, in_folder)) < len(pickle.dumps(in_memory)) / 20
    assert len(sent(cellsweep.run_many([])).runs) == 0


def test_every_other_result_is_sent_whole():
    village = Scenario("data/scenarios/village.json", ticks=30)
    swept = cellsweep.sweep(count=3, ticks=5, max_swap=[1, 2])
    results = [village.run(), village.explain(), cellsweep.solve(village), cellsweep.effects(swept, "swaps")]
    results += [cellsweep.search(preset="stocked", size=4), *cellsweep.make_levels(1), *cellsweep.check_levels(LEVEL)]
    assert sent(results) == results and list(map(str, sent(results))) == list(map(str, results))


@pytest.mark.parametrize("method", ["spawn", "fork"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_pool_runs_scenarios(method):
    scenarios = [Scenario(seed, preset="dense", ticks=20) for seed in range(4)]
    expected = cellsweep.run_many(scenarios).runs["total_score"]
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context(method)) as pool:
        assert [run.total_score for run in pool.map(Scenario.run, scenarios)] == expected
