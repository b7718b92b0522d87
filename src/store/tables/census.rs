//! The `census` table, which counts every run, kept or not.

use std::sync::Arc;

use arrow_array::RecordBatch;

use super::Record;
use super::column::{Column, Row, name_of, parameters_of, row_with_columns};
use crate::sim::parameters::Parameters;
use crate::sim::{Flag, Summary, before_last_window};

/// In the order of [`Census::counts`].
#[rustfmt::skip]
const COUNTS: [(&str, &str); 13] = [
    ("evaluated", "Runs made"),
    ("kept", "Runs with a row in `runs`"),
    ("ended_early", "Runs that `keep` ended for their strain, which all fail `low_strain`; the columns below leave them out"),
    ("stable_runs", "Runs that were stable"),
    ("passed_has_swaps", "Runs with that flag"),
    ("passed_has_reactions", "Runs with that flag"),
    ("passed_not_collapsed", "Runs with that flag"),
    ("passed_broad", "Runs with that flag"),
    ("passed_low_strain", "Runs with that flag"),
    ("passed_first_two", "Runs with the first two of those flags"),
    ("passed_first_three", "Runs with the first three"),
    ("passed_first_four", "Runs with the first four"),
    ("won_runs", "Runs that were won"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub evaluated: u64,
    pub kept: u64,
    pub ended_early: u64,
    pub stable: u64,
    /// By flag.
    pub passed: [u64; 5],
    passed_first: [u64; 3],
    pub won: u64,
    pub best_score: Option<i64>,
    lost_late: u64,
    /// Whether some of its runs were counted before `lost_late` was.
    is_older: bool,
}

fn is_in_last_window(tick: Option<i64>, ticks: i64) -> bool {
    tick.is_some_and(|tick| tick > before_last_window(ticks as u32).into())
}

impl Census {
    pub(crate) const COUNTED_COLUMNS: [&str; 4] = ["total_score", "won_tick", "ticks", "low_strain_lost_tick"];

    fn counts(&mut self) -> impl Iterator<Item = &mut u64> {
        [&mut self.evaluated, &mut self.kept, &mut self.ended_early, &mut self.stable]
            .into_iter()
            .chain(&mut self.passed)
            .chain(&mut self.passed_first)
            .chain([&mut self.won])
    }

    /// Counts a run of so many ticks.
    pub(crate) fn count(&mut self, summary: &Summary, ticks: u32, is_kept: bool) {
        self.won += u64::from(summary.won_tick.is_some());
        self.lost_late += u64::from(is_in_last_window(summary.low_strain_lost_tick, ticks.into()));
        self.count_flags(Flag::ALL.map(|flag| summary.has(flag)), summary.total_score, is_kept);
    }

    /// Counts a run that was ended early, and that lost `low_strain` in its last window or before.
    pub(crate) fn count_ended(&mut self, is_lost_late: bool) {
        self.evaluated += 1;
        self.ended_early += 1;
        self.lost_late += u64::from(is_lost_late);
    }

    /// Counts a run from its row. `get` gives its value in one of the [`Self::COUNTED_COLUMNS`] or in a flag's.
    pub(crate) fn count_row(&mut self, get: impl Fn(&str) -> Option<i64>) {
        let flags = Flag::ALL.map(|flag| get(flag.name()) == Some(1));
        let lost_tick = get("low_strain_lost_tick");
        self.won += u64::from(get("won_tick").is_some());
        self.lost_late += u64::from(is_in_last_window(lost_tick, get("ticks").unwrap_or(0)));
        self.is_older |= lost_tick.is_none() && !flags[Flag::LowStrain as usize];
        self.count_flags(flags, get("total_score").unwrap_or(0), true);
    }

    /// The runs that lost `low_strain` in their last window; `None` if some were counted before that was.
    pub(crate) fn lost_low_strain_late(&self) -> Option<u64> {
        (!self.is_older).then_some(self.lost_late)
    }

    fn count_flags(&mut self, flags: [bool; 5], score: i64, is_kept: bool) {
        self.evaluated += 1;
        self.kept += u64::from(is_kept);
        let leading = flags.iter().take_while(|&&holds| holds).count();
        for (count, holds) in self.passed.iter_mut().zip(flags) {
            *count += u64::from(holds);
        }
        for (count, first) in self.passed_first.iter_mut().zip(2..) {
            *count += u64::from(leading >= first);
        }
        self.stable += u64::from(leading == flags.len());
        self.best_score = self.best_score.max(Some(score));
    }

    pub(crate) fn add(&mut self, mut other: Self) {
        self.best_score = self.best_score.max(other.best_score);
        self.lost_late += other.lost_late;
        self.is_older |= other.is_older;
        for (count, more) in self.counts().zip(other.counts()) {
            *count += *more;
        }
    }

    /// The sum of these rows.
    pub(crate) fn total(rows: &[CensusRow]) -> Self {
        let mut total = Self::default();
        for row in rows {
            total.add(row.census);
        }
        total
    }

    /// The share of the runs that are won; 0 if there are none.
    pub(crate) fn share_won(&self) -> f64 {
        self.won as f64 / self.evaluated.max(1) as f64
    }

    /// The runs of which it is known whether they have the flag.
    pub(crate) fn judged_on(&self, flag: Flag) -> u64 {
        if flag == Flag::LowStrain { self.evaluated } else { self.evaluated - self.ended_early }
    }

    /// The runs that are known to lack the flag.
    pub(crate) fn failures(&self, flag: Flag) -> u64 {
        self.judged_on(flag) - self.passed[flag as usize]
    }

    /// The flag that most runs fail, and of equals the last. `None` if none fails any.
    pub(crate) fn most_failed(&self) -> Option<Flag> {
        Flag::ALL.into_iter().filter(|&flag| self.failures(flag) > 0).max_by_key(|&flag| self.failures(flag))
    }

    /// That flag, if no run is stable.
    pub(crate) fn culprit(&self) -> Option<Flag> {
        if self.stable > 0 { None } else { self.most_failed() }
    }

    /// The runs that were ended early, if others that fail `low_strain` were not.
    pub(crate) fn outside_the_funnel(&self) -> u64 {
        if self.ended_early < self.failures(Flag::LowStrain) { self.ended_early } else { 0 }
    }

    /// The runs left as each flag in turn is required. If just those that fail `low_strain` were ended early, that has to
    /// come first.
    pub(crate) fn funnel(&self) -> Vec<(Flag, u64)> {
        let mut steps: Vec<_> =
            Flag::ALL.into_iter().zip([self.passed[0]].into_iter().chain(self.passed_first)).collect();
        if self.ended_early > self.outside_the_funnel() {
            steps.insert(0, (Flag::LowStrain, self.passed[Flag::LowStrain as usize]));
        } else {
            steps.push((Flag::LowStrain, self.stable));
        }
        steps
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CensusRow {
    pub combination: u32,
    /// In a sweep of levels, the level's.
    pub name: Option<Arc<str>>,
    /// `None` for a list of files.
    pub parameters: Option<Parameters>,
    /// The first `run_id` counted.
    pub first_run_id: i64,
    pub census: Census,
}

impl CensusRow {
    /// Appends rows that follow on, so that each combination keeps one row.
    pub(crate) fn append(rows: &mut Vec<Self>, later: impl IntoIterator<Item = Self>) {
        for row in later {
            match rows.last_mut().filter(|last| last.combination == row.combination) {
                Some(last) => last.census.add(row.census),
                None => rows.push(row),
            }
        }
    }

    /// One row for each combination, in the order of their numbers. In an extended folder, its runs need not be consecutive.
    pub(crate) fn by_combination(mut rows: Vec<Self>) -> Vec<Self> {
        rows.sort_by_key(|row| row.combination);
        let mut summed = Vec::new();
        Self::append(&mut summed, rows);
        summed
    }

    pub(crate) fn to_batch(rows: &[Self]) -> RecordBatch {
        Self::batch(rows)
    }

    pub(crate) fn from_record(record: &Record) -> Self {
        let number = |name| record.get(name).and_then(|json| json.as_i64());
        let lost_late = number("lost_low_strain_late");
        let mut census = Census {
            best_score: number("best_total_score"),
            lost_late: lost_late.unwrap_or(0) as u64,
            is_older: lost_late.is_none(),
            ..Census::default()
        };
        for (count, (name, _)) in census.counts().zip(COUNTS) {
            *count = number(name).unwrap_or(0) as u64;
        }
        let combination = number("combination").unwrap_or(0) as u32;
        let first_run_id = number("first_run_id").unwrap_or(0);
        Self {
            combination,
            name: name_of(record).map(Arc::from),
            parameters: number("ticks").map(|_| parameters_of(record)),
            first_run_id,
            census,
        }
    }
}

row_with_columns!(CensusRow, columns);

fn columns() -> Vec<Column<CensusRow>> {
    let mut columns = vec![
        Column::new("combination", "Number of the combination of parameters, from 0", |row: &CensusRow| {
            row.combination
        }),
        Column::new("first_run_id", "The first of the consecutive runs that this row counts", |row: &CensusRow| {
            row.first_run_id
        }),
        Column::text("name", "The level's name, in a sweep of levels; else null", |row: &CensusRow| {
            row.name.as_deref()
        }),
    ];
    columns.extend(Column::parameters(|row: &CensusRow| row.parameters.as_ref()));
    columns.extend(COUNTS.iter().enumerate().map(|(at, (name, help))| {
        Column::new(name, help, move |row: &CensusRow| { row.census }.counts().nth(at).copied())
    }));
    columns.push(Column::new("best_total_score", "The highest `total_score`", |row: &CensusRow| row.census.best_score));
    let help = "Runs that lost `low_strain` in their last window, also those that were ended early";
    columns.push(Column::new("lost_low_strain_late", help, |row: &CensusRow| row.census.lost_low_strain_late()));
    columns
}
