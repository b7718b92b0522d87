"""Effects, search, solving and levels give what the commands do."""

import dataclasses
import filecmp
import json
import os
from pathlib import Path

import pytest

import cellsweep
from cellsweep import Scenario

VILLAGE = "data/scenarios/village.json"


def plain(value):
    """A dataclass's public fields as JSON has them, without its scenarios."""
    fields = {name: field for name, field in dataclasses.asdict(value).items() if not name.startswith("_")}
    return json.loads(
        json.dumps({name: field for name, field in fields.items() if not isinstance(field, Scenario)}, default=str)
    )


def test_effects_are_the_commands_in_memory_and_in_a_folder(command, command_json):
    plan = {"preset": "stocked", "size": 4, "ticks": 40, "max_swap": [2, 8], "start_stock": [3, 10], "count": 30}
    plan["tables"] = "boards"
    saved = cellsweep.sweep(**plan, out="swept")
    [expected] = command_json("effects swept --of strained_cells/cells:min --count 2 --crossing 70%")
    expected["crossings"]["settling_command"] = None
    for results in (cellsweep.sweep(**plan), saved, "swept"):
        effects = cellsweep.effects(results, "strained_cells/cells:min", best=2, crossing=0.7)
        found = plain(effects)
        del found["tables"]
        for part, key in [
            (found, "parameters"),
            (found["crossings"], "parameters"),
            (found["why_seeds_differ"], "features"),
        ]:
            part[key] = list(part[key].values())
        found["crossings"]["settling_command"] = None
        assert found == expected and effects.crossings.parameters["start_stock"].crossings[0].between == (3, 10)
        *lines, call = str(cellsweep.effects(results)).splitlines()
        assert lines == command("effects swept").splitlines()[:-1] and call.startswith("  cellsweep.sweep(")
    assert effects.parameters["start_stock"].values[1].effect.interval[1] < 0

    kept = cellsweep.sweep(**plan, keep="stable", out="kept")
    with pytest.raises(ValueError, match='cannot tell what swaps is.*with where="stable"'):
        cellsweep.effects(kept, "swaps")
    some = cellsweep.effects(kept, "swaps", where=["stable", "max_swap=8"])
    printed = command("effects kept --of swaps --where stable --where max_swap=8")
    assert str(some).splitlines()[:-1] == printed.splitlines()[:-1] and 'keep="stable"' in str(some)
    assert some.runs == kept.runs["max_swap"].count(8) > 0


def test_a_search_finds_the_commands_boards(command_json):
    rows = command_json(
        "search --preset stocked --size 5 --seed 3 --goal healthy --finds 2 --maximize calm_index"
        " --evaluations 600 --out theirs"
    )
    wanted = {"goal": "healthy", "finds": 2, "maximize": "calm_index", "evaluations": 600}
    found = cellsweep.search(preset="stocked", size=5, seed=3, out="ours", **wanted)
    [best] = [row for row in rows if "lifespan" in row]
    assert dict(found.finds[0]) | {"lifespan": plain(found.lifespan)} == best
    assert found.values == tuple(sorted((row["calm_index"] for row in rows), reverse=True))
    assert found.best.to_json() == Path("theirs/best.json").read_text() == Path("ours/best.json").read_text()
    assert cellsweep.search(preset="stocked", size=5, seed=3, **wanted).best == found.best
    assert found.best.run().total_score == best["total_score"] and str(found.lifespan) in str(found)


def test_a_search_improves_a_board_and_never_replaces_its_file():
    start = cellsweep.search(preset="stocked", size=5, out="first").finds[0]
    better = cellsweep.search(start.scenario, minimize="strain_penalty", evaluations=800)
    assert better.finds[0].strain_penalty < start.strain_penalty
    with pytest.raises(ValueError, match="input"):
        cellsweep.search("first/best.json", out="first", overwrite=True)


@pytest.mark.parametrize("start", [Path, Scenario])
def test_a_searchs_seed_draws_its_layout_and_its_closest_board_keeps_its_ticks(start, command):
    level = "data/levels/myco-30-solution.json"
    command(f"search --from {level} --layout scattered --seed 5 --ticks 40 --evaluations 1 --out theirs", status=3)
    found = cellsweep.search(start(level), layout="scattered", seed=5, ticks=40, evaluations=1)
    assert found.closest == Scenario("theirs/closest.json", ticks=40)


def test_a_search_that_finds_nothing_says_why():
    impossible = cellsweep.search(preset="dense")
    assert impossible.best is None and str(impossible).startswith("No such board can be stable")
    assert cellsweep.search(preset="puzzle", size=4, evaluations=10).closest.parameters["cells"] == 16


def test_a_solutions_moves_are_the_commands_and_win_in_play(command_json):
    [expected] = command_json(f"solve {VILLAGE} --seed 2 --alive 150 --evaluations 5000")
    solution = cellsweep.solve(VILLAGE, seed=2, alive=150, evaluations=5_000)
    assert solution.solved and solution.won_tick_in_play == expected["won_tick_in_play"]

    level = Scenario(VILLAGE).to_dict()
    cells = {cell["id"]: cell for cell in level["cells"]}
    for move, theirs in zip(solution.moves, expected["moves"], strict=True):
        assert (move.cell, move.to_tile) == (theirs["cell"], (theirs["to"]["x"], theirs["to"]["y"]))
        assert (cells[move.cell]["x"], cells[move.cell]["y"]) == move.from_tile
        cells[move.cell]["x"], cells[move.cell]["y"] = move.to_tile
    assert level | {"cellsweep": {"ticks": 200}} == solution.layout.to_dict()
    assert solution.layout.run(moves=len(solution.moves)).alive_ticks == solution.alive_ticks_in_play >= 150


def test_a_hint_undoes_one_move_and_an_unsolved_level_has_reasons():
    stuck = Scenario("data/levels/myco-30-solution.json", layout="nudged", seed=3)
    assert cellsweep.solve(stuck, fewest_moves=True).moves == (cellsweep.Move("cell-q-001", (0, 4), (7, 3)),)
    unsolved = cellsweep.solve("data/levels/myco-50.json", alive=200, evaluations=1)
    assert not unsolved.solved and unsolved.moves is None and unsolved.problems


def test_files_are_solved_once(command):
    command(f"solve {VILLAGE} --evaluations 5000 --out theirs")
    [first], [again] = (cellsweep.solve_files(VILLAGE, evaluations=5_000, out="ours") for _ in range(2))
    assert (first.already_solved, again.already_solved) == (False, True)
    assert first.file.read_text() == Path("theirs/village-solution.json").read_text()


def test_levels_are_checked_as_by_the_command(command_json):
    checks = cellsweep.check_levels(["data/scenarios/market.json", "data/made/level-005.json"], seed=2)
    expected = command_json("levels check data/scenarios/market.json data/made/level-005.json --seed 2", status=3)
    assert [plain(check) for check in checks] == [expected[0], expected[1] | {"solution": None}]
    assert "start_wins" in checks[1].problems and checks[0].start == Scenario("data/made/level-005.json")


def test_made_levels_are_the_stored_ones():
    made = cellsweep.make_levels(range(5, 11, 5), out="made")
    assert [(level.number, level.result) for level in made] == [(5, "made"), (10, "made")]
    assert len(filecmp.cmpfiles("made", "data/made", os.listdir("made"), shallow=False)[0]) == 10
    assert [level.result for level in cellsweep.make_levels("5", out="made")] == ["kept"]
    assert cellsweep.make_levels(5)[0].solution == Scenario("data/made/level-005-solution.json")


def test_a_levels_design_is_passed_on(command):
    command(
        "levels make 3 --seed 9 --difficulty hard --producers 7 --mycos 1 --rocks 2 --resources 5"
        " --relay 0.5 --max-swap 4 --out theirs"
    )
    design = {"producers": 7, "mycos": 1, "rocks": 2, "resources": 5, "relay": 0.5}
    [level] = cellsweep.make_levels([3], seed=9, difficulty="hard", max_swap=4, out="ours", **design)
    assert level.file == Path("ours/level-003.json")
    # The five files, and the record of them.
    assert len(filecmp.cmpfiles("ours", "theirs", os.listdir("theirs"), shallow=False)[0]) == 6


def test_a_start_is_completed():
    with pytest.warns(cellsweep.CellsweepWarning, match="it has a comment"):
        [level] = cellsweep.complete_levels(VILLAGE, out="mended")
    assert level.result == "made" and cellsweep.check_levels("mended")[0].problems == ()


def test_levels_are_rebalanced_as_by_the_command(command):
    checks = cellsweep.check_levels("data/levels", source_rate=8)
    assert [check.problems for check in checks] == [(), ("solution_dies_early",), ()]
    made = cellsweep.complete_levels("data/levels", source_rate=8, out="ours")
    assert [level.solution_change for level in made] == ["kept", "mended", "kept"]
    assert [level.before for level in made] == cellsweep.check_levels("data/levels")
    assert [level.best_flow for level in made] == [level.solution.run(ticks=200).best_flow for level in made]
    assert [check.problems for check in cellsweep.check_levels("ours")] == [()] * 3
    command("levels make --from data/levels --source-rate 8 --out theirs")
    assert len(filecmp.cmpfiles("ours", "theirs", os.listdir("theirs"), shallow=False)[0]) == 16
