"""The tables of many runs, in memory or in a folder."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex, TypeVar

from . import _native
from ._arguments import PathLike, ScoreLike, WrongType, as_path, as_score
from ._call import Call
from ._options import Options
from ._scenario import Scenario, scenario_of
from ._table import Table
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack

VIEWS = ("joined", "runs", "measures", "boards", "cells", "ticks", "census")


class Connection(Protocol):
    """What `views` takes of a DuckDB connection."""

    def execute(self, query: str, /) -> object: ...
    def register(self, name: str, table: Any, /) -> object: ...


SomeConnection = TypeVar("SomeConnection", bound=Connection)


class MissingTable(AttributeError, ValueError):
    """A table that was not asked for. As an `AttributeError`, it lets `hasattr` and debuggers go on."""


class Results(ShownAsText):
    """The tables that `sweep`, `run_many` or `open` gives. Their rows are in the order of `run_id`.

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
    def joined(self) -> Table:
        """`runs`, with the columns of `measures` and `boards` beside them if there are those tables."""
        return Table(self._results.joined())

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

    def views(self, connection: SomeConnection) -> SomeConnection:
        """Gives a DuckDB connection a temporary view of each table and of `joined`, and returns it.

            results.views(duckdb.connect()).sql("SELECT max_swap, avg(stable::INT) FROM runs GROUP BY ALL")

        For a folder, DuckDB then reads the files themselves, which is far quicker than a query on a
        `Table`. The views take the place of those of any earlier results. On that connection, they also
        hide variables of the same names.
        """
        if not (hasattr(connection, "execute") and hasattr(connection, "register")):
            raise WrongType("connection", "a connection of DuckDB", connection)
        with Call() as call:
            queries = self._results.view_queries(call)
        for name in VIEWS:
            connection.execute(f"DROP VIEW IF EXISTS temp.{name}")
        if queries is None:
            for name, table in (self.tables | {"joined": self.joined}).items():
                connection.register(name, table)
        for name, query in queries or []:
            connection.execute(f"CREATE TEMPORARY VIEW {name} AS {query}")
        return connection

    def save(self, folder: PathLike, *, overwrite: bool = False, **options: Unpack[Options]) -> Results:
        """Writes results in memory as the folder that `out` would have given, and opens that. Nothing is run again.

        overwrite:  removes what cellsweep wrote there before.
        """
        with Call(options, overwrite=overwrite) as call:
            return Results(self._results.save(call, as_path("folder", folder)))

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
    if not isinstance(results, (Results, str, os.PathLike)):
        raise WrongType("results", "Results, or the path of their folder", results)
    return results if isinstance(results, Results) else open(as_path("results", results))
