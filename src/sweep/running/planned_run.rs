//! One run of a block, from its plan to its result.

use crate::sim::engine::{Details, Run};
use crate::sim::measures::{BoardFeatures, Measures};
use crate::sim::parameters::Parameters;
use crate::sim::sources::Level;
use crate::sim::{Summary, before_last_window, strain_allowance};
use crate::store::tables::{Census, Origin, RunRow};

/// A combination, as far as a block has consecutive runs of it.
pub(super) struct Combination<'a> {
    pub number: u32,
    pub parameters: Parameters,
    pub level: Option<&'a Level>,
    /// The first combination that it can share runs with.
    pub family: u32,
    /// A run with more strained cells is ended. No run of a level is, so that the census has every win.
    pub max_strained: u32,
}

impl Combination<'_> {
    /// A run that is ended early has no result. So it is also read as its last window starts, to tell if it had `low_strain` then.
    pub(super) fn earlier_reading(&self) -> Option<u32> {
        Some(before_last_window(self.parameters.ticks)).filter(|&ticks| ticks > 0 && self.max_strained < u32::MAX)
    }
}

/// One run of a block, with its result once it is made.
#[derive(Default)]
pub(super) struct PlannedRun {
    pub run_id: u64,
    pub seed: i64,
    /// Its position among the block's combinations.
    pub combination: usize,
    /// `None` before the run, and if it was ended early.
    pub summary: Option<Summary>,
    pub measures: Option<Measures>,
    pub features: Option<BoardFeatures>,
    pub details: Details,
    /// For a run that may be ended early: the last tick up to which its board is known to have had `low_strain`.
    pub low_strain_until: u32,
    /// Whether it may still be kept; in the end, whether it is.
    pub is_kept: bool,
}

impl PlannedRun {
    pub(super) fn record<Cells>(&mut self, run: &Run<Cells>, details: Details) {
        self.summary = Some(run.tally.into());
        self.measures = Measures::of(run);
        self.details = details;
    }

    /// Takes in a reading of its board, after any number of ticks.
    pub(super) fn note_strain<Cells>(&mut self, reading: &Run<Cells>) {
        if reading.tally.strained_cells <= strain_allowance(reading.tally.cells) {
            self.low_strain_until = self.low_strain_until.max(reading.tally.ticks);
        }
    }

    pub(super) fn count_in(&self, census: &mut Census, of: &Combination<'_>) {
        match &self.summary {
            Some(summary) => census.count(summary, of.parameters.ticks, self.is_kept),
            None => census.count_ended(self.low_strain_until >= before_last_window(of.parameters.ticks)),
        }
    }

    pub(super) fn set_resilience(&mut self, resilience: i64) {
        if let Some(measures) = &mut self.measures {
            measures.resilience = Some(resilience);
        }
    }

    /// `None` if it has no result.
    pub(super) fn row(&self, of: &Combination<'_>) -> Option<RunRow> {
        let origin = match of.level {
            Some(level) => Origin::of_file(level.name.clone(), &of.parameters, self.seed),
            None => Origin::Seed(self.seed),
        };
        Some(RunRow {
            run_id: self.run_id as i64,
            combination: of.number,
            origin,
            parameters: of.parameters,
            summary: self.summary?,
        })
    }
}
