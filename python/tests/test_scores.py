"""Scores give what the command gives."""

import pickle
from pathlib import Path

import duckdb
import pyarrow
import pytest

import cellsweep

SETTINGS = {"preset": "stocked", "size": 4, "ticks": 40}
SWEEP = {**SETTINGS, "max_swap": [1, 8], "count": 15, "tables": ["measures"]}
TERMS = ["circuit", "fulfilled", "calm", "lively", "final"]


def test_a_score_file_has_the_same_values_in_top_in_python_and_in_duckdb(command, command_json):
    stored, in_memory = cellsweep.sweep(**SWEEP, out="x"), cellsweep.sweep(**SWEEP)
    top = command_json("top x --score data/score.toml --by run_id:min --count 100")
    expected = [{name: row[name] for name in ["run_id", *TERMS]} for row in top]
    assert len({row["final"] for row in expected}) > 20
    table = in_memory.scores(Path("data/score.toml"))
    assert list(stored.scores("data/score.toml")) == list(table) == list(pickle.loads(pickle.dumps(table))) == expected
    database = duckdb.connect()
    database.execute(command("views x --score data/score.toml"))
    assert database.sql("FROM scores ORDER BY run_id").to_arrow_table().equals(pyarrow.table(table))

    run = stored.scenario(17).run(score="data/score.toml")
    assert [run[name] for name in TERMS] == [expected[17][name] for name in TERMS]
    [effects] = command_json("effects x --score data/score.toml")
    assert cellsweep.effects(in_memory, score="data/score.toml").mean.value == effects["mean"]["value"]


def test_a_score_can_be_a_dict_or_a_formula():
    found = cellsweep.search(**SETTINGS, score={"half": 0.5, "final": "half * calm_index"}, evaluations=500)
    assert (found.ranked_by, found.values) == ("final", (0.5 * found.finds[0].calm_index,))
    assert found.finds[0].final == found.best.run(score="calm_index / 2").final
    with pytest.raises(ValueError, match="no term is named final"):
        found.best.run(score={"a": "swaps"})
    with pytest.raises(TypeError, match="score: expected a path, a dict of terms or a formula"):
        found.best.run(score=3)


def test_a_check_is_that_of_the_command(command_json):
    check = cellsweep.check_score("calm_index", cellsweep.sweep(**SWEEP), out="exploit.json")
    cellsweep.sweep(**SWEEP, out="x")
    [expected] = command_json("score check calm_index x", status=3)
    assert {key: getattr(check, key, None) for key in expected} == expected
    assert not check.passed and str(check).startswith("calm_index fails two of the three checks")
    assert check.exploit.scenario == cellsweep.Scenario("exploit.json") and check.exploit.calm_index == 1


def test_a_fit_takes_run_ids_scenarios_or_a_file(command_json):
    results = cellsweep.sweep(**SWEEP)
    cellsweep.sweep(**SWEEP, out="x")
    values = results.scores("calm_index + 3*chain_index")["final"]
    ranking = sorted(range(30), key=lambda run_id: -values[run_id])
    halves, terms = [ranking[::2], ranking[1::2]], ["calm_index", "chain_index"]
    Path("r.txt").write_text("\n\n".join("\n".join(map(str, half)) for half in halves))
    [expected] = command_json("score fit r.txt --from x --terms calm_index,chain_index")
    for fit in [
        cellsweep.fit_score("r.txt", terms, results="x", out="fitted.toml"),
        cellsweep.fit_score(halves, terms, results=results),
        cellsweep.fit_score(halves, terms, results="x"),
        cellsweep.fit_score([map(results.scenario, half) for half in halves], terms),
    ]:
        assert (fit.score, fit.held_out_agreement) == ({"final": expected["formula"]}, expected["held_out_agreement"])
    assert list(results.scores(fit.score)) == list(results.scores("fitted.toml"))
    assert cellsweep.fit_score(ranking, terms, results=results).weights["chain_index"] == pytest.approx(0.75, abs=0.05)
    with pytest.raises(ValueError, match="run_ids take the results"):
        cellsweep.fit_score(ranking, terms)
