//! Where the runs of tables in memory came from, so that each can be had again.

use std::sync::Arc;

use crate::sim::parameters::Overrides;
use crate::store::folder::{Manifest, Runs};
use crate::store::tables::Record;
use crate::support::{Result, RunOptions};
use crate::sweep::input::{Input, RunSpec};
use crate::sweep::plan::Numbering;

#[derive(Clone, Debug)]
pub(crate) enum MemoryOrigin {
    Sweep(SweptRuns),
    List(Arc<ListedRuns>),
}

/// The sweep that some tables are of.
#[derive(Clone, Debug)]
pub(crate) struct SweptRuns {
    pub numbering: Arc<Numbering>,
    /// All of its runs, or a shard's. There is at most one range, as such a sweep has never been extended.
    pub runs: Vec<Runs>,
}

/// The list that some tables are of.
#[derive(Debug)]
pub(crate) struct ListedRuns {
    pub manifest: Manifest,
    pub runs: Vec<KeptInput>,
    /// What the list did to each input.
    pub changes: Overrides,
}

#[derive(Debug)]
pub(crate) enum KeptInput {
    /// It gives the same scenario whenever it is loaded, and shares its memory with the caller's.
    Lasting(Box<Input>),
    /// As it was run. Its file may have changed since.
    Loaded(Box<RunSpec>),
    /// As another process has [described](RunSpec::to_record) it.
    Sent(Record),
}

impl ListedRuns {
    pub(super) fn spec(&self, position: usize, options: &RunOptions) -> Result<RunSpec> {
        match &self.runs[position] {
            // Its warnings were given as it was run.
            KeptInput::Lasting(input) => {
                input.load(&options.clone().on_warning(|_| ()))?.changed(&self.changes, &options.stop)
            }
            KeptInput::Loaded(spec) => Ok(RunSpec::clone(spec)),
            KeptInput::Sent(record) => RunSpec::from_record(record, options),
        }
    }
}
