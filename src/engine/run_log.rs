//! What the byte engines remember of a run besides the stock, and how they skip ahead once it cycles.

use super::Job;
use super::history::{History, LONGEST_PERIOD};
use crate::model::SLOTS;

/// Ticks are 0 for never.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CellLog {
    pub strain: u64,
    pub last_reaction: u32,
    /// For each slot, the last tick in which it sent anything.
    pub last_sent: [u32; SLOTS],
}

#[derive(Debug, Default)]
pub(super) struct RunLog {
    pub tick: u32,
    pub cells: Vec<CellLog>,
    pub history: History,
    ticks: u32,
    source_interval: u32,
    /// The tick of the snapshot with which the engine compares its stock.
    snapshot_tick: u32,
    snapshot_strain: Vec<u64>,
}

impl RunLog {
    /// The starting stock counts as the first snapshot.
    pub(super) fn restart(&mut self, job: &Job, cells: usize) {
        self.tick = 0;
        self.ticks = job.ticks;
        self.source_interval = job.form.template.source_interval;
        self.history.restart(job.ticks, job.rules.event_capacity);
        self.cells.clear();
        self.cells.resize(cells, CellLog::default());
        self.note_snapshot();
    }

    pub(super) fn is_finished(&self) -> bool {
        self.tick == self.ticks
    }

    pub(super) fn sources_are_due(&self) -> bool {
        self.source_interval == 1 || self.tick.is_multiple_of(self.source_interval)
    }

    /// Snapshots grow further apart, so that longer cycles are found too, soon after they begin.
    pub(super) fn wants_snapshot(&self) -> bool {
        let gap = (self.snapshot_tick / 8).max(4).max(self.source_interval).min(LONGEST_PERIOD);
        self.tick - self.snapshot_tick >= gap && !self.history.is_cycling()
    }

    pub(super) fn note_snapshot(&mut self) {
        self.snapshot_tick = self.tick;
        self.snapshot_strain.clear();
        self.snapshot_strain.extend(self.cells.iter().map(|cell| cell.strain));
    }

    /// Whether a stock that equals the snapshot would prove a cycle: the sources must be in the same phase too.
    pub(super) fn could_cycle(&self) -> bool {
        let period = self.tick - self.snapshot_tick;
        let in_phase = self.source_interval == 1 || period.is_multiple_of(self.source_interval);
        in_phase && period <= LONGEST_PERIOD && !self.history.is_cycling()
    }

    /// Skips all the whole periods that fit before the end. The stock is the same after them.
    pub(super) fn skip_cycles(&mut self) {
        let period = self.tick - self.snapshot_tick;
        let periods = (self.ticks - self.tick) / period;
        self.history.repeat_last(period);
        self.tick += periods * period;
        for (cell, earlier_strain) in self.cells.iter_mut().zip(&self.snapshot_strain) {
            cell.strain += (cell.strain - earlier_strain) * u64::from(periods);
            for last in cell.last_sent.iter_mut().chain([&mut cell.last_reaction]) {
                *last += if *last > self.snapshot_tick { periods * period } else { 0 };
            }
        }
    }
}
