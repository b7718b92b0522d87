"""Other libraries take the tables through Arrow's PyCapsule interface."""

import gc
import pickle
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


def test_a_column_is_read_without_the_others(results):
    whole = pyarrow.table(results.joined)
    for columns in (["stable"], ["calm_index"], ["repairs", "name", "run_id"]):
        chosen = results.joined.select(*columns)
        assert pyarrow.table(chosen).equals(whole.select(columns)) and len(chosen) == 9_000
        assert pyarrow.table(pickle.loads(pickle.dumps(chosen))).equals(whole.select(columns))
        assert chosen[columns[0]] == whole[columns[0]].to_pylist()
    with pytest.raises(KeyError, match="has no column 'calm_index'; .* results.joined"):
        results.runs.select("calm_index")
    with pytest.raises(KeyError, match="did you mean 'seed'"):
        results.runs.select(["stable", "sead"])


def test_a_requested_schema_is_honoured_or_refused(results, monkeypatch):
    def requested(schema):
        capsule = results.runs.__arrow_c_stream__(schema.__arrow_c_schema__())
        return pyarrow.RecordBatchReader._import_from_c_capsule(capsule).read_all()

    schema = pyarrow.schema({"seed": pyarrow.int16(), "rng": pyarrow.large_string(), "swaps": pyarrow.float64()})
    assert requested(schema).equals(pyarrow.table(results.runs).select(schema.names).cast(schema))
    assert pyarrow.table(results.runs, schema=schema).schema == schema
    with pytest.raises(ValueError, match="has the column 'luck', which the runs table lacks"):
        requested(pyarrow.schema({"luck": pyarrow.int64()}))
    with pytest.raises(ValueError, match="not in range"):
        requested(pyarrow.schema({"seed": pyarrow.int8()}))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(NotImplementedError, match="takes pyarrow"):
        requested(schema)


def test_views_have_the_tables_and_replace_those_of_earlier_results(results):
    connection = duckdb.connect("mine.duckdb")
    connection.execute("CREATE TABLE boards AS SELECT 'mine' AS whose")
    others = [cellsweep.sweep(ticks=1, count=2, tables="cells,boards", out=out) for out in (None, "other")]
    for other in others:
        assert other.views(connection).sql("SELECT count(*) FROM boards").fetchall() == [(2,)]
        assert results.views(connection) is connection
        views = connection.sql("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal").fetchall()
        assert {name for name, _ in views} == {"runs", "measures", "census", "joined"}
        assert ("read_parquet" in dict(views)["runs"]) == (results.folder is not None)
        for name, table in (results.tables | {"joined": results.joined}).items():
            assert connection.sql(f"FROM {name} ORDER BY 1").to_arrow_table().equals(pyarrow.table(table)), name
    assert connection.sql("FROM boards").fetchall() == [("mine",)]


def test_joined_has_nulls_where_an_added_table_still_lacks_rows():
    plan = {"preset": "stocked", "size": 3, "ticks": 5, "count": 30, "max_swap": [2, 8], "out": "out"}
    cellsweep.sweep(**plan, tables="measures")
    results = cellsweep.sweep(**plan, tables="measures,boards", extend=True, shard=(2, 3))
    with pytest.warns(cellsweep.CellsweepWarning, match="added tables lack 40 runs"):
        joined, connection = pyarrow.table(results.joined), results.views(duckdb.connect())
    query = "FROM runs JOIN measures USING (run_id) LEFT JOIN boards USING (run_id) ORDER BY run_id"
    assert joined.equals(connection.sql(query).to_arrow_table()) and joined.columns[-1].null_count == 40
