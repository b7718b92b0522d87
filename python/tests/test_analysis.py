"""`top`, `effects`, `report`, `verify`, `save` and dry runs, held to the command and to DuckDB."""

import html
import math
import pickle
import re
import statistics
from pathlib import Path

import duckdb
import numpy
import pyarrow
import pytest

import cellsweep
from cellsweep import Scenario

PLAN = {"preset": "stocked", "size": 4, "ticks": 40, "start_stock": [0, 4, 12], "max_swap": [1, 8], "count": 30}


@pytest.fixture(params=[None, "out"])
def results(request):
    """The folder `out` has the same rows."""
    cellsweep.sweep(**PLAN, tables="measures,boards,cells", out="out")
    return cellsweep.sweep(**PLAN, tables="measures,boards,cells", out=request.param)


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        (
            {"by": "calm_index", "where": ["stable", "max_swap=8"], "count": 3},
            "--by calm_index --where stable,max_swap=8 --count 3",
        ),
        ({"by": ["swaps/reactions", "cells.swaps"], "ascending": True}, "--by swaps/reactions,cells.swaps --ascending"),
        ({"by": "swaps,strain_penalty", "pareto": True}, "--pareto swaps,strain_penalty"),
        ({"score": "mine.toml"}, "--score mine.toml"),
    ],
)
def test_top_gives_the_commands_rows_and_text(results, command, command_json, keywords, flags):
    Path("mine.toml").write_text('[score]\nbusy = "swaps / cells"\nfinal = "calm_index * busy"')
    best = cellsweep.top(results, **keywords)
    assert pyarrow.table(best).to_pylist() == list(best) == command_json(f"top out {flags}") != []
    assert str(pickle.loads(pickle.dumps(best))).splitlines()[:-1] == command(f"top out {flags}").splitlines()[:21]


def test_top_without_a_match_has_its_columns(results):
    nothing = cellsweep.top(results, where="swaps < 0")
    assert len(nothing) == 0 and pyarrow.schema(nothing) == pyarrow.schema(results.joined)


def test_effects_have_their_figures_as_tables(results):
    effects = cellsweep.effects(results, crossing="20%")
    tables = {name: pyarrow.table(table).to_pylist() for name, table in effects.tables.items()}
    shares = {row["parameter"]: row["share"] for row in tables["parameters"]}
    assert shares == {name: parameter.share for name, parameter in effects.parameters.items()}
    row, value = tables["values"][2], effects.parameters["start_stock"].values[2]
    assert (row["parameter"], row["value"], row["number"], row["runs"]) == ("start_stock", "12", 12, 60)
    for name, estimate in [("mean", value.mean), ("effect", value.effect)]:
        assert (row[name], (row[f"{name}_low"], row[f"{name}_high"])) == (estimate.value, estimate.interval)
    best = [({name: row[name] for name in ("start_stock", "max_swap")}, row["mean"]) for row in tables["best"]]
    assert best == [(one.parameters, one.mean.value) for one in effects.best]
    assert [(row["first"], row["second"]) for row in tables["interactions"]] == [effects.interactions[0].parameters]
    found = [crossing.at for along in effects.crossings.parameters.values() for crossing in along.crossings]
    assert [row["at"] for row in tables["crossings"]] == found != []
    assert [row["feature"] for row in tables["features"]] == list(effects.why_seeds_differ.features) != []


@pytest.mark.parametrize("out", [None, "listed"])
def test_effects_compare_a_list_by_its_labels(out):
    stocks = numpy.array([12, 0, 4] * 200 + [12])
    boards = [
        Scenario(seed, preset="stocked", size=4, ticks=40, start_stock=stock) for seed, stock in enumerate(stocks)
    ]
    results = cellsweep.run_many(boards, out=out)
    scores = {stock: numpy.array(results.runs["total_score"])[stocks == stock].tolist() for stock in (0, 4, 12)}
    effects = cellsweep.effects(results, "total_score", labels=stocks)
    values = effects.parameters["label"].values
    assert [(value.value, value.runs) for value in values] == [(0, 200), (4, 200), (12, 201)]
    assert [value.mean.value for value in values] == pytest.approx(list(map(statistics.mean, scores.values())))
    welch = 1.97 * math.sqrt(sum(statistics.variance(scores[stock]) / len(scores[stock]) for stock in (0, 12)))
    assert values[2].effect.interval[1] - values[2].effect.value == pytest.approx(welch, rel=0.005)
    within = sum(len(group) * statistics.pvariance(group) for group in scores.values())
    total = len(stocks) * statistics.pvariance(results.runs["total_score"])
    assert effects.parameters["label"].share == pytest.approx(1 - within / total)
    assert effects.best[0].parameters == {"label": 12} and "seed alone" not in str(effects)

    words = ["rich" if stock > 4 else "poor" for stock in stocks]
    shares = cellsweep.effects(results, labels=words, where="seed < 300").tables["values"]
    query = "SELECT avg(stable::INT) FROM runs WHERE seed < 300 GROUP BY start_stock > 4 ORDER BY 1 DESC"
    expected = [share for (share,) in results.views(duckdb.connect()).sql(query).fetchall()]
    assert (shares["value"], shares["mean"]) == (["rich", "poor"], pytest.approx(expected))


def test_labelled_levels_go_by_their_wins():
    files = [f"data/levels/{name}{kind}.json" for name in ("myco-30", "plain-20") for kind in ("", "-solution")]
    results = cellsweep.run_many([*files, Scenario(1)], ticks=50)
    effects = cellsweep.effects(results, labels=["start", "solution"] * 2 + ["solution"])
    assert (effects.of, effects.runs, effects.tables["values"]["mean"]) == ("won", 4, [0, 1])
    assert "No two runs have the same label" in str(cellsweep.effects(results, labels=range(5)))


def test_saved_results_are_a_whole_folder(command, assert_same_tables):
    listed = cellsweep.run_many(
        [Scenario(3), "data/scenarios/market.json", Scenario(4).to_dict()], ticks=9, tables="cells"
    )
    for name, results in {"swept": cellsweep.sweep(**PLAN, tables="measures"), "listed": listed}.items():
        saved = pickle.loads(pickle.dumps(results)).save(name)
        assert_same_tables(results, name)
        assert saved.status()["finished"] and "no row differs" in command(f"verify {name}")
        assert saved.scenario(2) == results.scenario(2)
    assert cellsweep.sweep("swept/plan.json", count=31, extend=True, out="swept").summary["made"] == 6
    with pytest.raises(ValueError, match="overwrite=True"):
        listed.save("swept")
    assert len(listed.save("swept", overwrite=True).runs) == 3


def test_verify_is_the_commands(results, command, command_json):
    found = cellsweep.verify(results, sample=7, seed=3)
    assert found and (found.checked, found.rows) == (7, 180) and f"{found}\n" == command("verify out --sample 7")
    next(Path("out/cells").iterdir()).write_bytes(b"torn")
    with pytest.warns(cellsweep.CellsweepWarning, match="unfinished"):
        damaged = cellsweep.verify("out")
    assert not damaged and damaged.damaged[0]["problem"] == command_json("verify out", 1)[0]["damaged"][0]["problem"]


def test_a_dry_run_says_what_is_left_and_writes_nothing():
    estimate = cellsweep.sweep(**PLAN, out="out", dry_run=True)
    assert (estimate.combinations, estimate.runs_to_make) == (6, 180) and not Path("out").exists()
    assert estimate.seconds > 0 < estimate.bytes and "Nothing is written" in str(estimate)
    with pytest.warns(cellsweep.CellsweepWarning, match="of memory or more, which is too much"):
        assert cellsweep.sweep(**PLAN | {"count": 10**12}, dry_run=True).runs == 6 * 10**12
    cellsweep.sweep(**PLAN, out="out")
    assert cellsweep.sweep("out/plan.json", count=40, extend=True, out="out", dry_run=True).runs_to_make == 60


def test_report_draws_the_commands_pages(results, command):
    levels, level = Path("data/levels").absolute(), "data/levels/myco-30.json"
    board = Scenario(7, preset="stocked")
    for subject, words in [
        ("data/levels", "data/levels"),
        (level, level),
        (Scenario(level), level),
        (board.run(), "--preset stocked --seed 7"),
    ]:
        command(f"report {words} --out page.html")
        assert cellsweep.report(subject).html == Path("page.html").read_text(), words
    assert str(levels) in cellsweep.report(levels).html and "This board is" in cellsweep.report(board.to_dict()).html

    page = cellsweep.report(results, "mine.html", of="calm_index")
    assert page.file.read_text() == page.html and "The best boards for calm_index" in page.html
    shown = html.unescape(re.search('srcdoc="([^"]*)"', page._repr_html_())[1])
    assert shown.replace('<base href="about:srcdoc">', "") == page.html and len(repr(page)) < 200
    Path("mine.html").write_text("mine")
    with pytest.raises(ValueError, match="overwrite=True"):
        cellsweep.report(results, "mine.html")


def test_no_text_names_a_flag_and_each_suggested_call_works():
    small = {"size": 4, "ticks": 30, "count": 12}
    stocked = cellsweep.sweep(preset="stocked", **small, start_stock=[2, 3, 8], need_overflow=False, out='it\'s "é"')
    measured = cellsweep.sweep(preset="stocked", **small, max_swap=[1, 8], tables="measures", resilience=False)
    results = [
        stocked,
        cellsweep.sweep(preset="dense", **small),
        cellsweep.effects(stocked, crossing="50%"),
        cellsweep.effects(measured, "calm_index"),
        cellsweep.check_score("total_score"),
        cellsweep.search(preset="dense"),
        cellsweep.search(preset="dense", source_interval=2),
        cellsweep.search(preset="dense", source_rate=1),
        Scenario("data/levels/myco-30-solution.json").explain(event_capacity=1),
    ]
    texts = "\n".join(f"{one}\n{one!r}" for one in results)
    assert re.findall(r".*(?:--\w|cellsweep \w).*", texts) == []
    assert all(words in texts for words in ("Try max_swap 1", "larger event_capacity", 'preset="puzzle", size=6'))
    calls = re.findall(r"^ +(cellsweep\..*)", texts, re.MULTILINE)
    assert len(calls) == 11 and sum("resilience=False" in call for call in calls) == 1
    for call in calls:
        # Several would go into the same folder.
        eval(
            call.replace("out=", "dry_run=True, out=") if "sweep(" in call else call,
            {"cellsweep": cellsweep, "duckdb": duckdb},
        )
