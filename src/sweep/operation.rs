//! The settings of the `sweep` operation. `sweep_run.rs` runs it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::input::RunSpec;
use super::plan::{Keep, LevelList, Plan, Shard, levels_of};
use crate::sim::model::Scenario;
use crate::sim::parameters::{Choices, parameter_methods};
use crate::sim::sources::Level;
use crate::store::tables::Table;
use crate::support::Result;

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
    pub(super) keys: Plan,
    /// The file that the plan was read from, which must not be overwritten.
    pub(super) plan_file: Option<PathBuf>,
    /// The levels of that file, if it is a folder's plan. An extension keeps them, whatever other levels it is given.
    pub(super) stored_levels: Option<LevelList>,
    pub(super) shard: Option<Shard>,
    pub(super) extends: bool,
    pub(super) overwrites: bool,
    pub(super) checkpoint: Option<Duration>,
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

    /// Likewise for scenarios that the program has already, each with a name of its own. Each keeps its settings and its
    /// ticks, but for those that the sweep sets.
    #[must_use]
    pub fn scenarios(mut self, levels: impl IntoIterator<Item = (impl AsRef<str>, Scenario)>) -> Self {
        let levels = levels.into_iter().map(|(name, scenario)| Level::new(name.as_ref(), scenario).into());
        self.keys.levels = Some(LevelList::Loaded(levels.collect()));
        self
    }

    /// Likewise for runs, each under its [title](RunSpec::title). Different ones that have the same title are told apart by a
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

    /// Gives rows only to some runs. `census` still counts all.
    #[must_use]
    pub fn keep(mut self, keep: impl Into<Keep>) -> Self {
        self.keys.keep = Some(keep.into());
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
