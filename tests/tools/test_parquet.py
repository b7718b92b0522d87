"""DuckDB, pyarrow and Polars read what a sweep writes, also after kills."""

import json
import random
import subprocess
import time
import zlib
from pathlib import Path

import duckdb
import polars
import pyarrow.parquet as pq

TABLES = ["runs", "measures", "cells", "ticks"]
SWEEP = "cellsweep sweep --preset stocked --size 4 --ticks 30 --max-swap 2,8 --count 6000 --tables measures,cells,ticks"


def one(query):
    [row] = duckdb.connect().sql(query).fetchall()
    return row


def assert_same_rows(found, expected):
    for table in TABLES:
        a, b = (f"FROM '{folder}/{table}/*.parquet'" for folder in (found, expected))
        assert one(f"SELECT count(*) FROM (({a} EXCEPT ALL {b}) UNION ALL ({b} EXCEPT ALL {a}))") == (0,)
    census = "SELECT sum(evaluated), sum(kept), sum(stable_runs) FROM '{}/census/*.parquet'"
    assert one(census.format(found)) == one(census.format(expected))


def test_files_have_plain_types_zstd_statistics_and_full_row_groups(shell):
    shell("cellsweep sweep --size 3 --cells 5 --rocks 0 --ticks 3 --count 130000 --checkpoint 0.05 --out out")
    [file] = Path("out/runs").iterdir()
    metadata = pq.read_metadata(file)
    assert [metadata.row_group(at).num_rows for at in range(metadata.num_row_groups)] == [122_880, 7_120]
    columns = [metadata.row_group(0).column(at) for at in range(metadata.num_columns)]
    assert all(column.compression == "ZSTD" and column.is_stats_set for column in columns)
    table = pq.read_table("out/runs")
    assert {str(kind) for kind in table.schema.types} == {"int64", "bool", "string"}
    assert table.slice(41, 1).to_pylist()[0] | {"run_id": 0} == json.loads(
        shell("cellsweep run --size 3 --cells 5 --rocks 0 --ticks 3 --seed 42 --json")
    )
    assert one("SELECT count(DISTINCT run_id), max(seed) FROM 'out/runs/*.parquet'") == (130_000, 130_000)


def test_polars_reads_every_table_of_every_command(shell):
    shell("""
        cellsweep sweep --preset stocked --size 4 --ticks 30 --count 40 --tables measures,cells,ticks --out swept
        cellsweep sweep --preset dense --count 5 --keep stable --tables measures,cells,ticks --out none
        cellsweep run data/scenarios --ticks 20 --tables measures,cells,ticks --out ran
        cellsweep search --preset stocked --size 5 --ticks 60 --out found
        cellsweep search --preset puzzle --size 4 --evaluations 5 --out failed || test $? = 3
    """)
    tables = [table for table in Path().glob("*/*") if table.name in [*TABLES, "census"]]
    assert len(tables) == 3 * 5 + 2 * 3
    for table in tables:
        files = f"{table}/*.parquet"
        assert polars.read_parquet(files).rows() == duckdb.sql(f"FROM '{files}'").fetchall(), table


def test_pyarrow_has_the_statistics_of_doubles(shell):
    shell("cellsweep sweep --preset stocked --size 4 --ticks 30 --count 40 --tables measures --out out")
    [file] = Path("out/measures").iterdir()
    metadata = pq.read_metadata(file)
    calm = metadata.row_group(0).column(metadata.schema.names.index("calm_index")).statistics
    assert (calm.min, calm.max) == one(f"SELECT min(calm_index + 0), max(calm_index + 0) FROM '{file}'")


def test_a_table_without_rows_can_be_queried(shell):
    shell("cellsweep sweep --preset dense --count 500 --keep stable --tables cells --out out")
    assert one("SELECT count(*) FROM 'out/runs/*.parquet' JOIN 'out/cells/*.parquet' USING (run_id)") == (0,)
    assert one("SELECT sum(evaluated), sum(kept) FROM 'out/census/*.parquet'") == (500, 0)


def test_sweeps_killed_at_random_stay_readable_and_resume_to_the_clean_rows(shell):
    shell(f"{SWEEP} --out clean")
    chance = random.Random(1)
    for folder, shards in [("whole", [""]), ("shards", ["--shard 1/3", "--shard 2/3", "--shard 3/3"])]:
        kills, patience = 0, 0.05
        while True:
            flags = f"--checkpoint 0.02 --threads {chance.randint(1, 4)} --out {folder}"
            children = [subprocess.Popen(f"{SWEEP} {flags} {shard}".split()) for shard in shards]
            while not list(Path(folder).glob("census/*.parquet")):
                assert all(child.poll() in (None, 0) for child in children)
            time.sleep(chance.uniform(0, patience))
            for child in children:
                child.kill()
            statuses = {child.wait() for child in children}
            if statuses == {0}:
                break
            assert statuses <= {0, -9}
            kills, patience = kills + 1, patience * 1.3
            for table in [*TABLES, "census"]:
                one(f"SELECT max(COLUMNS(*)) FROM '{folder}/{table}/*.parquet'")
            assert one(f"SELECT count(*) - count(DISTINCT run_id) FROM '{folder}/runs/*.parquet'") == (0,)
        assert kills >= 2
        assert_same_rows(folder, "clean")


def test_an_extension_that_is_killed_again_and_again_joins_with_a_fresh_sweep(shell):
    narrow = "cellsweep sweep --preset stocked --size 4 --ticks 30 --max-swap 8 --seed 101 --count 3000"
    shell(f"{SWEEP} --out fresh; {narrow} --out grown; cp -r grown before")
    chance, kills = random.Random(1), 0
    for _ in range(12):
        extending = subprocess.Popen(f"{SWEEP} --extend --checkpoint 0.02 --out grown".split())
        try:
            extending.wait(chance.uniform(0.02, 0.3))
        except subprocess.TimeoutExpired:
            extending.kill()
            extending.wait()
            kills += 1
        assert one("SELECT count(*) - count(DISTINCT run_id) FROM 'grown/runs/*.parquet'") == (0,)
    shell(f"{SWEEP} --extend --out grown")
    assert kills > 0

    def differences(first, second):
        return one(f"SELECT count(*) FROM (({first} EXCEPT ALL {second}) UNION ALL ({second} EXCEPT ALL {first}))")[0]

    assert differences("FROM 'before/runs/*.parquet'", "(FROM 'grown/runs/*.parquet' WHERE run_id < 3000)") == 0
    queries = [
        "SELECT * EXCLUDE (run_id, combination) FROM '{0}/runs/*.parquet'",
        "SELECT max_swap, sum(COLUMNS('evaluated|kept|stable_runs|passed_.*')), max(best_total_score)"
        " FROM '{0}/census/*.parquet' GROUP BY max_swap",
    ] + [
        f"SELECT r.max_swap, r.seed, t.* EXCLUDE (run_id) FROM '{{0}}/{table}/*.parquet' t"
        " JOIN '{0}/runs/*.parquet' r USING (run_id)"
        for table in TABLES[1:]
    ]
    for query in queries:
        assert differences(query.format("grown"), query.format("fresh")) == 0, query
    for table in [*TABLES, "census"]:
        assert polars.read_parquet(f"grown/{table}/*.parquet").height == pq.read_table(f"grown/{table}").num_rows


def reseal(folder, table, name):
    """Makes a part's seal vouch for a file that has been replaced, as docs/folders.md describes it."""
    census, content = Path(folder, "census", name), Path(folder, table, name).read_bytes()
    blank = b"cellsweep-seal:00000000"
    seal = json.loads(pq.read_metadata(census).metadata[b"cellsweep"][len(blank) :])
    seal["files"][table] = {"bytes": len(content), "crc32": zlib.crc32(content)}
    rows = pq.read_table(census).replace_schema_metadata({"cellsweep": blank + json.dumps(seal).encode()})
    with pq.ParquetWriter(census, rows.schema, compression="zstd", store_schema=False) as writer:
        writer.write_table(rows)
        writer.add_key_value_metadata(rows.schema.metadata)
    unstamped = census.read_bytes()
    census.write_bytes(unstamped.replace(blank, b"cellsweep-seal:%08x" % zlib.crc32(unstamped)))


def test_verify_finds_a_wrong_row_in_a_part_whose_checksums_are_right(shell):
    # The measures stay as they were written, since a part needs one file from cellsweep's own writer to count as its.
    shell("cellsweep sweep --preset stocked --size 4 --ticks 30 --count 40 --tables measures --out out")
    shell("cellsweep verify out")
    [file] = Path("out/runs").iterdir()
    runs = pq.read_table(file)
    rows = runs.to_pylist()
    rows[17]["swaps"] += 1
    pq.write_table(runs.from_pylist(rows, runs.schema), file, compression="zstd")
    reseal("out", "runs", file.name)
    assert shell("cellsweep status out").startswith("Finished")

    done = subprocess.run(["cellsweep", "verify", "out"], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert done.stdout.splitlines() == [
        f"run 17: runs.swaps is {rows[17]['swaps']}, but should be {rows[17]['swaps'] - 1}",
        "Made 40 of 40 runs again on the reference engine: the rows of 1 run differ.",
    ]
