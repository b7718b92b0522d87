//! Random inputs for property tests. They favour small boards and the values at which engines change course.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::sim::model::{Cell, CellKind, Role, Rules, Scenario, Simulator, Slot, Source, Tile, Win};
use crate::sim::parameters::{Parameters, Placement, Products, Recipe, RockPattern};
use crate::sim::sources::{Draw, Xoshiro};

/// Seeded, so that a failure comes back. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try others and more.
pub(crate) fn config(cases: u32) -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { default.rng_seed };
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { default.cases } else { cases };
    Config { cases, rng_seed, failure_persistence: None, ..default }
}

pub(super) fn rules() -> impl Strategy<Value = Rules> {
    let swapping = (select(&[1, 1, 2, 4, 300]), select(&[1, 2, 8, 8, 15, 16, 17, 200]), any::<bool>());
    let needing = (select(&[1, 3, 16, 100, 100, 120, 300]), select(&[1, 1, 1, 4, 100, 300]));
    let scoring = (select(&[1, 5, 200]), select(&[1, 2, 7, 50, 333, 4_096, 262_144]), 1..12u32, 1..8u32);
    let playing = (select(&[0, 0, 0, 1, 7, i32::MAX as u32]), select(&Simulator::ALL));
    (swapping, needing, scoring, playing).prop_map(|(swapping, (need_desired, need_reserve), scoring, playing)| {
        let (moves, simulator) = playing;
        let (swap_rounds, max_swap, need_overflow) = swapping;
        let (glow_ttl, event_capacity, flow_window, win_duration) = scoring;
        Rules {
            swap_rounds,
            max_swap,
            need_desired,
            need_reserve,
            need_overflow,
            glow_ttl,
            event_capacity,
            flow_window,
            win_duration,
            moves,
            simulator,
        }
    })
}

/// Those of compact boards. Half of them have cells that differ, in all the ways that the generator has.
pub(crate) fn parameters() -> impl Strategy<Value = Parameters> {
    let cells =
        (0..3u32, select(&[0, 1, 1, 3, 120]), select(&[Products::Random, Products::Even]), select(&[0, 0, 30, 100]));
    let patterns = select(&[RockPattern::Scattered, RockPattern::Clumps, RockPattern::Walls]);
    let tiles = (select(&[Placement::Scattered, Placement::Clump]), patterns, 0..6u32);
    (uniform_parameters(), any::<bool>(), cells, tiles).prop_map(|(mut parameters, is_varied, cells, tiles)| {
        let (lacking, rate_spread, products, product_skew) = cells;
        let (placement, rock_pattern, rocks) = tiles;
        let recipe = parameters.recipe;
        if is_varied {
            let min_needs = Some(recipe.needs.saturating_sub(lacking).max(1)).filter(|&fewest| fewest < recipe.needs);
            let rocks = rocks.min(recipe.width * recipe.height - recipe.cells);
            parameters.recipe =
                Recipe { min_needs, rate_spread, products, product_skew, placement, rock_pattern, rocks, ..recipe };
        }
        parameters
    })
}

fn uniform_parameters() -> impl Strategy<Value = Parameters> {
    let board = (1..6u32, 1..6u32, select(&[40, 70, 100, 100]), 1..=3u32, select(&[1, 1, 2, 3, 5, 23, 252]));
    let sources = (select(&[1, 2, 4, 4, 32, 99, 100, 101, 256]), select(&[1, 1, 1, 2, 7]));
    let needs = (select(&[1, 2, 10, 100, 100, 120, 121, 256]), select(&[0, 0, 1, 10, 100, 256]));
    let ticks = select(&[0, 1, 2, 5, 47, 48, 49, 130, 260]);
    (board, sources, needs, ticks, rules()).prop_map(|(board, sources, (need_capacity, stock), ticks, rules)| {
        let (width, height, fill, needs, others) = board;
        let (source_rate, source_interval) = sources;
        let cells = (width * height * fill / 100).max(1);
        let resources = needs + others;
        let start_stock = stock.min(need_capacity);
        let recipe = Recipe {
            width,
            height,
            cells,
            resources,
            rocks: 0,
            source_rate,
            source_interval,
            start_stock,
            need_capacity,
            needs,
            ..Recipe::default()
        };
        Parameters { recipe, ticks, rules, ..Parameters::default() }
    })
}

/// With every role, several sources, mycos and win conditions.
pub(crate) fn scenario() -> impl Strategy<Value = Scenario> {
    (any::<i64>(), 1..6u32, 1..5u32, select(&[2, 3, 4, 5, 7, 16]), rules()).prop_map(
        |(seed, width, height, resources, rules)| random_scenario(seed, [width, height], resources, rules, true),
    )
}

/// A board that `has_rocks` has them on up to a quarter of its tiles.
pub(super) fn random_scenario(
    seed: i64,
    [width, height]: [u32; 2],
    resources: u16,
    rules: Rules,
    has_rocks: bool,
) -> Scenario {
    let mut random = Xoshiro::new(seed);
    let mut tiles: Vec<_> = (0..width * height).map(|tile| Tile::numbered(tile, width)).collect();
    random.shuffle(&mut tiles);
    let rocks = tiles.split_off(tiles.len() - usize::from(has_rocks) * random.below(tiles.len().div_ceil(4)));
    let cells: Vec<_> =
        tiles.iter().enumerate().map(|(at, &tile)| cell(format!("é{at}🍄"), tile, resources, &mut random)).collect();
    let required = (0..cells.len()).filter(|_| random.below(4) == 0).collect();
    let win = Win { cells: required, resources: (0..resources).filter(|_| random.below(6) == 0).collect() };
    let resources = (0..resources).map(|resource| format!("\"r\\{resource}")).collect();
    Scenario { resources, width, height, rocks, cells, rules, ticks: Scenario::DEFAULT_TICKS, win }
}

fn cell(id: String, tile: Tile, resources: u16, random: &mut Xoshiro) -> Cell {
    let kind = random
        .pick(&[CellKind::Standard, CellKind::Standard, CellKind::Standard, CellKind::WhiteMyco, CellKind::RedMyco])
        .unwrap();
    let mut held: Vec<_> = (0..resources).collect();
    random.shuffle(&mut held);
    held.truncate(random.pick(if kind.is_myco() { &[0, 0, 2, 4] } else { &[1, 2, 3, 4, 4] }).unwrap());
    let mut slot = |(at, &resource)| {
        let roles =
            [Role::Need, Role::Need, Role::Need, Role::Need, Role::AcceptOnly, Role::Catalyst, Role::SourceOutput];
        let role = if kind.is_myco() {
            Role::Need
        } else if at == 0 {
            Role::SourceOutput
        } else {
            random.pick(&roles).unwrap()
        };
        let capacity = random.pick(&[1, 3, 20, 100, 100, i32::MAX as u32]).unwrap();
        Slot { resource, role, quantity: random.pick(&[0, 0, 0, 2, 30, u32::MAX]).unwrap().min(capacity), capacity }
    };
    let slots: arrayvec::ArrayVec<_, 4> = held.iter().enumerate().map(&mut slot).collect();
    let count = if kind.is_myco() { 0 } else { random.pick(&[0, 1, 1, 1, 2]).unwrap() };
    let source = |at: usize| Source {
        slot: at * random.below(slots.len()),
        rate: random.pick(&[1, 3, 8, 32, i32::MAX as u32]).unwrap(),
        interval: random.pick(&[1, 1, 1, 2, 9]).unwrap(),
    };
    let sources = (0..count).map(source).collect();
    Cell { id, tile, kind, slots, sources }
}
