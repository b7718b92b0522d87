//! What a sweep into a folder has done.

use super::plan::Numbering;
use super::summary::SweepSummary;
use crate::store::folder::{Folder, Runs};
use crate::support::Result;

/// What [`Sweep::save`](super::Sweep::save) has done. With a shard, all counts are of that shard.
#[derive(Debug)]
#[non_exhaustive]
pub struct SweepOutcome {
    /// The runs of the plan.
    pub runs: u64,
    /// Of those, the ones that the folder now has in all its tables.
    pub saved: u64,
    /// The runs that were made this time.
    pub made: u64,
    /// The runs for which tables that an extension has added were filled this time.
    pub filled: u64,
    /// The runs whose older measures were made again this time, in any shard.
    pub remeasured: u64,
    /// Whether the folder had all the runs already. Its leftovers are then only cleared away, and its small parts merged.
    pub was_finished: bool,
    /// Whether a stop left some runs unsaved. Saving the same sweep again resumes it.
    pub was_stopped: bool,
    pub(super) numbering: Numbering,
    pub(super) folder: Folder,
    pub(super) ranges: Vec<Runs>,
}

impl SweepOutcome {
    /// The folder, to read from.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Reads how the saved runs fared.
    ///
    /// # Errors
    /// If the folder cannot be read.
    pub fn summary(&self) -> Result<SweepSummary> {
        SweepSummary::new(&self.numbering, &self.folder, &self.ranges)
    }
}
