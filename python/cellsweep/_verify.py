"""Whether stored rows are right."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import PathLike
from ._call import Call
from ._options import Options, Whole
from ._results import Results, as_results
from ._text import ShownAsText

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Verification(ShownAsText):
    """What `verify` has found. It prints as text, and is true if it is `sound`."""

    sound: bool
    """Whether no row differs and no file is damaged."""
    rows: int
    checked: int
    """Of those rows, the ones whose runs were made again."""
    differing: int
    differences: tuple[dict[str, Any], ...]
    """Each has a `run_id`, a `table`, a `row` and a `column`, with the `stored` and the `expected` value."""
    damaged: tuple[dict[str, Any], ...]
    """Each has a `file` and its `problem`."""
    outdated_columns: tuple[str, ...]
    """Those of `measures` that are not compared, as the folder has an older version of them."""
    _text: str = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.sound

    def __str__(self) -> str:
        return self._text.rstrip()


def verify(
    results: Results | PathLike, *, sample: Whole | None = None, seed: Whole | None = None, **options: Unpack[Options]
) -> Verification:
    """Makes some of the runs again on the plain `reference` engine, and compares their rows in every table.

    sample:  how many runs, from all over the results, instead of 100.
    seed:    draws another sample.
    """
    opened = as_results(results)
    with Call(options, sample=sample, seed=seed) as call:
        text, record = _native.verify(call, opened._results)
    record.update({key: tuple(record.get(key, ())) for key in ("differences", "damaged", "outdated_columns")})
    return Verification(**record, _text=text)
