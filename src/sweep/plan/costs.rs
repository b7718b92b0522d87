//! Warnings that a sweep will be slower or larger than its caller may expect.

use super::Numbering;
use crate::sim::engine::{NOT_COMPACT, RunOutputs, check_lanes};
use crate::store::folder::Runs;
use crate::store::tables::Table;
use crate::support::text::{counted, shown_bytes};
use crate::support::{Engine, Remedy, Result, RunOptions, check_rows_fit};

/// A table with more rows than this gets a warning.
const VERY_MANY_ROWS: u128 = 10_000_000;
/// The bytes for a row in `cells` and in `ticks`, as measured on `dense`.
const CELL_ROW_BYTES: u128 = 16;
const TICK_ROW_BYTES: u128 = 8;
/// Tables in memory get a warning above so many bytes. Nearly all their values are 64-bit numbers.
const VERY_MUCH_MEMORY: u128 = 4_000_000_000;
const VALUE_BYTES: u128 = 8;

/// Warns if some of `runs` cannot have the engine that was asked for, or if they make a very large table.
pub(crate) fn warn_of_costs(numbering: &Numbering, runs: &[Runs], options: &RunOptions) {
    warn_of_lanes(numbering, runs, options);
    for (table, bytes) in [(Table::Cells, CELL_ROW_BYTES), (Table::Ticks, TICK_ROW_BYTES)] {
        let rows = max_rows(numbering, table, runs);
        if rows > VERY_MANY_ROWS {
            let keeps_all = numbering.plan.keep.keeps_all();
            let up_to = if keeps_all { "" } else { "up to " };
            let size = format!("{up_to}{}, roughly {}", counted(rows, "row"), shown_bytes(rows * bytes));
            let message = format!("the {} table will be very large: {size}", table.name());
            options.advise(message, keeps_all.then_some(Remedy::KeepStable));
        }
    }
}

/// Gives the warnings for a sweep that holds all its rows in memory, and refuses one that cannot.
pub(crate) fn check_costs_in_memory(numbering: &Numbering, runs: &[Runs], options: &RunOptions) -> Result<()> {
    warn_of_lanes(numbering, runs, options);
    check_memory(numbering, runs, options)
}

/// Just as much of that as is about memory. Nobody knows beforehand how many rows `keep` leaves.
pub(crate) fn check_memory(numbering: &Numbering, runs: &[Runs], options: &RunOptions) -> Result<()> {
    let bytes_of = |table: Table| max_rows(numbering, table, runs) * table.defs().len() as u128 * VALUE_BYTES;
    let bytes: u128 = numbering.manifest.tables().map(bytes_of).sum();
    if numbering.plan.keep.keeps_all() {
        check_rows_fit(bytes)?;
    }
    if bytes > VERY_MUCH_MEMORY && numbering.plan.keep.keeps_all() {
        let message = format!("the rows will take roughly {} of memory", shown_bytes(bytes));
        options.advise(message, Some(Remedy::UseFolder));
    }
    Ok(())
}

fn warn_of_lanes(numbering: &Numbering, runs: &[Runs], options: &RunOptions) {
    if options.engine_choice().engine != Engine::Lanes {
        return;
    }
    let mut stretches = runs.iter().flat_map(|runs| numbering.stretches(runs.clone()));
    let unfit = stretches.find_map(|stretch| match numbering.level(stretch.combination) {
        Some(level) => level.scenario.cell_template().is_none().then(|| NOT_COMPACT.to_owned()),
        None if !numbering.parameters(stretch.combination).is_compact() => Some(NOT_COMPACT.to_owned()),
        None => check_lanes(&numbering.parameters(stretch.combination).job(RunOutputs::TALLY)).err(),
    });
    if let Some(reason) = unfit {
        options.warn(format_args!("lanes cannot hold a board where {reason}; scalar runs those"));
    }
}

/// The rows that a table gets for `runs` if all are kept; 0 if the sweep does not have it.
fn max_rows(numbering: &Numbering, table: Table, runs: &[Runs]) -> u128 {
    if !numbering.manifest.has(table) {
        return 0;
    }
    runs.iter().map(|runs| numbering.max_rows(table, runs)).sum()
}
