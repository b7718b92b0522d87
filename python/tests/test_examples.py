"""The notebook, the Dask recipe and the Python of the docs run, and give what they say."""

import doctest
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import nbclient
import nbformat
import pyarrow
import pytest

import cellsweep


def outputs_of(notebook):
    nbclient.NotebookClient(notebook, timeout=300, kernel_name="python3").execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_the_notebook_goes_from_a_sweep_to_a_checked_score_and_a_page_without_a_shell(root):
    notebook = nbformat.read(root / "python/examples/first_sweep.ipynb", as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            compile(cell.source, "a cell", "exec")
    outputs = outputs_of(notebook)
    shown = [output.get("data", {}) for output in outputs]
    assert [sum(kind in data for data in shown) for kind in ("image/png", "image/svg+xml")] == [1, 2]
    assert any("of 1,800 runs are stable" in data.get("text/plain", "") for data in shown)
    assert any(data.get("text/plain", "").count(": passed") == 3 for data in shown)
    assert "Your score" in shown[-1]["text/html"] and "Your score" in Path("stock-sweep.html").read_text()
    assert any("It lasts" in output.get("text", "") for output in outputs)


def test_a_notebook_shows_a_bar_that_is_gone_at_the_end():
    code = """import cellsweep, IPython.display
bars, update = [], IPython.display.DisplayHandle.update
IPython.display.DisplayHandle.update = lambda self, bar, **how: (bars.append(bar), update(self, bar, **how))
cellsweep.search(preset="puzzle", time_limit=3)
print(bars[0]["text/html"])"""
    bar, printed = outputs_of(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]))
    assert bar.data["text/html"] == "" and printed.text.startswith("<progress></progress> ")


def test_two_dask_workers_give_the_tables_of_one_process(root):
    printed = subprocess.check_output(
        [sys.executable, root / "python/examples/dask_shards.py", "data/plan.toml", "shared"], text=True
    )
    alone, shared = cellsweep.sweep("data/plan.toml"), cellsweep.open("shared")
    assert printed.startswith(str(alone)) and shared.status()["parts"] == 1
    assert list(shared.tables) == list(alone.tables) == ["runs", "measures", "census"]
    assert pyarrow.table(shared.runs).equals(pyarrow.table(alone.runs))
    assert pyarrow.table(shared.measures).equals(pyarrow.table(alone.measures))
    # Where a shard ends within a combination, that has two rows, which add up.
    counts = "^(evaluated|kept|ended_early|passed_.*|.*_runs)$"
    sums = f"combination, min(first_run_id), sum(COLUMNS('{counts}')), max(best_total_score)"
    ours, theirs = (
        duckdb.from_arrow(results.census).aggregate(sums).order("1").fetchall() for results in (shared, alone)
    )
    assert ours == theirs


def test_ctrl_c_ends_the_dask_recipes_shards_and_a_rerun_resumes(root):
    Path("long.toml").write_text('preset = "stocked"\ncount = 1_000_000_000')
    done = [0]
    for _ in range(2):
        recipe = [sys.executable, root / "python/examples/dask_shards.py", "long.toml", "long"]
        with subprocess.Popen(recipe, stderr=subprocess.PIPE, text=True, start_new_session=True) as child:
            while not list(Path("long").glob(".work/stage-*")):
                assert child.poll() is None
                time.sleep(0.05)
            # A terminal sends it to the workers too.
            os.killpg(child.pid, signal.SIGINT)
            said = child.communicate(timeout=120)[1]
        assert child.returncode == -signal.SIGINT and "again to resume" in said and "Traceback" not in said
        assert not Path("long/.work").exists()
        done.append(cellsweep.open("long").status()["done"])
    assert done[0] < done[1] < done[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "python/README.md"])
def test_the_python_of_a_page_prints_what_it_shows(page, root, capsys):
    """Twice, as a notebook's cells are run again."""
    blocks = re.findall(r"^```(python|text)\n(.*?)^```", (root / page).read_text(), re.MULTILINE | re.DOTALL)
    names, printed = {}, None
    for language, text in 2 * blocks:
        if language == "python":
            exec(text, names)
            printed = capsys.readouterr().out
        elif printed is not None:
            assert text in printed
            printed = None
    assert "cellsweep" in names


def test_the_packages_own_example_holds():
    assert tuple(doctest.testmod(cellsweep)) == (0, 3)
