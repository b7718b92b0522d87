//! Reads a formula's value for each run of a sweep, and also for the runs without a row where that can be known.

use std::ops::{Range, RangeInclusive};

use crate::error::{Result, refuse};
use crate::folder::{Runs, common};
use crate::query::{Field, Formula, SweepRows};
use crate::sweep::{Keep, Numbering, Stretch};
use crate::tables::{ColumnType, Table};
use crate::text::quoted;

/// Beyond these, the fourth powers that an interval takes would not fit a double.
const SIZES: RangeInclusive<f64> = 1e-50..=1e50;

/// Where the values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// The rows. A run without one has no value.
    Rows,
    /// The rows, and it is false for a run without one, as every run is kept for which it is true.
    RowsElseFalse,
    /// This column of `census`. It counts each combination's runs, but does not say which seeds they have.
    Census(&'static str),
}

/// What each of some consecutive seeds of a combination adds to the number of values, and to their sum.
pub(super) struct Addition {
    pub combination: usize,
    /// They count from the plan's first.
    pub seeds: Range<u64>,
    pub count: f64,
    pub sum: f64,
}

pub(super) struct Values<'a> {
    results: &'a dyn SweepRows,
    numbering: &'a Numbering,
    formula: &'a Formula,
    pub source: Source,
    /// Whether it is true of just the kept runs, so that no column has to be read.
    is_kept: bool,
    /// The runs that have been made, with all tables that the formula needs; and by combination, how many those are.
    made: Vec<Runs>,
    pub made_counts: Vec<u64>,
}

impl<'a> Values<'a> {
    pub(super) fn new(results: &'a dyn SweepRows, numbering: &'a Numbering, formula: &'a Formula) -> Self {
        let keep = numbering.plan.keep;
        let condition = if formula.is_won() { Some(Keep::WON) } else { formula.column().and_then(keep_of) };
        let source = match condition {
            _ if keep.keeps_all() => Source::Rows,
            Some(condition) if condition.and(keep) == condition => Source::RowsElseFalse,
            Some(Keep::STABLE) => Source::Census("stable_runs"),
            Some(Keep::WON) => Source::Census("won_runs"),
            _ => Source::Rows,
        };
        let is_kept = condition == Some(keep);

        let mut made = results.runs_with(Table::Runs);
        if !is_kept && formula.fields.iter().any(|field| field.table == Table::Measures) {
            let measured = results.runs_with(Table::Measures);
            made = made.iter().flat_map(|runs| measured.iter().map(|other| common(runs, other))).collect();
        }
        let mut made_counts = vec![0; numbering.combinations() as usize];
        for Stretch { combination, runs, .. } in made.iter().flat_map(|runs| numbering.stretches(runs.clone())) {
            made_counts[combination as usize] += runs.end - runs.start;
        }
        Self { results, numbering, formula, source, is_kept, made, made_counts }
    }

    /// How many each combination has in the plan.
    pub(super) fn seeds(&self) -> u64 {
        self.numbering.plan.count
    }

    /// Whether the values are true or false, so that their mean is a share.
    pub(super) fn are_switches(&self) -> bool {
        self.formula.kind() == ColumnType::Switch
    }

    /// Hands over all values, and returns a number that has been taken from each. That is the first value unless they are
    /// switches, so that sums of squares keep their precision.
    pub(super) fn read(&self, mut add: impl FnMut(Addition)) -> Result<f64> {
        let shares = match self.source {
            Source::Census(column) => Some(self.census_shares(column)?),
            _ => None,
        };
        if self.source != Source::Rows {
            for stretch in self.made.iter().flat_map(|runs| self.numbering.stretches(runs.clone())) {
                let combination = stretch.combination as usize;
                let sum = shares.as_ref().map_or(0.0, |shares| shares[combination]);
                add(Addition { combination, seeds: self.seeds_of(&stretch, stretch.runs.clone()), count: 1.0, sum });
            }
        }
        if shares.is_some() { Ok(0.0) } else { self.read_rows(add) }
    }

    fn read_rows(&self, mut add: impl FnMut(Addition)) -> Result<f64> {
        let count = if self.source == Source::Rows { 1.0 } else { 0.0 };
        let mut origin = self.are_switches().then_some(0.0);
        let mut stretch = self.numbering.stretch_from(0);
        let mut largest: f64 = 0.0;
        self.results.for_each_value(Some(self.formula).filter(|_| !self.is_kept), &mut |run_id, value| {
            largest = largest.max(value.abs());
            if !stretch.runs.contains(&run_id) {
                stretch = self.numbering.stretch_from(run_id);
            }
            let seeds = self.seeds_of(&stretch, run_id..run_id + 1);
            let sum = value - *origin.get_or_insert(value);
            add(Addition { combination: stretch.combination as usize, seeds, count, sum });
        })?;
        if largest > 0.0 && !SIZES.contains(&largest) {
            let of = quoted(&self.formula.key());
            refuse!(
                "the largest value of {of} is about {largest:.0e}, and must be from 1e-50 to 1e50; scale it, or take its ln"
            );
        }
        Ok(origin.unwrap_or(0.0))
    }

    fn seeds_of(&self, stretch: &Stretch, runs: Runs) -> Range<u64> {
        let first = stretch.seed_of(runs.start).abs_diff(self.numbering.plan.seed);
        first..first + (runs.end - runs.start)
    }

    /// By combination, the share of its runs that a column counts.
    fn census_shares(&self, column: &str) -> Result<Vec<f64>> {
        let mut counts = vec![0; self.made_counts.len()];
        self.results.for_each_count(column, &mut |combination, runs| {
            counts.get_mut(combination).into_iter().for_each(|count| *count += runs);
        })?;
        Ok(counts.iter().zip(&self.made_counts).map(|(&count, &made)| count as f64 / made as f64).collect())
    }
}

/// What would keep just the runs in which this column is true.
fn keep_of(field: Field) -> Option<Keep> {
    Keep::named(field.heading.name).ok()
}
