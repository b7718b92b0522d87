"""What each parameter of a sweep does, and how sure that is."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._arguments import PathLike, as_path
from ._call import Call
from ._options import Options
from ._results import Results, open
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Estimate:
    """A value, with its 95% confidence interval if the runs give one."""

    value: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class ValueEffect:
    """The runs that have one value of a parameter, pooled over all other parameters."""

    value: Any
    up_to: Any
    """If many values are pooled into a range, its highest; else `None`."""
    runs: int
    mean: Estimate | None
    effect: Estimate | None
    """That mean less the one of the parameter's first value, paired by seed. The first has none."""


@dataclass(frozen=True)
class ParameterEffect:
    """What one swept parameter does."""

    name: str
    share: float | None
    """The share of the variance among all runs that it explains on its own, from 0 to 1, if that can be told."""
    values: tuple[ValueEffect, ...]


@dataclass(frozen=True)
class Interaction:
    """Two parameters of which each changes what the other does, with their share of the variance beyond their own."""

    parameters: tuple[str, str]
    share: float


@dataclass(frozen=True)
class BestCombination:
    """One of the best combinations, with its number in the tables and its value of each swept parameter."""

    combination: int
    parameters: dict[str, Any]
    runs: int
    mean: Estimate


@dataclass(frozen=True)
class Effects(ShownAsText):
    """How a column or formula varies over a sweep. It prints as tables."""

    of: str
    is_share: bool
    """Whether that is true or false, so that its means are shares from 0 to 1."""
    minimizes: bool
    combinations: int
    seeds: int
    runs: int
    """The runs that have a value."""
    mean: Estimate | None
    parameters: dict[str, ParameterEffect]
    """By name, the largest share first. The levels of a sweep count as a parameter, `name`."""
    interactions: tuple[Interaction, ...]
    seed_share: float
    """The share of the variance that is within the combinations, and so due to the seed."""
    best: tuple[BestCombination, ...]
    notes: tuple[str, ...]
    """What you have to know to read these numbers rightly."""
    pooling_note: str | None
    """A sentence, if the best pooled values lead away from the best combination."""
    confirming_command: str | None
    """The command that runs the best combination with fresh seeds."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip()


def effects(results: Results | PathLike, of: str = "stable", *, best: int = 5, **options: Unpack[Options]) -> Effects:
    """Works out what each parameter of a sweep does, how sure that is, and which combinations are best.

    results:  those of a sweep, or its folder.
    of:       a column of `runs` or `measures`, or a formula such as "swaps/reactions". With ":min"
              after it, lower is better.
    best:     how many of the best combinations to list.
    """
    opened = results if isinstance(results, Results) else open(as_path("results", results))
    with Call(options, of=of, best=best) as call:
        text, record = opened._results.effects(call)
    record.update(
        mean=_estimate(record["mean"]),
        parameters={parameter["name"]: _parameter(parameter) for parameter in record["parameters"]},
        interactions=tuple(Interaction(tuple(pair["parameters"]), pair["share"]) for pair in record["interactions"]),
        best=tuple(BestCombination(**_with_estimates(one, "mean")) for one in record["best"]),
        notes=tuple(record["notes"]),
    )
    return Effects(**record, _text=text)


def _estimate(record: dict[str, Any] | None) -> Estimate | None:
    return None if record is None else Estimate(record["value"], record["interval"] and tuple(record["interval"]))


def _with_estimates(record: dict[str, Any], *keys: str) -> dict[str, Any]:
    return record | {key: _estimate(record[key]) for key in keys}


def _parameter(record: dict[str, Any]) -> ParameterEffect:
    values = tuple(ValueEffect(**_with_estimates(one, "mean", "effect")) for one in record["values"])
    return ParameterEffect(record["name"], record["share"], values)
