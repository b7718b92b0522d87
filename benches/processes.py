"""Runs the release build, and takes its time and memory."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CELLSWEEP = ROOT / "target" / "release" / "cellsweep"


@dataclass
class Process:
    seconds: float
    megabytes: float
    succeeded: bool
    output: str


def run(arguments: str, *more: Path | str) -> Process:
    """Runs in a fresh folder, so that any --out is new."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        command = [str(CELLSWEEP), *arguments.split(), *map(str, more)]
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 3):
            sys.exit(f"cellsweep {arguments} exited with {child.returncode}")
        output.seek(0)
        return Process(seconds, usage.ru_maxrss / 1024, child.returncode == 0, output.read())
