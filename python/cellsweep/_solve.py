"""Finding the moves that win a level."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import PathLike, as_optional_path, as_paths
from ._call import Call
from ._options import Settings, Whole
from ._scenario import Scenario, Source, as_source, optional_scenario_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Move:
    """A player drags the cell with this id to an empty tile. Tiles are (column, row), from 0."""

    cell: str
    from_tile: tuple[int, int]
    to_tile: tuple[int, int]


@dataclass(frozen=True)
class Solution:
    """How the solving of one level went."""

    name: str
    solved: bool
    """Whether `layout` is a solution, or for a hint, wins in play."""
    moves: tuple[Move, ...] | None
    """If it is solved, the moves from the start, in an order in which a player can make them."""
    layout: Scenario | None
    """The level with its cells moved: the solution, or else the closest layout. It has the settings and
    the ticks that it was solved under, and runs in play."""
    problems: tuple[str, ...]
    """What is still wrong, as sentences."""
    already_won: bool
    """Whether the level wins as it stands."""
    already_solved: bool
    """Whether the folder had a solution, which is kept."""
    impossible: bool
    """Whether it is certain that no layout can win."""
    won_tick: int | None
    """This and the next two are of `layout.run()`: in play, after one move."""
    alive_ticks: int | None
    best_flow: int | None
    won_tick_in_play: int | None
    """This and the next are of its run after all its moves."""
    alive_ticks_in_play: int | None
    shortcut_in_play: tuple[Move, ...] | None
    """With `fewest_moves` and `out`: no move or one, if that wins in play, although it is no solution."""
    evaluations: int
    seconds: float
    file: Path | None


def solve(
    level: Source,
    *,
    alive: int | None = None,
    fewest_moves: bool = False,
    time_limit: float | None = None,
    evaluations: Whole | None = None,
    **settings: Unpack[Settings],
) -> Solution:
    """Moves a level's cells until they are a solution. Not solving it is no error.

        hint = solve("stuck.json", fewest_moves=True).moves[0]

    In both of the game's simulators, a solution wins within 200 ticks and passes the designers' test in
    play, and wins as its file is loaded. `alive`, `ticks` and `win_duration` set another goal, in place
    of that test. Any other `Settings` beat the level's own, and `seed` steers the search.

    alive:         asks for a win with so many living ticks.
    fewest_moves:  goes on to look for fewer moves, so that the first is a hint. Unless they are saved,
                   they only have to win in play.
    time_limit:    gives up after so many seconds. With neither limit, that is 60.
    evaluations:   gives up after so many layouts. The result is then the same on any number of threads.
    """
    with Call(settings, alive=alive, fewest_moves=fewest_moves, time_limit=time_limit, evaluations=evaluations) as call:
        return _solution(*_native.solve(call, as_source("level", level)))


def solve_files(
    paths: PathLike | Iterable[PathLike],
    *,
    out: PathLike | None = None,
    overwrite: bool = False,
    alive: int | None = None,
    fewest_moves: bool = False,
    time_limit: float | None = None,
    evaluations: Whole | None = None,
    **settings: Unpack[Settings],
) -> list[Solution]:
    """Does `solve` for each level among some files or folders. The limits are for each one.

    out:        saves NAME.json's solution there as NAME-solution.json, or else its closest layout as
                NAME-closest.json. A solution that is there already is kept, so the same call resumes.
                Settings that a file holds are saved in it, and NAME.json is then saved with them too.
    overwrite:  solves levels again, and replaces the layouts that cellsweep wrote before.
    """
    limits = {"time_limit": time_limit, "evaluations": evaluations}
    with Call(settings, overwrite=overwrite, alive=alive, fewest_moves=fewest_moves, **limits) as call:
        solved = _native.solve_files(call, as_paths("paths", paths), as_optional_path("out", out))
    return [_solution(*fields) for fields in solved]


def _solution(layout: _native.Spec | None, record: dict[str, Any]) -> Solution:
    record.update(
        moves=_moves(record["moves"]),
        shortcut_in_play=_moves(record["shortcut_in_play"]),
        problems=tuple(record["problems"]),
        file=record["file"] and Path(record["file"]),
    )
    return Solution(**record, layout=optional_scenario_of(layout))


def _moves(records: list[dict[str, Any]] | None) -> tuple[Move, ...] | None:
    if records is None:
        return None
    return tuple(Move(one["cell"], *((one[end]["x"], one[end]["y"]) for end in ("from", "to"))) for one in records)
