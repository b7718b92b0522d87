#!/usr/bin/env python3
"""Compares the working tree's benches with those of a commit, and fails on a slowdown beyond the noise.

The two take turns on each bench, and are compared round by round, so that a busy spell hits both. A bench is slower if
the median round is more than the tolerance behind, and three rounds in four are behind at all.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def output_of(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=folder, env=os.environ | (environment or {}), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def build(source: Path, target: Path) -> str:
    """Returns the benches' executable."""
    command = ["cargo", "bench", "--locked", "--bench", "speed", "--no-run", "--message-format", "json"]
    messages = map(json.loads, output_of([*command, "--target-dir", str(target)], source).splitlines())
    return str(next(m["executable"] for m in messages if m.get("executable") and m["target"]["name"] == "speed"))


def build_commit(commit: str) -> str:
    # The source has to stay, as some benches read its data when they run.
    source = ROOT / "target" / "compare" / "source"
    shutil.rmtree(source, ignore_errors=True)
    source.mkdir(parents=True)
    output_of(["git", "archive", "--output", str(source / "tree.tar"), commit], ROOT)
    # With the commit's own dates, cargo would take the files for ones that it has built already.
    output_of(["tar", "-xmf", "tree.tar"], source)
    return build(source, source.parent)


def names(executable: str, pattern: str) -> list[str]:
    listed = output_of([executable, "--bench", "--list", pattern], ROOT)
    return re.findall(r"^(\S+): benchmark$", listed, re.MULTILINE)


def nanoseconds(executable: str, name: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--bench", "--exact", name, "--output-format", "bencher", "--measurement-time", "1"]
        printed = output_of([executable, *options], ROOT, {"CRITERION_HOME": scratch})
    return float(re.findall(r"bench:\s+([\d,]+) ns", printed)[0].replace(",", ""))


def is_slower(changes: list[float], tolerance: float) -> bool:
    return statistics.median(changes) > tolerance and sum(change > 0 for change in changes) >= 0.75 * len(changes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("pattern", nargs="?", default=".", help="only the benches that match this regular expression")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--tolerance", type=float, default=0.1, help="as a share [default: 0.1]")
    arguments = parser.parse_args()

    print("Building both…", file=sys.stderr)
    before, after = build_commit(arguments.commit), build(ROOT, ROOT / "target")
    shared = [name for name in names(after, arguments.pattern) if name in names(before, arguments.pattern)]
    if not shared:
        sys.exit("No bench of both matches.")
    failures = 0
    for name in shared:
        rounds = [(nanoseconds(before, name), nanoseconds(after, name)) for _ in range(arguments.rounds)]
        changes = [new / old - 1 for old, new in rounds]
        slower = is_slower(changes, arguments.tolerance)
        failures += slower
        print(f"{name:26} {statistics.median(changes):+7.1%}  {'SLOWER' if slower else 'ok'}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
