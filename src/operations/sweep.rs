//! The `sweep` operation.

use std::path::{Path, PathBuf};
use std::time::Duration;

use arrow_array::RecordBatch;

use super::SweepEstimate;
use super::sweep_levels::{lost_parameters, read_levels, warn_of_lost};
use crate::engine::Engine;
use crate::error::{Error, Result, refuse};
use crate::folder::{Folder, Purpose, Runs, Start, Store, WriteAccess, run_count};
use crate::model::Scenario;
use crate::options::{Progress, RunOptions};
use crate::output::Guard;
use crate::parameters::{Choices, parameter_methods};
use crate::query::{MemoryTables, RunSpec, SweptRuns};
use crate::report::SweepSummary;
use crate::sources::Level;
use crate::stop::Stop;
use crate::sweep::{self, Keep, LevelList, Numbering, Plan, Request, Session, Shard};
use crate::tables::Table;
use crate::text::{shown_path, some_of};

/// With a block or two in hand, a kill then costs well under 30 seconds.
const CHECKPOINT: Duration = Duration::from_secs(15);

/// Many runs, of generated boards or of [levels](Self::levels): the same seeds for every combination of parameters.
///
/// ```
/// use cellsweep::{Preset, Sweep, Table};
///
/// let sweep = Sweep::new(20).preset(Preset::Stocked).max_swap([2, 8]).ticks([100]);
/// let batches = sweep.collect(Table::Runs)?;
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
    request: Request,
    /// The file that the plan was read from, which must not be overwritten.
    plan_file: Option<PathBuf>,
    /// The levels of that file, if it is a folder's plan. An extension keeps them, whatever other levels it is given.
    stored_levels: Option<LevelList>,
    /// The parameters of which some of the program's own runs have a value that a level cannot keep.
    lost_parameters: Vec<&'static str>,
    engine: Option<Engine>,
    threads: Option<usize>,
    shard: Option<Shard>,
    extends: bool,
    overwrites: bool,
    checkpoint: Option<Duration>,
}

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
    /// Whether the folder had all the runs already, and was not touched.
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

/// The plan: which runs there are, and what is stored of them.
impl Sweep {
    /// `count` seeds, from 1 on, with the default parameters, on all cores.
    pub fn new(count: u64) -> Self {
        Self::default().count(count)
    }

    /// Reads a plan in TOML, or the `plan.json` of a sweep's folder. What is set afterwards beats the file.
    ///
    /// # Errors
    /// If the file cannot be read, is no plan, or has a key or a value that a plan does not take.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let request = Request::read(path)?;
        let stored_levels = request.levels.clone().filter(|levels| matches!(levels, LevelList::Copies(..)));
        Ok(Self { request, stored_levels, plan_file: Some(path.to_owned()), ..Self::default() })
    }

    /// Sweeps scenario files instead of generated boards, each with every combination of parameters. `paths` are as for
    /// [`RunList::files`](crate::RunList::files). A folder of results keeps a copy of each.
    ///
    /// A level has one run for each combination, unless a [`layout`](Self::layout) is drawn for each seed.
    ///
    /// ```
    /// use cellsweep::{Keep, LayoutKind, Sweep, Table};
    ///
    /// let village = Sweep::default().levels(["data/scenarios/village-solution.json"]).in_play(true).ticks([50]);
    /// let wins = village.layout([LayoutKind::Nudged]).count(100).keep(Keep::WON).collect(Table::Runs)?;
    /// assert!((1..100).contains(&wins.iter().map(|batch| batch.num_rows()).sum::<usize>()));
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    #[must_use]
    pub fn levels(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.request.levels = Some(LevelList::Paths(paths.into_iter().map(|path| path.as_ref().to_owned()).collect()));
        self
    }

    /// Likewise for scenarios that the program has already, each with a name of its own. As in a file, their
    /// `event_capacity` and `moves` do not count; the sweep sets those.
    #[must_use]
    pub fn scenarios(mut self, levels: impl IntoIterator<Item = (impl AsRef<str>, Scenario)>) -> Self {
        let levels = levels.into_iter().map(|(name, scenario)| Level::new(name.as_ref(), scenario).into());
        self.request.levels = Some(LevelList::Loaded(levels.collect()));
        self
    }

    /// Likewise for runs, each under its [title](RunSpec::title). If one has `ticks`, `moves` or an `event_capacity` other
    /// than a file's, and the sweep does not set that, it warns.
    #[must_use]
    pub fn levels_of(self, specs: impl IntoIterator<Item = RunSpec>) -> Self {
        let specs: Vec<_> = specs.into_iter().collect();
        let lost_parameters = lost_parameters(&specs);
        Self { lost_parameters, ..self.scenarios(specs.into_iter().map(|spec| (spec.title(), spec.scenario))) }
    }

    /// Sets the number of seeds for each combination.
    #[must_use]
    pub fn count(mut self, count: u64) -> Self {
        self.request.count = Some(count);
        self
    }

    /// Runs only so many distinct combinations, spread evenly over all that the values make, however many those are. Each
    /// level gets the same ones. A larger sample has all of a smaller one, so it can [extend](Self::extend) its folder.
    ///
    /// ```
    /// use cellsweep::{Sweep, Table};
    ///
    /// let billion = Sweep::new(2).source_rate(1..=1000).max_swap(1..=1000).need_desired(1..=1000).ticks([10]);
    /// let batches = billion.sample(16).collect(Table::Runs)?;
    /// assert_eq!(batches.iter().map(|batch| batch.num_rows()).sum::<usize>(), 32);
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    #[must_use]
    pub fn sample(mut self, combinations: u64) -> Self {
        self.request.sample = Some(combinations);
        self
    }

    /// Sets a key of a plan file: a parameter, `levels`, `preset`, `in_play`, `count`, `sample`, `seed`, `keep`, `tables`,
    /// `resilience` or `skip_invalid`.
    ///
    /// The value is written as on the command line: `"4"`, `"4,5,6"` or `"4..32:4"`.
    ///
    /// # Errors
    /// If the key is unknown, or the value is not one that it takes.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        self.request.set(key, value).map_err(Error::into_plain)?;
        Ok(self)
    }

    /// Takes all that `choices` sets, in place of what was set before. So a `size` there also beats an earlier `width`.
    #[must_use]
    pub fn choices(self, choices: Choices) -> Self {
        self.with_choices(|earlier| choices.over(earlier))
    }

    parameter_methods!();

    /// Gives rows only to some runs. `census` still counts all.
    #[must_use]
    pub fn keep(mut self, keep: impl Into<Keep>) -> Self {
        self.request.keep = Some(keep.into());
        self
    }

    /// Asks for these tables, besides `runs` and `census`.
    #[must_use]
    pub fn tables(mut self, tables: impl IntoIterator<Item = Table>) -> Self {
        self.request.detail = Some(tables.into_iter().collect());
        self
    }

    /// With `false`, leaves out the five damaged copies of each board, which take most of the time of the `measures`
    /// table. Its `resilience` and `extended_score` are then null.
    #[must_use]
    pub fn resilience(mut self, has_resilience: bool) -> Self {
        self.request.resilience = Some(has_resilience);
        self
    }

    /// Drops the combinations that make no board, instead of refusing the plan. A sample of generated boards draws others.
    #[must_use]
    pub fn skip_invalid(mut self, skips: bool) -> Self {
        self.request.skip_invalid = Some(skips);
        self
    }

    fn with_choices(mut self, change: impl FnOnce(Choices) -> Choices) -> Self {
        self.request.choices = change(self.request.choices);
        self
    }
}

/// How it is run.
impl Sweep {
    /// Chooses the engine, whatever the [`RunOptions`] say. It changes speed, never results.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// Uses so many threads, from 1 to 1,024, whatever the [`RunOptions`] say. It changes speed, never results.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Does only one share of the runs.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Lets a folder that has a narrower plan grow to this one: by seeds, values, levels, tables or a larger sample.
    /// Levels are added to those of a `plan.json` that was [read](Self::read). Its rows keep their `run_id`.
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
        let options = self.run_options(options);
        let SweptRuns { numbering, runs } = self.runs_without_folder(&options)?;
        numbering.warn_of_costs(&runs, &options);
        sweep::stream(&numbering, runs, &options, &mut each)
    }

    /// Runs the sweep, and returns all its tables in memory. A row of `runs` takes about 500 bytes there, and it
    /// warns if all rows will take more than 4 GB.
    ///
    /// # Errors
    /// If the plan is not valid, which is known before any work; or if it is stopped.
    pub fn tabulate(&self, options: &RunOptions) -> Result<MemoryTables> {
        let options = self.run_options(options);
        let swept = self.runs_without_folder(&options)?;
        swept.numbering.warn_of_costs_in_memory(&swept.runs, &options);
        let batches = sweep::all_batches(&swept.numbering, swept.runs.clone(), &options)?;
        Ok(MemoryTables::new(swept.numbering.plan.detail.tables(), batches, Some(swept)))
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
        self.save_in(folder.as_ref(), self.run_options(options))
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
        let options = self.run_options(options);
        SweepEstimate::new(&Numbering::new(self.plan(&options)?.0), self.shard, None, options)
    }

    /// Likewise for just what [`save`](Self::save) would add to this folder.
    ///
    /// # Errors
    /// Also if the folder holds something else.
    pub fn estimate_in(&self, folder: impl AsRef<Path>, options: &RunOptions) -> Result<SweepEstimate> {
        let path = folder.as_ref();
        let (numbering, access) = self.numbering_in(path, self.run_options(options))?;
        let is_resumed = matches!(Store::admit(path, &numbering.manifest, &access)?, Start::Resume(_));
        SweepEstimate::new(&numbering, self.shard, is_resumed.then_some(path), access.options)
    }

    /// Like [`stream`](Self::stream), with the default options.
    ///
    /// # Errors
    /// If the plan is not valid, which is known before any work; or the first error that `each` returns.
    pub fn for_each_batch(&self, mut each: impl FnMut(Table, RecordBatch) -> Result<()>) -> Result<()> {
        let mut each_has_failed = false;
        let streamed =
            self.stream(&RunOptions::new(), |table, batch| each(table, batch).inspect_err(|_| each_has_failed = true));
        streamed.map_err(|error| if each_has_failed { error } else { error.into_plain() })
    }

    /// Runs the sweep, and returns all rows of one table.
    ///
    /// # Errors
    /// If the plan is not valid.
    pub fn collect(&self, table: Table) -> Result<Vec<RecordBatch>> {
        let mut batches = Vec::new();
        self.clone().tables([table]).for_each_batch(|other, batch| {
            batches.extend((other == table).then_some(batch));
            Ok(())
        })?;
        Ok(batches)
    }

    /// Like [`save`](Self::save), with the default options.
    ///
    /// # Errors
    /// If the plan is not valid, the folder holds something else, or writing fails.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.save(folder, &RunOptions::new()).map(drop).map_err(Error::into_plain)
    }

    fn run_options(&self, options: &RunOptions) -> RunOptions {
        let options = self.engine.into_iter().fold(options.clone(), RunOptions::engine);
        let threads = self.threads.unwrap_or_else(|| options.thread_count());
        options.threads(threads)
    }

    /// Returns the plan, and the files that it is read from.
    fn plan(&self, options: &RunOptions) -> Result<(Plan, Vec<PathBuf>)> {
        self.request.choices.warn(options);
        let levels =
            read_levels(self.stored_levels.iter().filter(|_| self.extends).chain(&self.request.levels), options)?;
        let plan = Plan::new(self.request.clone(), levels.levels)?;
        plan.warnings().for_each(|warning| options.warn(warning));
        warn_of_lost(&self.lost_parameters, &self.request.choices.lists()?, options);
        if let Some((count, first)) = &plan.skipped {
            options.report(Progress::SkippedCombinations { count: *count as u64, first_reason: first.to_string() });
        }
        Ok((plan, self.plan_file.iter().cloned().chain(levels.files).collect()))
    }

    fn runs_without_folder(&self, options: &RunOptions) -> Result<SweptRuns> {
        let numbering = Numbering::new(self.plan(options)?.0);
        let runs = numbering.runs_of(self.shard);
        Ok(SweptRuns { numbering: numbering.into(), runs })
    }

    /// Numbers the runs as they are to be in the folder, and returns the terms on which that is written.
    fn numbering_in(&self, path: &Path, options: RunOptions) -> Result<(Numbering, WriteAccess)> {
        if self.overwrites && (self.extends || self.shard.is_some()) {
            refuse!("a sweep that overwrites its folder can neither extend it nor be a shard");
        }
        let (plan, inputs) = self.plan(&options)?;
        // Whatever else may be there is refused as the session opens, in the words that fit it.
        let earlier = Folder::open(path, &options).ok().filter(|folder| folder.purpose() == Purpose::Sweep);
        let numbering = match earlier.filter(|_| !self.overwrites) {
            Some(folder) => Numbering::continuing(&folder, plan, self.extends)?,
            None => Numbering::new(plan),
        };
        Ok((numbering, WriteAccess { guard: Guard::new(inputs, self.overwrites), options }))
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
