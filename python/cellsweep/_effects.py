"""What each parameter of a sweep does, and how sure that is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import PathLike, ScoreLike, WrongType, as_list, as_optional_score, as_texts
from ._call import Call
from ._options import Options
from ._results import Results, as_results
from ._table import Table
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
    is_too_small_to_tell: bool
    """Whether it has no share because this sample cannot tell that from chance."""
    moves_with: tuple[str, ...]
    """The parameters that it moves together with in these runs. It then has no share, and no effects."""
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
class Crossing:
    """A place along a parameter where the mean passes the mark."""

    rises: bool
    between: tuple[Any, Any]
    """The values of the parameter between which it lies."""
    at: float
    interval: tuple[float | None, float | None]
    """Its 95% interval. With an end that is `None`, the crossing can be chance."""


@dataclass(frozen=True)
class ParameterCrossings:
    """Where the mean passes the mark along one parameter, pooled over the others."""

    name: str
    starts_above: bool
    crossings: tuple[Crossing, ...]
    unsettled: tuple[Any, ...]
    """The values for which more runs could tell on which side of the mark the mean is."""


@dataclass(frozen=True)
class Crossings:
    """Where the mean passes a mark."""

    mark: float
    parameters: dict[str, ParameterCrossings]
    """By name, the swept parameters whose values are numbers."""
    seeds_needed: int | None
    """If the seeds are too few to settle all of it, about how many would."""
    sample_needed: int | None
    runs_needed: int | None
    """The runs that the sweep would then have in all."""
    settling_command: str | None = field(repr=False)
    """For a folder, the shell command that extends it to those."""


@dataclass(frozen=True)
class FeatureEffect:
    """How well one column of `boards` predicts the outcome among the runs of a combination."""

    name: str
    auc: Estimate | None
    """From 0.5 for a guess to 1; `None` if it is the same on all boards."""
    direction: str | None
    """Whether the outcome is "higher" or "lower" where it is high; `None` unless that is more than chance."""


@dataclass(frozen=True)
class SeedDifferences:
    """What the features of the boards say about the differences among seeds."""

    features: dict[str, FeatureEffect]
    """By name, the best predictor first. It is empty without the `boards` table."""
    held_out_auc: Estimate | None
    """That of all features together, on seeds that were held out of the fit."""
    runs: int
    summary: str
    command: str | None = field(repr=False)
    """For a folder without the `boards` table, the shell command that adds it."""


@dataclass(frozen=True)
class Effects(ShownAsText):
    """How a column or formula varies over a sweep. It prints as text, and `tables` has its figures for Arrow.

    In those, an estimate has three columns, such as `mean` with `mean_low` and `mean_high` for its interval.
    In "values", `value` is text, `number` is the same as a number, and `up_to` ends a range of pooled values.
    """

    of: str
    condition: str | None
    """What the runs have to meet, if it is not about all."""
    is_share: bool
    """Whether `of` is true or false, so that its means are shares from 0 to 1."""
    minimizes: bool
    superlative: str
    """What the combinations in `best` are: "best" if the good end of `of` is known, else "highest" or "lowest"."""
    combinations: int
    seeds: int
    runs: int
    """The runs that have a value."""
    mean: Estimate | None
    parameters: dict[str, ParameterEffect]
    """By name, the largest share first. The levels of a sweep count as a parameter, `name`."""
    crossings: Crossings | None
    """Only with `crossing`."""
    interactions: tuple[Interaction, ...]
    seed_share: float
    """The share of the variance that is within the combinations, and so due to the seed, alone or not."""
    seed_alone_share: float | None
    """As much of that as the seed explains alone, whatever the parameters are."""
    why_seeds_differ: SeedDifferences | None
    best: tuple[BestCombination, ...]
    notes: tuple[str, ...]
    """What you have to know to read these numbers rightly."""
    pooling_note: str | None
    """A sentence, if the best pooled values lead away from the best combination."""
    confirming_command: str | None = field(repr=False)
    """The shell command that runs the best combination with fresh seeds. The text has it as a call."""
    tables: dict[str, Table] = field(repr=False, compare=False)
    """The same figures for Arrow: "parameters", "values", "interactions", "best", "crossings" and "features"."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip()


def effects(
    results: Results | PathLike,
    of: str | None = None,
    *,
    where: str | Iterable[str] | None = None,
    crossing: float | str | None = None,
    score: ScoreLike | None = None,
    labels: Iterable[str | float] | None = None,
    best: int = 5,
    **options: Unpack[Options],
) -> Effects:
    """Works out what each parameter of a sweep does, how sure that is, and which combinations are best.

    results:  those of a sweep, or with `labels` those of `run_many`; or their folder.
    of:       a column of `runs`, `measures` or `boards`, or a formula such as "swaps/reactions". The highest means
              come first, unless a column is better low; ":min" or ":max" after it decides. By default it
              is "won" for levels, and else "stable".
    where:    takes only the runs that meet this condition, or all of these: "stable", "max_swap=2,4".
    crossing: finds where the mean passes this mark, such as "50%" or 0.5, along each numeric parameter.
    score:    lets its terms count as columns. Then `of` is "final" by default.
    labels:   one for each scenario that `run_many` was given, as text or a number. Runs that have the
              same label are a group, and the labels count as one parameter, "label".
    best:     how many of the best combinations to list.
    """
    opened = as_results(results)
    if isinstance(labels, (str, Mapping)):
        raise WrongType("labels", "a list with one label for each run", labels)
    conditions = [] if where is None else as_texts("where", where)
    with Call(options, of=of, crossing=crossing, best=best) as call:
        text, record, tables = _native.effects(
            call,
            opened._results,
            conditions,
            as_optional_score("score", score),
            None if labels is None else as_list(labels),
        )
    record.update(
        mean=_estimate(record["mean"]),
        parameters={parameter["name"]: _parameter(parameter) for parameter in record["parameters"]},
        interactions=tuple(Interaction(tuple(pair["parameters"]), pair["share"]) for pair in record["interactions"]),
        best=tuple(BestCombination(**_with_estimates(one, "mean")) for one in record["best"]),
        crossings=record["crossings"] and _crossings(record["crossings"]),
        why_seeds_differ=record["why_seeds_differ"] and _seed_differences(record["why_seeds_differ"]),
        notes=tuple(record["notes"]),
        tables={table.name(): Table(table, table.columns()) for table in tables},
    )
    return Effects(**record, _text=text)


def _estimate(record: dict[str, Any] | None) -> Estimate | None:
    return None if record is None else Estimate(record["value"], record["interval"] and tuple(record["interval"]))


def _with_estimates(record: dict[str, Any], *keys: str) -> dict[str, Any]:
    return record | {key: _estimate(record[key]) for key in keys}


def _parameter(record: dict[str, Any]) -> ParameterEffect:
    values = tuple(ValueEffect(**_with_estimates(one, "mean", "effect")) for one in record["values"])
    record.update(moves_with=tuple(record["moves_with"]), values=values)
    return ParameterEffect(**record)


def _seed_differences(record: dict[str, Any]) -> SeedDifferences:
    record["features"] = {one["name"]: FeatureEffect(**_with_estimates(one, "auc")) for one in record["features"]}
    return SeedDifferences(**_with_estimates(record, "held_out_auc"))


def _crossings(record: dict[str, Any]) -> Crossings:
    parameters = {}
    for one in record["parameters"]:
        found = (
            Crossing(at["rises"], tuple(at["between"]), at["at"], tuple(at["interval"])) for at in one["crossings"]
        )
        parameters[one["name"]] = ParameterCrossings(
            one["name"], one["starts_above"], tuple(found), tuple(one["unsettled"])
        )
    record.update(parameters=parameters)
    return Crossings(**record)
