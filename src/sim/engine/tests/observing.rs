//! What `general` shows an observer, against what `reference` does.

use std::ops::ControlFlow;

use super::{runner, scalar_methods};
use crate::sim::Life;
use crate::sim::engine::{CellState, Event, Observer, Runner, TickEnd};
use crate::sim::model::Scenario;
use crate::support::{Engine, Stop};

/// All that an observer can see.
#[derive(Debug, Default, PartialEq)]
struct Seen {
    events: Vec<(u32, Event)>,
    offers: std::collections::BTreeSet<(usize, usize, usize, usize)>,
    moments: Vec<(Vec<CellState>, Life, i64)>,
}

impl Observer for Seen {
    fn wants_score(&self) -> bool {
        true
    }

    fn wants_offers(&self) -> bool {
        true
    }

    fn offer(&mut self, edge: usize, asker: usize, want: usize) {
        self.offers.insert((self.moments.len(), edge, asker, want));
    }

    fn event(&mut self, tick: u32, event: Event) {
        self.events.push((tick, event));
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.moments.push((moment.cells.states().to_vec(), moment.life, moment.score));
        ControlFlow::Continue(())
    }
}

/// Each back end has one runner for all the scenarios, to catch what it fails to reset.
pub(super) fn assert_observers_agree(scenarios: &[Scenario], ticks: u32) {
    let observe = |mut runner: Runner| -> Vec<_> {
        let observed = |scenario| {
            let mut seen = Seen::default();
            (runner.observe(scenario, ticks, &mut seen).unwrap().tally, seen)
        };
        scenarios.iter().map(observed).collect()
    };
    let expected = observe(runner(Engine::Reference));
    for method in scalar_methods() {
        for (at, (found, expected)) in observe(Runner::new(method, Stop::default())).iter().zip(&expected).enumerate() {
            assert_eq!(found, expected, "scenario {at} on {method:?}");
        }
    }
}
