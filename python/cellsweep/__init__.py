"""An exact, fast batch engine for the puzzle game Cellular.

    >>> import cellsweep
    >>> results = cellsweep.sweep(preset="stocked", max_swap=[2, 8], start_stock=range(0, 11, 5), count=20)
    >>> len(results.runs)
    120

DuckDB, Polars, pyarrow and pandas take `results.runs` and the other tables as they are.

    sweep, open                                  many generated boards or levels, in memory or in a folder
    top, effects                                 the best runs, and what each swept parameter does
    report                                       a page about results, levels or one run
    verify                                       whether the rows are what the plain engine gives
    Scenario, run_many                           your own boards: one, or a list of them
    check_score, fit_score                       test a score of your own, and fit one to a ranking
    search                                       design a board that is stable
    solve, solve_files                           find the moves that win a level
    check_levels, make_levels, complete_levels   find faults in levels, and make new ones

All work is done on all cores without the GIL, shows its progress, and stops on Ctrl-C; see `Options`.
Bad input raises `ValueError`, and a file that cannot be read or written `OSError`.
"""

from ._call import CellsweepWarning
from ._effects import (
    BestCombination,
    Crossing,
    Crossings,
    Effects,
    Estimate,
    FeatureEffect,
    Interaction,
    ParameterCrossings,
    ParameterEffect,
    SeedDifferences,
    ValueEffect,
    effects,
)
from ._levels import LevelCheck, MadeLevel, check_levels, complete_levels, make_levels
from ._native import __version__
from ._options import Options, Parameters, Settings
from ._progress import Progress
from ._report import Page, report
from ._results import Results, open
from ._scenario import Explanation, Run, Scenario, Section
from ._score import ScoreCheck, ScoreFit, check_score, fit_score
from ._search import Lifespan, Search, search
from ._solve import Move, Solution, solve, solve_files
from ._sweep import SweepEstimate, run_many, sweep
from ._table import Table
from ._top import top
from ._verify import Verification, verify

__all__ = [
    "BestCombination",
    "CellsweepWarning",
    "Crossing",
    "Crossings",
    "Effects",
    "Estimate",
    "Explanation",
    "FeatureEffect",
    "Interaction",
    "LevelCheck",
    "Lifespan",
    "MadeLevel",
    "Move",
    "Options",
    "Page",
    "ParameterCrossings",
    "ParameterEffect",
    "Parameters",
    "Progress",
    "Results",
    "Run",
    "Scenario",
    "ScoreCheck",
    "ScoreFit",
    "Search",
    "Section",
    "SeedDifferences",
    "Settings",
    "Solution",
    "SweepEstimate",
    "Table",
    "ValueEffect",
    "Verification",
    "__version__",
    "check_levels",
    "check_score",
    "complete_levels",
    "effects",
    "fit_score",
    "make_levels",
    "open",
    "report",
    "run_many",
    "search",
    "solve",
    "solve_files",
    "sweep",
    "top",
    "verify",
]
