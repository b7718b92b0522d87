"""Pages about results, levels and single runs."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._arguments import PathLike, ScoreLike, WrongType, as_optional_path, as_optional_score
from ._call import Call
from ._options import Options
from ._results import Results
from ._scenario import Run, Scenario, Source, as_source

if TYPE_CHECKING:
    from typing_extensions import Unpack

FRAME_STYLE = "width: 100%; height: 860px; border: 1px solid #8888; resize: vertical"


@dataclass(frozen=True)
class Page:
    """A web page that works offline. A notebook shows it in place."""

    html: str = field(repr=False)
    file: Path | None
    """Where it has been written, if it has."""

    def _repr_html_(self) -> str:
        # Else a link within the page would load the notebook itself into the frame.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        frame = f'<iframe title="cellsweep" sandbox="allow-scripts" style="{FRAME_STYLE}" srcdoc="{escape(page)}">'
        return f"<div>{frame}</iframe></div>"


def report(
    subject: Results | Run | Source,
    out: PathLike | None = None,
    *,
    of: str | None = None,
    crossing: float | str | None = None,
    score: ScoreLike | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Page:
    """Draws a page: of results, of a folder of levels, or of one scenario, which it replays tick by tick.

    subject:    `Results`, a `Scenario`, a `Run`, a scenario's dict, or the path of a file or a folder.
    out:        also writes the page into this file.
    of:         for a sweep, shows the effects on this column or formula, and ranks the boards by it.
    crossing:   for a sweep, marks where that passes this, instead of "50%".
    score:      shows its terms. Then `of` is "final" by default.
    overwrite:  replaces a file that is not a page of cellsweep's, which is kept with ".kept" added.
    """
    if not isinstance(subject, (Results, Scenario, Mapping, str, os.PathLike)):
        raise WrongType("subject", "Results, a Scenario, a Run, a dict or a path", subject)
    if isinstance(subject, Run):
        subject = subject.scenario
    native = subject._results if isinstance(subject, Results) else as_source("subject", subject)
    file = as_optional_path("out", out)
    with Call(options, of=of, crossing=crossing, overwrite=overwrite) as call:
        html = _native.report(call, native, as_optional_score("score", score), file)
    return Page(html, None if file is None else Path(file).absolute())
