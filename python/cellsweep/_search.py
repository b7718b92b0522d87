"""Designing boards that meet a goal."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _native
from ._arguments import PathLike, ScoreLike, as_optional_path, as_optional_score
from ._call import Call
from ._options import Parameters, Whole
from ._scenario import Run, Scenario, Source, as_source, optional_scenario_of
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Lifespan(ShownAsText):
    """How long a board lasts, within 20 times the ticks of its run. It prints as a sentence or two."""

    stays: str
    """What it has to stay: "stable" or "healthy"."""
    span: int
    """The longest run that was tried."""
    lasts_until: int
    fails: str | None
    """The flag that it then fails, or `None` if it lasts for the whole span."""
    cells: int
    strained_cells: int
    """At the end of the span."""
    repeats_by: int | None
    """A tick by which it is in a cycle, which proves that no more cells can ever be strained."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Search(ShownAsText):
    """What a `search` has found. It prints as the best board's run, or as the reason why there is none."""

    finds: tuple[Run, ...]
    """The runs of the boards that meet the goal, with their measures, best first. There can be fewer
    than were asked for."""
    ranked_by: str
    values: tuple[float | None, ...]
    """Each find's value in the column or formula that they are ranked by."""
    lifespan: Lifespan | None
    """That of the best board; or of the closest, if that only fails later."""
    reason: str | None
    """Why there is no find, if there is none."""
    closest: Scenario | None
    """The board that came closest, if there is no find."""
    evaluations: int
    seconds: float

    @property
    def best(self) -> Scenario | None:
        """The best board that meets the goal, if there is one."""
        return self.finds[0].scenario if self.finds else None

    def __str__(self) -> str:
        return "\n\n".join(str(part) for part in (*self.finds[:1], self.reason, self.lifespan) if part is not None)


def search(
    start: Source | None = None,
    *,
    goal: str = "stable",
    maximize: str | None = None,
    minimize: str | None = None,
    score: ScoreLike | None = None,
    finds: int = 1,
    time_limit: float | None = None,
    evaluations: Whole | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    **parameters: Unpack[Parameters],
) -> Search:
    """Designs boards that meet a goal, by choosing where cells stand and what they produce and need.

        search(preset="dense", max_swap=1, goal="lasting").best

    The `Parameters` give the grid, the rocks and the settings, and `seed` also steers the search.
    Finding nothing is no error.

    start:        improves this board, instead of designing one afresh. It takes only `Settings`.
    goal:         "stable"; "healthy", in which most cells also react and trade in one group; or
                  "lasting", which is still healthy after 20 times the ticks. Or a condition, such as
                  "strained_cells <= 10", with or without one of those and a comma before it.
    maximize:     goes on until the limit, to raise this column of `runs`, `measures` or `boards`, or a formula,
                  within the goal.
    minimize:     likewise, to lower it.
    score:        lets its terms count as columns. With neither of those two, it maximizes `final`.
    finds:        looks for so many boards that really differ.
    time_limit:   gives up after so many seconds. With neither limit, that is 60.
    evaluations:  gives up after so many runs. The result is then the same on any number of threads.
    out:          also saves the finds in this folder as they come, so that Ctrl-C loses none. The best
                  is best.json.
    overwrite:    removes what cellsweep wrote there before.
    """
    source = None if start is None else as_source("start", start)
    limits = {"time_limit": time_limit, "evaluations": evaluations}
    with Call(
        parameters, goal=goal, maximize=maximize, minimize=minimize, finds=finds, overwrite=overwrite, **limits
    ) as call:
        runs, closest, record = _native.search(
            call, source, as_optional_score("score", score), as_optional_path("out", out)
        )
    lifespan_text = record.pop("lifespan_text")
    record.update(
        values=tuple(record["values"]),
        lifespan=record["lifespan"] and Lifespan(**record["lifespan"], _text=lifespan_text),
    )
    return Search(**record, finds=tuple(Run(*fields) for fields in runs), closest=optional_scenario_of(closest))
