"""Checking a score of your own, and fitting one to a ranking."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, cast

from . import _native
from ._arguments import PathLike, ScoreLike, as_list, as_optional_path, as_optional_score, as_path, as_score, as_texts
from ._call import Call
from ._options import Options, Settings
from ._results import Results, as_results
from ._scenario import Run, Source, as_source
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack

Ranking: TypeAlias = Iterable[Source] | Iterable[SupportsIndex]


@dataclass(frozen=True)
class ScoreCheck(ShownAsText):
    """What `check_score` has found. It prints in words."""

    score: str
    passed: bool
    """Whether it passes all three checks."""
    passed_boards: bool
    """Whether every degenerate board ranks below every working one."""
    passed_search: bool
    """Whether the search has found no exploit."""
    passed_growth: bool
    """Whether it grows by less than half on larger boards, and in longer runs."""
    boards: list[dict[str, Any]]
    """The built-in boards, best first, each with its `name`, its `value` and whether it `is_working`."""
    searches: list[dict[str, Any]] = field(repr=False)
    """The best board under each `setting`: its `value`, its `working_cells`, and whether it `is_exploit`."""
    growth: list[dict[str, Any]]
    """Each regular `board`, with its `value`, and that when it is `larger` and when it runs `longer`."""
    statistics: dict[str, Any] | None
    """With results: the spread of each of the `terms`, and their rank `correlations`."""
    exploit: Run | None
    """The run of a board that should not score as it does, if there is one."""
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip()


@dataclass(frozen=True)
class ScoreFit(ShownAsText):
    """What `fit_score` has found. It prints in words."""

    score: dict[str, str]
    """The fitted score's terms, which every function takes as a score."""
    formula: str
    """Its `final`."""
    weights: dict[str, float]
    """By term. They add up to about 1."""
    influences: dict[str, float]
    """By term, its weight times its spread among the boards, as a share of all."""
    boards: int
    pairs: int
    agreement: float
    """The share of the pairs that the score puts in their order. Guessing gets 0.5."""
    held_out_agreement: float
    """The same for boards that were left out of the fit, which is what to expect of new ones."""
    has_too_few_boards: bool
    unexplained: int
    """The pairs that the score does not put in their order."""
    unexplained_pairs: list[dict[str, Any]]
    """Up to 1,000 of those, the furthest out first: the `better` board, the `worse`, and their `scores`."""
    notes: list[str]
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text.rstrip()


def check_score(
    score: ScoreLike,
    results: Results | PathLike | None = None,
    *,
    out: PathLike | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> ScoreCheck:
    """Tests whether a score rewards one broad circuit that works, and nothing else. Failing is no error.

        check_score("breadth_index * calm_index").passed

    score:      a formula, the path of a score file, or its terms as a dict. Higher is better.
    results:    also says how the terms are spread over these runs, and which say the same.
    out:        saves the exploit, if there is one, as this scenario file.
    overwrite:  lets that replace a file.
    """
    rows = None if results is None else as_results(results)._results
    with Call(options, overwrite=overwrite) as call:
        text, record, exploit = _native.check_score(call, as_score("score", score), rows, as_optional_path("out", out))
    del record["command"]
    return ScoreCheck(**record, exploit=None if exploit is None else Run(*exploit), _text=text)


def fit_score(
    ranking: PathLike | Ranking | Iterable[Ranking],
    terms: str | Iterable[str],
    *,
    results: Results | PathLike | None = None,
    score: ScoreLike | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    **settings: Unpack[Settings],
) -> ScoreFit:
    """Finds weights, none negative, under which a sum of terms agrees with your ranking of some boards.

        fit_score([12, 7, 30, 2], ["calm_index", "chain_index"], results=results).weights

    ranking:    scenarios or their paths, best first; or `run_id`s; or a list of such lists, which are not
                compared with each other; or the path of a text file of rankings.
    terms:      the columns or formulas to weigh. One of which less is better takes a minus.
    results:    those that the `run_id`s are of.
    score:      lets its terms count as columns. The fitted score has them too.
    out:        saves the fitted score as this file.
    overwrite:  lets that replace a file.
    """
    rows = None if results is None else as_results(results)._results
    base = as_optional_score("score", score)
    with Call(settings, overwrite=overwrite) as call:
        text, record = _native.fit_score(
            call, _as_rankings(ranking), as_texts("terms", terms), rows, base, as_optional_path("out", out)
        )
    del record["command"]
    weights = record.pop("weights")
    return ScoreFit(
        **record,
        weights={term["term"]: term["weight"] for term in weights},
        influences={term["term"]: term["influence"] for term in weights},
        _text=text,
    )


def _as_rankings(ranking: object) -> str | list[list[int]] | list[list[_native._Source]]:
    if isinstance(ranking, (str, os.PathLike)):
        return as_path("ranking", ranking)
    items = as_list(ranking)
    is_nested = all(isinstance(item, Iterable) and not isinstance(item, (str, Mapping)) for item in items)
    rankings = [as_list(item) for item in items] if is_nested else [items]
    if all(
        isinstance(board, SupportsIndex) and 0 <= operator.index(board) < 2**63 for one in rankings for board in one
    ):
        return [[operator.index(cast(SupportsIndex, board)) for board in one] for one in rankings]
    return [[as_source("ranking", board, f"scenario-{at}") for at, board in enumerate(one)] for one in rankings]
