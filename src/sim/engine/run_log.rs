//! What the byte engines remember of a run besides the stock, and how they skip ahead once it cycles.

use std::ops::Range;
use std::sync::Arc;

use super::bytes::CellProfile;
use super::cell_log::{CellLog, Skip};
use super::detail::{CellTotals, CountLog, TickLog};
use super::history::{History, MAX_PERIOD, Needs};
use super::measuring::MeasureLog;
use super::{Job, MeasureCounts, ScoringPoint};
use crate::sim::score::Counts;

/// An engine's own record of a run, which [`RunLog::end_tick`] draws on.
pub(super) trait EngineState {
    /// The most ticks for which the engine can count what each cell does before its bytes overflow.
    const MAX_UNLOGGED_TICKS: u32;
    /// Whether a snapshot is worth updating the cells' logs for. If not, it waits for the next update.
    const HAS_CHEAP_SNAPSHOTS: bool;

    /// Moves what the cells have done in these ticks into the run's logs. The range leaves out its start, and takes in its
    /// end.
    fn update_logs(&mut self, ticks: Range<u32>, run_log: &mut RunLog);

    /// Remembers the stock, and the cells' memories if it is measuring, to compare later ticks with.
    fn take_snapshot(&mut self);
}

/// A run's clock, its cells' logs and its history, with the schedule of the snapshots by which a cycle is found.
#[derive(Debug, Default)]
pub(super) struct RunLog {
    pub tick: u32,
    pub cells: Vec<CellLog>,
    /// The last tick that `cells` takes in.
    pub logged_until: u32,
    pub history: History,
    /// Each is `None` unless the job's outputs take it. With a log of the ticks, no cycle is skipped, as each tick has its record.
    pub measures: Option<MeasureLog>,
    pub cell_counts: Option<CountLog>,
    pub ticks: Option<TickLog>,
    /// The job's scoring points, what they need of the history, and the tick of the next one.
    points: Arc<[ScoringPoint]>,
    needs: Needs,
    end: u32,
    source_interval: u32,
    /// The tick of the snapshot with which the engine compares its stock.
    snapshot_tick: u32,
    /// Each cell's strain at the time of that snapshot; once the run cycles, what it gains in a period.
    strain: Vec<u64>,
    /// The tick from which on cycles may be skipped, once one is found.
    skips_from: u32,
}

impl RunLog {
    /// Starts the log of a new run, which heads for the job's first scoring point. The starting stock counts as the first
    /// snapshot.
    pub(super) fn restart(&mut self, job: &Job, cells: usize) {
        if self.points != job.points {
            self.points = job.points.clone();
            self.needs = Needs::of(&job.points);
        }
        self.tick = 0;
        self.logged_until = 0;
        self.end = job.points[0].ticks;
        self.source_interval = job.form.template.source_interval;
        self.history.restart();
        self.cells.clear();
        self.cells.resize(cells, CellLog::default());
        self.skips_from = 0;
        restart_if(job.outputs.is_metered(), &mut self.measures, |log| log.restart(cells));
        restart_if(job.outputs.cell_records, &mut self.cell_counts, |log| log.restart(cells));
        restart_if(job.outputs.tick_records, &mut self.ticks, |log| log.restart(job, cells));
        self.record_snapshot();
    }

    /// Whether the run has reached the scoring point that it was heading for. The logs are then up to date.
    pub(super) fn is_at_point(&self) -> bool {
        self.tick == self.end
    }

    /// Goes on from a scoring point to that one of the job's. It may be reached at once, by skipping cycles.
    pub(super) fn head_for(&mut self, point: usize) {
        self.end = self.points[point].ticks;
        self.skip_cycles();
    }

    /// Returns the counts for the measures at a scoring point, if they are wanted.
    pub(super) fn measure_counts(
        &mut self,
        job: &Job,
        profiles: impl Iterator<Item = CellProfile>,
    ) -> Option<MeasureCounts> {
        let measures = self.measures.as_mut().filter(|_| job.outputs.measures)?;
        Some(measures.read(self.tick, profiles.map(|profile| profile.needs), &self.cells, &self.history))
    }

    /// Lists the cells' totals at a scoring point, if their records are wanted.
    pub(super) fn cell_totals(&mut self, totals: &mut Vec<CellTotals>) {
        totals.clear();
        if let Some((counts, measures)) = self.cell_counts.as_ref().zip(self.measures.as_mut()) {
            counts.read(self.tick, &self.cells, measures, totals);
        }
    }

    pub(super) fn sources_are_due(&self) -> bool {
        self.source_interval == 1 || self.tick.is_multiple_of(self.source_interval)
    }

    /// Records a tick. If the stock `equals_snapshot`, the run has come round, and whole cycles are skipped. The cells'
    /// logs are updated when that is due, or if the caller `needs_logs`.
    #[inline(always)]
    pub(super) fn end_tick<E: EngineState>(
        &mut self,
        counts: Counts,
        equals_snapshot: bool,
        needs_logs: bool,
        engine: &mut E,
    ) {
        self.history.record(counts, &self.needs);
        let has_cycled = equals_snapshot && self.could_cycle();
        let is_due = self.is_at_point()
            || self.tick == self.skips_from
            || self.tick - self.logged_until == E::MAX_UNLOGGED_TICKS
            || (E::HAS_CHEAP_SNAPSHOTS && self.wants_snapshot());
        if has_cycled || is_due || needs_logs {
            engine.update_logs(self.logged_until..self.tick, self);
            self.logged_until = self.tick;
            if has_cycled {
                self.begin_cycle();
            } else if self.wants_snapshot() {
                self.record_snapshot();
                engine.take_snapshot();
            }
            self.skip_cycles();
        }
    }

    /// Whether a new snapshot is due. Snapshots grow further apart, so that longer cycles are found too, soon after
    /// they begin.
    fn wants_snapshot(&self) -> bool {
        let gap = (self.snapshot_tick / 8).max(4).max(self.source_interval).min(MAX_PERIOD);
        self.tick - self.snapshot_tick >= gap && self.looks_for_cycle()
    }

    fn record_snapshot(&mut self) {
        self.snapshot_tick = self.tick;
        self.strain.clear();
        self.strain.extend(self.cells.iter().map(|cell| cell.strain));
        if let Some(measures) = &mut self.measures {
            measures.record_snapshot();
        }
        if let Some(counts) = &mut self.cell_counts {
            counts.record_snapshot();
        }
    }

    /// Whether a stock that equals the snapshot would prove a cycle: the sources must be in the same phase too.
    fn could_cycle(&self) -> bool {
        let period = self.tick - self.snapshot_tick;
        let in_phase = self.source_interval == 1 || period.is_multiple_of(self.source_interval);
        in_phase && period <= MAX_PERIOD && self.looks_for_cycle()
    }

    fn looks_for_cycle(&self) -> bool {
        self.history.period().is_none() && self.ticks.is_none()
    }

    /// Notes that the ticks since the snapshot repeat for ever.
    fn begin_cycle(&mut self) {
        let period = self.tick - self.snapshot_tick;
        self.history.repeat_last(period);
        for (strain, cell) in self.strain.iter_mut().zip(&self.cells) {
            *strain = cell.strain - *strain;
        }
        if let Some(measures) = &mut self.measures {
            measures.begin_cycle();
            self.skips_from = self.tick.saturating_add(period);
        }
        if let Some(counts) = &mut self.cell_counts {
            counts.begin_cycle();
        }
    }

    /// Skips all the whole periods that fit before the next scoring point, if the run cycles. The stock is the same after
    /// them. The logs must be up to date.
    fn skip_cycles(&mut self) {
        let fits = |&period: &u32| self.tick >= self.skips_from && period <= self.end - self.tick;
        let Some(period) = self.history.period().filter(fits) else { return };
        let skip = Skip { after: self.tick - period, period, periods: (self.end - self.tick) / period };
        self.tick += skip.ticks();
        self.logged_until = self.tick;
        for (cell, strain) in self.cells.iter_mut().zip(&self.strain) {
            cell.strain += strain * u64::from(skip.periods);
            for last in cell.last_sent.iter_mut().chain([&mut cell.last_reaction]) {
                skip.update(last);
            }
        }
        if let Some(measures) = &mut self.measures {
            measures.skip(skip);
        }
        if let Some(counts) = &mut self.cell_counts {
            counts.skip(skip);
        }
    }
}

/// Restarts something that is wanted, and keeps its memory. Else it is dropped.
pub(super) fn restart_if<T: Default>(is_wanted: bool, part: &mut Option<T>, restart: impl FnOnce(&mut T)) {
    if is_wanted {
        restart(part.get_or_insert_default());
    } else {
        *part = None;
    }
}
