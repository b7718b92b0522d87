"""Tests of the installed package, held to the command. CELLSWEEP names a binary from cargo, or else the package's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = (
    [str(Path(os.environ["CELLSWEEP"]).resolve())] if "CELLSWEEP" in os.environ else [sys.executable, "-m", "cellsweep"]
)


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::cellsweep.CellsweepWarning")


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A fresh working folder with a copy of data/."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "data", "data")


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command():
    def run(words, status=0):
        done = subprocess.run([*COMMAND, *words.split()], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


@pytest.fixture
def command_json(command):
    return lambda words, status=0: [json.loads(line) for line in command(f"{words} --json", status).splitlines()]


@pytest.fixture
def assert_same_tables():
    """Compares results with a folder's Parquet files as DuckDB reads them: types, values and order."""

    def compare(results, folder):
        assert set(results.tables) == {path.parent.name for path in Path(folder).glob("*/*.parquet")}
        for name, table in results.tables.items():
            stored = duckdb.sql(f"FROM '{folder}/{name}/*.parquet'").to_arrow_table()
            assert pyarrow.table(table).equals(stored), name

    return compare
