"""One table, for Arrow's consumers and for plain Python."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from . import _native
from ._arguments import WrongType, as_texts
from ._call import Call
from ._text import ShownAsText

ROWS_SHOWN = 20


class Table(ShownAsText):
    """Rows of results. Other libraries take it through Arrow's PyCapsule interface, without a copy:

        duckdb.from_arrow(table)
        polars.DataFrame(table)
        pyarrow.table(table)
        pandas.DataFrame.from_arrow(table)

    Without any of those, `table["total_score"]` is a column as a list, and iterating gives each row as
    a dict. A folder's table is read anew for each use, a batch at a time; `select` has it read less.
    """

    def __init__(self, table: _native.Table, shown: Sequence[str] = ()) -> None:
        self._table = table
        self._shown = shown

    @property
    def name(self) -> str:
        """Which table it is, such as "runs"."""
        return self._table.name()

    @property
    def columns(self) -> list[str]:
        """The names of its columns."""
        return self._table.columns()

    def select(self, *columns: str | Iterable[str]) -> Table:
        """The same table with only these columns, in this order. No others are then read."""
        names = [name for some in columns for name in as_texts("columns", some)]
        if not names or len(set(names)) < len(names):
            raise ValueError("select takes the names of some columns, each once")
        return Table(self._table.select([self._position(name) for name in names]), self._shown and names)

    def _position(self, column: str) -> int:
        if column in self.columns:
            return self.columns.index(column)
        hint = "see its .columns"
        if self.name == "runs":
            hint += ", and results.joined for those of measures and boards"
        for similar in get_close_matches(column, self.columns, n=1, cutoff=0.75):
            hint = f"did you mean {similar!r}?"
        raise KeyError(f"the {self.name} table has no column {column!r}; {hint}")

    def __arrow_c_schema__(self) -> object:
        """Its columns and their types, as a PyCapsule."""
        return self._table.schema_capsule()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Its rows, as a PyCapsule. A requested schema picks columns by name, and pyarrow converts their types."""
        if requested_schema is None:
            with Call() as call:
                return self._table.stream_capsule(call)
        try:
            pyarrow = import_module("pyarrow")
        except ImportError:
            raise NotImplementedError("a requested schema takes pyarrow; without it, use select") from None
        schema = pyarrow.schema(_SchemaCapsule(requested_schema))
        for column in schema.names:
            if column not in self:
                raise ValueError(f"the requested schema has the column {column!r}, which the {self.name} table lacks")
        return pyarrow.RecordBatchReader.from_stream(self.select(*schema.names)).cast(schema).__arrow_c_stream__()

    def __len__(self) -> int:
        with Call() as call:
            return self._table.row_count(call)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = self.columns
        for columns in self._batches():
            for row in zip(*columns, strict=True):
                yield dict(zip(names, row, strict=True))

    def __contains__(self, column: object) -> bool:
        return column in self.columns

    def __getitem__(self, column: str) -> list[Any]:
        if not isinstance(column, str):
            raise WrongType("table[...]", "the name of a column", column)
        values = []
        for (more,) in self.select(column)._batches():
            values += more
        return values

    def _batches(self) -> Iterator[list[list[Any]]]:
        with Call() as call:
            batches = self._table.batches(call)
        return iter(batches.next_columns, None)

    def __str__(self) -> str:
        if not self._shown:
            return repr(self)
        return self.select(*self._shown)._table.to_text(ROWS_SHOWN) + repr(self)

    def __repr__(self) -> str:
        folder = self._table.folder()
        if folder is not None:
            return f"<Table {self.name} in {str(folder)!r}>"
        return f"<Table {self.name}, rows × columns: {len(self):,} × {len(self.columns)}>"


@dataclass(frozen=True)
class _SchemaCapsule:
    """A bare capsule, in the form in which pyarrow takes one."""

    capsule: object

    def __arrow_c_schema__(self) -> object:
        return self.capsule
