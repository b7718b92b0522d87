"""`effects` and formulas agree with DuckDB."""

import csv
import io
import itertools
import json
import shlex

import duckdb
import pytest

SWEEP = """cellsweep sweep --preset stocked --size 4 --ticks 40 --start-stock 4,7,10 --max-swap 2,8 \
--need-desired 8,16 --flow-window 5,9 --count 300 --tables measures"""
PARAMETERS = ["start_stock", "max_swap", "need_desired", "flow_window"]
# Each formula, and the same in SQL.
FORMULAS = {
    "stable": "stable::INT",
    "total_score": "total_score",
    "0.7*calm_index + 0.3*breadth_index - strain_penalty/100000": None,
    "(swaps - 2*reactions)/cells^2": None,
    "-sqrt(abs(total_score)) + max(chain_index, 0.2)*ln(swaps)": (
        "-sqrt(abs(total_score)) + greatest(chain_index, 0.2)*ln(swaps)"
    ),
    "strained_cells < 10": "(strained_cells < 10)::INT",
}


def joined(shell, flags=""):
    shell(f"{SWEEP} {flags} --out out")
    database = duckdb.connect()
    database.execute(shell("cellsweep views out") + "CREATE VIEW joined AS FROM runs JOIN measures USING (run_id)")
    return database


def effects(shell, formula, flags=""):
    return json.loads(shell(f"cellsweep effects out --of {shlex.quote(formula)} {flags} --json"))


def assert_has_margin(estimate, standard_error, tolerance):
    low, high = estimate["interval"]
    assert (high - low) / 2 == pytest.approx(1.96 * standard_error, rel=tolerance, abs=1e-9)


@pytest.mark.parametrize("formula", FORMULAS)
def test_effects_are_what_duckdb_works_out(shell, formula):
    database, found = joined(shell), effects(shell, formula)
    database.execute(f"CREATE TABLE t AS SELECT *, ({FORMULAS[formula] or formula})::DOUBLE AS y FROM joined")

    def one(query):
        [row] = database.sql(query).fetchall()
        return row

    def explained(columns):
        means = f"SELECT avg(y) AS mean FROM t GROUP BY {columns}"
        return one(f"SELECT (SELECT var_pop(mean) FROM ({means})) / var_pop(y) FROM t")[0]

    def by_seed(value):
        return one(f"SELECT avg(v), stddev(v) / sqrt(count(*)) FROM (SELECT {value} AS v FROM t GROUP BY seed)")

    # Wilson's interval, for a share, is a little wider than the plain one.
    tolerance = 0.15 if found["is_share"] else 0.03
    mean, standard_error = by_seed("avg(y)")
    assert found["mean"]["value"] == pytest.approx(mean)
    assert_has_margin(found["mean"], standard_error, tolerance)

    shares = {name: explained(name) for name in PARAMETERS}
    assert [parameter["name"] for parameter in found["parameters"]] == sorted(shares, key=shares.get, reverse=True)
    for parameter in found["parameters"]:
        name, values = parameter["name"], parameter["values"]
        assert parameter["share"] == pytest.approx(shares[name], abs=1e-9)
        first = f"avg(y) FILTER ({name} = {values[0]['value']})"
        for value in values:
            own = f"avg(y) FILTER ({name} = {value['value']})"
            for estimate, query in [(value["mean"], own), (value["effect"], f"{own} - {first}")]:
                if estimate is not None:
                    mean, standard_error = by_seed(query)
                    assert estimate["value"] == pytest.approx(mean, abs=1e-9)
                    if not found["is_share"] or abs(mean) > 0.05:
                        assert_has_margin(estimate, standard_error, tolerance)
    idle = found["parameters"][-1]
    assert (idle["name"], idle["share"], idle["values"][1]["effect"]["value"]) == ("flow_window", 0, 0)

    pairs = {frozenset(pair["parameters"]): pair["share"] for pair in found["interactions"]}
    assert list(pairs.values()) == sorted(pairs.values(), reverse=True) and len(pairs) == 3
    for a, b in itertools.combinations(PARAMETERS, 2):
        expected = explained(f"{a}, {b}") - shares[a] - shares[b]
        assert pairs.get(frozenset([a, b]), 0) == pytest.approx(expected, abs=1e-9)
    assert found["seed_share"] == pytest.approx(1 - explained("combination"))

    columns = ", ".join(PARAMETERS)
    best = f"SELECT {columns}, avg(y) AS mean FROM t GROUP BY {columns}, combination"
    best = database.sql(f"{best} ORDER BY round(mean, 9) DESC, combination LIMIT 5").fetchall()
    for combination, row in zip(found["best"], best, strict=True):
        assert [*map(combination["parameters"].get, PARAMETERS), combination["mean"]["value"]] == pytest.approx(row)


def test_under_keep_a_share_is_of_all_runs_and_a_mean_of_the_kept(shell):
    database = joined(shell, "--keep stable")
    for formula, flags, query in [
        ("stable", "", "sum(stable_runs) / sum(evaluated) FROM census"),
        ("calm_index", "--where stable", "avg(calm_index) FROM joined"),
    ]:
        for parameter in effects(shell, formula, flags)["parameters"]:
            name = parameter["name"]
            expected = [mean for (mean,) in database.sql(f"SELECT {query} GROUP BY {name} ORDER BY {name}").fetchall()]
            assert [value["mean"]["value"] for value in parameter["values"]] == pytest.approx(expected)
            assert (parameter["share"] == 0) == (name == "flow_window")


def test_formulas_rank_and_filter_as_duckdb_does(shell):
    database = joined(shell)
    by_zero = {"swaps/(strained_cells - 3)": "swaps/nullif(strained_cells - 3, 0)"}
    conditions = {"swaps/reactions > 1.6": None, "not 2*strained_cells < cells - rocks": None, "won": "won_tick > 0"}
    conditions |= {"swaps/(max_swap - 2) < 200": "swaps/nullif(max_swap - 2, 0) < 200", "run_id>=0": None}
    for formula, sql in (FORMULAS | by_zero).items():
        for (condition, where), way in zip(conditions.items(), itertools.cycle(["desc", "asc"])):
            flags = f"--by {shlex.quote(f'{formula}:{way}')} --where {shlex.quote(condition)} --count 9999"
            header, *rows = csv.reader(io.StringIO(shell(f"cellsweep top out {flags} --csv")))
            order = f"ORDER BY y {way} NULLS LAST, run_id"
            expected = database.sql(
                f"SELECT run_id, {sql or formula} AS y FROM joined WHERE {where or condition} {order}"
            )
            column = header.index(f"'{formula}" if formula.startswith("-") else formula)
            values = [json.loads(row[column] or "null") for row in rows]
            ids, ys = zip(*expected.fetchall(), strict=True) if rows else ((), ())
            assert len(rows) == len(expected) and tuple(int(row[0]) for row in rows) == ids
            assert [None if value is None else float(value) for value in values] == pytest.approx(ys)


def test_duckdb_reads_the_csv_as_the_parquet(shell):
    database = joined(shell)
    shell("cellsweep top out --count 9999 --csv > rows.csv")
    read = database.sql("FROM 'rows.csv' ORDER BY run_id")
    stored = database.sql("FROM joined ORDER BY run_id")
    assert read.columns == stored.columns and read.fetchall() == stored.fetchall()


def test_with_skipped_combinations_an_effect_compares_like_with_like(shell):
    grid = "--preset stocked --ticks 40 --size 3,4,5 --cells 8,16,25 --max-swap 2,8 --skip-invalid --count 30"
    shell(f"cellsweep sweep {grid} --out out")
    [size] = [parameter for parameter in effects(shell, "total_score")["parameters"] if parameter["name"] == "size"]
    pairs = "'out/runs/*.parquet' a JOIN 'out/runs/*.parquet' b USING (seed, cells, max_swap) WHERE a.width = 3"
    gains = duckdb.sql(f"SELECT avg(b.total_score - a.total_score) FROM {pairs} GROUP BY b.width ORDER BY b.width")
    first, *others = size["values"]
    assert [value["effect"]["value"] for value in others] == pytest.approx([gain for (gain,) in gains.fetchall()[1:]])
    # Pooled, the larger grids seem the better, as only they can hold more cells.
    assert all(value["effect"]["interval"][1] < 0 < value["mean"]["value"] - first["mean"]["value"] for value in others)
