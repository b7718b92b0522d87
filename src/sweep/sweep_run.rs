//! The ways to run a [`Sweep`]: into a folder, into memory, or as a trial.

use std::path::{Path, PathBuf};
use std::time::Duration;

use arrow_array::RecordBatch;

use super::memory_tables::SweptRuns;
use super::plan::{CheckedPlan, Numbering, read_levels};
use super::running::{Session, all_batches, stream};
use super::summary::SweepSummary;
use super::trial::SweepEstimate;
use super::{MemoryTables, Sweep};
use crate::analysis::effects::confounding_warning;
use crate::store::folder::{Folder, Opening, Purpose, Runs, Store, WriteAccess, run_count};
use crate::store::safe_write::Guard;
use crate::store::tables::Table;
use crate::support::text::{shown_path, some_of};
use crate::support::{Error, Progress, Result, RunOptions, Stop, refuse};

/// With a block or two in hand, a kill then costs well under 30 seconds.
const CHECKPOINT: Duration = Duration::from_secs(15);

/// What [`Sweep::save`] has done. With a shard, all counts are of that shard.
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
    /// Whether the folder had all the runs already. Its leftovers are then only cleared away, and its small parts merged.
    pub was_finished: bool,
    /// Whether a stop left some runs unsaved. Saving the same sweep again resumes it.
    pub was_stopped: bool,
    numbering: Numbering,
    folder: Folder,
    ranges: Vec<Runs>,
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

/// Running it.
impl Sweep {
    /// Runs the sweep, and hands over its rows in the order of `run_id`, a batch at a time. Memory stays bounded.
    ///
    /// # Errors
    /// If the plan is not valid, which is known before any work; if it is stopped; or the first error that `each` returns.
    pub fn stream(&self, options: &RunOptions, mut each: impl FnMut(Table, RecordBatch) -> Result<()>) -> Result<()> {
        let SweptRuns { numbering, runs } = self.runs_without_folder(options)?;
        numbering.warn_of_costs(&runs, options);
        stream(&numbering, runs, options, &mut each)
    }

    /// Runs the sweep, and returns all its tables in memory. A row of `runs` takes about 500 bytes there, and it
    /// warns if all rows will take more than 4 GB.
    ///
    /// # Errors
    /// If the plan is not valid, which is known before any work; if the rows do not fit into memory; or if it is stopped.
    pub fn tabulate(&self, options: &RunOptions) -> Result<MemoryTables> {
        let swept = self.runs_without_folder(options)?;
        swept.numbering.check_costs_in_memory(&swept.runs, options)?;
        let batches = all_batches(&swept.numbering, swept.runs.clone(), options)?;
        Ok(MemoryTables::new(swept.numbering.plan.extra_tables.tables(), batches, Some(swept)))
    }

    /// Runs the sweep into a folder of Parquet tables, or resumes or [extends](Self::extend) it there.
    ///
    /// ```
    /// use cellsweep::{RunOptions, Sweep};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let folder = scratch.path();
    /// let sweep = Sweep::new(10).ticks([20]);
    /// assert_eq!(sweep.save(folder, &RunOptions::new())?.made, 10);
    ///
    /// let wider = sweep.count(15).max_swap([4, 8]).extend(true).save(folder, &RunOptions::new())?;
    /// assert_eq!((wider.runs, wider.made), (30, 20));
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the plan is not valid, the folder holds something else, or writing fails. What was saved until then stays.
    pub fn save(&self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<SweepOutcome> {
        self.save_in(folder.as_ref(), options.clone())
    }

    /// Says what the sweep would take in a new folder, from a trial of a few seconds in memory. It writes nothing.
    ///
    /// ```
    /// use cellsweep::{RunOptions, Sweep};
    ///
    /// let estimate = Sweep::new(100).max_swap([2, 8]).ticks([20]).estimate(&RunOptions::new())?;
    /// assert_eq!((estimate.combinations, estimate.runs), (2, 200));
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the plan is not valid, or the trial is stopped.
    pub fn estimate(&self, options: &RunOptions) -> Result<SweepEstimate> {
        SweepEstimate::new(&self.numbering(options)?, self.shard, None, options.clone())
    }

    /// Likewise for just what [`save`](Self::save) would add to this folder.
    ///
    /// # Errors
    /// Also if the folder holds something else.
    pub fn estimate_in(&self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<SweepEstimate> {
        let path = folder.as_ref();
        let (numbering, access) = self.numbering_in(path, options.clone())?;
        let is_resumed = matches!(Store::admit(path, &numbering.manifest, &access)?, Opening::Resume(_));
        SweepEstimate::new(&numbering, self.shard, is_resumed.then_some(path), access.options)
    }

    /// Returns the plan, and the files that it is read from. It is to go on from the `earlier` folder, if there is one.
    fn plan(&self, earlier: Option<&Folder>, options: &RunOptions) -> Result<(CheckedPlan, Vec<PathBuf>)> {
        let lists = self.stored_levels.iter().filter(|_| self.extends).chain(&self.keys.levels);
        let levels = read_levels(lists, earlier.map_or(&[], |folder| &folder.manifest.levels), options)?;
        let mut keys = self.keys.clone();
        if let Some(folder) = earlier {
            // The command that began a folder must go on with it.
            keys = keys.starting_as(&folder.manifest.segments[0].plan);
        }
        let has_the_folders_start = keys.choices.has_start() && !self.keys.choices.has_start();
        let plan = CheckedPlan::new(keys, levels.levels)?;
        if has_the_folders_start && plan.runs_as_loaded() {
            options.warn(
                "this folder's levels run as loaded, as they did when it was begun; another folder gets them in play",
            );
        }
        plan.warnings().for_each(|warning| options.warn(warning));
        if let Some((count, first)) = &plan.skipped {
            options.report(Progress::SkippedCombinations { count: *count as u64, first_reason: first.to_string() });
        }
        Ok((plan, self.plan_file.iter().cloned().chain(levels.files).collect()))
    }

    /// Numbers the runs as they are without a folder.
    fn numbering(&self, options: &RunOptions) -> Result<Numbering> {
        let numbering = Numbering::new(self.plan(None, options)?.0);
        confounding_warning(&numbering).iter().for_each(|warning| options.warn(warning));
        Ok(numbering)
    }

    fn runs_without_folder(&self, options: &RunOptions) -> Result<SweptRuns> {
        let numbering = self.numbering(options)?;
        let runs = numbering.runs_of(self.shard);
        Ok(SweptRuns { numbering: numbering.into(), runs })
    }

    /// Numbers the runs as they are to be in the folder, and returns the terms on which that is written.
    fn numbering_in(&self, path: &Path, options: RunOptions) -> Result<(Numbering, WriteAccess)> {
        if self.overwrites && (self.extends || self.shard.is_some()) {
            refuse!("a sweep that overwrites its folder can neither extend it nor be a shard");
        }
        // Whatever else may be there is refused as the session opens, in the words that fit it.
        let earlier = Folder::open(path, &options).ok().filter(|folder| folder.purpose() == Purpose::Sweep);
        let (plan, mut inputs) = self.plan(earlier.as_ref().filter(|_| !self.overwrites), &options)?;
        if let Some(folder) = earlier.as_ref().filter(|folder| self.overwrites && Numbering::is_plan_of(folder, &plan))
        {
            // A plan.json may be the input of the sweep that starts it afresh, as the new one holds the same plan.
            inputs.retain(|input| {
                !(input.is_file() && same_file::is_same_file(input, folder.plan_file()).unwrap_or(false))
            });
        }
        let numbering = match earlier.filter(|_| !self.overwrites) {
            Some(folder) => Numbering::continuing(&folder, plan, self.extends)?,
            None => Numbering::new(plan),
        };
        confounding_warning(&numbering).iter().for_each(|warning| options.warn(warning));
        Ok((numbering, WriteAccess { guard: Guard::new(inputs, self.overwrites, &options), options }))
    }

    fn save_in(&self, path: &Path, options: RunOptions) -> Result<SweepOutcome> {
        let (numbering, access) = self.numbering_in(path, options)?;
        let ranges = numbering.runs_of(self.shard);
        let runs = run_count(&ranges);
        let session = Session::open(&numbering, path, ranges.clone(), &access)?;
        let was_finished = session.is_none();
        let mut saved = runs;
        let mut made = 0;
        let mut filled = 0;
        if let Some(mut session) = session {
            session.announce();
            let before = session.left_to_do();
            let ran = session.run(self.checkpoint.unwrap_or(CHECKPOINT));
            let after = session.left_to_do();
            saved = runs - session.store.contents.missing(&ranges);
            made = before.to_make - after.to_make;
            filled = before.to_fill - after.to_fill;
            if let Some(error) = ran.err().filter(|error| !matches!(error, Error::Stopped)) {
                let state = format!("{} saved in {}.", some_of(saved, runs, "run"), shown_path(path));
                return Err(error.reworded(|message| format!("{message}\n{state}")));
            }
        }
        // A stop cannot be taken back, and would keep the caller from reading what has been saved.
        let reading = if saved < runs { access.options.stop(&Stop::new()) } else { access.options };
        let folder = Folder::open(path, &reading)?;
        Ok(SweepOutcome {
            runs,
            saved,
            made,
            filled,
            was_finished,
            was_stopped: saved < runs,
            numbering,
            folder,
            ranges,
        })
    }
}
