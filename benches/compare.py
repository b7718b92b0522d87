#!/usr/bin/env python3
"""Compares the working tree's benches with those of a commit, and fails on a slowdown beyond the noise.

The two take turns on each bench, so that a busy spell hits both. A bench is slower only if its fastest round is more
than the tolerance behind the commit's fastest, and behind its median round too. A suspect gets further rounds.
"""

import argparse
import json
import os
import re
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
    with tempfile.TemporaryDirectory() as folder:
        output_of(["git", "archive", "--output", f"{folder}/tree.tar", commit], ROOT)
        # With the commit's own dates, cargo would take the files for ones that it has built already.
        output_of(["tar", "-xmf", "tree.tar"], Path(folder))
        return build(Path(folder), ROOT / "target" / "compare")


def names(executable: str, pattern: str) -> list[str]:
    listed = output_of([executable, "--bench", "--list", pattern], ROOT)
    return re.findall(r"^(\S+): benchmark$", listed, re.MULTILINE)


def nanoseconds(executable: str, name: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--bench", "--exact", name, "--output-format", "bencher", "--measurement-time", "1"]
        printed = output_of([executable, *options], ROOT, {"CRITERION_HOME": scratch})
    return float(re.findall(r"bench:\s+([\d,]+) ns", printed)[0].replace(",", ""))


def is_slower(old: list[float], new: list[float], tolerance: float) -> bool:
    return min(new) > min(old) * (1 + tolerance) and min(new) > sorted(old)[len(old) // 2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("pattern", nargs="?", default=".", help="only the benches that match this regular expression")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tolerance", type=float, default=0.1, help="as a share [default: 0.1]")
    arguments = parser.parse_args()

    print("Building both…", file=sys.stderr)
    before, after = build_commit(arguments.commit), build(ROOT, ROOT / "target")
    shared = [name for name in names(after, arguments.pattern) if name in names(before, arguments.pattern)]
    if not shared:
        sys.exit("No bench of both matches.")
    failures = 0
    for name in shared:
        old: list[float] = []
        new: list[float] = []
        while len(old) < arguments.rounds * (2 if old and is_slower(old, new, arguments.tolerance) else 1):
            old.append(nanoseconds(before, name))
            new.append(nanoseconds(after, name))
        slower = is_slower(old, new, arguments.tolerance)
        failures += slower
        change, verdict = min(new) / min(old) - 1, "SLOWER" if slower else "ok"
        print(f"{name:26} {min(old) / 1e6:10.3f} ms {min(new) / 1e6:10.3f} ms {change:+7.1%}  {verdict}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
