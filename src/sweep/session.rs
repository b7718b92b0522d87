//! One process's work on a sweep's folder.

use std::path::Path;
use std::time::{Duration, Instant};

use super::schedule::Delivery;
use super::{Plan, RunOptions};
use crate::error::Result;
use crate::folder::{Runs, Start, Store, WriteAccess};

/// With a block or two in hand, a kill then costs well under 30 seconds.
pub(crate) const CHECKPOINT: Duration = Duration::from_secs(15);

pub(crate) struct Session<'a> {
    plan: &'a Plan,
    options: &'a RunOptions,
    runs: Runs,
    pub store: Store,
}

impl<'a> Session<'a> {
    /// `None`, with nothing touched, if the folder already holds all of `runs` in good order.
    pub(crate) fn open(
        plan: &'a Plan,
        path: &Path,
        runs: Runs,
        access: &WriteAccess,
        options: &'a RunOptions,
    ) -> Result<Option<Self>> {
        let manifest = plan.manifest();
        if let Start::Resume(folder) = Store::admit(path, &manifest, access)? {
            let contents = folder.contents(&runs)?;
            if contents.missing(&runs) == 0 && contents.faults.is_empty() && !contents.needs_recovery {
                return Ok(None);
            }
        }
        let store = Store::open(path, manifest, runs.clone(), options.threads, access)?;
        Ok(Some(Self { plan, options, runs, store }))
    }

    pub(crate) fn missing(&self) -> u64 {
        self.store.contents.missing(&self.runs)
    }

    /// Does the missing runs, or those that it gets to before a stop. `progress` is told how many so far.
    pub(crate) fn run(&mut self, checkpoint: Duration, mut progress: impl FnMut(u64)) -> Result<()> {
        let mut done = 0;
        let mut last_saved = Instant::now();
        self.options.run(self.plan, self.store.contents.gaps(&self.runs), |delivery| {
            match delivery {
                Delivery::RowBlock(chunk) => {
                    done += chunk.runs.end - chunk.runs.start;
                    self.store.add(chunk)?;
                }
                Delivery::NothingYet => {}
                Delivery::End => return self.store.finish(),
            }
            if last_saved.elapsed() >= checkpoint {
                self.store.checkpoint()?;
                last_saved = Instant::now();
            }
            progress(done);
            Ok(())
        })
    }
}
