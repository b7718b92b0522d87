"""The `cellsweep` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command that the process was started with, and returns its exit status."""
    # The command sees to Ctrl-C itself. Python's handler would raise KeyboardInterrupt once it has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["cellsweep", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
