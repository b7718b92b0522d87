//! What the byte engines remember of a cell, and how that moves on when cycles are skipped.

use crate::sim::model::SLOTS;

/// What one cell has done so far in a run. A tick of 0 means never.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CellLog {
    pub strain: u64,
    /// This only holds for a cell that has strain.
    pub first_strain: u32,
    pub last_reaction: u32,
    /// For each slot, the last tick in which it sent anything.
    pub last_sent: [u32; SLOTS],
}

/// A leap over some repeats of the period that has just ended.
#[derive(Clone, Copy)]
pub(super) struct Skip {
    /// The tick after which that period began.
    pub after: u32,
    pub period: u32,
    pub periods: u32,
}

impl Skip {
    pub(super) fn ticks(self) -> u32 {
        self.periods * self.period
    }

    /// Moves on the last tick in which something happened, if it happens in every period.
    pub(super) fn update(self, last: &mut u32) {
        *last += if *last > self.after { self.ticks() } else { 0 };
    }
}
