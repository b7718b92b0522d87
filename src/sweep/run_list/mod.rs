//! `run`: runs a list of scenarios from anywhere, and hands over or saves their results.

mod run_folder;
mod run_group;
mod run_result;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub(super) use run_folder::scenario_copy;
pub use run_result::RunResult;

use super::MemoryTables;
use super::input::{FolderFilter, Input, files};
use super::memory::{ListedRuns, MemoryOrigin};
use crate::formula::Score;
use crate::sim::measures::ExtraTables;
use crate::sim::parameters::{Choices, Parameters};
use crate::store::folder::{Folder, Manifest, Purpose, WriteAccess};
use crate::store::safe_write::Guard;
use crate::store::tables::{CensusRow, Record, Rows, Table};
use crate::support::{Error, Progress, Result, RunOptions, refuse};
use run_folder::RunFolder;
use run_group::{GroupRunner, ListedInput, Remarks};

/// In memory, rows are made into batches once all tables together have so many.
const ROWS_PER_BATCH: usize = 8_192;

/// Runs scenarios from anywhere on all cores, and gives their results in order. Those that fit share the SIMD lanes.
///
/// ```
/// use cellsweep::{Choices, RunList, RunOptions, Table};
///
/// let list = RunList::files(["data/finds"], Choices::new().ticks([100])).tables([Table::Measures]);
/// for result in list.collect(&RunOptions::new())? {
///     assert!(result.summary().stable() && result.measures().unwrap().calm_index() > 0.5);
/// }
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct RunList {
    entries: Vec<ListedInput>,
    /// For the files that [`Self::files`] has found.
    choices: Choices,
    /// For every input, once it is loaded.
    variation: Choices,
    extra_tables: ExtraTables,
    skips_resilience: bool,
    score: Score,
    remarks: Remarks,
    out: Option<PathBuf>,
    overwrites: bool,
}

/// What [`RunList::for_each`] has done.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RunListOutcome {
    /// The inputs that gave a result. If there is a folder, it has their rows; with none, it is left as it was.
    pub results: u64,
    /// The inputs that could not be loaded.
    pub bad_inputs: u64,
    /// Whether a stop came before the end.
    pub was_stopped: bool,
}

impl RunList {
    /// Runs these inputs.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<Input>>) -> Self {
        Self {
            entries: inputs.into_iter().map(|input| ListedInput::Input(input.into().into())).collect(),
            ..Self::default()
        }
    }

    /// Runs scenario files. A folder stands for the `.json` files in and below it, in the order of their names, but for
    /// levels' definitions; a pattern for what it matches; and `-` for standard input. The choices that
    /// [apply to files](crate::Parameter::applies_to_files) beat each file's values.
    pub fn files(paths: impl IntoIterator<Item = impl AsRef<Path>>, choices: Choices) -> Self {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self {
            entries: files::expand(&paths, FolderFilter::Scenarios).into_iter().map(ListedInput::File).collect(),
            choices,
            ..Self::default()
        }
    }

    /// Runs every input [under these settings](crate::RunSpec::varied), which beat its own.
    pub fn varied(self, choices: Choices) -> Self {
        Self { variation: choices, ..self }
    }

    /// Also records these tables.
    pub fn tables(self, tables: impl IntoIterator<Item = Table>) -> Self {
        Self { extra_tables: tables.into_iter().collect(), ..self }
    }

    /// With `false`, leaves out the five damaged copies of each board, and so `resilience` and `extended_score`.
    pub fn resilience(self, has_resilience: bool) -> Self {
        Self { skips_resilience: !has_resilience, ..self }
    }

    /// Also works out this score's [terms](RunResult::terms) for each result, and records the tables that those take.
    pub fn score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// Also says why a level is won or not, and why any other board is stable or not.
    pub fn explain(self, explains: bool) -> Self {
        Self { remarks: Remarks { explains, ..self.remarks }, ..self }
    }

    /// Also runs each level in [the game's other simulator](RunResult::difference_between_simulators), and
    /// [in play](RunResult::difference_in_play) if its run is not, to tell whether that changes its verdict.
    pub fn compare_with_play(self, compares_with_play: bool) -> Self {
        Self { remarks: Remarks { compares_with_play, ..self.remarks }, ..self }
    }

    /// Also writes the tables into this folder, with a copy of each scenario that is not generated.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Removes what cellsweep wrote in that folder before.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// The number of inputs.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no input.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Makes the runs, and returns all their results.
    ///
    /// # Errors
    /// If any input cannot be loaded, the folder cannot be written, or the work is stopped.
    pub fn collect(&self, options: &RunOptions) -> Result<Vec<RunResult>> {
        let mut results = Vec::new();
        self.for_all(options, |result| results.push(result))?;
        Ok(results)
    }

    /// Makes the runs, and returns their tables in memory. An input's `run_id` is its position. They keep its scenario too.
    ///
    /// # Errors
    /// If any input cannot be loaded, the folder cannot be written, or the work is stopped.
    pub fn tabulate(&self, options: &RunOptions) -> Result<MemoryTables> {
        let mut batches = Vec::new();
        let mut rows = Rows::default();
        let mut census = Vec::new();
        let mut runs = Vec::new();
        self.for_all(options, |result| {
            CensusRow::append(&mut census, [result.census_row(self.len() as u64)]);
            runs.push(self.entries[result.run_id() as usize].kept(result.spec()));
            rows.append(result.rows);
            if rows.count() >= ROWS_PER_BATCH {
                batches.extend(std::mem::take(&mut rows).to_batches());
            }
        })?;
        batches.extend(rows.to_batches().into_iter().chain([(Table::Census, CensusRow::to_batch(&census))]));
        let list = ListedRuns { manifest: self.manifest(), runs, changes: self.variation.variation()? };
        Ok(MemoryTables::new(self.recorded().tables(), batches, MemoryOrigin::List(list.into())))
    }

    /// Makes the runs into a folder, in bounded memory. Every input is loaded once beforehand, so that a bad one leaves the
    /// folder as it was.
    ///
    /// # Errors
    /// If there is no input or any cannot be loaded, the folder cannot be written, or the work is stopped.
    pub fn save(self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<Folder> {
        if self.is_empty() {
            refuse!("there is no scenario to run, and so nothing to write");
        }
        // The warnings are given as the inputs are run.
        self.group_runner(&options.clone().on_warning(|_| ()))?.check_inputs()?;
        self.out(&folder).for_all(options, drop)?;
        Folder::open(folder, options)
    }

    /// Hands over every result, or fails.
    fn for_all(&self, options: &RunOptions, mut each: impl FnMut(RunResult)) -> Result<()> {
        let outcome = self.for_each(options, |result| result.map(&mut each).map(ControlFlow::Continue))?;
        if outcome.was_stopped { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Makes the runs, and hands over each input's result, or why it has none, until `each` breaks. Memory stays bounded.
    ///
    /// # Errors
    /// If the choices are wrong or the folder may not be written, which is known before any work; if writing fails; or the first
    /// error that `each` returns, which leaves the folder without rows.
    pub fn for_each(
        &self,
        options: &RunOptions,
        mut each: impl FnMut(Result<RunResult>) -> Result<ControlFlow<()>>,
    ) -> Result<RunListOutcome> {
        self.hand_over(options, &mut each)
    }

    fn hand_over(
        &self,
        options: &RunOptions,
        each: &mut dyn FnMut(Result<RunResult>) -> Result<ControlFlow<()>>,
    ) -> Result<RunListOutcome> {
        let mut runner = self.group_runner(options)?;
        let mut folder = self.out.as_deref().map(|path| self.check_folder(path, options)).transpose()?;

        let mut outcome = RunListOutcome::default();
        let total = self.entries.len() as u64;
        'groups: while let Some(group) = runner.run_next_group()? {
            for (result, warnings) in group {
                let result = result.map(|result| result.scored(&self.score));
                match &result {
                    Ok(result) => {
                        if let Some(folder) = &mut folder {
                            folder.add(result)?;
                        }
                        outcome.results += 1;
                    }
                    Err(Error::Stopped) => break 'groups,
                    Err(_) => outcome.bad_inputs += 1,
                }
                for warning in &warnings {
                    options.warn(warning);
                }
                options.report(Progress::Runs { done: outcome.results + outcome.bad_inputs, done_before: 0, total });
                if each(result)?.is_break() {
                    break 'groups;
                }
            }
        }
        let is_complete = outcome.results + outcome.bad_inputs == total;
        if let Some(folder) = folder {
            folder.finish(is_complete)?;
        }
        Ok(RunListOutcome { was_stopped: !is_complete && options.stop.is_requested(), ..outcome })
    }

    /// The tables that are asked for, or that the score takes.
    fn recorded(&self) -> ExtraTables {
        self.extra_tables.with(self.score.fields().map(|field| field.table))
    }

    /// Checks all that can be checked without loading an input.
    fn group_runner<'a>(&'a self, options: &'a RunOptions) -> Result<GroupRunner<'a>> {
        let overrides = self.choices.overrides()?;
        let changes = self.variation.variation()?;
        let own_ticks =
            self.entries.iter().filter_map(ListedInput::ticks).chain([overrides.over(Parameters::default()).ticks]);
        for ticks in own_ticks {
            self.extra_tables.check_ticks(changes.over(Parameters { ticks, ..Parameters::default() }).ticks)?;
        }
        if self.entries.iter().filter(|entry| entry.is_standard_input()).count() > 1 {
            refuse!("- is given twice, but standard input holds one scenario");
        }
        if self.skips_resilience && self.score.needs_resilience() {
            refuse!("the score takes resilience, so that cannot be left out");
        }
        let has_resilience = self.recorded().measures && !self.skips_resilience;

        Ok(GroupRunner::new(&self.entries, overrides, changes, self.recorded(), has_resilience, self.remarks, options))
    }

    fn check_folder<'a>(&self, path: &'a Path, options: &RunOptions) -> Result<RunFolder<'a>> {
        // An input whose files cannot be listed cannot be loaded either, and is reported in its turn.
        let inputs = self.entries.iter().flat_map(|entry| entry.files(options).unwrap_or_default());
        let access = WriteAccess { guard: Guard::new(inputs, self.overwrites, options), options: options.clone() };
        RunFolder::new(path, self.manifest(), access)
    }

    fn manifest(&self) -> Manifest {
        let names: Vec<_> = self.entries.iter().filter_map(ListedInput::name).collect();
        let plan = Record::from_iter([("files".to_owned(), names.into())]);
        Manifest::new(Purpose::Run, self.entries.len() as u64, self.recorded(), plan)
    }
}
