//! `effects`: what each parameter of a sweep does, and how sure that is.
//!
//! 1. `Values` reads a formula's value for each run of a `Selection`, also for those without a row where `keep` or the census tells it.
//! 2. `Sums` adds them up by combination, and by seed within each `Pool`, such as all runs with one value of a parameter.
//! 3. `AdditiveFit` fits one term for each value to the combinations. That gives the shares of the variance, and the error of a sample.
//! 4. `Estimator` turns pools into [`Estimate`]s. `docs/effects.md` has the statistics.
//! 5. `crossings.rs` follows the means along each numeric parameter as a `Curve`, to where they pass a mark.
//! 6. `seeds.rs` reads a `BoardSample` from the `boards` table, and says why seeds differ.
//!
//! The runs of a list have no plan, and `labelled.rs` compares them by their labels.

mod analysis;
mod board_sample;
mod concordance;
mod crossings;
mod crossings_text;
mod curve;
mod estimator;
mod fit;
mod held_out;
mod interval;
mod labelled;
mod matching;
mod notes;
mod outcome;
mod pools;
mod sampling;
mod seed_effect;
mod seed_sums;
mod seeds;
mod selection;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod variance;

use serde_json::Value as Json;

pub(crate) use analysis::{Analysis, PairCell, usual_outcomes};
pub(crate) use crossings::position_of;
pub use curve::Crossing;
pub use interval::Estimate;
pub use outcome::{
    BestCombination, Crossings, EffectsOutcome, FeatureEffect, Interaction, ParameterCrossings, ParameterEffect,
    SeedDifferences, ValueEffect,
};
pub(crate) use selection::Selection;
pub(crate) use text::{NumberFormat, VarianceLine};

use crate::analysis::ranking::LevelRows;
use crate::formula::{FINAL, Formula, Order, Score, read_conditions};
use crate::store::folder::Folder;
use crate::store::tables::TableSource;
use crate::support::text::{grouped, shown_path};
use crate::support::{Remedy, Result, RunOptions, refuse};
use crate::sweep::{MemoryTables, Results};
use labelled::Groups;

const MAX_BEST: usize = 10_000;

/// Works out what each parameter of a sweep does, how sure that is, and which combinations are best.
///
/// Combinations share their seeds, so it is the seeds that count as independent, and not the runs. Memory follows the
/// combinations, and not the runs.
///
/// ```
/// use cellsweep::{Effects, Preset, RunOptions, Sweep};
///
/// # let scratch = tempfile::tempdir()?;
/// let sweep = Sweep::new(40).preset(Preset::Stocked).size([4]).ticks([50]).start_stock([0, 10]).glow_ttl([2, 5]);
/// let saved = sweep.save(scratch.path(), &RunOptions::new())?;
///
/// let effects = Effects::new().of("strained_cells/cells:min").run(saved.folder())?;
/// assert_eq!(effects.best[0].parameters["start_stock"], 10);
/// assert_eq!((effects.parameters[1].name, effects.parameters[1].share), ("glow_ttl", Some(0.0)));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Effects {
    of: Option<String>,
    conditions: Vec<String>,
    score: Score,
    best_count: usize,
    mark: Option<f64>,
    labels: Option<Vec<Json>>,
}

impl Default for Effects {
    fn default() -> Self {
        Self { of: None, conditions: Vec::new(), score: Score::default(), best_count: 5, mark: None, labels: None }
    }
}

impl Effects {
    /// The effects on `won` for levels, and else on `stable`, with the five best combinations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the effects on a column of `runs`, `measures` or `boards`, or on a formula over those. The highest means come first, unless
    /// it is a column that is better low; `:min` or `:max` after it decides. A tick that never came counts as late.
    pub fn of(self, formula: impl Into<String>) -> Self {
        Self { of: Some(formula.into()), ..self }
    }

    /// Takes only the runs for which this holds too, as a [ranking](crate::Ranking::filter) does. After a sweep that kept only
    /// some runs, most columns are known for just those, and take a condition that says so.
    pub fn filter(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// Lets the terms of this score count as columns. Unless told otherwise, it takes the effects on `final`.
    pub fn score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// Lists so many of the best combinations, from 1 to 10,000.
    pub fn best(self, count: usize) -> Self {
        Self { best_count: count, ..self }
    }

    /// Also finds where the mean passes this mark, along each numeric parameter. For a share, 0.5 is half.
    pub fn crossing(self, mark: f64) -> Self {
        Self { mark: Some(mark), ..self }
    }

    /// Compares the runs of a [list](crate::RunList) by a label for each, in the list's order: text, a number, or true or false.
    /// The labels count as one parameter, called `label`.
    ///
    /// ```
    /// use cellsweep::{Effects, Input, Preset, RunList, RunOptions};
    ///
    /// let presets = [Preset::Dense, Preset::Stocked].repeat(10);
    /// let boards = presets.iter().zip(1..).map(|(&preset, seed)| Input::Seed(preset.into(), seed));
    /// let tables = RunList::new(boards).tabulate(&RunOptions::new())?;
    /// let effects = Effects::new().labels(presets.iter().map(|preset| preset.name()));
    /// assert_eq!(effects.run_in_memory(&tables, &RunOptions::new())?.best[0].parameters["label"], "stocked");
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    pub fn labels(self, labels: impl IntoIterator<Item = impl Into<Json>>) -> Self {
        Self { labels: Some(labels.into_iter().map(Into::into).collect()), ..self }
    }

    /// Reads the folder, and works it all out.
    ///
    /// # Errors
    /// If the formula or a condition is wrong, the kept rows cannot tell, the runs are neither a sweep's nor labelled, the folder is
    /// damaged, or the work is stopped.
    pub fn run(&self, folder: &Folder) -> Result<EffectsOutcome> {
        // A slip of the pen is refused before a large folder is checked.
        self.order(usual_outcomes(false)[0])?;
        read_conditions(&self.conditions, &self.score)?;
        self.outcome(&Results::in_folder(folder)?)
    }

    /// The same for tables in memory.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn run_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<EffectsOutcome> {
        self.outcome(&Results::in_memory(tables, options))
    }

    fn outcome(&self, results: &Results<'_>) -> Result<EffectsOutcome> {
        let folder = results.folder().map(Folder::path);
        let numbering = match (results.numbering()?, &self.labels, folder) {
            (Some(numbering), None, _) => numbering,
            (None, Some(labels), _) => return self.by_label(results, labels),
            (Some(_), Some(_), _) => refuse!("the runs of a sweep go by its parameters, and take no labels"),
            (None, None, Some(path)) => {
                refuse!(Remedy::GiveLabels => "{} was not written by a sweep, so it has no swept parameters", shown_path(path))
            }
            (None, None, None) => {
                refuse!(Remedy::GiveLabels => "these results are not those of a sweep, so they have no swept parameters")
            }
        };
        let order = self.order(usual_outcomes(numbering.plan.has_win_check())[0])?;
        let selection = Selection::new(&numbering, &self.conditions, self.filters(results.options())?)?;
        let selection = selection.for_formula(&numbering, &order.formula)?;
        let analysis = Analysis::read(results, &numbering, &selection, &order)?;
        let mut outcome = analysis.outcome(self.best_count);
        outcome.crossings = self.mark.map(|mark| analysis.crossings(&outcome, mark, folder)).transpose()?;
        outcome.why_seeds_differ = analysis.seed_differences(&outcome, folder)?;
        Ok(outcome)
    }

    fn by_label(&self, results: &Results<'_>, labels: &[Json]) -> Result<EffectsOutcome> {
        if self.mark.is_some() {
            refuse!("a crossing takes the seeds of a sweep, which labelled runs lack");
        }
        let groups = Groups::new(labels, results.manifest().runs)?;
        let levels = LevelRows::of(results)?;
        let order = self.order(usual_outcomes(levels.is_some())[0])?;
        let outcome = groups.outcome(results, &order, self.filters(results.options())?, levels, self.best_count)?;
        Ok(EffectsOutcome { condition: (!self.conditions.is_empty()).then(|| self.conditions.join(", ")), ..outcome })
    }

    fn filters(&self, options: &RunOptions) -> Result<Vec<Formula>> {
        let filters = read_conditions(&self.conditions, &self.score)?;
        for warning in filters.iter().filter_map(|filter| filter.warning.as_ref()) {
            options.warn(warning);
        }
        Ok(filters)
    }

    /// Checks the options, and reads the formula. Without one or a score, that is the `usual` one.
    fn order(&self, usual: &str) -> Result<Order> {
        if !(1..=MAX_BEST).contains(&self.best_count) {
            refuse!(
                "the number of best combinations is {}; expected 1 to {}",
                grouped(self.best_count as u64),
                grouped(MAX_BEST as u64)
            );
        }
        let usual = if self.score.final_term().is_some() { FINAL } else { usual };
        Order::parse(self.of.as_deref().unwrap_or(usual), false, &self.score)
    }
}
