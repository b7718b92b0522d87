//! The ticks' records for any scenario, on the engines that carry observers. The byte engines are held to this.

use std::ops::ControlFlow;

use super::TickRecord;
use crate::sim::engine::{Observer, TickEnd};

/// An observer that hands each tick's record to a function.
pub(crate) struct TickWatcher<F> {
    receive: F,
}

impl<F: FnMut(TickRecord)> TickWatcher<F> {
    pub(crate) fn new(receive: F) -> Self {
        Self { receive }
    }
}

impl<F: FnMut(TickRecord)> Observer for TickWatcher<F> {
    fn wants_score(&self) -> bool {
        true
    }

    fn wants_events(&self) -> bool {
        false
    }

    fn tick_ends(&mut self, end: &mut TickEnd<'_>) -> ControlFlow<()> {
        (self.receive)(TickRecord {
            tick: end.tick,
            counts: end.counts,
            glowing_cells: end.cells.glowing() as u32,
            strained_cells: end.strained_cells,
            total_score: end.score,
            alive: end.life.sustained_ticks > 0,
        });
        ControlFlow::Continue(())
    }
}
