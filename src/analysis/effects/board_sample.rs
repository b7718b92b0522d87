//! Runs with the features of their boards, each marked as high or low for its combination.

use super::values::Values;
use crate::analysis::scan;
use crate::formula::Field;
use crate::store::tables::{Table, TableSource};
use crate::support::Result;
use crate::sweep::plan::Numbering;

/// The columns of `boards`, but for `run_id`.
pub(super) const FEATURES: usize = 7;
/// About so many runs stand for all, which bounds the memory.
const MAX_RUNS: u64 = 1 << 18;
/// Rather than fewer seeds than this, it takes fewer combinations.
const MIN_SEEDS: u64 = 256;

pub(super) struct BoardRun {
    combination: u32,
    /// It counts from the plan's first.
    pub seed: usize,
    value: f64,
    pub is_high: bool,
    pub features: [f64; FEATURES],
}

pub(super) struct BoardSample {
    /// By combination.
    runs: Vec<BoardRun>,
    /// All runs have one of the first so many.
    pub seeds: usize,
}

pub(super) fn feature_fields() -> Vec<Field> {
    Table::Boards.defs().into_iter().skip(1).map(|def| Field { table: Table::Boards, def }).collect()
}

impl BoardSample {
    /// Takes runs that have a row in `runs` and in `boards`, and a value.
    pub(super) fn read(results: &dyn TableSource, numbering: &Numbering, values: &Values<'_>) -> Result<Self> {
        let combinations = values.selection.count as u64;
        let seeds = (MAX_RUNS / combinations).max(MIN_SEEDS).min(numbering.plan.count);
        // Steps of the golden ratio spread those that are taken evenly, whatever the lengths of the plan's lists are.
        let share = MAX_RUNS as f64 / (combinations * seeds) as f64;
        let is_taken = |combination: u32| (f64::from(combination) * std::f64::consts::GOLDEN_RATIO).fract() < share;

        let fields = [feature_fields(), values.formula.fields.clone()].concat();
        let mut runs = Vec::new();
        scan(results, &fields, &values.selection.row_filters, &mut |row| {
            let stretch = numbering.stretch_from(row.run_id);
            let (combination, seed) = (stretch.combination, stretch.seed_of(row.run_id).abs_diff(numbering.plan.seed));
            if seed < seeds
                && values.selection.has(combination as usize)
                && is_taken(combination)
                && row.get(0).as_f64().is_some()
                && let Some(value) = values.formula.value(|field| row.get(FEATURES + field)).as_f64()
            {
                let features = std::array::from_fn(|feature| row.get(feature).as_f64().unwrap_or(0.0));
                runs.push(BoardRun { combination, seed: seed as usize, value, is_high: false, features });
            }
            Ok(())
        })?;
        runs.sort_by(|a, b| a.combination.cmp(&b.combination).then(a.value.total_cmp(&b.value)));
        for runs in runs.chunk_by_mut(|a, b| a.combination == b.combination) {
            mark_upper_half(runs);
        }
        Ok(Self { runs, seeds: seeds as usize })
    }

    pub(super) fn len(&self) -> usize {
        self.runs.len()
    }

    /// The runs of each combination that has high and low ones.
    pub(super) fn combinations(&self) -> impl Iterator<Item = &[BoardRun]> {
        self.runs.chunk_by(|a, b| a.combination == b.combination).filter(|runs| runs[runs.len() - 1].is_high)
    }
}

/// Splits runs that are sorted by value as evenly as can be, without parting equal ones. So those that are true are the high ones.
fn mark_upper_half(runs: &mut [BoardRun]) {
    let steps = (1..runs.len()).filter(|&at| runs[at - 1].value < runs[at].value);
    if let Some(first_high) = steps.min_by_key(|&at| (2 * at).abs_diff(runs.len())) {
        for run in &mut runs[first_high..] {
            run.is_high = true;
        }
    }
}
