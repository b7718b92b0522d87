//! What the byte engines remember of a run for its measures, and how that skips ahead with the run's cycles.

use super::groups::GroupMeter;
use super::{DEAD_LOOP_TICKS, MeasureCounts, MeasureSums, Sum};
use crate::sim::engine::cell_log::{CellLog, Skip};
use crate::sim::engine::history::History;
use crate::sim::engine::trading_groups::LastSwaps;
use crate::sim::score::before_last_window;

/// All of a cell's past that the sums of a later tick depend on. A run has only come round when this has too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim::engine) struct CellMemory<T = u8> {
    /// Its latest reactions in a row, up to the number that repair.
    pub streak: T,
    /// Its latest ticks in a row without one, up to the number that make a dead loop.
    pub quiet: T,
    /// 0 unless an episode is open. Else 1 more than the ticks since it opened, up to where a repair is not quick.
    pub episode: T,
}

impl CellMemory {
    pub(in crate::sim::engine) const START: Self = Self { streak: 0, quiet: DEAD_LOOP_TICKS, episode: 0 };
}

/// A cell's reactions so far.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim::engine) struct Streaks {
    pub reactions: u32,
    /// Its reactions in a row: the latest, and the most ever.
    pub latest: u32,
    pub longest: u32,
    pub had_episode: bool,
}

/// The counts of a board, or of one of its components, up to the present tick.
#[derive(Debug, Default)]
pub(in crate::sim::engine) struct MeasureLog {
    /// Here `Ignitions` includes those of tick 1.
    pub sums: MeasureSums,
    pub cells: Vec<Streaks>,
    /// The engine lists the edges.
    pub last_swaps: LastSwaps,
    /// The sums and each cell's reactions at the last snapshot; once the run cycles, what a period adds to them.
    earlier_sums: MeasureSums,
    earlier_reactions: Vec<u32>,
    groups: GroupMeter,
}

impl MeasureLog {
    pub(in crate::sim::engine) fn restart(&mut self, cells: usize) {
        self.sums = MeasureSums::default();
        self.cells.clear();
        self.cells.resize(cells, Streaks::default());
        self.last_swaps.edges.clear();
    }

    pub(in crate::sim::engine) fn record_snapshot(&mut self) {
        self.earlier_sums = self.sums;
        self.earlier_reactions.clear();
        self.earlier_reactions.extend(self.cells.iter().map(|cell| cell.reactions));
    }

    /// Notes that the ticks since the snapshot repeat for ever.
    pub(in crate::sim::engine) fn begin_cycle(&mut self) {
        for (sum, now) in self.earlier_sums.0.iter_mut().zip(self.sums.0) {
            *sum = now - *sum;
        }
        for (count, cell) in self.earlier_reactions.iter_mut().zip(&self.cells) {
            *count = cell.reactions - *count;
        }
    }

    /// The cycle must have been run twice, so that a streak that reaches from one period into the next has been seen.
    pub(in crate::sim::engine) fn skip(&mut self, skip: Skip) {
        for (sum, gain) in self.sums.0.iter_mut().zip(self.earlier_sums.0) {
            *sum += gain * u64::from(skip.periods);
        }
        for (cell, &reactions) in self.cells.iter_mut().zip(&self.earlier_reactions) {
            cell.reactions += reactions * skip.periods;
            if reactions == skip.period {
                cell.latest += skip.ticks();
                cell.longest = cell.longest.max(cell.latest);
            }
        }
        for (_, last_swap) in &mut self.last_swaps.edges {
            skip.update(last_swap);
        }
    }

    /// Returns the counts of a run that ends now, after so many ticks. `needs` has the number of each cell's.
    pub(in crate::sim::engine) fn read(
        &mut self,
        ticks: u32,
        needs: impl Iterator<Item = u8>,
        logs: &[CellLog],
        history: &History,
    ) -> MeasureCounts {
        let mut counts = MeasureCounts { sums: self.sums, ..MeasureCounts::default() };
        for (cell, needs) in self.cells.iter().zip(needs.map(u64::from)) {
            counts.add_cell(cell.reactions, cell.longest, cell.had_episode);
            counts.consumed += u64::from(cell.reactions) * needs;
            counts.slot_ticks += (needs + 1) * u64::from(ticks);
        }
        counts.sums[Sum::Ignitions] -= history.total_at(ticks.min(1)).reactions;
        counts.split_into_windows(ticks, |end| {
            let total = history.total_at(end);
            [total.reactions, total.swaps]
        });
        let cells = self.cells.iter().zip(logs).enumerate();
        let cells = cells.map(|(at, (cell, log))| (at, cell.reactions, log.last_reaction > before_last_window(ticks)));
        self.groups.measure(self.last_swaps.groups(self.cells.len(), ticks), cells, &mut counts);
        counts
    }
}
