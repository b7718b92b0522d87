"""The keywords that several functions share, for type checkers and editors."""

from collections.abc import Callable, Iterable
from typing import Literal, SupportsIndex, TypeAlias, TypedDict

from ._progress import Progress

Whole: TypeAlias = SupportsIndex | float | str
"""A whole number, also as `1e6` or as text."""
Numbers: TypeAlias = Whole | Iterable[Whole] | None
Switches: TypeAlias = bool | Iterable[bool] | None
Names: TypeAlias = str | Iterable[str] | None


class Options(TypedDict, total=False):
    """How work is done. All that can take long takes these, and none changes a result.

    threads:  how many to use, instead of all cores.
    engine:   "auto", or "lanes", "scalar" or "reference".
    simd:     "auto", or "portable", "avx2" or "avx512".
    progress: True, the default, shows how far the work is once it has taken a second; in a log, five.
              False shows nothing. A function is called with each `Progress` instead, on the calling
              thread. If it raises an exception, that stops the work.
    """

    threads: Whole | None
    engine: Literal["auto", "lanes", "scalar", "reference"] | None
    simd: Literal["auto", "portable", "avx2", "avx512"] | None
    progress: bool | Callable[[Progress], object] | None


class LevelSettings(Options, total=False):
    """The settings that a level's file holds."""

    seed: Whole | None
    source_rate: Numbers
    source_interval: Numbers
    start_stock: Numbers
    need_capacity: Numbers
    swap_rounds: Numbers
    max_swap: Numbers
    need_desired: Numbers
    need_reserve: Numbers
    need_overflow: Switches
    glow_ttl: Numbers
    flow_window: Numbers
    win_duration: Numbers


class Settings(LevelSettings, total=False):
    """The parameters that apply to any board, with the `Options`. `None` leaves one as it is.

    ticks:            the length of a run; 500 by default.
    as_loaded:        run a level as its file is loaded. By itself it runs in play: after a move, and
                      with the game's event buffer.
    in_play:          run any other board in play too.
    moves:            a player's moves so far.
    event_capacity:   the length of the event buffer.
    simulator:        whose rules mycos follow: "csharp", or "web" for the game's web build.
    layout, seed:     move a file's cells at random: "scattered", "compact" or "nudged".
    source_rate:      units that a cell produces at a time.
    source_interval:  ticks from one production to the next.
    start_stock:      what each need starts with.
    need_capacity:    the capacity of each need.
    swap_rounds:      swap rounds in a tick.
    max_swap:         the most units each way in one swap.
    need_desired:     the stock at which a cell stops asking.
    need_reserve:     the stock of a need that is never offered.
    need_overflow:    whether a full need still takes payment, and drops the excess.
    glow_ttl:         ticks that a glow lasts.
    flow_window:      how many ticks back the win check looks.
    win_duration:     living ticks in a row that win.
    """

    ticks: Numbers
    as_loaded: bool | None
    in_play: bool | None
    moves: Numbers
    event_capacity: Numbers
    simulator: Names
    layout: Names


class Parameters(Settings, total=False):
    """The `Settings`, and the parameters that generate a board.

    preset:               "sparse", "dense", "puzzle" or "stocked", for all that is not given.
    seed:                 which board; in a sweep, the first one. The default is 1.
    size, width, height:  tiles along both sides, or along one.
    rocks:                tiles that hold a rock.
    cells:                a number, or a share of the tiles without rocks, such as "100%".
    resources:            kinds of resource.
    needs:                needs in a cell, from 1 to 3.
    rng:                  "xoshiro", or "dotnet" for the boards that the game makes of a seed.
    mycos, white_mycos:   cells that are red or white mycos: a number, or a share such as "5%".
    min_needs:            the fewest needs in a cell. Its rate is 1 lower for each that it lacks.
    rate_spread:          a cell's rate is up to this much higher or lower.
    products:             "random", or "even" for the same number of producers of each resource.
    product_skew:         each resource is this many percent less often a product than the one before.
    placement:            "scattered", or "clump" for cells that hang together.
    rock_pattern:         "scattered", "clumps" or "walls".

    In a sweep, each but `preset`, `seed`, `as_loaded` and `in_play` also takes a list, a range, an
    array, or text such as "4..32:4".
    """

    preset: Literal["sparse", "dense", "puzzle", "stocked"] | None
    size: Numbers
    width: Numbers
    height: Numbers
    rocks: Numbers
    cells: Numbers
    resources: Numbers
    needs: Numbers
    rng: Names
    mycos: Numbers
    white_mycos: Numbers
    min_needs: Numbers
    rate_spread: Numbers
    products: Names
    product_skew: Numbers
    placement: Names
    rock_pattern: Names
