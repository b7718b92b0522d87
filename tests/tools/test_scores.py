"""A score file gives the same values in top and in DuckDB."""

import json
import random
from pathlib import Path

import duckdb

SWEEP = "cellsweep sweep --preset stocked --size 3 --ticks 30 --start-stock 0,10 --max-swap 1,8 --count 8"
NUMBERS = [
    "swaps",
    "calm_index",
    "chain_index",
    "start_stock",
    "won_tick",
    "resilience",
    "stable",
    "0",
    "1",
    "2.5",
    "-3",
    "0.1",
    "1e300",
    "1e-300",
]
CONDITIONS = [
    "stable",
    "won",
    "rng = 'xoshiro'",
    'name != "it\'s"',
    "seed in (1, 3..99:2)",
    "won_tick not in (3, null)",
    "healthy in (true)",
    "seed < 9007199254740993",
    "stable = true",
]


def number(draw, depth, terms):
    if depth == 0:
        return draw.choice(NUMBERS + terms)
    a, b, c = (number(draw, draw.randrange(depth), terms) for _ in range(3))
    return draw.choice(
        [
            *(f"({a} {sign} {b})" for sign in "++--**//^"),
            *(f"{name}({a})" for name in ["-", "abs", "sqrt", "ln", "exp", "round", "floor", "ceil"]),
            *(f"{name}({a}, {b})" for name in ["min", "max", "coalesce", "coalesce"]),
            f"clamp({a}, {b}, {c})",
            f"if({condition(draw, depth - 1, terms)}, {a}, {b})",
            f"({condition(draw, depth - 1, terms)})",
        ]
    )


def condition(draw, depth, terms):
    if depth == 0:
        return draw.choice(CONDITIONS)
    a, b = (number(draw, depth - 1, terms) for _ in range(2))
    p, q = (condition(draw, depth - 1, terms) for _ in range(2))
    comparison = f"{a} {draw.choice(['<', '<=', '=', '!=', '>=', '>'])} {b}"
    return draw.choice(
        [comparison, comparison, f"{a} is null", f"{a} + 0 in (0, 1)", f"not ({p})", f"({p} or {q} and {p})"]
    )


def assert_same_values(shell, folder, terms):
    lines = [f"{json.dumps(name)} = {json.dumps(formula)}" for name, formula in terms.items()]
    Path("s.toml").write_text("\n".join(["[score]", *lines]))
    top = shell(f"cellsweep top {folder} --score s.toml --by run_id:min --count 1000 --json")
    rows = [json.loads(line) for line in top.splitlines()]
    database = duckdb.connect()
    database.execute(shell(f"cellsweep views {folder} --score s.toml"))
    view = database.sql("FROM scores ORDER BY run_id")
    assert view.columns == ["run_id", *terms]
    for row, values in zip(rows, view.fetchall(), strict=True):
        for name, value in zip(view.columns, values, strict=True):
            assert (value, type(value)) == (row[name], type(row[name])), terms.get(name)
    return rows


def test_random_formulas_have_the_same_values_and_nulls(shell):
    shell(f"{SWEEP} --tables measures --no-resilience --out x")
    for seed in range(5):
        draw, terms = random.Random(seed), {}
        for at in range(150):
            terms[f"t{at}"] = draw.choice([number, number, condition])(draw, 3, list(terms)[:3])
        rows = assert_same_values(shell, "x", terms | {"final": "swaps"})
        assert 0.1 < sum(row[name] is None for row in rows for name in terms) / len(rows) / len(terms) < 0.6


def test_names_that_sql_knows_halves_and_deep_formulas(shell):
    shell(f"{SWEEP} --out plain")
    terms = {"select": "round(seed/2)", "_1": "round(-seed/2)", "größe": "cells", "x0": "select - _1"}
    terms |= {f"x{at}": f"max(1/x{at - 1}, 0.1)" for at in range(1, 60)}
    rows = assert_same_values(shell, "plain", terms | {"final": "x59 * größe"})
    assert [(row["select"], row["_1"]) for row in rows[:5:2]] == [(1, -1), (2, -2), (3, -3)]
