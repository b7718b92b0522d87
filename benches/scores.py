"""The figures of score check and score fit."""

import json
import random
import statistics
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

from processes import run

QUALITIES = [f"{name}_index" for name in ("settlement", "breadth", "sustained", "repair", "calm", "limits", "chain")]
MIXED = "--preset stocked --size 6 --ticks 100 --source-rate 2,3,4,6 --max-swap 1,2,8 --start-stock 0,10,30 --needs 2,3"
RANKED, FRESH, TRIALS = 60, 300, 40


def scores(_: Path) -> None:
    """How long a check takes, and how many fresh pairs a fit to planted weights puts in order."""
    for score in ["quality_index", "total_score", "extended_score", *QUALITIES]:
        check = run(f"score check {score} --threads 2")
        print(f"{score:16} {'passes' if check.succeeded else 'fails':6} in {check.seconds:.1f} s")
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results")
        run(f"sweep {MIXED} --count 30 --tables measures --no-resilience --out", results)
        rows = [json.loads(line) for line in run("top --by run_id --count 100000 --json", results).output.splitlines()]
        for misplaced in (0, RANKED // 10):
            shares = [share_in_order(rows, results, misplaced, random.Random(trial)) for trial in range(TRIALS)]
            print(f"{misplaced} of {RANKED} misplaced: {statistics.mean(shares):.1%}, at worst {min(shares):.1%}")


def share_in_order(rows: list[dict[str, Any]], results: Path, misplaced: int, draw: random.Random) -> float:
    def score(weights: list[float], row: dict[str, Any]) -> float:
        return float(sum(weight * row[quality] for weight, quality in zip(weights, QUALITIES, strict=True)))

    planted = [draw.random() for _ in QUALITIES]
    boards = draw.sample(rows, RANKED + FRESH)
    ranking = sorted(boards[:RANKED], key=lambda row: -score(planted, row))
    for row in draw.sample(ranking, misplaced):
        ranking.remove(row)
        ranking.insert(draw.randrange(RANKED), row)
    file = results.with_name("ranking.txt")
    file.write_text("".join(f"{row['run_id']}\n" for row in ranking))
    fit = json.loads(run(f"score fit --terms {','.join(QUALITIES)} --json --from", results, file).output)
    fitted = [term["weight"] for term in fit["weights"]]
    fresh = [(score(planted, row), score(fitted, row)) for row in boards[RANKED:]]
    return statistics.mean((a[0] - b[0]) * (a[1] - b[1]) > 0 for a, b in combinations(fresh, 2) if a[0] != b[0])
