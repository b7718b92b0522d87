//! Both sides of each limit at which an engine takes another key, list or path.

use proptest::prelude::*;
use proptest::sample::select;

use super::observing::assert_observers_agree;
use super::strategies::{config, random_scenario, rules};
use super::{ALL_OUTPUTS, assert_scenarios_agree};
use crate::sim::engine::{RunOutputs, check_lanes};
use crate::sim::model::{BoardForm, CellTemplate, CompactBoard, CompactCell, NO_RESOURCE, Role, Rules, Scenario, Slot};
use crate::sim::parameters::parameters_from_text;

fn assert_all_agree(scenarios: &[Scenario], ticks: u32) {
    assert_scenarios_agree(&scenarios.iter().map(|scenario| (scenario, ticks)).collect::<Vec<_>>(), ALL_OUTPUTS);
}

fn generated(preset: &str, values: &[(&str, &str)]) -> Scenario {
    Scenario::generate(&parameters_from_text(Some(preset), values).unwrap(), 1).unwrap()
}

/// A row of cells that all hold the same resources. At first, an edge has 2 offers with one need, and 8 with two.
fn chain(cells: u32, needs: u32, need_capacity: u32) -> Scenario {
    let template = CellTemplate { source_interval: 1, start_stock: 4, need_capacity };
    let form = BoardForm { width: cells, height: 1, cells, resources: needs + 1, template };
    let resource = |tile: u32, slot: u32| if slot > needs { NO_RESOURCE } else { ((tile + slot) % (needs + 1)) as u16 };
    let cell = |tile| CompactCell { tile, resources: [0, 1, 2, 3].map(|slot| resource(tile, slot)), rate: 3 };
    CompactBoard { rocks: Vec::new(), cells: (0..cells).map(cell).collect() }.to_scenario(&form, Rules::GENERATED)
}

/// A small component has up to 64 cells and 256 offers. A filter takes 64 edges at a time, and a network 256 offers. The longest
/// chains have more than that of one rank.
#[test]
fn chains_around_the_lengths_of_lists_agree() {
    let lengths = [
        (63, 1),
        (64, 1),
        (65, 1),
        (66, 1),
        (128, 1),
        (129, 1),
        (130, 1),
        (32, 2),
        (33, 2),
        (34, 2),
        (400, 1),
        (400, 3),
    ];
    for need_capacity in [30, 500] {
        assert_all_agree(&lengths.map(|(cells, needs)| chain(cells, needs, need_capacity)), 40);
    }
}

/// Gives all slots that capacity, and those that have any stock nearly all of it.
fn with_capacity(mut scenario: Scenario, capacity: u32) -> Scenario {
    for (slot, at) in scenario.cells.iter_mut().flat_map(|cell| &mut cell.slots).zip(0..) {
        slot.capacity = capacity;
        slot.quantity = slot.quantity.min(1) * capacity.saturating_sub(at % 23 * (at % 3));
    }
    scenario
}

proptest! {
    #![proptest_config(config(120))]

    /// Ranks span about the square of the stock, times the amount. So stocks from 2⁶ to 2¹⁶ take them past the 24 bits of a key that
    /// is sorted at once, and past the 32 bits of a narrow rank. The larger boards have more offers than a network takes.
    #[test]
    fn stocks_around_the_widths_of_keys_agree(
        (seed, size, rules) in (any::<i64>(), select(&[3, 4, 9]), rules()),
        (bits, offset) in (6..=16u32, -2..=2i32),
        max_swap in select(&[1, 8, 17, 1_000, 70_000]),
    ) {
        let capacity = (1u32 << bits).wrapping_add_signed(offset);
        let rules = Rules { max_swap, need_desired: capacity, ..rules };
        let scenarios = [with_capacity(random_scenario(seed, [size; 2], 5, rules, true), capacity)];
        assert_observers_agree(&scenarios, 8);
        assert_all_agree(&scenarios, 8);
    }
}

/// Six tiles to a row give 11 edges, and a strip has 8,192. Some boards have mycos and every role, and some are compact.
#[test]
#[ignore = "slow: large boards or long runs on every back end"]
fn slow_boards_around_the_length_of_a_strip_agree() {
    let rules = Rules { swap_rounds: 3, ..Rules::GENERATED };
    let mut compact = Vec::new();
    for height in [745, 746, 1_600] {
        let mut mixed = with_capacity(random_scenario(height.into(), [6, height], 4, rules, false), 40);
        // If all standard cells hold all resources, nearly every edge can trade.
        for cell in mixed.cells.iter_mut().filter(|cell| !cell.kind.is_myco()) {
            let held = cell.slots.clone();
            let lacking = (0..4).filter(|&resource| held.iter().all(|slot| slot.resource != resource));
            cell.slots.extend(lacking.map(|resource| Slot { resource, role: Role::Need, ..held[0] }));
        }
        assert_observers_agree(&[mixed], 3);
        compact.push(generated(
            "stocked",
            &[("width", "6"), ("height", &height.to_string()), ("max_swap", "17"), ("need_desired", "30")],
        ));
    }
    assert_all_agree(&compact, 4);
}

#[test]
#[ignore = "slow: large boards or long runs on every back end"]
fn slow_boards_around_the_largest_for_lanes_agree() {
    for (height, is_held) in [("128", true), ("129", false)] {
        let parameters = parameters_from_text(Some("dense"), &[("width", "128"), ("height", height)]).unwrap();
        assert_eq!(check_lanes(&parameters.job(RunOutputs::TALLY)).is_ok(), is_held);
        assert_all_agree(&[Scenario::generate(&parameters, 1).unwrap()], 3);
    }
}

/// With a buffer this short, each resource has a span of flows for each tick, and 65,536 are kept.
#[test]
#[ignore = "slow: large boards or long runs on every back end"]
fn slow_runs_around_the_most_spans_of_flows_agree() {
    let board = generated("stocked", &[("size", "3"), ("event_capacity", "98")]);
    for ticks in [16_000, 20_000] {
        assert_all_agree(std::slice::from_ref(&board), ticks);
    }
}
