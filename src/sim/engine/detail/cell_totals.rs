//! What the byte engines count of each cell for its record, beyond its log and the measures.

use super::{CellRecord, CellStory, FirstStrain};
use crate::sim::engine::cell_log::{CellLog, Skip};
use crate::sim::engine::holding::Holding;
use crate::sim::engine::measuring::MeasureLog;
use crate::sim::engine::{CellState, ScoringPoint};
use crate::sim::model::{CellKind, CellTemplate};
use crate::sim::score;

/// A cell's swaps, those of them that it asked for, and its overflows.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim::engine) struct CellCounts<T = u64> {
    pub swaps: T,
    pub swaps_asked: T,
    pub overflows: T,
}

impl CellCounts {
    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            swaps: operation(self.swaps, other.swaps),
            swaps_asked: operation(self.swaps_asked, other.swaps_asked),
            overflows: operation(self.overflows, other.overflows),
        }
    }
}

/// Each cell's counts up to the present tick.
#[derive(Debug, Default)]
pub(in crate::sim::engine) struct CountLog {
    pub cells: Vec<CellCounts>,
    /// Those at the last snapshot; once the run cycles, what a period adds to them.
    earlier: Vec<CellCounts>,
}

/// All that a cell's record takes, besides its stock and the cause of its strain.
#[derive(Clone, Copy, Default)]
pub(in crate::sim::engine) struct CellTotals {
    pub log: CellLog,
    counts: CellCounts,
    reactions: u32,
    pub trading_group: u32,
}

impl CountLog {
    pub(in crate::sim::engine) fn restart(&mut self, cells: usize) {
        self.cells.clear();
        self.cells.resize(cells, CellCounts::default());
    }

    pub(in crate::sim::engine) fn record_snapshot(&mut self) {
        self.earlier.clone_from(&self.cells);
    }

    /// Notes that the ticks since the snapshot repeat for ever.
    pub(in crate::sim::engine) fn begin_cycle(&mut self) {
        for (earlier, now) in self.earlier.iter_mut().zip(&self.cells) {
            *earlier = now.combine(*earlier, |now, earlier| now - earlier);
        }
    }

    pub(in crate::sim::engine) fn skip(&mut self, skip: Skip) {
        for (counts, &gains) in self.cells.iter_mut().zip(&self.earlier) {
            *counts = counts.combine(gains, |count, gain| count + gain * u64::from(skip.periods));
        }
    }

    /// Lists the totals of a run that ends now, after so many ticks.
    pub(in crate::sim::engine) fn read(
        &self,
        ticks: u32,
        logs: &[CellLog],
        measures: &mut MeasureLog,
        totals: &mut Vec<CellTotals>,
    ) {
        let groups = measures.last_swaps.groups(logs.len(), ticks);
        totals.extend(logs.iter().zip(&self.cells).enumerate().map(|(cell, (&log, &counts))| CellTotals {
            log,
            counts,
            reactions: measures.cells[cell].reactions,
            trading_group: groups.find(cell) as u32,
        }));
    }
}

impl CellTotals {
    /// The record of a cell that ends so at a scoring point.
    pub(in crate::sim::engine) fn record(
        &self,
        end: Holding,
        first_strain: Option<FirstStrain>,
        template: &CellTemplate,
        point: ScoringPoint,
    ) -> CellRecord {
        let Self { log, counts: CellCounts { swaps, swaps_asked, overflows }, reactions, trading_group } = *self;
        let mut slots = template.slots(end.resources);
        for (slot, stock) in slots.iter_mut().zip(end.stock) {
            slot.quantity = stock.into();
        }
        let glow = if reactions == 0 { 0 } else { point.glow_ttl.saturating_sub(point.ticks - log.last_reaction) };
        let unmet_needs = log.strain - score::strain(0, overflows);
        CellRecord {
            state: CellState { kind: CellKind::Standard, slots, glow, unmet_needs, overflows },
            story: CellStory { reactions: reactions.into(), swaps, swaps_asked, first_strain },
            trading_group,
        }
    }
}
