//! What happened in each tick.

use std::ops::ControlFlow;

use crate::sim::engine::{Event, Observer, TickEnd};
use crate::sim::score::Counts;

/// The counts of one tick, and how the board stood at its end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TickRecord {
    pub tick: u32,
    pub counts: Counts,
    pub glowing_cells: u32,
    pub strained_cells: u32,
    pub total_score: i64,
    pub alive: bool,
}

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
