use proptest::prelude::*;

use super::observing::assert_observers_agree;
use super::strategies::{config, parameters, scenario};
use super::{ALL_OUTPUTS, assert_jobs_agree, assert_scenarios_agree};
use crate::sim::engine::{RunOutputs, check_lanes};
use crate::sim::model::{Role, Scenario, Tile};
use crate::sim::parameters::{Parameters, Preset, parameters_from_text};

fn assert_engines_agree(seeds: &[(Parameters, i64)], max_strained: u32) {
    let outputs = RunOutputs { max_strained, ..RunOutputs::CELL_ENDS };
    assert_jobs_agree(
        seeds.iter().map(|&(parameters, seed)| (parameters.job(outputs), parameters.recipe, seed)).collect(),
    );
}

proptest! {
    #![proptest_config(config(60))]

    /// Catches a lane that is skipped, or that keeps something of the run before.
    #[test]
    fn batches_around_the_lane_counts_agree(
        parameters in parameters(),
        count in proptest::sample::select(&[1, 15, 16, 17, 31, 32, 33, 63, 64, 65]),
        first in any::<i32>(),
    ) {
        let seeds: Vec<_> = (0..count).map(|offset| (parameters, i64::from(first) + offset)).collect();
        assert_engines_agree(&seeds, u32::MAX);
    }

    /// Catches a lane that takes a neighbour's parameters or clock, and a memo that outlives its parameters.
    #[test]
    fn mixed_batches_agree(seeds in proptest::collection::vec((parameters(), any::<i64>()), 1..90), max_strained in 0..40u32) {
        assert_engines_agree(&seeds, max_strained);
    }
}

proptest! {
    #![proptest_config(config(40))]

    /// Most of these come round, some with long periods, and their streaks and sums outgrow a byte many times.
    #[test]
    fn runs_that_cycle_agree(
        mut parameters in parameters(),
        (interval, ticks) in (proptest::sample::select(&[1, 1, 2, 9, 31]), 700..1_400u32),
        first in any::<i32>(),
    ) {
        parameters.ticks = ticks;
        parameters.recipe.source_interval = interval;
        parameters.recipe.resources = parameters.recipe.resources.min(parameters.recipe.needs + 2);
        let seeds: Vec<_> = (0..4).map(|offset| (parameters, i64::from(first) + offset)).collect();
        assert_engines_agree(&seeds, u32::MAX);
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn scalar_shows_an_observer_what_reference_does(scenarios in [scenario(), scenario()], ticks in 0..60u32) {
        assert_observers_agree(&scenarios, ticks);
    }
}

/// Long enough for histories to forget their start, and for cycles to be skipped with a full buffer.
#[test]
fn long_runs_agree() {
    for (preset, capacity) in [("dense", "900"), ("puzzle", "40000"), ("stocked", "262144"), ("sparse", "5000")] {
        let values = [("size", "4"), ("cells", "13"), ("rocks", "1"), ("ticks", "2600"), ("event_capacity", capacity)];
        let parameters = parameters_from_text(Some(preset), &values).unwrap();
        assert_engines_agree(&(0..12).map(|seed| (parameters, seed)).collect::<Vec<_>>(), u32::MAX);
    }
}

/// The buffer is just too long for an overflow to be expected, and the first board that has one takes nothing from the memo.
#[test]
fn a_memo_from_before_the_first_full_buffer_is_not_used_after_it() {
    let values =
        [("size", "3"), ("resources", "7"), ("source_rate", "101"), ("ticks", "40"), ("event_capacity", "1800")];
    let parameters = parameters_from_text(Some("dense"), &values).unwrap();
    assert_engines_agree(&(1..=12).map(|seed| (parameters, seed)).collect::<Vec<_>>(), u32::MAX);
}

/// Most ticks log nothing, so the buffer's oldest entry lies among the ticks that a history has left out.
#[test]
fn quiet_runs_agree() {
    for capacity in ["7", "60", "500"] {
        let board = [("size", "2"), ("need_capacity", "120"), ("start_stock", "120"), ("source_interval", "1100")];
        let run = [("ticks", "9000"), ("event_capacity", capacity)];
        let parameters = parameters_from_text(Some("stocked"), &[&board[..], &run].concat()).unwrap();
        assert_engines_agree(&(0..12).map(|seed| (parameters, seed)).collect::<Vec<_>>(), u32::MAX);
    }
}

/// Large enough for the byte counters to carry.
#[test]
fn the_largest_boards_that_lanes_promise_agree() {
    for (resources, preset) in [("26", "dense"), ("4", "puzzle")] {
        let values =
            [("size", "32"), ("resources", resources), ("max_swap", "16"), ("start_stock", "100"), ("ticks", "110")];
        let parameters = parameters_from_text(Some(preset), &values).unwrap();
        assert_eq!(check_lanes(&parameters.job(RunOutputs::TALLY)), Ok(()));
        assert_engines_agree(&[(parameters, 1), (parameters, 2)], u32::MAX);
    }
}

#[test]
fn lanes_hold_every_preset() {
    for &preset in Preset::ALL {
        assert_eq!(check_lanes(&Parameters::from(preset).job(RunOutputs::TALLY)), Ok(()));
    }
}

/// A generated board as a file might have it: moved across a larger grid, with the slots of its cells in other orders.
fn disguised(parameters: &Parameters, seed: i64, shift: u32) -> Scenario {
    let mut scenario = Scenario::generate(parameters, seed).unwrap();
    scenario.width += shift;
    scenario.height += shift;
    for (at, cell) in scenario.cells.iter_mut().enumerate() {
        cell.tile = Tile { x: cell.tile.x + shift, y: cell.tile.y + shift / 2 };
        let turn = at % cell.slots.len();
        cell.slots.rotate_right(turn);
        cell.sources[0].slot = turn;
    }
    scenario
}

proptest! {
    #![proptest_config(config(60))]

    /// Catches a conversion that changes a result, and outcomes that come back in another order.
    #[test]
    fn scenarios_give_the_same_with_or_without_their_compact_form(
        boards in proptest::collection::vec((parameters(), any::<i64>(), proptest::sample::select(&[0, 3, 2_000_000_000])), 1..40),
        other in scenario(),
    ) {
        let boards: Vec<_> = boards.iter().map(|(parameters, seed, shift)| (disguised(parameters, *seed, *shift), parameters.ticks)).collect();
        prop_assert!(boards.iter().all(|(scenario, _)| scenario.to_compact().is_some()));
        let mut scenarios: Vec<_> = boards.iter().map(|(scenario, ticks)| (scenario, *ticks)).collect();
        scenarios.insert(scenarios.len() / 2, (&other, 20));
        assert_scenarios_agree(&scenarios, ALL_OUTPUTS);
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn generated_boards_with_mycos_agree(mut parameters in parameters(), (red, white) in (0..5u32, 0..5u32), seed in any::<i64>()) {
        parameters.recipe.mycos = red.min(parameters.recipe.cells);
        parameters.recipe.white_mycos = white.min(parameters.recipe.cells - parameters.recipe.mycos);
        assert_scenarios_agree(&[(&Scenario::generate(&parameters, seed)?, parameters.ticks)], ALL_OUTPUTS);
    }
}

/// Most cells never swap here, and those fare alike only within each of their many profiles.
#[test]
fn sparse_boards_of_unlike_cells_agree() {
    let values =
        [("min_needs", "1"), ("source_rate", "4"), ("rate_spread", "2"), ("start_stock", "3"), ("ticks", "90")];
    let parameters = parameters_from_text(Some("sparse"), &values).unwrap();
    for max_strained in [u32::MAX, 97] {
        assert_engines_agree(&(0..12).map(|seed| (parameters, seed)).collect::<Vec<_>>(), max_strained);
    }
}

#[test]
fn any_other_difference_between_cells_rules_the_compact_form_out() {
    let changes: [fn(&mut Scenario); 11] = [
        |scenario| scenario.cells[3].slots[0].quantity = 1,
        |scenario| scenario.cells.iter_mut().for_each(|cell| cell.slots[0].capacity = 99),
        |scenario| scenario.cells[3].slots[2].quantity = 1,
        |scenario| scenario.cells[3].slots[3].capacity = 50,
        |scenario| scenario.cells[3].slots[3].role = Role::Catalyst,
        |scenario| scenario.cells[3].slots.truncate(1),
        |scenario| scenario.cells[3].sources[0].interval = 2,
        |scenario| scenario.cells[3].sources[0].slot = 1,
        |scenario| scenario.cells[3].sources.clear(),
        |scenario| scenario.win.cells.push(3),
        |scenario| {
            scenario.width = 1 << 30;
            scenario.cells[3].tile.x = 1 << 29;
        },
    ];
    for (at, change) in changes.iter().enumerate() {
        let mut scenario = Scenario::generate(&Parameters::default(), 1).unwrap();
        change(&mut scenario);
        assert_eq!(scenario.to_compact(), None, "change {at}");
    }
}
