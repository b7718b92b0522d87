//! Reads a formula's value for each run of a sweep, and also for the runs without a row where that can be known.

use std::ops::{Range, RangeInclusive};

use super::Selection;
use crate::analysis::scan;
use crate::formula::{Formula, Never};
use crate::store::folder::{Runs, common};
use crate::store::tables::{ColumnType, Table, TableSource};
use crate::support::text::{printable, quoted};
use crate::support::{Remedy, Result, refuse};
use crate::sweep::plan::{Keep, Numbering, Stretch};

/// Beyond these, the fourth powers that an interval takes would not fit a double.
const SIZES: RangeInclusive<f64> = 1e-50..=1e50;

/// Where the values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueSource {
    /// The rows, which every run that is asked about has.
    Rows,
    /// The rows, and it is false for a run without one, as every run is kept for which it is true.
    RowsElseFalse,
    /// The rows, and a run without one was never won, as every run is kept that is.
    RowsElseNever,
    /// This column of `census`. It counts each combination's runs, but does not say which seeds they have.
    Census(&'static str),
}

/// What each of some consecutive seeds of a combination adds to the number of values, to their sum, and to their squares.
pub(super) struct Addition {
    pub combination: usize,
    /// They count from the plan's first.
    pub seeds: Range<u64>,
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

/// What else a reading of the values has found.
#[derive(Clone, Copy)]
pub(super) struct ValuesRead {
    /// A number that has been taken from each value, so that sums of squares keep their precision.
    pub origin: f64,
    /// The runs that are asked about, and have no value.
    pub nulls: u64,
}

pub(super) struct Values<'a> {
    pub results: &'a dyn TableSource,
    numbering: &'a Numbering,
    pub selection: &'a Selection,
    /// With a tick for never.
    pub formula: Formula,
    never: Never,
    pub source: ValueSource,
    /// Whether it is true of just the kept runs, so that no column has to be read.
    is_kept: bool,
    /// The runs that have been made, with all tables that are needed; and by selected combination, how many those are.
    made: Vec<Runs>,
    pub made_counts: Vec<u64>,
}

impl<'a> Values<'a> {
    /// Refuses what the rows that were kept cannot tell.
    pub(super) fn new(
        results: &'a dyn TableSource,
        numbering: &'a Numbering,
        selection: &'a Selection,
        written: &Formula,
        never: Never,
    ) -> Result<Self> {
        let formula = written.with_never(never)?;
        if formula.counts_as_late("won_tick") && !numbering.plan.has_win_check() {
            refuse!("no run of this sweep has a win condition, so won_tick is null in every row");
        }
        let mut values = Self {
            results,
            numbering,
            selection,
            formula,
            never,
            source: ValueSource::Rows,
            is_kept: false,
            made: Vec::new(),
            made_counts: Vec::new(),
        };
        values.find_made(&[]);
        if !values.has_a_row_for_each_run()? {
            values.choose_source(written)?;
        }
        let filtered = selection.row_filters.iter().flat_map(|filter| &filter.fields);
        let mut tables = Table::BESIDE_RUNS.to_vec();
        tables.retain(|&table| values.formula.fields.iter().chain(filtered.clone()).any(|field| field.table == table));
        if !values.is_kept && !tables.is_empty() {
            values.find_made(&tables);
        }
        Ok(values)
    }

    /// Takes the runs that have been made for `runs` and for these tables.
    fn find_made(&mut self, tables: &[Table]) {
        self.made = self.results.runs_with(Table::Runs);
        for &table in tables {
            let others = self.results.runs_with(table);
            self.made = self.made.iter().flat_map(|runs| others.iter().map(|other| common(runs, other))).collect();
        }
        let mut counts = vec![0; self.numbering.combinations() as usize];
        for Stretch { combination, runs, .. } in self.made_stretches() {
            counts[combination as usize] += runs.end - runs.start;
        }
        self.made_counts = counts;
    }

    fn made_stretches(&self) -> impl Iterator<Item = Stretch> {
        let stretches = self.made.iter().flat_map(|runs| self.numbering.stretches(runs.clone()));
        stretches.filter(|stretch| self.selection.has(stretch.combination as usize))
    }

    /// Whether `keep` has dropped none of the runs that are asked about.
    fn has_a_row_for_each_run(&self) -> Result<bool> {
        if self.numbering.plan.keep.covers(self.selection.implied_keep, &self.selection.row_filters) {
            return Ok(true);
        }
        Ok(self.census_counts("kept")?.iter().zip(&self.made_counts).all(|(&kept, &made)| kept as u64 >= made))
    }

    /// For a sweep in which some of the runs that are asked about have no row.
    fn choose_source(&mut self, written: &Formula) -> Result<()> {
        let keep = &self.numbering.plan.keep;
        let covers_it = keep.covers(Keep::implied_by(&self.formula), std::slice::from_ref(&self.formula));
        let column = written.column().map(|field| field.def.name);
        self.source = match column {
            _ if !self.selection.has_whole_combinations() => return self.refuse_the_dropped(),
            _ if self.are_switches() && covers_it => ValueSource::RowsElseFalse,
            Some("won_tick") if *keep == Keep::WON.into() => ValueSource::RowsElseNever,
            Some("stable") => ValueSource::Census("stable_runs"),
            Some("low_strain") => ValueSource::Census("passed_low_strain"),
            _ if written.is_won() => ValueSource::Census("won_runs"),
            // Reading then says that a table is missing, which no condition would mend.
            _ if written.fields.iter().any(|field| !self.numbering.manifest.has(field.table)) => ValueSource::Rows,
            _ => return self.refuse_the_dropped(),
        };
        self.is_kept = self.source == ValueSource::RowsElseFalse
            && (written.is_won() || column.is_some())
            && *keep == Keep::implied_by(written).into();
        Ok(())
    }

    fn refuse_the_dropped(&self) -> Result<()> {
        let keep = &self.numbering.plan.keep;
        let names = keep.texts();
        let which = if keep.conditions.is_empty() { "that are" } else { "that meet" };
        refuse!(
            Remedy::AskAboutKept(names.join(",")) =>
            "only the runs {which} {} were kept, and they cannot tell what {} is in the others",
            printable(&names.join(" and ")),
            printable(&self.formula.key())
        )
    }

    /// How many each combination has in the plan.
    pub(super) fn seeds(&self) -> u64 {
        self.numbering.plan.count
    }

    /// Whether the values are true or false, so that their mean is a share.
    pub(super) fn are_switches(&self) -> bool {
        self.formula.kind() == ColumnType::Bool
    }

    /// Hands over all values.
    pub(super) fn read(&self, mut add: impl FnMut(Addition)) -> Result<ValuesRead> {
        let counts = match self.source {
            ValueSource::Rows => return self.read_rows(add),
            ValueSource::Census(column) => Some(self.census_counts(column)?),
            ValueSource::RowsElseFalse | ValueSource::RowsElseNever => None,
        };
        for stretch in self.made_stretches() {
            let combination = stretch.combination as usize;
            let (sum, squares) = match &counts {
                // The square of true or false is itself, which holds too where only their sum is known.
                Some(counts) => [counts[combination] as f64 / self.made_counts[combination] as f64; 2].into(),
                None => (self.without_a_row(&stretch), self.without_a_row(&stretch).powi(2)),
            };
            add(Addition {
                combination,
                seeds: self.seeds_of(&stretch, stretch.runs.clone()),
                count: 1.0,
                sum,
                squares,
            });
        }
        if counts.is_some() { Ok(ValuesRead { origin: 0.0, nulls: 0 }) } else { self.read_rows(add) }
    }

    /// The value that has been added for each run of a stretch before its rows are read.
    fn without_a_row(&self, stretch: &Stretch) -> f64 {
        match (self.source, self.never) {
            (ValueSource::RowsElseNever, Never::AfterItsLast) => {
                f64::from(self.numbering.parameters(stretch.combination).ticks) + 1.0
            }
            (ValueSource::RowsElseNever, Never::After(last)) => (last + 1) as f64,
            _ => 0.0,
        }
    }

    fn read_rows(&self, mut add: impl FnMut(Addition)) -> Result<ValuesRead> {
        let has_all_rows = self.source == ValueSource::Rows;
        let mut origin = (self.are_switches() || !has_all_rows).then_some(0.0);
        let mut stretch = self.numbering.stretch_from(0);
        let mut added_before = self.without_a_row(&stretch);
        let mut largest: f64 = 0.0;
        let [mut rows, mut nulls] = [0, 0];
        let formula = (!self.is_kept).then_some(&self.formula);
        let fields = formula.map_or(&[][..], |formula| &formula.fields);
        scan(self.results, fields, &self.selection.row_filters, &mut |row| {
            let run_id = row.run_id;
            if !stretch.runs.contains(&run_id) {
                stretch = self.numbering.stretch_from(run_id);
                added_before = self.without_a_row(&stretch);
            }
            let combination = stretch.combination as usize;
            if self.made_counts[combination] == 0 {
                return Ok(());
            }
            rows += 1;
            let value = formula.map_or(Some(1.0), |formula| formula.value(|field| row.get(field)).as_f64());
            let Some(value) = value else {
                nulls += 1;
                return Ok(());
            };
            largest = largest.max(value.abs());
            let value = value - *origin.get_or_insert(value);
            add(Addition {
                combination,
                seeds: self.seeds_of(&stretch, run_id..run_id + 1),
                count: has_all_rows.into(),
                sum: value - added_before,
                squares: value * value - added_before * added_before,
            });
            Ok(())
        })?;
        if has_all_rows && nulls > 0 && nulls == rows {
            return Err(self.formula.null_everywhere());
        }
        if largest > 0.0 && !SIZES.contains(&largest) {
            let of = quoted(&self.formula.key());
            refuse!(
                "the largest value of {of} is about {largest:.0e}, and must be from 1e-50 to 1e50; scale it, or take its ln"
            );
        }
        Ok(ValuesRead { origin: origin.unwrap_or(0.0), nulls: if has_all_rows { nulls } else { 0 } })
    }

    fn seeds_of(&self, stretch: &Stretch, runs: Runs) -> Range<u64> {
        let first = stretch.seed_of(runs.start).abs_diff(self.numbering.plan.seed);
        first..first + (runs.end - runs.start)
    }

    /// By combination, how many of its runs a column counts.
    fn census_counts(&self, column: &str) -> Result<Vec<i64>> {
        let mut counts = vec![0; self.made_counts.len()];
        let mut rows = self.results.cursor(Table::Census, Table::Census.defs_named(&["combination", column]))?;
        while !rows.is_at_end() {
            let [combination, runs] = [0, 1].map(|column| rows.get(column).as_i64().unwrap_or(0));
            if let Some(count) = counts.get_mut(combination as usize) {
                *count += runs;
            }
            rows.advance()?;
        }
        Ok(counts)
    }
}
