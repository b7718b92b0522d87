"""Shows how far work has got: in a notebook, in a terminal, or in a log."""

import contextlib
import html
import shutil
import sys
import time
from typing import Any, NamedTuple

SECONDS_UNSHOWN = 1.0


class Progress(NamedTuple):
    """How far some work has got."""

    text: str
    """One line, such as "1,200 of 5,000 runs, 12 s left"."""
    done: int
    """Runs, levels or rows; or the evaluations of a search."""
    total: int | None
    """How many there are in all. A search does not know, nor does a single run."""


class Display:
    """Writes a line to standard error now and then. Work that ends soon shows nothing."""

    seconds_between = 5.0

    def __init__(self) -> None:
        self.due = time.monotonic() + max(SECONDS_UNSHOWN, self.seconds_between)

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self.due:
            self.due = time.monotonic() + self.seconds_between
            self.show(progress)

    def show(self, progress: Progress) -> None:
        _write(f"{progress.text}\n")

    def clear(self) -> None:
        """Makes room for other output."""


class TerminalDisplay(Display):
    """Rewrites one line."""

    seconds_between = 0.1
    width = 0

    def show(self, progress: Progress) -> None:
        # A line that wraps could not be rewritten.
        text = progress.text[: shutil.get_terminal_size().columns - 1]
        _write(f"\r{text:{self.width}}")
        self.width = len(text)

    def clear(self) -> None:
        if self.width:
            _write(f"\r{'':{self.width}}\r")
            self.width = 0


class NotebookDisplay(Display):
    """Updates a bar below the cell."""

    seconds_between = 0.25
    handle: Any = None

    def show(self, progress: Progress) -> None:
        amounts = f' value="{progress.done}" max="{progress.total}"' if progress.total else ""
        bar = {"text/html": f"<progress{amounts}></progress> {html.escape(progress.text)}", "text/plain": progress.text}
        if self.handle is None:
            self.handle = sys.modules["IPython.display"].display(bar, raw=True, display_id=True)
        else:
            self.handle.update(bar, raw=True)

    def clear(self) -> None:
        if self.handle is not None:
            self.handle.update({"text/html": "", "text/plain": ""}, raw=True)


def fitting_display() -> Display:
    """The display for the place that this process runs in."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    if hasattr(shell, "kernel"):
        return NotebookDisplay()
    return TerminalDisplay() if sys.stderr is not None and sys.stderr.isatty() else Display()


def _write(text: str) -> None:
    # Standard error may be missing, full or closed, which is no reason to give up the work.
    with contextlib.suppress(AttributeError, OSError, ValueError):
        sys.stderr.write(text)
        sys.stderr.flush()
