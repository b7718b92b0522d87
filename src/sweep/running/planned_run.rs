//! One run of a block, from its plan to its result.

use crate::sim::Summary;
use crate::sim::engine::{Details, Run};
use crate::sim::measures::{BoardFeatures, Measures};
use crate::sim::parameters::Parameters;
use crate::sim::sources::Level;
use crate::store::tables::{Origin, RunRow};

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
    /// Whether it may still be kept; in the end, whether it is.
    pub is_kept: bool,
}

impl PlannedRun {
    pub(super) fn record<Cells>(&mut self, run: &Run<Cells>, details: Details) {
        self.summary = Some(run.tally.into());
        self.measures = Measures::of(run);
        self.details = details;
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
