//! Where a stored row and a fresh one disagree.

use std::fmt;

use serde::Serialize;
use serde_json::Value as Json;

use super::{Record, Table};
use crate::support::text::shown_json;

/// A column in which a stored row differs from its run, made again. It displays as a line of printable text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The run.
    pub run_id: u64,
    /// The table.
    pub table: Table,
    /// The position among the run's rows in that table, from 0. Only `cells` and `ticks` have more than one.
    pub row: usize,
    /// The column's name.
    pub column: String,
    /// The value in the folder.
    pub stored: Json,
    /// The value that the run gives now.
    pub expected: Json,
}

impl Difference {
    /// Compares a stored row with the expected one, but for the values that the stored one is too old to have. A row
    /// that is not there is empty.
    pub(crate) fn between(table: Table, row: usize, stored: &Record, expected: &Record) -> Vec<Self> {
        let whole = if expected.is_empty() { stored } else { expected };
        let run_id = super::RunRow::id_of(whole);
        // A level only lacks its Flow, and a run that has lost `low_strain` its tick, if the file is older than that column.
        let is_too_old = |column: &str, value: &Json| match column {
            "best_flow" => value.is_null(),
            "low_strain_lost_tick" => value.is_null() && stored.get("low_strain") == Some(&false.into()),
            _ => false,
        };
        let differing = |column: &String| {
            let [stored, expected] = [stored, expected].map(|row| row.get(column).cloned().unwrap_or_default());
            (stored != expected && !is_too_old(column, &stored)).then(|| Self {
                run_id,
                table,
                row,
                column: column.clone(),
                stored,
                expected,
            })
        };
        whole.keys().filter_map(differing).collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run_id, table, row, column, .. } = self;
        write!(f, "run {run_id}")?;
        match table {
            Table::Cells => write!(f, ", cell {row}")?,
            Table::Ticks => write!(f, ", tick {}", row + 1)?,
            _ => {}
        }
        let [stored, expected] = [&self.stored, &self.expected].map(shown_json);
        write!(f, ": {}.{column} is {stored}, but should be {expected}", table.name())
    }
}
