//! `verify`: holds a sample of a folder's rows to the `reference` engine.

mod sample;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use crate::sim::engine::Runner;
use crate::sim::measures::{ExtraTables, MeasuredRun, add_resilience};
use crate::store::Damage;
use crate::store::folder::{
    CheckedFolder, Folder, MeasuresVersion, Purpose, part_records, read_contents, scenario_faults, warn_about,
};
use crate::store::tables::{Difference, Record, Rows, Table};
use crate::support::{Engine, Error, Progress, Result, RunOptions};
use crate::sweep::MemoryTables;
use crate::sweep::input::RunSpec;
use crate::sweep::plan::Numbering;
use sample::{Sample, SampledRun, StoredRows};

/// The runs that are drawn together for each thread.
const RUNS_PER_THREAD: usize = 32;

/// Makes a sample of a folder's runs again on the `reference` engine, and compares their rows in every table.
///
/// ```
/// use cellsweep::{Folder, RunOptions, Verify};
///
/// let folder = Folder::open("data/format-1", &RunOptions::new())?;
/// let outcome = Verify::new().sample(4).run(&folder)?;
/// assert_eq!((outcome.checked, outcome.rows), (4, 6));
/// assert!(outcome.is_sound());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Verify {
    sample: u64,
    seed: i64,
}

/// What [`Verify::run`] has found.
///
/// It serializes as the object that `cellsweep verify --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct VerifyOutcome {
    sound: bool,
    /// The rows of `runs` in the parts that are whole.
    pub rows: u64,
    /// Of those, the ones whose runs were made again.
    pub checked: u64,
    /// Of those, the ones that differ in some table.
    pub differing: u64,
    /// How they differ: the first wrong row of each table, for up to [`Verify::MAX_LISTED_RUNS`] runs.
    pub differences: Vec<Difference>,
    /// The columns of `measures` that are not compared, as the folder has an [older version](Folder::measures_version) of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outdated_columns: Vec<&'static str>,
    /// The files that are missing, damaged or changed. The rows that depend on them are not checked.
    pub damaged: Vec<Damage>,
}

impl VerifyOutcome {
    /// Whether nothing differs and no file is damaged.
    pub fn is_sound(&self) -> bool {
        self.sound
    }
}

impl Default for Verify {
    fn default() -> Self {
        Self { sample: Self::DEFAULT_SAMPLE, seed: 1 }
    }
}

impl Verify {
    /// The runs that are checked unless [`sample`](Self::sample) says otherwise.
    pub const DEFAULT_SAMPLE: u64 = 100;
    /// The most runs whose differences are listed. Further ones are only counted.
    pub const MAX_LISTED_RUNS: u64 = 1_000;

    /// Checks the default sample.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks so many runs, from all over the folder, or all if it has no more.
    pub fn sample(self, runs: u64) -> Self {
        Self { sample: runs, ..self }
    }

    /// Draws the sample with this seed, instead of 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed, ..self }
    }

    /// Does the check for tables in memory, by way of a temporary folder.
    ///
    /// # Errors
    /// If that cannot be written.
    pub fn run_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<VerifyOutcome> {
        let scratch = tempfile::tempdir().map_err(|cause| Error::system("cannot make a temporary folder", cause))?;
        // A shard is not unfinished for lacking the others.
        self.run(&tables.save(&scratch, false, &options.clone().on_warning(|_| ()))?)
    }

    /// Does the check, on the threads of the folder's options. A difference is no error.
    ///
    /// # Errors
    /// If a file cannot be read, or belongs to another plan.
    pub fn run(&self, folder: &Folder) -> Result<VerifyOutcome> {
        let contents = read_contents(folder, &folder.manifest.all_runs())?;
        warn_about(folder, &contents);
        let faults = contents.faults.iter();
        let damaged: Vec<_> = faults.chain(&scenario_faults(folder, &contents.parts)?).map(Damage::of).collect();
        let results = CheckedFolder { folder, contents };
        // A plan cannot be read without all its levels, so then nothing can be checked.
        let has_its_levels = folder.level_faults().is_empty();
        let is_planned = folder.manifest.purpose == Purpose::Sweep && has_its_levels;
        let numbering = is_planned.then(|| Numbering::stored(folder)).transpose()?;
        let mut sample = Sample::new(&results, if has_its_levels { self.sample } else { 0 }, self.seed)?;
        let lost_files = damaged.iter().map(|damage| damage.file.clone()).collect();
        let outdated_columns = folder.manifest.measures_version().map_or(&[][..], MeasuresVersion::outdated_columns);
        let checker = RowChecker { results, numbering, lost_files, outdated_columns };

        let mut outcome = VerifyOutcome {
            sound: damaged.is_empty(),
            rows: sample.rows,
            checked: 0,
            differing: 0,
            differences: Vec::new(),
            outdated_columns: outdated_columns.to_vec(),
            damaged,
        };
        let (done, total) = (AtomicU64::new(0), sample.size);
        let check = |(): &mut (), run: SampledRun| {
            let differences = checker.check(&run);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            folder.options.report(Progress::Runs { done, done_before: 0, total });
            differences
        };
        loop {
            let drawn = std::iter::from_fn(|| sample.draw().transpose());
            let runs: Vec<_> = drawn.take(RUNS_PER_THREAD * folder.options.thread_count()).collect::<Result<_>>()?;
            if runs.is_empty() {
                return Ok(outcome);
            }
            for checked in folder.options.map_in_parallel(runs, || (), check)? {
                let Some(differences) = checked? else { continue };
                outcome.checked += 1;
                outcome.sound &= differences.is_empty();
                outcome.differing += u64::from(!differences.is_empty());
                if outcome.differing <= Self::MAX_LISTED_RUNS {
                    outcome.differences.extend(differences);
                }
            }
        }
    }
}

/// Compares one run after another with its stored rows.
struct RowChecker<'a> {
    results: CheckedFolder<'a>,
    /// For a sweep. Its runs are made from the plan, which checks a row's parameters and seed too.
    numbering: Option<Numbering>,
    lost_files: BTreeSet<PathBuf>,
    outdated_columns: &'static [&'static str],
}

impl RowChecker<'_> {
    /// Returns how the run differs, or `None` if its scenario file is missing or changed.
    fn check(&self, run: &SampledRun) -> Result<Option<Vec<Difference>>> {
        let Some(expected) = self.expected_rows(run)? else { return Ok(None) };
        let mut differences = Vec::new();
        for stored in &run.rows {
            differences.extend(self.first_differing_row(stored, &expected)?);
        }
        Ok(Some(differences))
    }

    fn expected_rows(&self, run: &SampledRun) -> Result<Option<Rows>> {
        let folder = self.results.folder;
        let stop = &folder.options.stop;
        let first_row = |table| {
            let stored = run.rows.iter().find(|stored| stored.table == table);
            stored.map_or(Ok(None), |stored| self.records(stored)?.next().transpose()).map(Option::unwrap_or_default)
        };
        let (spec, combination, has_resilience) = if let Some(numbering) = &self.numbering {
            let spec = RunSpec::planned(folder, numbering, run.run_id)?;
            (spec, numbering.stretch_from(run.run_id).combination, !numbering.plan.lacks_resilience)
        } else {
            let row = first_row(Table::Runs)?;
            if self.lost_files.contains(&folder.scenario_file(run.run_id)) {
                return Ok(None);
            }
            let spec = RunSpec::from_row(&self.results, &row)?;
            (spec, 0, first_row(Table::Measures)?.get("resilience").is_some_and(|value| !value.is_null()))
        };

        let extra_tables: ExtraTables = run.rows.iter().map(|stored| stored.table).collect();
        let mut runner = Runner::new(Engine::Reference.into(), stop.clone());
        let scenarios = [(&spec.scenario, spec.ticks())];
        let mut runs = MeasuredRun::all(&mut runner, &scenarios, extra_tables).ok_or(Error::Stopped)?;
        if has_resilience && extra_tables.measures {
            add_resilience(&mut runner, &scenarios, &mut runs).ok_or(Error::Stopped)?;
        }
        Ok(Some(spec.rows(run.run_id, combination, runs.remove(0))))
    }

    fn records(&self, stored: &StoredRows) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
        let rows: Vec<_> = stored.rows.clone().collect();
        part_records(self.results.folder, &stored.part, stored.table, Some(&rows))
    }

    fn first_differing_row(&self, stored: &StoredRows, expected: &Rows) -> Result<Vec<Difference>> {
        let mut records = self.records(stored)?;
        let mut expected = expected.each_record(stored.table);
        for row in 0.. {
            let [found, expected] = [records.next().transpose()?, expected.next()].map(Option::unwrap_or_default);
            let mut differences = Difference::between(stored.table, row, &found, &expected);
            differences.retain(|difference| !self.outdated_columns.contains(&difference.column.as_str()));
            if !differences.is_empty() || expected.is_empty() {
                return Ok(differences);
            }
        }
        Ok(Vec::new())
    }
}
