"""The tables of many runs, in memory or in a folder."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, SupportsIndex

from . import _native
from ._arguments import PathLike, ScoreLike, as_path, as_score
from ._call import Call
from ._scenario import Scenario, scenario_of
from ._text import ShownAsText


class MissingTable(AttributeError, ValueError):
    """A table that was not asked for. As an `AttributeError`, it lets `hasattr` and debuggers go on."""


class Table:
    """One table of `Results`. Other libraries take it through Arrow's PyCapsule interface, without a copy:

        duckdb.from_arrow(table)
        polars.DataFrame(table)
        pyarrow.table(table)
        pandas.DataFrame.from_arrow(table)

    Without any of those, `table["total_score"]` is a column as a list, and iterating gives each row as
    a dict. Rows are in the order of `run_id`. A folder's table is read anew for each use, a batch at a
    time.
    """

    def __init__(self, table: _native.Table) -> None:
        self._table = table

    @property
    def name(self) -> str:
        """Which table it is, such as "runs"."""
        return self._table.name()

    @property
    def columns(self) -> list[str]:
        """The names of its columns."""
        return self._table.columns()

    def __arrow_c_schema__(self) -> object:
        """Its columns and their types, as a PyCapsule."""
        return self._table.schema_capsule()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Its rows, as a PyCapsule. They keep their own types, whichever are requested, as the interface allows."""
        with Call() as call:
            return self._table.stream_capsule(call)

    def __len__(self) -> int:
        with Call() as call:
            return self._table.row_count(call)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with Call() as call:
            batches = self._table.batches(call)
        while (rows := batches.next_rows()) is not None:
            yield from rows

    def __contains__(self, column: object) -> bool:
        return column in self.columns

    def __getitem__(self, column: str) -> list[Any]:
        if column not in self.columns:
            raise KeyError(f"the {self.name} table has no column {column!r}; see its .columns")
        position = self.columns.index(column)
        with Call() as call:
            batches = self._table.batches(call)
        values = []
        while (more := batches.next_values(position)) is not None:
            values += more
        return values

    def __repr__(self) -> str:
        folder = self._table.folder()
        if folder is not None:
            return f"<Table {self.name} in {str(folder)!r}>"
        return f"<Table {self.name}, rows × columns: {len(self):,} × {len(self.columns)}>"


class Results(ShownAsText):
    """The tables that `sweep`, `run_many` or `open` gives. They join on `run_id`.

    `runs` and `census` are always there, and the others if they were asked for with `tables`. A sweep's
    results print as its summary. Results in memory pickle with their rows, and those in a folder as its
    path.
    """

    summary: dict[str, Any] | None
    """From `sweep`: how many runs were `evaluated`, `kept` and `stable`, how many were `won` of those
    that `can_be_won`, how many were `made` by this call, the `best` combinations, and any
    `quality_index`. With a shard, those are of its own runs."""

    def __init__(
        self, results: _native.Results, text: str | None = None, summary: dict[str, Any] | None = None
    ) -> None:
        self._results = results
        self._text = text
        self.summary = summary

    @property
    def runs(self) -> Table:
        """A row for each run that is kept: its parameters, its score and its flags."""
        return self._table("runs")

    @property
    def census(self) -> Table:
        """Counts of all runs, kept or not. In a folder, a combination can have several rows, which add up."""
        return self._table("census")

    @property
    def measures(self) -> Table:
        """A row for each run that is kept: the seven qualities, and the other measures beyond the game's score."""
        return self._table("measures")

    @property
    def boards(self) -> Table:
        """A row for each run that is kept: what can be told of its board without running it."""
        return self._table("boards")

    @property
    def cells(self) -> Table:
        """A row for each cell of each run that is kept."""
        return self._table("cells")

    @property
    def ticks(self) -> Table:
        """A row for each tick of each run that is kept."""
        return self._table("ticks")

    @property
    def tables(self) -> dict[str, Table]:
        """Every table that there is, by its name."""
        return {name: self._table(name) for name in self._results.table_names()}

    @property
    def folder(self) -> Path | None:
        """The folder that has the tables, or `None` if they are in memory."""
        return self._results.folder()

    def scores(self, score: ScoreLike) -> Table:
        """A row for each run that is kept: its `run_id`, and each term of a score. The table is in memory."""
        with Call() as call:
            return Table(self._results.scores(call, as_score("score", score)))

    def scenario(self, run_id: SupportsIndex) -> Scenario:
        """The board and the settings of one run, to look at, explain or save. A sweep's run need not be kept."""
        with Call(run_id=run_id) as call:
            return scenario_of(self._results.spec(call))

    def status(self) -> dict[str, Any]:
        """Checks the folder: whether it is `finished`, and what is `missing`, `damaged` or `stray` there."""
        with Call() as call:
            return self._results.status(call)

    def _table(self, name: str) -> Table:
        try:
            return Table(self._results.table(name))
        except ValueError as error:
            if name in self._results.table_names():
                raise
            raise MissingTable(*error.args) from None

    def __str__(self) -> str:
        return repr(self) if self._text is None else self._text.rstrip()

    def __repr__(self) -> str:
        if self.folder is not None:
            return f"<Results in {str(self.folder)!r}>"
        rows = ", ".join(f"{len(table):,} in {name}" for name, table in self.tables.items())
        return f"<Results in memory, rows: {rows}>"


def open(folder: PathLike) -> Results:
    """Opens a folder that a sweep, `run_many`, a search or the command has written.

    Only its plan is read now, and a table when it is used. Reading never changes the folder. One that
    is unfinished gives the rows that it has so far, with a warning.
    """
    with Call() as call:
        return Results(_native.Results.open(call, as_path("folder", folder)))


def as_results(results: Results | PathLike) -> Results:
    return results if isinstance(results, Results) else open(as_path("results", results))
