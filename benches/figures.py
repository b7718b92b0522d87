#!/usr/bin/env python3
"""Measures the figures that the manual gives, on whole processes of the release build."""

import argparse
import json
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from corners import corners
from processes import CELLSWEEP, ROOT, Process, run
from scores import scores

WORKLOADS = {"sparse": 20_000, "dense": 1_024, "puzzle": 512}
SEEDS = range(1, 11)


def rates(*sweeps: tuple[str, int], rounds: int = 3) -> list[float]:
    """Runs a second for each (flags, count): the best of some rounds, in which they take turns."""
    times = [[run(f"sweep --threads 1 {f} --count {n} --out out").seconds for f, n in sweeps] for _ in range(rounds)]
    return [count / min(seconds) for (_, count), seconds in zip(sweeps, zip(*times, strict=True), strict=True)]


def yardstick(script: Path) -> None:
    """Beside another implementation, whose script takes a preset and prints JSON with "per_second"."""
    for preset, count in WORKLOADS.items():
        own, other = 0.0, 0.0
        for _ in range(3):
            own = max(own, *rates((f"--preset {preset} --rng dotnet", count)))
            other = max(other, json.loads(subprocess.check_output([script, preset]))["per_second"])
        print(f"{preset:8} {own:8,.0f} a second, yardstick {other:8,.0f}: {own / other:.2f} times")


def threads(_: Path) -> None:
    for preset, count in WORKLOADS.items():
        one, two = rates((f"--preset {preset}", 3 * count), (f"--preset {preset} --threads 2", 3 * count))
        print(f"{preset:8} {one:8,.0f} a second on one thread, {two:8,.0f} on two: {two / one:.2f} times")


def auto(_: Path) -> None:
    for fill, resources in ((fill, resources) for fill in (25, 50, 75, 100) for resources in (4, 6, 12, 26)):
        board = f"--preset dense --cells {fill}% --resources {resources} --engine"
        engines = [f"{board} {engine}" for engine in ("scalar", "lanes", "auto")]
        # Counts that take each engine about half a second, so that starting the process hardly matters.
        counts = [64, 64]
        for seconds in (0.15, 0.5):
            rough = rates(*zip(engines[:2], counts, strict=True), rounds=1)
            counts = [64 * max(1, round(seconds * rate / 64)) for rate in rough]
        counts.append(max(counts))
        scalar, lanes, chosen = rates(*zip(engines, counts, strict=True))
        share = chosen / max(scalar, lanes)
        print(f"{fill:3}% {resources:2} resources: scalar {scalar:8,.0f}, lanes {lanes:8,.0f}, auto {share:.2f}")


def scale(_: Path) -> None:
    boards = [(10, 10, 500, 200), (50, 40, 500, 5), (100, 100, 500, 1), (250, 200, 500, 1), (50, 40, 5_000, 1)]
    for width, height, ticks, count in boards:
        flags = f"--preset dense --width {width} --height {height} --ticks {ticks} --count {count} --engine scalar"
        best = min((run(f"sweep {flags} --threads 1 --out out") for _ in range(2)), key=lambda p: p.seconds)
        cost = 1e9 * best.seconds / (width * height * ticks * count)
        print(f"{width * height:6,} cells, {ticks:5,} ticks: {cost:4.0f} ns a cell-tick, {best.megabytes:3.0f} MB")


def options(_: Path) -> None:
    plain, kept = rates(("--preset dense", 1_024), ("--preset dense --keep stable", 200_000))
    print(f"dense: {plain:,.0f} a second; with --keep stable {kept:,.0f}: {kept / plain:.0f} times as many")
    plain, shared = rates(("--preset dense", 1_024), ("--preset dense --ticks 100..500:100 --glow-ttl 2,5", 1_024))
    print(f"dense with 5 lengths and 2 glows: {plain / shared:.2f} times the cost")
    stable, healthy = rates(("--preset stocked --keep stable", 512), ("--preset stocked --keep healthy", 512))
    print(f"stocked with --keep healthy: {stable / healthy:.2f} times the cost of --keep stable")


def measures(_: Path) -> None:
    for preset, count in {**WORKLOADS, "stocked": 512}.items():
        tables = ("", "--tables measures --no-resilience", "--tables measures")
        plain, quick, full = rates(*((f"--preset {preset} {flags}", count) for flags in tables), rounds=5)
        costs = f"{plain / quick:.2f} times the cost with measures, {plain / full:.1f} with resilience"
        print(f"{preset:8} {plain:8,.0f} a second; {costs}")


def boards(_: Path) -> None:
    kinds = ("", "--tables boards", "--min-needs 2 --rate-spread 1", "--products even", "--mycos 5")
    for preset, count in {**WORKLOADS, "stocked": 512}.items():
        counts = [count // 8 if "mycos" in flags else count for flags in kinds]
        plain, *others = rates(*((f"--preset {preset} {f}", n) for f, n in zip(kinds, counts, strict=True)), rounds=7)
        costs = ", ".join(f"{flags} {plain / rate:.2f}" for flags, rate in zip(kinds[1:], others, strict=True))
        print(f"{preset:8} {plain:8,.0f} a second; times the cost: {costs}")


def files(folder: Path) -> None:
    best = min((run("run --ticks 200 --threads 1 --json", folder) for _ in range(3)), key=lambda p: p.seconds)
    print(f"{len(best.output.splitlines())} files for 200 ticks on one thread: {best.seconds:.2f} s")


def tally(name: str, seconds: list[float], successes: list[bool]) -> None:
    median = statistics.median(seconds)
    print(f"{name:76} {sum(successes):2} of {len(successes)}, median {median:5.1f} s, most {max(seconds):5.1f} s")


def search(_: Path) -> None:
    for flags, limit in [
        ("--preset dense --max-swap 1", 10),
        ("--preset puzzle --source-rate 4 --max-swap 1", 10),
        ("--preset puzzle --source-rate 4 --max-swap 1 --resources 12", 10),
        ("--preset dense --max-swap 1 --size 20", 60),
        ("--preset dense --max-swap 1 --size 13 --rocks 15 --cells 110", 60),
    ]:
        search = f"search {flags} --goal healthy --time-limit {limit} --threads 2 --out out"
        tries = [run(f"{search} --seed {seed}") for seed in SEEDS]
        tally(flags, [p.seconds for p in tries], [p.succeeded and p.seconds <= limit for p in tries])


def lasting(_: Path) -> None:
    for flags in [
        "--preset dense --max-swap 1",
        "--preset dense --max-swap 1 --size 13 --rocks 15 --cells 110",
        "--preset sparse --source-rate 4 --max-swap 1",
        "--preset stocked",
    ]:
        tries = [run(f"search {flags} --goal lasting --threads 2 --seed {seed} --out out") for seed in SEEDS]
        tally(flags, [p.seconds for p in tries], [p.succeeded and p.seconds <= 60 for p in tries])


def estimates(_: Path) -> None:
    """What --dry-run says, over what the sweep then takes."""
    for preset, count in {"sparse": 1_000_000, "dense": 50_000, "puzzle": 20_000, "stocked": 20_000}.items():
        sweep = f"sweep --preset {preset} --count {count}"
        trial = run(f"{sweep} --dry-run --json")
        estimate = json.loads(trial.output)
        with tempfile.TemporaryDirectory() as folder:
            seconds = run(f"{sweep} --out", Path(folder)).seconds
            size = sum(path.stat().st_size for path in Path(folder).rglob("*.parquet"))
        ratios = f"time {estimate['seconds'] / seconds:.2f}, size {estimate['bytes'] / size:.2f}"
        print(f"{preset:8} {seconds:4.1f} s and {size / 1e6:4.1f} MB, after a trial of {trial.seconds:.1f} s: {ratios}")


def effects(_: Path) -> None:
    """On ten million rows, with few combinations and with as many as a sweep can have."""
    boards = "--preset stocked --size 3 --ticks 4 --start-stock 0..9 --max-swap 1..10"
    for combinations, flags in [
        (10_000, "--source-rate 2..6 --need-desired 4,16 --swap-rounds 1,2 --glow-ttl 1..5"),
        (1_000_000, "--source-rate 1..10 --need-desired 1..10 --need-reserve 1..10 --glow-ttl 1..10"),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            run(f"sweep {boards} {flags} --count {10_000_000 // combinations} --out", Path(folder))
            for formula in ("stable", "total_score/cells-strain_penalty/(1+swaps)"):
                best = min((run(f"effects --of {formula}", Path(folder)) for _ in range(3)), key=lambda p: p.seconds)
                print(f"{combinations:9,} combinations: {best.seconds:.1f} s, {best.megabytes:3.0f} MB for {formula}")


def write_disguised(level: Path, folder: Path) -> Path:
    """A copy that is mirrored, with its cells renamed."""
    scenario = json.loads(level.read_text(encoding="utf-8-sig"))
    new_ids = {cell["id"]: f"piece-{7 * number + 3}" for number, cell in enumerate(scenario["cells"])}
    for thing in scenario["cells"] + (scenario["grid"].get("rocks") or []):
        thing["x"] = scenario["grid"]["width"] - 1 - thing["x"]
    for cell in scenario["cells"]:
        cell["id"] = new_ids[cell["id"]]
    scenario["win"]["requiredCells"] = [new_ids[old] for old in scenario["win"]["requiredCells"]]
    (folder / level.name).write_text(json.dumps(scenario))
    return folder / level.name


def problems(folder: Path) -> list[str]:
    """What `levels check` finds."""
    checks = map(json.loads, run("levels check --json", folder).output.splitlines())
    return [f"{check['name']}: {code}" for check in checks for code in check["problems"]]


def solve_and_check(levels: list[Path], seed: int) -> tuple[Process, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        process = run(f"solve --seed {seed} --time-limit 20 --threads 2 --json --out", Path(folder), *levels)
        for level in levels:
            shutil.copy(level, folder)
        return process, problems(Path(folder))


def solve(folder: Path) -> None:
    """A seed succeeds if all levels are solved within 30 s, and none takes over 20 s."""
    levels = sorted(folder.glob("level-[0-9][0-9][0-9].json"))
    with tempfile.TemporaryDirectory() as scratch:
        disguised = [write_disguised(level, Path(scratch)) for level in levels]
        for name, paths in [("as they are", levels), ("mirrored and renamed", disguised)]:
            tries, found = zip(*(solve_and_check(paths, seed) for seed in SEEDS), strict=True)
            slowest = max(json.loads(line)["seconds"] for p in tries for line in p.output.splitlines())
            title = f"{len(paths)} levels {name} (slowest level {slowest:.1f} s)"
            tally(title, [p.seconds for p in tries], [p.succeeded and p.seconds < 30 for p in tries])
            print(f"  the checks find {dict(Counter(problem for of_a_seed in found for problem in of_a_seed))}")


def hard(folder: Path) -> None:
    """The starts in a folder, within 30 s each."""
    for seed in SEEDS[:3]:
        process = run(f"solve --seed {seed} --time-limit 30 --threads 2 --json", folder)
        levels = [json.loads(line) for line in process.output.splitlines()]
        slowest = max(levels, key=lambda level: level["seconds"])
        solved = f"{sum(level['solved'] for level in levels)} of {len(levels)} in {process.seconds:.1f} s"
        print(f"seed {seed}: {solved}; {slowest['name']} took {slowest['seconds']:.1f} s", flush=True)


def rebalance(folder: Path) -> None:
    """A folder of levels, at a source rate of 6."""
    with tempfile.TemporaryDirectory() as new:
        process = run(f"levels make --source-rate 6 --threads 2 --json --out {new} --from", folder)
        changes = Counter(json.loads(line)["solution_change"] for line in process.output.splitlines())
        print(f"{process.seconds:.1f} s; solutions: {dict(changes)}; the check finds {problems(Path(new))}")


def layouts(folder: Path) -> None:
    """A sweep of scattered layouts of a level, 200,000 cells in all, for 21 ticks on one thread: the best of three."""
    for level in [ROOT / "data/levels/myco-30.json", *(folder / f"level-{n:03}.json" for n in (12, 25, 44))]:
        count = 200_000 // len(json.loads(level.read_text())["cells"])
        command = f"sweep --layout scattered --ticks 21 --count {count} --as-loaded --threads 1 --out swept --levels"
        seconds = min(run(command, level).seconds for _ in range(3))
        print(f"{level.name:15} {count / seconds:7,.0f} layouts a second")


def bits(process: Process) -> list[float]:
    return [json.loads(line)["difficulty"] for line in process.output.splitlines()]


def ranks(values: list[float]) -> list[float]:
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


def difficulty(folder: Path) -> None:
    """The rank correlation between two seeds, over the levels in a folder."""
    first, second = (run(f"levels check --json --seed {seed}", folder) for seed in (1, 2))
    correlation = statistics.correlation(ranks(bits(first)), ranks(bits(second)))
    print(f"{len(bits(first))} levels, checked in {second.seconds:.1f} s: {correlation:.3f}")


def needs_made_next_door(solution: Path) -> list[bool]:
    cells = json.loads(solution.read_text())["cells"]
    producers = {
        (cell["x"], cell["y"]): [slot["resource"] for slot in cell["slots"]] for cell in cells if cell["sources"]
    }
    return [
        any(producers.get(tile, [None])[0] == need for tile in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)])
        for (x, y), (_, *needs) in producers.items()
        for need in needs
    ]


def make(_: Path) -> None:
    """Levels 45 to 200. The check rates them with a seed that their maker has not used."""
    for seed in SEEDS[:3]:
        with tempfile.TemporaryDirectory() as folder:
            made = run(f"levels make 45..200 --seed {seed} --threads 2 --json --out", Path(folder))
            checks = run("levels check --seed 2 --json", Path(folder))
            needs = [need for path in Path(folder).glob("*-solution.json") for need in needs_made_next_door(path)]
        found = bits(checks)
        slowest = max(json.loads(line)["seconds"] for line in made.output.splitlines())
        correlation = statistics.correlation(ranks(found), range(len(found)))
        print(f"seed {seed}: {len(found)} levels in {made.seconds:.1f} s, the slowest in {slowest:.1f} s")
        print(f"  no problem: {checks.succeeded}; {found[0]:.0f} to {found[-1]:.0f} bits, by rank {correlation:.3f}")
        print(f"  {statistics.mean(needs):.1%} of the needs are made next door", flush=True)


def shifts(_: Path) -> None:
    """Easy, normal and hard levels of one size."""
    for level in ("22", "45 --producers 30 --mycos 0", "45", "200"):
        command = f"levels make {level} --json --out out --difficulty"
        rows = [[bits(run(f"{command} {name} --seed {s}"))[0] for name in ("easy", "normal", "hard")] for s in SEEDS]
        medians = ", ".join(f"{statistics.median(column):.0f}" for column in zip(*rows, strict=True))
        in_order = sum(easy < normal < hard for easy, normal, hard in rows)
        print(f"{level:28} {medians} bits in the median; in order for {in_order} of {len(rows)} seeds", flush=True)


def seconds_to_stop(arguments: str, folder: str, after: float, how: signal.Signals | None) -> float:
    """From a signal, or else from the time limit, to the end. Input never comes, and output is never read."""
    limit = [] if how else ["--time-limit", str(after)]
    with tempfile.TemporaryDirectory() as out:
        command = [str(CELLSWEEP), *arguments.replace("OUT", f"{out}/out").split(), *limit]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
            time.sleep(after)
            asked = time.perf_counter()
            if how:
                child.send_signal(how)
            if child.wait() not in ([-how] if how else [0, 3]):
                sys.exit(f"cellsweep {arguments} exited with {child.returncode}")
            return time.perf_counter() - asked


def stops(_: Path) -> None:
    """The longest that each command takes to end, when it is stopped after 0.3 s and after 2 s."""
    endless, slow = "--preset stocked --need-capacity 500 --ticks 2e9", "--preset dense --size 1000 --resources 16384"
    commands = [
        "sweep --preset sparse --count 1e9 --out OUT",
        "sweep --preset stocked --count 1e9 --tables measures,cells,ticks --out OUT",
        "sweep --preset stocked --size 1000 --engine reference --count 2 --out OUT",
        f"sweep {slow} --count 1 --out OUT",
        f"sweep {endless} --count 1 --dry-run",
        f"run {endless} --out OUT",
        "run --ticks 1e6 --trace",
        "run - --out OUT",
        f"export {slow}",
        f"report {endless} --out OUT",
        "report hard.json --ticks 40 --out OUT",
        "top long --count 1e5 --export OUT",
        "verify long --sample 1e5",
        "search --preset dense --max-swap 1 --ticks 1e6 --out OUT",
        "search --preset stocked --size 100 --out OUT",
        "search --preset stocked --size 300 --out OUT",
        "search --preset stocked --size 1000 --out OUT",
        "search --preset stocked --maximize chain_index --out OUT",
        f"search {slow} --out OUT",
        "solve - --out OUT",
        "solve hard.json --out OUT",
        "sweep --levels hard.json --layout compact --count 1e9 --out OUT",
        "levels make 45..999 --out OUT",
        "levels make --from hard.json --out OUT",
    ]
    with tempfile.TemporaryDirectory() as folder:
        level = json.loads(run("export --preset puzzle --size 40 --cells 1590").output)
        level["win"] = {"requiredCells": [cell["id"] for cell in level["cells"]]}
        Path(folder, "hard.json").write_text(json.dumps(level))
        run("sweep --size 1 --cells 1 --rocks 0 --ticks 5 --count 1e5 --out", Path(folder, "long"))
        print("SIGINT  SIGTERM  limit")
        for command in commands:
            ways = [signal.SIGINT, signal.SIGTERM, *([None] if command.startswith(("search", "solve")) else [])]
            times = [max(seconds_to_stop(command, folder, after, how) for after in (0.3, 2)) for how in ways]
            print(f"{'    '.join(f'{seconds:.2f}' for seconds in times):22} {command}", flush=True)


def main() -> None:
    with_a_path = (yardstick, files, solve, hard, rebalance, layouts, difficulty)
    functions = (
        corners,
        threads,
        auto,
        scale,
        options,
        measures,
        boards,
        scores,
        search,
        lasting,
        estimates,
        effects,
        make,
        shifts,
        stops,
        *with_a_path,
    )
    figures: dict[str, Callable[[Path], None]] = {figure.__name__: figure for figure in functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("path", nargs="?", type=Path, help="for yardstick, its script; else a folder of levels")
    arguments = parser.parse_args()
    if figures[arguments.figure] in with_a_path and not arguments.path:
        parser.error(f"{arguments.figure} needs a path")
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    figures[arguments.figure]((arguments.path or ROOT).resolve())


if __name__ == "__main__":
    main()
