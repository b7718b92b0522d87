"""The best rows of some results."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _native
from ._arguments import PathLike, ScoreLike, as_optional_score, as_texts
from ._call import Call
from ._options import Options, Whole
from ._results import Results, as_results
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def top(
    results: Results | PathLike,
    by: str | Iterable[str] | None = None,
    *,
    where: str | Iterable[str] | None = None,
    count: Whole | None = None,
    score: ScoreLike | None = None,
    ascending: bool = False,
    pareto: bool = False,
    **options: Unpack[Options],
) -> Table:
    """The best rows, best first, with all columns of `joined`. The table prints with those that matter here.

        top(results, by="calm_index", where="stable", count=3)

    by:         columns or formulas, which decide in turn. The highest comes first, unless a column is
                better low; ":min" or ":max" after one decides. By default it is "total_score", and for
                levels the win. A column such as "cells.swaps" ranks the rows of that table.
    where:      takes only the runs that meet this condition, or all of these: "stable", "max_swap=2,4".
    count:      how many rows, instead of 10.
    score:      adds its terms as columns. Then `by` is "final" by default.
    ascending:  puts the lowest first.
    pareto:     picks all rows that no other beats in every one of `by`, instead of ranking.
    """
    opened = as_results(results)
    columns = [] if by is None else as_texts("by", by)
    conditions = [] if where is None else as_texts("where", where)
    with Call(options, count=count, ascending=ascending, pareto=pareto) as call:
        return Table(*_native.top(call, opened._results, columns, conditions, as_optional_score("score", score)))
