//! The folder of a list of runs: the tables, and a copy of each scenario, so that it can replay its rows by itself.

use std::path::Path;

use super::RunResult;
use crate::store::folder::{FileName, Manifest, RowBlock, Store, TableSet, WriteAccess};
use crate::store::tables::Origin;
use crate::support::Result;
use crate::sweep::input::RunSpec;

/// `run_id` is a position among the inputs, so a bad file leaves a gap.
pub(super) struct RunFolder<'a> {
    path: &'a Path,
    manifest: Manifest,
    access: WriteAccess,
    /// Opened for the first row, so that a list that gets to none leaves the folder as it was.
    store: Option<Store>,
    next_run: u64,
}

/// The file that a run's scenario gets in the folder. A generated one needs none.
pub(crate) fn scenario_copy(spec: &RunSpec, run_id: u64) -> Vec<(FileName, String)> {
    match spec.origin {
        Origin::Seed(_) => Vec::new(),
        Origin::File { .. } => vec![(FileName::Scenario(run_id), spec.scenario.to_json())],
    }
}

impl<'a> RunFolder<'a> {
    /// Checks that the folder may be written.
    pub(super) fn new(path: &'a Path, manifest: Manifest, access: WriteAccess) -> Result<Self> {
        Store::admit(path, &manifest, &access)?;
        Ok(Self { path, manifest, access, store: None, next_run: 0 })
    }

    pub(super) fn add(&mut self, result: &RunResult) -> Result<()> {
        let run_id = result.run_id();
        let scenarios = scenario_copy(result.spec(), run_id);
        let census = vec![result.census_row(self.manifest.runs)];
        let runs = self.next_run..run_id + 1;
        self.next_run = runs.end;
        let open = || Store::open(self.path, self.manifest.clone(), self.manifest.all_runs(), &self.access);
        let store = self.store.take().map_or_else(open, Ok)?;
        let block = RowBlock { set: TableSet::Original, runs, batches: result.to_batches(), census, scenarios };
        self.store.insert(store).add(block)
    }

    /// Saves the rows. If the list `is_complete`, the inputs after the last row count as done too, as they were bad.
    pub(super) fn finish(self, is_complete: bool) -> Result<()> {
        let Some(mut store) = self.store else { return Ok(()) };
        if is_complete {
            store.add(RowBlock { runs: self.next_run..self.manifest.runs, ..RowBlock::default() })?;
        }
        store.finish(TableSet::Original)?;
        if let Some(warning) = &store.contents.stray_warning() {
            self.access.options.warn(warning);
        }
        Ok(())
    }
}
