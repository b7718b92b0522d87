//! `effects`: what each parameter of a sweep does, and how sure that is.
//!
//! 1. `Values` reads a formula's value for each run of a `Selection`, also for those without a row where `keep` or the census tells it.
//! 2. `Sums` adds them up by combination, and by seed within each `Pool`, such as all runs with one value of a parameter.
//! 3. `AdditiveFit` fits one term for each value to the combinations. That gives the shares of the variance, and the error of a sample.
//! 4. `Estimator` turns pools into [`Estimate`]s. `docs/effects.md` has the statistics.
//! 5. `crossings.rs` follows the means along each numeric parameter as a `Curve`, to where they pass a mark.
//! 6. `seeds.rs` reads a `BoardSample` from the `boards` table, and says why seeds differ.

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
mod matching;
mod notes;
mod outcome;
mod pools;
mod sampling;
mod seed_effect;
mod seed_sums;
mod seeds;
mod selection;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod variance;

use std::path::Path;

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

use crate::formula::{FINAL, Order, Score, read_conditions};
use crate::store::folder::{CheckedFolder, Folder, Purpose};
use crate::support::text::{grouped, shown_path};
use crate::support::{Result, RunOptions, refuse};
use crate::sweep::plan::Numbering;
use crate::sweep::{MemoryRows, MemoryTables};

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
}

impl Default for Effects {
    fn default() -> Self {
        Self { of: None, conditions: Vec::new(), score: Score::default(), best_count: 5, mark: None }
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

    /// Reads the folder, and works it all out.
    ///
    /// # Errors
    /// If the formula or a condition is wrong, the kept rows cannot tell, the folder is not a sweep's or is damaged, or the work is stopped.
    pub fn run(&self, folder: &Folder) -> Result<EffectsOutcome> {
        if folder.purpose() != Purpose::Sweep {
            refuse!("{} was not written by a sweep, so it has no swept parameters", shown_path(&folder.path));
        }
        let numbering = Numbering::stored(folder)?;
        let order = self.order(&numbering)?;
        let selection = self.selection(&numbering, &order, &folder.options)?;
        self.outcome_of(
            &Analysis::read(&CheckedFolder::new(folder)?, &numbering, &selection, &order)?,
            Some(&folder.path),
        )
    }

    /// Analyses the tables of a sweep that has no folder.
    ///
    /// # Errors
    /// If the formula or a condition is wrong, the kept rows cannot tell, the tables are not a sweep's, or the work is stopped.
    pub fn run_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<EffectsOutcome> {
        let Some(sweep) = tables.sweep() else {
            refuse!("these results are not those of a sweep, so they have no swept parameters")
        };
        let rows = MemoryRows { tables, options };
        let order = self.order(&sweep.numbering)?;
        let selection = self.selection(&sweep.numbering, &order, options)?;
        self.outcome_of(&Analysis::read(&rows, &sweep.numbering, &selection, &order)?, None)
    }

    fn outcome_of(&self, analysis: &Analysis<'_>, folder: Option<&Path>) -> Result<EffectsOutcome> {
        let mut outcome = analysis.outcome(self.best_count);
        outcome.crossings = self.mark.map(|mark| analysis.crossings(&outcome, mark, folder)).transpose()?;
        outcome.why_seeds_differ = analysis.seed_differences(&outcome, folder)?;
        Ok(outcome)
    }

    fn selection(&self, numbering: &Numbering, order: &Order, options: &RunOptions) -> Result<Selection> {
        let filters = read_conditions(&self.conditions, &self.score)?;
        for warning in filters.iter().filter_map(|filter| filter.warning.as_ref()) {
            options.warn(warning);
        }
        Selection::new(numbering, &self.conditions, filters)?.for_formula(numbering, &order.formula)
    }

    /// Checks the options, and reads the formula.
    fn order(&self, numbering: &Numbering) -> Result<Order> {
        if !(1..=MAX_BEST).contains(&self.best_count) {
            refuse!(
                "the number of best combinations is {}; expected 1 to {}",
                grouped(self.best_count as u64),
                grouped(MAX_BEST as u64)
            );
        }
        let usual = if self.score.final_term().is_some() { FINAL } else { usual_outcomes(numbering)[0] };
        Order::parse(self.of.as_deref().unwrap_or(usual), false, &self.score)
    }
}
