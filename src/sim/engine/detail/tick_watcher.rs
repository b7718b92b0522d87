//! The ticks' records for any scenario, on the engines that carry observers. The byte engines are held to this.

use std::ops::ControlFlow;

use super::TickRecord;
use crate::sim::engine::{Event, Observer, TickEnd};
use crate::sim::score::Counts;

/// An observer that hands each tick's record to a function.
pub(crate) struct TickWatcher<F> {
    receive: F,
    counts: Counts,
}

impl<F: FnMut(TickRecord)> TickWatcher<F> {
    pub(crate) fn new(receive: F) -> Self {
        Self { receive, counts: Counts::default() }
    }
}

impl<F: FnMut(TickRecord)> Observer for TickWatcher<F> {
    fn wants_score(&self) -> bool {
        true
    }

    fn event(&mut self, _: u32, event: Event) {
        match event {
            Event::Overflow { .. } => self.counts.overflows += 1,
            Event::Swap(_) => self.counts.swaps += 1,
            Event::Reaction { .. } => self.counts.reactions += 1,
            Event::UnmetNeed { .. } => self.counts.unmet_needs += 1,
            Event::Won => {}
        }
    }

    fn tick_ends(&mut self, end: &mut TickEnd<'_>) -> ControlFlow<()> {
        let counts = std::mem::take(&mut self.counts);
        (self.receive)(TickRecord {
            tick: end.tick,
            counts,
            glowing_cells: end.cells.states().iter().filter(|cell| cell.glows()).count() as u32,
            strained_cells: end.strained_cells,
            total_score: end.score,
            alive: end.life.sustained_ticks > 0,
        });
        ControlFlow::Continue(())
    }
}
