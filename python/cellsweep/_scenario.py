"""One board: making, running and explaining it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from . import _native
from ._arguments import PathLike, ScoreLike, WrongType, as_list, as_optional_score, as_path
from ._call import Call
from ._options import Parameters, Settings
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Scenario:
    """A board with its settings and the length of its run. It never changes, and a notebook shows it as a picture.

        Scenario("level.json", ticks=200)                  a file in the game's format
        Scenario({"resources": [...], "grid": ...})        the same as a dict
        Scenario(seed=7, preset="stocked")                 the board that a seed generates
        Scenario(other, max_swap=2)                        a copy with other settings

    A generated board takes all `Parameters`. The others take the `Settings`, which beat their own.
    `name` is what its rows are to call it.

    A file or a dict holds `ticks`, `moves`, `event_capacity` and `simulator` under the key "cellsweep",
    which the game ignores. Without those it runs for 500 ticks: in play if it has a win condition, and
    else as it is loaded, with an event buffer of 4,096.
    Two scenarios are equal if they make the same run.
    """

    _spec: _native.Spec

    def __init__(
        self, source: Source | SupportsIndex | None = None, *, name: str | None = None, **parameters: Unpack[Parameters]
    ) -> None:
        if not isinstance(name, str | None):
            raise WrongType("name", "text", name)
        seeds = {}
        if isinstance(source, SupportsIndex):
            if parameters.get("seed") is not None:
                raise ValueError("seed is given twice")
            seeds, source = {"seed": source}, None
        with Call(parameters, name=name, **seeds) as call:
            self._spec = _native.Spec.load(call, None if source is None else as_source("source", source))

    @property
    def name(self) -> str:
        """Its name, or for a generated board its seed, as in "Seed 7"."""
        return self._spec.title()

    @property
    def parameters(self) -> dict[str, Any]:
        """The first columns of its row: `name`, `seed`, and each parameter. What does not apply to it is `None`."""
        return self._spec.input_columns()

    def run(
        self,
        *,
        tables: str | Iterable[str] = (),
        resilience: bool = True,
        score: ScoreLike | None = None,
        **settings: Unpack[Settings],
    ) -> Run:
        """Runs it, under any `Settings` that are given. For many boards, `run_many` is much quicker.

        tables:      any of "measures", "boards", "cells" and "ticks". The first two add columns; the others add
                     `cell_rows` and `tick_rows`.
        resilience:  False leaves out the measure that takes five more runs.
        score:       adds a column for each term of this score.
        """
        with Call(settings, tables=tables, resilience=resilience) as call:
            return Run(*self._spec.run(call, explains=False, score=as_optional_score("score", score)))

    def explain(self, **settings: Unpack[Settings]) -> Explanation:
        """Says why a level is won or not, or any other board stable or not, and where its strain comes from."""
        with Call(settings) as call:
            row = self._spec.run(call, explains=True, score=None)[0]
        return Explanation(tuple(Section(part["title"], tuple(part["lines"])) for part in row["explanation"]))

    def to_json(self) -> str:
        """The board and its settings in the game's format."""
        return self._spec.to_json()

    def to_dict(self) -> dict[str, Any]:
        """The same as a new dict, which you can change and give to `Scenario` or `run_many`."""
        return dict(json.loads(self.to_json()))

    def save(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Writes it as a file for the game. A file that holds anything else is only replaced with `overwrite`."""
        with Call(overwrite=overwrite) as call:
            self._spec.save(call, as_path("file", file))

    def __eq__(self, other: object) -> bool:
        return self._spec.is_same_run(other._spec) if isinstance(other, Scenario) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        return f"<Scenario {self._spec.heading()}>"

    def _repr_svg_(self) -> str | None:
        return self._spec.to_svg()


Source: TypeAlias = Scenario | Mapping[str, Any] | PathLike
"""Wherever a scenario is taken, so is a dict or the path of a file."""


class Run(ShownAsText, Mapping[str, Any]):
    """The result of one run: its row of the `runs` table, as in `run["total_score"]` or `run.stable`.

    It prints as the board's map and its score, with a level's win or any other board's five flags.
    """

    scenario: Scenario
    """What was run, with the settings of this run."""
    difference_in_play: str | None
    """For a level that is won here but not as it is played, or the other way round, a sentence that says so."""
    difference_between_simulators: str | None
    """For a level that is won in just one of the game's two simulators, a sentence with both verdicts."""

    def __init__(
        self, row: dict[str, Any], text: str, spec: _native.Spec, in_play: str | None, between_simulators: str | None
    ) -> None:
        self._row = row
        self._text = text
        self.scenario = scenario_of(spec)
        self.difference_in_play = in_play
        self.difference_between_simulators = between_simulators

    def __getitem__(self, column: str) -> Any:
        return self._row[column]

    def __getattr__(self, column: str) -> Any:
        # While it is being unpickled, it has no row yet.
        if column not in vars(self).get("_row", ()):
            raise AttributeError(f"the run has no column {column!r}", name=column, obj=self)
        return self._row[column]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._row]

    def __iter__(self) -> Iterator[str]:
        return iter(self._row)

    def __len__(self) -> int:
        return len(self._row)

    def __str__(self) -> str:
        return self._text.rstrip()

    def __repr__(self) -> str:
        if self.best_flow is not None:
            return f"<Run {self.scenario.name}: won_tick {self.won_tick}, best_flow {self.best_flow}>"
        return f"<Run {self.scenario.name}: total_score {self.total_score}, stable {self.stable}>"


@dataclass(frozen=True)
class Section:
    """One part of an `Explanation`."""

    title: str
    """The question that it answers, such as "Why it is not stable"."""
    lines: tuple[str, ...]

    def __str__(self) -> str:
        return "\n  ".join([self.title, *self.lines])


@dataclass(frozen=True)
class Explanation(ShownAsText):
    """Why a run went as it did. It prints as text."""

    sections: tuple[Section, ...]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.sections))


def scenario_of(spec: _native.Spec) -> Scenario:
    scenario = Scenario.__new__(Scenario)
    scenario._spec = spec
    return scenario


def optional_scenario_of(spec: _native.Spec | None) -> Scenario | None:
    return None if spec is None else scenario_of(spec)


def as_source(keyword: str, source: object, name: str = "scenario") -> _native._Source:
    """The scenario as the native module takes it. A dict has no name of its own, and gets this one."""
    if isinstance(source, Scenario):
        return source._spec
    if isinstance(source, Mapping) and not isinstance(source, Run):
        return _native.DictSource(name, source)
    if isinstance(source, str) and source.lstrip().startswith("{") and not os.path.exists(source):
        raise ValueError(f"{keyword}: this looks like JSON, and not a path; read it with json.loads first")
    if isinstance(source, (str, os.PathLike)):
        return as_path(keyword, source)
    raise WrongType(keyword, "a Scenario, a dict or a path", source)


def as_sources(keyword: str, sources: object) -> list[_native._Source]:
    return [as_source(f"{keyword}[{at}]", source, f"scenario-{at}") for at, source in enumerate(as_list(sources))]
