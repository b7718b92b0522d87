"""Checking levels, making new ones, and giving a start its other files."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import PathLike, as_optional_path, as_paths
from ._call import Call
from ._options import LevelSettings, Whole
from ._scenario import Scenario, optional_scenario_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class _Level:
    name: str
    """The name of the start's file."""
    start: Scenario | None
    solution: Scenario | None
    """The figures below are of `solution.run(ticks=200)`."""
    width: int | None
    height: int | None
    cells: int | None
    moves: int | None
    """The fewest moves that lead from the start to the solution."""
    won_tick: int | None
    """The tick in which the solution is won in play."""
    alive_ticks: int | None
    """Its living ticks, of 200."""
    best_flow: int | None
    """Its highest Flow in those, which is the score that players see."""
    difficulty: float | None
    """How much luck the level takes, in bits. This is a model's figure, with no data on people behind it."""


@dataclass(frozen=True)
class LevelCheck(_Level):
    """What `check_levels` has found out about one level. What cannot be read or worked out is `None`."""

    problems: tuple[str, ...]
    """A code for each kind of fault, such as "solution_loses_in_play". A sound level has none."""
    details: tuple[str, ...]
    """What exactly is wrong, as sentences."""


@dataclass(frozen=True)
class MadeLevel(_Level):
    """How the making of one level went. One that `make_levels` keeps is not run, so it has only its start."""

    number: int | None
    result: Literal["made", "kept", "not_made"]
    problems: tuple[str, ...]
    """Why it is not made, as sentences."""
    solution_change: Literal["kept", "mended", "new"] | None
    """For a start that is completed, what has become of the solution that lay beside it."""
    before: LevelCheck | None
    """For a start that is given other settings, what `check_levels` finds of the level with its own."""
    seconds: float
    file: Path | None
    """The start's file. The other four are beside it."""


def check_levels(paths: PathLike | Iterable[PathLike], **settings: Unpack[LevelSettings]) -> list[LevelCheck]:
    """Finds what is wrong with levels as they are played, and rates their difficulty.

    A level is a start, NAME.json, with NAME-solution.json and perhaps NAME-definition.json beside it. A
    faulty one is no error.

    paths:     folders of levels, or single starts.
    seed:      draws the layouts from which the difficulty is estimated.
    settings:  checks the levels as they would be with these, such as `source_rate=6`.
    """
    with Call(settings) as call:
        checks = _native.check_levels(call, as_paths("paths", paths))
    return [LevelCheck(**_typed(*fields)) for fields in checks]


def make_levels(
    numbers: Whole | Iterable[Whole],
    *,
    difficulty: Literal["easy", "normal", "hard"] = "normal",
    producers: int | None = None,
    mycos: int | None = None,
    rocks: int | None = None,
    resources: int | None = None,
    relay: float | None = None,
    time_limit: float | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    **settings: Unpack[LevelSettings],
) -> list[MadeLevel]:
    """Makes new levels for the game, each with a solution that is proven to win. One that is not made is no error.

        make_levels(range(45, 51), out="new-levels")

    A level depends only on its number, `seed` and these keywords. Its size follows from its number, as
    in the game's own.

    numbers:     the levels to make, from 1 to 999.
    difficulty:  makes them easier or harder at the same size.
    producers:   cells that produce, from 4 to 1,000. `mycos`, `rocks` and `resources` follow, unless
                 they are given too.
    relay:       the chance that a cell needs what its neighbour passes on, and not that neighbour's
                 product.
    time_limit:  gives a level up after so many seconds, instead of 60.
    out:         saves each level's five files in this folder. Levels that it has already are kept.
    overwrite:   makes those again, and replaces the files that cellsweep wrote before.
    settings:    those that a level's file holds, such as `max_swap`, instead of the ones of the game's
                 levels.
    """
    size = {"producers": producers, "mycos": mycos, "rocks": rocks, "resources": resources}
    design = {"numbers": numbers, "difficulty": difficulty, "relay": relay}
    with Call(settings, time_limit=time_limit, overwrite=overwrite, **size, **design) as call:
        return [_made(*fields) for fields in _native.make_levels(call, as_optional_path("out", out))]


def complete_levels(
    paths: PathLike | Iterable[PathLike],
    *,
    time_limit: float | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    **settings: Unpack[LevelSettings],
) -> list[MadeLevel]:
    """Gives each start its other four files: a solution, two maps and a definition. The start itself is never changed.

        complete_levels("levels", source_rate=6, out="rebalanced")

    paths:       starts, or folders of them.
    seed:        steers the search for a solution.
    time_limit:  gives a level up after so many seconds, instead of 60.
    out:         writes into this folder, with a copy of each start, instead of beside the starts.
    overwrite:   replaces files that no longer fit. One that is not cellsweep's is kept, with ".kept"
                 added to its name.
    settings:    writes these into each level in `out`, and mends the solutions that then fail.
    """
    with Call(settings, time_limit=time_limit, overwrite=overwrite) as call:
        completed = _native.complete_levels(call, as_paths("paths", paths), as_optional_path("out", out))
    return [_made(*fields) for fields in completed]


def _made(level: _native._LevelFields, before: _native._LevelFields | None) -> MadeLevel:
    check = None if before is None else LevelCheck(**_typed(*before))
    return replace(MadeLevel(**_typed(*level)), before=check)


def _typed(start: _native.Spec | None, solution: _native.Spec | None, record: dict[str, Any]) -> dict[str, Any]:
    record.update({key: tuple(value) for key, value in record.items() if isinstance(value, list)})
    record.update(start=optional_scenario_of(start), solution=optional_scenario_of(solution))
    if record.get("file") is not None:
        record["file"] = Path(record["file"])
    return record
