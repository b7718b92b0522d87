use std::collections::HashSet;
use std::ops::ControlFlow;

use proptest::prelude::*;

use super::archive::{Archive, BoardSignature, Find};
use super::cycle::repeats_by;
use super::space::DesignSpace;
use crate::sim::Tally;
use crate::sim::engine::tests::strategies::{config, parameters};
use crate::sim::engine::{Observer, RunOutputs, Runner, TickEnd};
use crate::sim::measures::{ExtraTables, MeasuredRun, Measures};
use crate::sim::model::{Scenario, Tile};
use crate::sim::parameters::parameters_from_text;
use crate::support::{Engine, Stop};

fn generated(seed: i64) -> Scenario {
    Scenario::generate(&parameters_from_text(None, &[("size", "5"), ("cells", "12"), ("rocks", "0")]).unwrap(), seed)
        .unwrap()
}

#[test]
fn a_turned_mirrored_and_relabelled_copy_has_the_same_shape() {
    let mut copy = generated(1);
    copy.cells.reverse();
    for cell in &mut copy.cells {
        cell.tile = Tile { x: 9 - cell.tile.y, y: cell.tile.x };
        cell.slots.swap(1, 3);
        for slot in &mut cell.slots {
            slot.resource = (slot.resource + 2) % 6;
        }
    }
    assert!(BoardSignature::of(&copy) == BoardSignature::of(&generated(1)));
    let slots = &mut copy.cells[0].slots;
    (slots[0].resource, slots[1].resource) = (slots[1].resource, slots[0].resource);
    assert!(BoardSignature::of(&copy) != BoardSignature::of(&generated(1)));
}

#[test]
fn elites_are_the_best_of_different_niches() {
    let find = |seed, lineage, merit, calm| {
        let mut measures = Measures::default();
        measures.qualities[4] = calm;
        Find {
            scenario: generated(seed),
            summary: Tally::default().into(),
            measures,
            strained: Vec::new(),
            merit,
            lineage,
        }
    };
    let mut archive = Archive::default();
    assert!(
        [find(1, 0, 9.0, 0.91), find(2, 1, 8.0, 0.92), find(3, 2, 1.0, 0.2), find(4, 3, 2.0, 0.3)]
            .into_iter()
            .all(|find| archive.add(find))
    );
    assert!(!archive.add(find(1, 4, 5.0, 0.6)), "a copy is no new find");
    assert_eq!(archive.elites(2).iter().map(|find| find.lineage).collect::<Vec<_>>(), [0, 3]);
}

#[test]
fn forced_strain_is_claimed_just_where_it_is_forced() {
    let obstacle = |values: &[(&str, &str)]| {
        DesignSpace::generated(parameters_from_text(Some("dense"), values).unwrap(), 1, &Stop::default())
            .unwrap()
            .obstacle()
    };
    assert!(obstacle(&[("source_rate", "24")]).unwrap().contains("every swap moves 8 of a cell's 23 spare units"));
    assert!(obstacle(&[("max_swap", "1"), ("source_interval", "2")]).unwrap().contains("nothing is produced yet"));
    assert!(obstacle(&[("max_swap", "1"), ("height", "1")]).unwrap().contains("only 0 tiles can have that many"));
    for possible in [("source_rate", "25"), ("max_swap", "1"), ("start_stock", "1"), ("swap_rounds", "2")] {
        assert_eq!(obstacle(&[possible]), None);
    }
}

proptest! {
    #![proptest_config(config(200))]

    /// A blueprint is the likeliest board to show a proof wrong.
    #[test]
    fn no_board_is_stable_where_an_obstacle_is_claimed(parameters in parameters(), seed in any::<i64>()) {
        let space = DesignSpace::generated(parameters, seed, &Stop::default())?;
        if space.obstacle().is_some() {
            let board = space.blueprint(1, &mut crate::sim::sources::Xoshiro::new(seed), &Stop::default()).unwrap();
            prop_assert!(space.allows(&board));
            prop_assert!(!space.scenario(&board).run(parameters.ticks).stable() && !space.template().run(parameters.ticks).stable());
        }
    }
}

/// Notes the first tick that ends with the stocks of an earlier one, with the sources in the same phase.
struct FirstRepeat {
    interval: u32,
    seen: HashSet<(u32, Vec<u32>)>,
    tick: Option<u32>,
}

impl Observer for FirstRepeat {
    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        let stocks = moment.cells.states().iter().flat_map(|cell| &cell.slots).map(|slot| slot.quantity).collect();
        self.tick = self.tick.or((!self.seen.insert((moment.tick % self.interval, stocks))).then_some(moment.tick));
        ControlFlow::Continue(())
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn every_cycle_is_found_and_no_cell_is_first_strained_after_one(parameters in parameters(), seed in any::<i64>(), ticks in 1..300u32) {
        let scenario = Scenario::generate(&parameters, seed)?;
        let mut runner = Runner::new(Engine::Scalar.into(), Stop::default());
        let mut first = FirstRepeat { interval: parameters.recipe.source_interval, seen: HashSet::new(), tick: None };
        MeasuredRun::observed(&mut runner, &scenario, ticks, ExtraTables::default(), &mut first);
        let ends = runner.run(&scenario, ticks, RunOutputs::CELL_ENDS).unwrap().cells;
        match repeats_by(&mut runner, &scenario, ticks, &ends) {
            Some(tick) => prop_assert_eq!(scenario.run(tick).strained_cells, scenario.run(2_000).strained_cells),
            None => prop_assert_eq!(first.tick, None),
        }
    }
}
