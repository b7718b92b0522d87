//! Sweeps: plans, running them on all cores, and resuming them.

mod block;
mod keep;
mod plan;
mod repeats;
mod request;
mod schedule;
mod session;
#[cfg(test)]
mod tests;

use std::path::Path;

use arrow_array::RecordBatch;

pub(crate) use plan::{Plan, Shard};
pub(crate) use request::Request;
pub(crate) use schedule::RunOptions;
pub(crate) use session::{CHECKPOINT, Session};

use crate::engine::Engine;
use crate::error::Result;
use crate::folder::WriteAccess;
use crate::stop::Stop;
use crate::tables::{CensusRow, Table};
use crate::threads;
use schedule::Delivery;

/// Many generated scenarios: the same seeds for every combination of parameters.
///
/// ```
/// use cellsweep::{Sweep, Table};
///
/// let sweep = Sweep::new(20).set("preset", "stocked")?.set("max_swap", "2,8")?.set("ticks", "100")?;
/// let batches = sweep.collect(Table::Runs)?;
///
/// assert_eq!(batches.iter().map(|batch| batch.num_rows()).sum::<usize>(), 40);
/// assert!(batches[0].column_by_name("total_score").is_some());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    request: Request,
    options: RunOptions,
}

impl Sweep {
    /// `count` seeds, from 1 on, with the default parameters, on all cores.
    pub fn new(count: u64) -> Self {
        let options = RunOptions { method: Engine::Auto.into(), threads: threads::all_cores(), stop: Stop::default() };
        Self { request: Request { count: Some(count), ..Request::default() }, options }
    }

    /// Sets a key of a plan file: a parameter, `preset`, `seed`, `keep`, `tables` or `skip_invalid`.
    ///
    /// The value is written as on the command line: `"4"`, `"4,5,6"` or `"4..32:4"`.
    ///
    /// # Errors
    /// If the key is unknown, or the value is not one that it takes.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        self.request.set(key, value)?;
        Ok(self)
    }

    /// Chooses the engine. It changes speed, never results.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Self {
        self.options.method = engine.into();
        self
    }

    /// Uses so many threads, from 1 to 1,024. It changes speed, never results.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads.clamp(1, threads::MOST);
        self
    }

    /// Runs the sweep, and hands over its rows in the order of `run_id`, a batch at a time. Memory stays bounded.
    ///
    /// # Errors
    /// If the plan is not valid, which is known before any work; or the first error that `each` returns.
    pub fn for_each_batch(&self, mut each: impl FnMut(Table, RecordBatch) -> Result<()>) -> Result<()> {
        let plan = Plan::new(self.request.clone())?;
        self.options.run(&plan, vec![plan.runs(); 1], |delivery| {
            let Delivery::RowBlock(chunk) = delivery else { return Ok(()) };
            let census = (Table::Census, CensusRow::to_batch(&chunk.census));
            chunk.batches.into_iter().chain([census]).try_for_each(|(table, batch)| each(table, batch))
        })
    }

    /// Runs the sweep, and returns all rows of one table.
    ///
    /// # Errors
    /// If the plan is not valid.
    pub fn collect(&self, table: Table) -> Result<Vec<RecordBatch>> {
        let mut batches = Vec::new();
        self.clone().set("tables", table.name())?.for_each_batch(|other, batch| {
            batches.extend((other == table).then_some(batch));
            Ok(())
        })?;
        Ok(batches)
    }

    /// Runs the sweep into a folder of Parquet tables, or resumes it there, as the `sweep` command does.
    ///
    /// # Errors
    /// If the plan is not valid, the folder holds something else, or writing fails.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let plan = Plan::new(self.request.clone())?;
        let access = WriteAccess::plain(&self.options.stop);
        let session = Session::open(&plan, folder.as_ref(), plan.runs(), &access, &self.options)?;
        session.map_or(Ok(()), |mut session| session.run(CHECKPOINT, |_| {}))
    }
}
