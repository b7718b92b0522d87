"""Other libraries take the tables through Arrow's PyCapsule interface."""

import gc
import subprocess
import sys

import duckdb
import pandas
import polars
import pyarrow
import pytest

import cellsweep


@pytest.fixture(params=[None, "folder"])
def results(request):
    """With more rows than one batch of either kind has."""
    return cellsweep.sweep(size=2, cells=3, rocks=0, ticks=1, count=9_000, tables="measures", out=request.param)


def test_each_library_gets_the_rows_that_plain_python_does(results):
    runs = results.runs
    rows = list(runs)
    assert len(rows) == len(runs) == 9_000 and runs["seed"] == list(range(1, 9_001))
    assert pyarrow.table(runs).to_pylist() == rows
    assert polars.DataFrame(runs).to_dicts() == rows
    assert duckdb.from_arrow(runs).fetchall() == [tuple(row.values()) for row in rows]
    assert pandas.DataFrame.from_arrow(runs)["total_score"].tolist() == runs["total_score"]
    assert pyarrow.schema(runs).names == runs.columns and "seed" in runs and "luck" not in runs


def test_a_table_can_be_read_again_and_twice_at_once(results):
    runs, measures = results.runs, results.measures  # noqa: F841, as DuckDB finds them by name
    joined = "SELECT count(*) FROM runs a JOIN runs b USING (run_id) JOIN measures USING (run_id)"
    assert duckdb.sql(joined).fetchall() == duckdb.sql(joined).fetchall() == [(9_000,)]


def test_rows_in_memory_are_shared_and_outlive_their_results():
    results = cellsweep.sweep(ticks=1, count=50)
    first, second = (pyarrow.table(results.runs)["seed"].chunk(0) for _ in range(2))
    assert first.buffers()[1].address == second.buffers()[1].address
    del results, second
    gc.collect()
    cellsweep.sweep(ticks=1, count=50, seed=1_000)
    assert first.to_pylist() == list(range(1, len(first) + 1))


def test_a_table_without_rows_has_its_columns():
    runs = cellsweep.sweep(preset="dense", count=2, keep="stable").runs
    assert polars.DataFrame(runs).shape == (0, len(runs.columns)) and list(runs) == runs["seed"] == []


def test_a_table_that_was_not_asked_for_says_how_to_ask(results):
    assert not hasattr(results, "cells")
    with pytest.raises(ValueError, match='tables="cells"'):
        len(results.cells)


def test_no_other_library_is_imported():
    code = """import sys
before = set(sys.modules)
import cellsweep
list(cellsweep.sweep(ticks=1, count=1).runs)
print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'cellsweep'}\n"
