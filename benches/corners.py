"""Times each command and table on a small and a large input, and lists them by their cost for a cell and tick."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from processes import ROOT, run

SMALL_LEVEL = ROOT / "data/levels/myco-30.json"
SMALL_SOLUTION = ROOT / "data/levels/myco-50-solution.json"
ALL_TABLES = "measures,boards,cells,ticks"


@dataclass
class Corner:
    """A command, with the cells times the ticks that it is asked about. Further runs count as its cost."""

    command: str
    cell_ticks: int
    input: Path | None = None


def cells_of(level: Path) -> int:
    return len(json.loads(level.read_text())["cells"])


def sweeps() -> list[Corner]:
    corners = []
    for flags, count in [
        ("--preset sparse", 10_000),
        ("--preset dense", 1_024),
        ("--preset puzzle", 512),
        ("--preset stocked", 512),
        ("--preset dense --need-capacity 500", 128),
        ("--preset dense --max-swap 17", 128),
        *((f"--preset sparse --tables {table}", 2_000) for table in ALL_TABLES.split(",")),
        *((f"--preset dense --tables {table}", 256) for table in ALL_TABLES.split(",")),
        *((f"--preset dense --need-capacity 500 --tables {table}", 32) for table in ALL_TABLES.split(",")),
        *((f"--preset {preset} --mycos 5", 128) for preset in ("sparse", "dense")),
        ("--preset sparse --placement clump --rock-pattern walls", 512),
        ("--preset dense --event-capacity 100", 256),
        ("--preset dense --event-capacity 100 --tables ticks", 64),
    ]:
        sweep = f"sweep {flags} --out out --count"
        corners.append(Corner(f"{sweep} {count}", 100 * 500 * count))
        large = "--size 100 --cells 2500 --rocks 750" if "sparse" in flags else "--size 100"
        cells, boards = (2_500 if "sparse" in flags else 10_000), max(1, count // 100)
        corners.append(Corner(f"{sweep} {boards} {large}", cells * 500 * boards))
    return [*corners, Corner("sweep --preset dense --size 300 --ticks 50 --out out --count 1", 90_000 * 50)]


def on_a_solution(solution: Path) -> list[Corner]:
    cells = cells_of(solution)
    ticks = 2_000_000 // cells
    nudged = f"sweep --layout nudged --ticks 500 --count {ticks // 500} --out out"
    swept = cells * 500 * (ticks // 500)
    return [
        Corner(f"run --ticks {ticks}", cells * ticks, solution),
        Corner(f"run --ticks {ticks} --explain", cells * ticks, solution),
        Corner(f"run --ticks {ticks // 10} --trace", cells * (ticks // 10), solution),
        Corner(f"report --ticks {ticks // 10} --out page.html", cells * (ticks // 10), solution),
        Corner(f"{nudged} --levels", swept, solution),
        *(Corner(f"{nudged} --tables {table} --levels", swept, solution) for table in ALL_TABLES.split(",")),
    ]


def on_a_level(level: Path) -> list[Corner]:
    cells = cells_of(level)
    count = 200_000 // cells
    layouts = f"sweep --layout compact --ticks 21 --count {count} --out out"
    return [
        Corner(f"{layouts} --levels", cells * 21 * count, level),
        Corner(f"{layouts} --tables cells --levels", cells * 21 * count, level),
    ]


def on_a_folder(folder: Path, runs: int) -> list[Corner]:
    """Its runs have 100 cells and 500 ticks."""
    cell_ticks = 100 * 500 * runs
    return [
        *(
            Corner(command, cell_ticks, folder)
            for command in ("status", "views", "top", "effects", "report --out a.html")
        ),
        Corner("verify --sample 4", 100 * 500 * 4, folder),
    ]


def searches(folder: Path) -> list[Corner]:
    """The commands for levels make as many runs as it takes. They count as 1,000 runs of 200 ticks."""
    corners = []
    for size, evaluations in [(8, 4_000), (30, 256)]:
        search = f"search --preset puzzle --size {size} --ticks 100 --evaluations {evaluations} --out out"
        corners.append(Corner(search, size * size * 100 * evaluations))
    for number in (45, 200):
        level = folder / f"level-{number:03}.json"
        cell_ticks = cells_of(level) * 200 * 1_000
        corners.append(Corner(f"levels make {number} --out out", cell_ticks))
        corners += [Corner(command, cell_ticks, level) for command in ("levels check", "solve --out out")]
    return corners


def corners(_: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "made")
        run("levels make 45,200 --out", made)
        listed = sweeps() + searches(made)
        for level, solution in [
            (SMALL_LEVEL, SMALL_SOLUTION),
            (made / "level-200.json", made / "level-200-solution.json"),
        ]:
            listed += on_a_level(level) + on_a_solution(solution)
        for runs in (1_000, 100_000):
            folder = Path(scratch, f"{runs}-runs")
            run(f"sweep --preset sparse --max-swap 4,8 --count {runs // 2} --out", folder)
            listed += on_a_folder(folder, runs)
        listed += [Corner(f"export --preset dense --size {size}", size * size * 500) for size in (10, 300)]

        lines = []
        for corner in listed:
            paths = [corner.input] if corner.input else []
            has_threads = not corner.command.startswith(("status", "views", "top", "effects", "export"))
            seconds = min(run(corner.command, *paths, *["--threads", "1"] * has_threads).seconds for _ in range(2))
            name = " ".join([corner.command, *(path.name for path in paths)]).replace(" --out out", "")
            lines.append((1e9 * seconds / corner.cell_ticks, seconds, name))
    print("ns a cell-tick  seconds  command")
    for cost, seconds, name in sorted(lines, reverse=True):
        print(f"{cost:14,.1f} {seconds:8.2f}  {name}")
