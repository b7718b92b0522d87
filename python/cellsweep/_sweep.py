"""Many runs: a sweep over parameters, or a list of scenarios."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, overload

from . import _native
from ._arguments import PathLike, WrongType, as_list, as_optional_path
from ._call import Call
from ._options import Parameters, Settings, Whole
from ._results import Results
from ._scenario import Source, as_sources
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class SweepEstimate(ShownAsText):
    """What a sweep would take, from a trial of a few seconds. It prints as text."""

    combinations: int
    grid: float
    """How many combinations the values make, with those that are not sampled or make no board."""
    seeds: int
    runs: int
    runs_to_make: int
    """Of those, the ones that the folder does not have yet."""
    runs_to_fill: int
    """The earlier runs for which added tables are to be filled."""
    runs_to_remeasure: int
    seconds: float
    threads: int
    bytes: int
    """On the disk."""
    tried_runs: int
    is_lower_bound: bool
    """Whether some runs are too long for a trial, so that it takes at least those seconds and bytes."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip()


class _Keywords(Parameters, total=False):
    """Those of `sweep`, for its overloads."""

    count: Whole | None
    sample: Whole | None
    levels: Source | Iterable[Source] | None
    keep: str | Iterable[str] | None
    tables: str | Iterable[str] | None
    resilience: bool | None
    skip_invalid: bool | None
    out: PathLike | None
    shard: tuple[int, int] | str | None
    extend: bool
    overwrite: bool
    checkpoint: float | None


@overload
def sweep(
    plan: PathLike | None = None, *, dry_run: Literal[False] = False, **keywords: Unpack[_Keywords]
) -> Results: ...
@overload
def sweep(plan: PathLike | None = None, *, dry_run: Literal[True], **keywords: Unpack[_Keywords]) -> SweepEstimate: ...
def sweep(
    plan: PathLike | None = None,
    *,
    count: Whole | None = None,
    sample: Whole | None = None,
    levels: Source | Iterable[Source] | None = None,
    keep: str | Iterable[str] | None = None,
    tables: str | Iterable[str] | None = None,
    resilience: bool | None = None,
    skip_invalid: bool | None = None,
    out: PathLike | None = None,
    shard: tuple[int, int] | str | None = None,
    extend: bool = False,
    overwrite: bool = False,
    checkpoint: float | None = None,
    dry_run: bool = False,
    **parameters: Unpack[Parameters],
) -> Results | SweepEstimate:
    """Runs the same seeds for every combination of the `Parameters`, each of which can be a list or a range.

        sweep(preset="stocked", max_swap=[2, 8], start_stock=range(0, 11, 5), count=20)

    plan:          a plan in TOML, or a folder's plan.json. Keywords beat it.
    count:         seeds for each combination.
    sample:        runs only so many combinations, spread evenly over all.
    levels:        sweeps these scenarios, or folders of them, instead of generated boards. Each keeps
                   its own settings, but for those that you give here.
    keep:          gives rows only to runs that are "stable", "healthy" or "won", that have some of the
                   five flags, or that meet a condition such as "strained_cells <= 20".
    tables:        any of "measures", "boards", "cells" and "ticks", besides `runs` and `census`.
    resilience:    False leaves out the measure that takes five more runs of each board.
    skip_invalid:  drops the combinations that make no board, instead of refusing the plan.
    out:           a folder to write, as Parquet. The same call resumes it. Without one, the rows are
                   held in memory, at about 500 bytes a run, and Ctrl-C loses them.
    shard:         (i, n) does only the i-th of n shares of the runs, counting from 1. Shards can share
                   a folder.
    extend:        grows the folder to this wider plan, and keeps its rows.
    overwrite:     starts the folder afresh.
    checkpoint:    saves every so many seconds, instead of 15.
    dry_run:       only says how long the sweep would take, and how large it would be.
    """
    folder = as_optional_path("out", out)
    keywords = {
        "count": count,
        "sample": sample,
        "keep": keep,
        "tables": tables,
        "resilience": resilience,
        "skip_invalid": skip_invalid,
        "shard": None if shard is None else "/".join(map(str, as_list(shard))),
        "extend": extend,
        "overwrite": overwrite,
        "checkpoint": checkpoint,
    }
    sources = None if levels is None else as_sources("levels", levels)
    plan_file = as_optional_path("plan", plan)
    if dry_run not in (True, False):
        raise WrongType("dry_run", "True or False", dry_run)
    if dry_run:
        with Call(parameters, **keywords) as call:
            text, record = _native.estimate(call, plan_file, sources, folder)
        return SweepEstimate(**record, _text=text)
    try:
        with Call(parameters, **keywords) as call:
            return Results(*_native.sweep(call, plan_file, sources, folder))
    except KeyboardInterrupt:
        if folder is None:
            raise
        resume = f"To resume, make the same call again{', without overwrite' if overwrite else ''}."
        raise KeyboardInterrupt(f"The runs that are done are saved in {folder!r}. {resume}") from None


def run_many(
    scenarios: Source | Iterable[Source],
    *,
    tables: str | Iterable[str] = (),
    resilience: bool = True,
    out: PathLike | None = None,
    overwrite: bool = False,
    **settings: Unpack[Settings],
) -> Results:
    """Runs your own scenarios on all cores. Those whose cells are alike share the SIMD lanes, as a sweep's do.

        scores = run_many(candidates, ticks=200).runs["total_score"]

    The rows are in the order of the list, and a `run_id` is a position in it. Any `Settings` beat each
    scenario's own. If one is not valid, the error names it, and nothing is returned or written.

    scenarios:   `Scenario`s, dicts or paths. If all are paths, a folder or a pattern stands for its
                 files.
    tables:      any of "measures", "boards", "cells" and "ticks", besides `runs` and `census`.
    resilience:  False leaves out the measure that takes five more runs of each board.
    out:         writes the tables into this folder, with a copy of each scenario, instead of holding
                 them.
    overwrite:   removes what cellsweep wrote there before.
    """
    with Call(settings, tables=tables, resilience=resilience, overwrite=overwrite) as call:
        return Results(_native.run_many(call, as_sources("scenarios", scenarios), as_optional_path("out", out)))
