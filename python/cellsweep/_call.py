"""One call of the native module: its keywords go in as text, and its warnings and progress come back."""

import os
import sys
import warnings
from collections.abc import Mapping, Set
from itertools import islice
from numbers import Integral, Real
from types import FrameType
from typing import Any, cast

from ._arguments import WrongType
from ._progress import Display, Progress, fitting_display

# One more than a parameter can have, so that an endless iterator is refused.
MAX_VALUES_READ = 1_000_001
PACKAGE = os.path.dirname(__file__) + os.sep


class CellsweepWarning(UserWarning):
    """Something that you should know, although the work goes on."""


class Call:
    """The native module reads `keywords`, and calls `warn` and `show`. A keyword that is `None` counts as not given."""

    def __init__(self, options: Mapping[str, object] | None = None, /, **keywords: object) -> None:
        given: dict[str, Any] = {**(options or {}), **keywords}
        progress = given.pop("progress", None)
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise WrongType("progress", "True, False or a function", progress)
        self.display: Display | None = fitting_display() if progress is None or progress is True else None
        self.listener = progress if callable(progress) else self.display
        self.keywords = [(name, _as_text(value)) for name, value in given.items() if value is not None]

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def show(self, text: str, done: int, total: int | None) -> None:
        if self.listener is not None:
            self.listener(Progress(text, done, total))

    def warn(self, message: str) -> None:
        self._clear()
        warnings.warn(message, CellsweepWarning, stacklevel=_frames_to_the_caller())

    def _clear(self) -> None:
        if self.display is not None:
            self.display.clear()


def _as_text(value: Any) -> str:
    """The value as a plan would have it. The library refuses what is not one, and names the keyword."""
    if isinstance(value, (str, bytes, Mapping)):
        return str(value)
    if isinstance(value, Set):
        # The order decides each run_id, and that of a set can differ from one process to the next.
        value = sorted(value, key=lambda item: (len(str(item)), str(item)))
    try:
        values = iter(value)
    except TypeError:
        return _as_word(value)
    return ", ".join(map(_as_word, islice(values, MAX_VALUES_READ)))


def _as_word(value: Any) -> str:
    """A float prints with just the digits that tell it from its neighbours, which can spell another whole number."""
    if getattr(value, "ndim", None) == 0 and hasattr(value, "__getitem__"):
        value = value[()]
    if isinstance(value, Real) and not isinstance(value, Integral) and float(value).is_integer():
        return str(int(cast(float, value)))
    return str(value)


def _frames_to_the_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    frames = 1
    while frame is not None and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
        frames += 1
    return frames
