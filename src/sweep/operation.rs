//! [`Sweep`]: its settings, and the ways to run it, which are into a folder, into memory, or as a trial.

use std::path::{Path, PathBuf};
use std::time::Duration;

use arrow_array::RecordBatch;

use super::input::RunSpec;
use super::memory::{MemoryOrigin, SweptRuns};
use super::plan::{
    CheckedPlan, Keep, LevelList, Numbering, Plan, Shard, check_costs_in_memory, check_memory, confounding_warning,
    levels_of, read_levels, warn_of_costs,
};
use super::running::{Session, all_batches, remeasure, stream};
use super::trial::SweepEstimate;
use super::{MemoryTables, SweepOutcome};
use crate::sim::model::Scenario;
use crate::sim::parameters::{Choices, parameter_methods};
use crate::sim::sources::Level;
use crate::store::folder::{Folder, Opening, Purpose, Store, WriteAccess, run_count};
use crate::store::safe_write::Guard;
use crate::store::tables::Table;
use crate::support::text::{shown_path, some_of};
use crate::support::{Error, Progress, Result, RunOptions, Stop, refuse};

/// With a block or two in hand, a kill then costs well under 30 seconds.
const CHECKPOINT: Duration = Duration::from_secs(15);

/// Many runs, of generated boards or of [levels](Self::levels): the same seeds for every combination of parameters.
///
/// ```
/// use cellsweep::{Preset, RunOptions, Sweep, Table};
///
/// let sweep = Sweep::new(20).preset(Preset::Stocked).max_swap([2, 8]).ticks([100]);
/// let tables = sweep.tabulate(&RunOptions::new())?;
/// let batches = tables.batches(Table::Runs)?;
///
/// assert_eq!(batches.iter().map(|batch| batch.num_rows()).sum::<usize>(), 40);
/// assert!(batches[0].column_by_name("total_score").is_some());
/// # Ok::<(), cellsweep::Error>(())
/// ```
///
/// The plan is checked when the sweep is run, before any work. The default has no [`count`](Self::count) yet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sweep {
    keys: Plan,
    /// The file that the plan was read from, which must not be overwritten.
    plan_file: Option<PathBuf>,
    /// The levels of that file, if it is a folder's plan. An extension keeps them, whatever other levels it is given.
    stored_levels: Option<LevelList>,
    shard: Option<Shard>,
    extends: bool,
    overwrites: bool,
    checkpoint: Option<Duration>,
}

/// The plan: which runs there are, and what is stored of them.
impl Sweep {
    /// `count` seeds, from 1 on, with the default parameters.
    pub fn new(count: u64) -> Self {
        Self::default().count(count)
    }

    /// Reads a plan in TOML, or the `plan.json` of a sweep's folder. What is set afterwards beats the file.
    ///
    /// # Errors
    /// If the file cannot be read, is no plan, or has a key or a value that a plan does not take.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let keys = Plan::read(path)?;
        let stored_levels = keys.levels.clone().filter(|levels| matches!(levels, LevelList::Copies(..)));
        Ok(Self { keys, stored_levels, plan_file: Some(path.to_owned()), ..Self::default() })
    }

    /// Sweeps scenario files instead of generated boards, each with every combination of parameters. `paths` are as for
    /// [`RunList::files`](crate::RunList::files), but a folder that has starts with their solutions stands for its solutions. A
    /// folder of results keeps a copy of each.
    ///
    /// A level has one run for each combination, unless a [`layout`](Self::layout) is drawn for each seed.
    ///
    /// ```
    /// use cellsweep::{Keep, LayoutKind, RunOptions, Sweep, Table};
    ///
    /// let village = Sweep::default().levels(["data/scenarios/village-solution.json"]).ticks([50]);
    /// let wins = village.layout([LayoutKind::Nudged]).count(100).keep(Keep::WON).tabulate(&RunOptions::new())?;
    /// assert!((1..100).contains(&wins.batches(Table::Runs)?.iter().map(|batch| batch.num_rows()).sum::<usize>()));
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    #[must_use]
    pub fn levels(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.keys.levels = Some(LevelList::Paths(paths.into_iter().map(|path| path.as_ref().to_owned()).collect()));
        self
    }

    /// Sweeps scenarios that the program has already, each with a name of its own. Each keeps its settings and its
    /// ticks, but for those that the sweep sets.
    #[must_use]
    pub fn scenarios(mut self, levels: impl IntoIterator<Item = (impl AsRef<str>, Scenario)>) -> Self {
        let levels = levels.into_iter().map(|(name, scenario)| Level::new(name.as_ref(), scenario).into());
        self.keys.levels = Some(LevelList::Loaded(levels.collect()));
        self
    }

    /// Sweeps the scenarios of runs, each under its [title](RunSpec::title). Different ones that have the same title are told apart by a
    /// number, as in `Seed 1 (2)`.
    #[must_use]
    pub fn levels_of(mut self, specs: impl IntoIterator<Item = RunSpec>) -> Self {
        self.keys.levels = Some(LevelList::Loaded(levels_of(specs)));
        self
    }

    /// Sets the number of seeds for each combination.
    #[must_use]
    pub fn count(mut self, count: u64) -> Self {
        self.keys.count = Some(count);
        self
    }

    /// Runs only so many distinct combinations, spread evenly over all that the values make, however many those are. Each
    /// level gets the same ones. A larger sample has all of a smaller one, so it can [extend](Self::extend) its folder.
    ///
    /// ```
    /// use cellsweep::{RunOptions, Sweep, Table};
    ///
    /// let billion = Sweep::new(2).source_rate(1..=1000).max_swap(1..=1000).need_desired(1..=1000).ticks([10]);
    /// let tables = billion.sample(16).tabulate(&RunOptions::new())?;
    /// assert_eq!(tables.batches(Table::Runs)?.iter().map(|batch| batch.num_rows()).sum::<usize>(), 32);
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    #[must_use]
    pub fn sample(mut self, combinations: u64) -> Self {
        self.keys.sample = Some(combinations);
        self
    }

    /// Sets a key of a plan file: a parameter, `levels`, `preset`, `in_play`, `as_loaded`, `count`, `sample`, `seed`, `keep`,
    /// `tables`, `resilience` or `skip_invalid`.
    ///
    /// The value is written as on the command line: `"4"`, `"4,5,6"` or `"4..32:4"`.
    ///
    /// # Errors
    /// If the key is unknown, or the value is not one that it takes.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        self.keys.set(key, &value.into())?;
        Ok(self)
    }

    /// Takes all that `choices` sets, in place of what was set before. So a `size` there also beats an earlier `width`.
    #[must_use]
    pub fn choices(self, choices: Choices) -> Self {
        self.with_choices(|earlier| choices.over(earlier))
    }

    parameter_methods!();

    /// Gives rows only to some runs. `census` still counts all. A formula is [set](Self::set) as text:
    ///
    /// ```
    /// use cellsweep::{Preset, RunOptions, Sweep};
    ///
    /// let calm = Sweep::new(20).preset(Preset::Stocked).set("keep", "stable, strained_cells <= 0.4 * cells")?;
    /// let summary = calm.tabulate(&RunOptions::new())?.summary().unwrap();
    /// assert!(0 < summary.kept && summary.kept < summary.stable);
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    #[must_use]
    pub fn keep(mut self, keep: impl Into<Keep>) -> Self {
        self.keys.keep = Some(keep.into().into());
        self
    }

    /// Asks for these tables, besides `runs` and `census`.
    #[must_use]
    pub fn tables(mut self, tables: impl IntoIterator<Item = Table>) -> Self {
        self.keys.extra_tables = Some(tables.into_iter().collect());
        self
    }

    /// With `false`, leaves out the five damaged copies of each board, which take most of the time of the `measures`
    /// table. Its `resilience` and `extended_score` are then null.
    #[must_use]
    pub fn resilience(mut self, has_resilience: bool) -> Self {
        self.keys.resilience = Some(has_resilience);
        self
    }

    /// Drops the combinations that make no board, instead of refusing the plan. A sample of generated boards draws others.
    #[must_use]
    pub fn skip_invalid(mut self, skips: bool) -> Self {
        self.keys.skip_invalid = Some(skips);
        self
    }

    fn with_choices(mut self, change: impl FnOnce(Choices) -> Choices) -> Self {
        self.keys.choices = change(self.keys.choices);
        self
    }
}

/// How it is run.
impl Sweep {
    /// Does only one share of the runs.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Lets a folder that has a narrower plan grow to this one: by seeds, values, levels, tables or a larger sample.
    /// Levels are added to those of a `plan.json` that was [read](Self::read). Its rows keep their `run_id`.
    ///
    /// Older [measures](Folder::measures_version) are made again before any row is added, and with this even if none is.
    #[must_use]
    pub fn extend(self, extends: bool) -> Self {
        Self { extends, ..self }
    }

    /// Starts a folder afresh, removing what cellsweep wrote there, instead of resuming it.
    #[must_use]
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Saves this often, instead of every 15 seconds.
    #[must_use]
    pub fn checkpoint(self, interval: Duration) -> Self {
        Self { checkpoint: Some(interval), ..self }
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
        warn_of_costs(&numbering, &runs, options);
        stream(&numbering, runs, options, &mut each)
    }

    /// Runs the sweep, and returns all its tables in memory. A row of `runs` takes about 500 bytes there, and it
    /// warns if all rows will take more than 4 GB.
    ///
    /// # Errors
    /// If the plan is not valid, which is known before any work; if the rows do not fit into memory; or if it is stopped.
    pub fn tabulate(&self, options: &RunOptions) -> Result<MemoryTables> {
        let swept = self.runs_without_folder(options)?;
        check_costs_in_memory(&swept.numbering, &swept.runs, options)?;
        let batches = all_batches(&swept.numbering, swept.runs.clone(), options)?;
        Ok(MemoryTables::new(swept.numbering.plan.extra_tables.tables(), batches, MemoryOrigin::Sweep(swept)))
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
        SweepEstimate::new(&self.numbering(options)?, self.shard, None, false, options.clone())
    }

    /// The same for [`tabulate`](Self::tabulate). It also warns if the rows would take very much memory, or too much.
    ///
    /// # Errors
    /// As [`estimate`](Self::estimate).
    pub fn estimate_in_memory(&self, options: &RunOptions) -> Result<SweepEstimate> {
        let SweptRuns { numbering, runs } = self.runs_without_folder(options)?;
        if let Err(Error::Refused { message, remedy }) = check_memory(&numbering, &runs, options) {
            options.advise(message, Some(remedy));
        }
        SweepEstimate::new(&numbering, self.shard, None, false, options.clone())
    }

    /// Says what [`save`](Self::save) would take to add the missing runs to this folder, from a trial. It writes nothing.
    ///
    /// # Errors
    /// Also if the folder holds something else.
    pub fn estimate_in(&self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<SweepEstimate> {
        let path = folder.as_ref();
        let (numbering, access) = self.numbering_in(path, options.clone())?;
        let is_resumed = matches!(Store::admit(path, &numbering.manifest, &access)?, Opening::Resume(_));
        SweepEstimate::new(&numbering, self.shard, is_resumed.then_some(path), self.extends, access.options)
    }

    /// Returns the plan, and the files that it is read from. It is to go on from the `earlier` folder, if there is one.
    fn plan(&self, earlier: Option<&Folder>, options: &RunOptions) -> Result<(CheckedPlan, Vec<PathBuf>)> {
        let stored_levels = if self.extends { self.stored_levels.as_ref() } else { None };
        let lists = stored_levels.into_iter().chain(&self.keys.levels);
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
        for warning in plan.warnings() {
            options.warn(warning);
        }
        if let Some((count, first)) = &plan.skipped {
            options.report(Progress::SkippedCombinations { count: *count as u64, first_reason: first.to_string() });
        }
        Ok((plan, self.plan_file.iter().cloned().chain(levels.files).collect()))
    }

    /// Numbers the runs as they are without a folder.
    fn numbering(&self, options: &RunOptions) -> Result<Numbering> {
        let numbering = Numbering::new(self.plan(None, options)?.0);
        if let Some(warning) = &confounding_warning(&numbering) {
            options.warn(warning);
        }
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
        let continued = if self.overwrites { None } else { earlier.as_ref() };
        let (plan, mut inputs) = self.plan(continued, &options)?;
        if let Some(folder) = earlier.as_ref().filter(|folder| self.overwrites && Numbering::is_plan_of(folder, &plan))
        {
            // A plan.json may be the input of the sweep that starts it afresh, as the new one holds the same plan.
            inputs.retain(|input| {
                !(input.is_file() && same_file::is_same_file(input, folder.plan_file()).unwrap_or(false))
            });
        }
        let numbering = match continued {
            Some(folder) => Numbering::continuing(folder, plan, self.extends)?,
            None => Numbering::new(plan),
        };
        if let Some(warning) = &confounding_warning(&numbering) {
            options.warn(warning);
        }
        Ok((numbering, WriteAccess { guard: Guard::new(inputs, self.overwrites, &options), options }))
    }

    fn save_in(&self, path: &Path, options: RunOptions) -> Result<SweepOutcome> {
        let (numbering, access) = self.numbering_in(path, options)?;
        let ranges = numbering.runs_of(self.shard);
        let runs = run_count(&ranges);
        let was_finished = Session::is_finished(&numbering, path, &ranges, &access)?;
        let remeasured = if was_finished && !self.extends { 0 } else { remeasure(&numbering, path, &access)? };
        let mut saved = runs;
        let mut made = 0;
        let mut filled = 0;
        if !was_finished {
            let mut session = Session::claim(&numbering, path, ranges.clone(), &access)?;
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
            remeasured,
            was_finished,
            was_stopped: saved < runs,
            numbering,
            folder,
            ranges,
        })
    }
}
