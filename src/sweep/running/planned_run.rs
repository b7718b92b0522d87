//! One run of a block, from its plan to its result.

use crate::sim::Summary;
use crate::sim::engine::Details;
use crate::sim::measures::Measures;
use crate::sweep::plan::Keep;

/// One run of a block, with its result once it is made.
pub(super) struct PlannedRun {
    pub run_id: u64,
    pub seed: i64,
    /// Its position among the block's combinations.
    pub combination: usize,
    /// `None` before the run, and if it was ended early.
    pub summary: Option<Summary>,
    pub measures: Option<Measures>,
    /// Empty unless it is kept.
    pub details: Details,
    pub is_kept: bool,
}

impl PlannedRun {
    pub(super) fn record(&mut self, summary: Summary, measures: Option<Measures>, details: Details, keep: Keep) {
        self.is_kept = keep.admits(&summary, measures.as_ref());
        self.summary = Some(summary);
        self.measures = measures;
        if self.is_kept {
            self.details = details;
        }
    }

    pub(super) fn set_resilience(&mut self, resilience: i64) {
        if let Some(measures) = &mut self.measures {
            measures.resilience = Some(resilience);
        }
    }
}
