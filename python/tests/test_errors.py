"""Bad input raises ValueError or OSError with the cause, and never a panic."""

import inspect
import pickle
import re
import sys
from pathlib import Path

import pytest

import cellsweep
from cellsweep import Scenario

MARKET = "data/scenarios/market.json"
ODD_VALUES = [-1, 2**80, float("nan"), 0.5, "", "\0", "\ud800", b"x", [], [[1]], {"a": 1}, object()]


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("sweep()", ValueError, "as in count=1000"),
        ("sweep(count=1, max_swapp=2)", ValueError, 'did you mean "max_swap"'),
        (
            "sweep(count=1, max_swap=[2, 0])",
            ValueError,
            'max_swap: expected a whole number from 1 to 2,147,483,647, found "0"',
        ),
        ("sweep(count=1, resources=[2, 6])", ValueError, "skip_invalid=True would drop 1 of the 2"),
        ("sweep(count=1, extend=True)", ValueError, "give it as out"),
        ("sweep(count=1, shard=(0, 2))", ValueError, "shard: expected I/N with I from 1"),
        ("sweep(count=1, out=5)", TypeError, "out: expected a path, found int"),
        ("sweep(count=1, out='data/plan.toml/below')", OSError, "data/plan.toml"),
        ("sweep('nothing.toml')", FileNotFoundError, "nothing.toml"),
        ("open('nothing')", FileNotFoundError, "nothing is not a folder"),
        ("effects(5)", TypeError, "results: expected Results, or the path"),
        ("effects('data/format-1', best=0)", ValueError, "the number of best combinations is 0"),
        ("Scenario(1, name=b'a')", TypeError, "name: expected text"),
        ("open('data')", ValueError, "has no plan.json"),
        ("Scenario('nothing.json')", FileNotFoundError, "nothing.json"),
        ("Scenario('data/plan.toml')", ValueError, "this is a plan for a sweep"),
        ("Scenario('{}')", ValueError, "json.loads"),
        ("Scenario(1, seed=2)", ValueError, "seed is given twice"),
        ("Scenario(1).run(size=4)", ValueError, "size is for generating a board"),
        ("Scenario(1).run(ticks=[1, 2])", ValueError, "only a sweep takes lists"),
        ("Scenario({'grid': {'width': 'wide'}})", ValueError, "grid.width: expected"),
        ("Scenario({'grid': {1: 2}})", ValueError, "keys are text, but one is 1"),
        (
            "Scenario({'cells': {1, 2}})",
            ValueError,
            "scenario: cells: expected a dict, a list, text or a number, found set",
        ),
        ("run_many([{}, {'cells': [{'x': float('nan')}]}])", ValueError, "scenario-1: cells[0].x: the number is NaN"),
        ("run_many([Scenario(1), {}])", ValueError, 'scenario-1: "resources" is missing'),
        ("run_many([Scenario(1), 2])", TypeError, "scenarios[1]: expected a Scenario, a dict or a path"),
        ("run_many([Scenario(1), Scenario(2, need_capacity=5)], start_stock=9)", ValueError, "Seed 2: start_stock"),
        ("run_many([], out='ran')", ValueError, "nothing to write"),
        ("effects(run_many(Scenario(1)))", ValueError, "not those of a sweep"),
        ("effects(run_many(Scenario(1)), labels=[1, 2])", ValueError, "a label for each of the 1 run, found 2"),
        ("effects(run_many(Scenario(1)), labels=[None])", ValueError, "the label of run 0 is null; expected text"),
        ("effects(run_many(Scenario(1)), labels='seed')", ValueError, "a list with one label for each run, found str"),
        ("top(sweep(count=1).runs)", ValueError, "expected Results, or the path of their folder, found Table"),
        ("sweep(count=1).runs[:3]", ValueError, "expected the name of a column, found slice"),
        ("effects(run_many(Scenario(1)), labels=[1], crossing=1)", ValueError, "takes the seeds of a sweep"),
        ("effects(sweep(count=1), labels=[1])", ValueError, "take no labels"),
        ("top(sweep(count=1), by='calm_index')", ValueError, 'tables="measures"'),
        ("top(sweep(count=1), count=0)", ValueError, "expected 1 to 1,000,000 rows"),
        ("report(7)", ValueError, "subject: expected Results"),
        ("report(Scenario(1), of='swaps')", ValueError, "only the page of a whole sweep"),
        ("sweep(count=1, out='a').save('b')", ValueError, "in a folder already"),
        ("sweep(count=1).views('a.duckdb')", ValueError, "expected a connection"),
        ("effects('data/format-1', 'calm_idx')", ValueError, 'did you mean "calm_index"'),
        ("search(goal='pretty')", ValueError, "expected one of stable, healthy, lasting"),
        ("search(maximize='swaps', minimize='swaps')", ValueError, "cannot both be given"),
        ("solve(Scenario(1))", ValueError, "Seed 1: it has no win condition"),
        ("solve('data/scenarios/village.json', preset='dense')", ValueError, "preset is for generating"),
        ("make_levels(1000)", ValueError, "level number: expected a whole number from 1 to 999"),
        ("check_levels('data/levels', ticks=5)", ValueError, "ticks is not among the settings"),
        ("check_levels('data/levels', tick=5)", ValueError, 'unknown parameter "tick"'),
    ],
)
def test_the_error_names_its_cause(code, kind, cause):
    with pytest.raises(kind, match=re.escape(cause)) as raised:
        eval(code, vars(cellsweep))
    sent = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(sent, (ValueError, OSError)) and str(sent) == str(raised.value)


@pytest.mark.filterwarnings("ignore::cellsweep.CellsweepWarning")
@pytest.mark.parametrize(
    ("function", "good"),
    [
        (cellsweep.sweep, {"count": 1, "ticks": 1}),
        (cellsweep.run_many, {"scenarios": MARKET, "ticks": 1}),
        (Scenario, {}),
        (Scenario(1, ticks=1).run, {}),
        (Scenario(1).save, {"file": "saved.json"}),
        (cellsweep.open, {}),
        (cellsweep.effects, {"results": "data/format-1-finished"}),
        (cellsweep.search, {"preset": "dense"}),
        (cellsweep.check_score, {"score": "best_flow"}),
        (cellsweep.fit_score, {"ranking": [MARKET, MARKET], "terms": "swaps"}),
        (cellsweep.solve, {"level": MARKET}),
        (cellsweep.solve_files, {"paths": MARKET}),
        (cellsweep.check_levels, {"paths": "nothing"}),
        (cellsweep.make_levels, {"numbers": 0}),
        (cellsweep.complete_levels, {"paths": "nothing"}),
    ],
)
def test_no_odd_argument_raises_anything_else(function, good):
    parameters = inspect.signature(function).parameters.values()
    names = [parameter.name for parameter in parameters if parameter.kind != parameter.VAR_KEYWORD]
    if len(names) < len(parameters):
        names += ["threads", "engine", "simd", "progress", "seed", "max_swap", "as_loaded", "simulator", "layout"]
    refused = 0
    for name in names:
        for value in ODD_VALUES:
            try:
                function(**good | {name: value})
            except (ValueError, OSError) as error:
                refused += bool(str(error))
    assert refused > len(names) * len(ODD_VALUES) / 2


def test_a_dict_that_holds_itself_is_refused():
    board = {}
    board["cells"] = [board]
    with pytest.raises(ValueError, match="holds itself"):
        Scenario(board)


@pytest.mark.parametrize("bad", [{}, "nothing.json"])
def test_a_bad_scenario_leaves_the_folder_as_it_was(bad):
    cellsweep.run_many([MARKET, MARKET], out="earlier")
    for out in ("earlier", "fresh"):
        with pytest.raises((ValueError, FileNotFoundError), match="scenario-1|nothing.json"):
            cellsweep.run_many([MARKET, bad], out=out, overwrite=True)
    assert len(cellsweep.open("earlier").runs) == 2 and not Path("fresh").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="it takes a limit on the size of files")
def test_a_failed_write_is_an_os_error():
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            cellsweep.sweep(count=50, ticks=1, out="full")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert cellsweep.sweep(count=50, ticks=1, out="full").status()["finished"]
