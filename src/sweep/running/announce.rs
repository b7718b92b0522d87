//! What a sweep tells its caller before it starts.

use super::Session;
use crate::sim::engine::{NOT_COMPACT, RunOutputs, check_lanes};
use crate::store::folder::{PartId, Runs, TableSet, run_count};
use crate::store::tables::Table;
use crate::support::text::{counted, shown_bytes};
use crate::support::{Engine, Progress, Remedy, Result, RunOptions, SweepStart, check_rows_fit};
use crate::sweep::plan::{Numbering, Stretch};

/// A table with more rows than this gets a warning.
const VERY_MANY_ROWS: u128 = 10_000_000;
/// The bytes for a row in `cells` and in `ticks`, as measured on `dense`.
const CELL_ROW_BYTES: u128 = 16;
const TICK_ROW_BYTES: u128 = 8;
/// Tables in memory get a warning above so many bytes. Nearly all their values are 64-bit numbers.
const VERY_MUCH_MEMORY: u128 = 4_000_000_000;
const VALUE_BYTES: u128 = 8;

impl Session<'_> {
    pub(crate) fn announce(&self) {
        let folder = &self.store.folder;
        let options = &folder.options;
        for fault in &self.store.contents.faults {
            options.warn(format_args!("{fault}, so its part is taken out, to be made again"));
        }
        let mut added_tables = Vec::new();
        for (set, _) in self.gaps().into_iter().filter(|(set, gaps)| *set != TableSet::Original && !gaps.is_empty()) {
            let tables = folder.manifest.tables_of(PartId { set, first_run: 0 });
            added_tables.extend(tables.filter(|&table| table != Table::Census).map(Table::name));
        }
        let left = self.left_to_do();
        let runs = run_count(&self.store.runs);
        options.report(Progress::SweepStarts(SweepStart {
            combinations: self.numbering.combinations().into(),
            seeds: self.numbering.plan.count,
            runs,
            runs_made: runs - left.to_make,
            runs_to_fill: left.to_fill,
            added_tables,
            is_extended: folder.manifest.segments.len() > 1,
            threads: options.thread_count(),
            engine: options.engine_choice().engine,
            simd: options.engine_choice().backend,
        }));
        self.numbering.warn_of_costs(&self.store.runs, options);
    }
}

impl Numbering {
    /// Warns if some of `runs` cannot have the engine that was asked for, or if they make a very large table.
    pub(crate) fn warn_of_costs(&self, runs: &[Runs], options: &RunOptions) {
        self.warn_of_lanes(runs, options);
        for (table, bytes) in [(Table::Cells, CELL_ROW_BYTES), (Table::Ticks, TICK_ROW_BYTES)] {
            let rows = self.max_rows(table, runs);
            if rows > VERY_MANY_ROWS {
                let keeps_all = self.plan.keep.keeps_all();
                let up_to = if keeps_all { "" } else { "up to " };
                let size = format!("{up_to}{}, roughly {}", counted(rows, "row"), shown_bytes(rows * bytes));
                let message = format!("the {} table will be very large: {size}", table.name());
                options.advise(message, keeps_all.then_some(Remedy::KeepStable));
            }
        }
    }

    /// Likewise for a sweep that holds all its rows in memory, and refuses one that cannot. Nobody knows beforehand how many rows `keep` leaves.
    pub(crate) fn check_costs_in_memory(&self, runs: &[Runs], options: &RunOptions) -> Result<()> {
        self.warn_of_lanes(runs, options);
        let bytes_of = |table: Table| self.max_rows(table, runs) * table.defs().len() as u128 * VALUE_BYTES;
        let bytes: u128 = self.manifest.tables().map(bytes_of).sum();
        if self.plan.keep.keeps_all() {
            check_rows_fit(bytes)?;
        }
        if bytes > VERY_MUCH_MEMORY && self.plan.keep.keeps_all() {
            let message = format!("the rows will take roughly {} of memory", shown_bytes(bytes));
            options.advise(message, Some(Remedy::UseFolder));
        }
        Ok(())
    }

    fn warn_of_lanes(&self, runs: &[Runs], options: &RunOptions) {
        if options.engine_choice().engine != Engine::Lanes {
            return;
        }
        let mut stretches = runs.iter().flat_map(|runs| self.stretches(runs.clone()));
        let unfit = stretches.find_map(|stretch| match self.level(stretch.combination) {
            Some(level) => level.scenario.cell_template().is_none().then(|| NOT_COMPACT.to_owned()),
            None => check_lanes(&self.parameters(stretch.combination).job(RunOutputs::TALLY)).err(),
        });
        if let Some(reason) = unfit {
            options.warn(format_args!("lanes cannot hold a board where {reason}; scalar runs those"));
        }
    }

    /// The rows that a table gets for `runs` if all are kept; 0 if the sweep does not have it.
    fn max_rows(&self, table: Table, runs: &[Runs]) -> u128 {
        let rows_of = |Stretch { combination, runs, .. }| {
            let count = u128::from(runs.end - runs.start);
            match table {
                Table::Runs | Table::Measures => count,
                Table::Cells => count * u128::from(self.parameters(combination).recipe.cells),
                Table::Ticks => count * u128::from(self.parameters(combination).ticks),
                Table::Census => 1,
            }
        };
        let runs = runs.iter().filter(|_| self.manifest.has(table));
        runs.flat_map(|runs| self.stretches(runs.clone())).map(rows_of).sum()
    }
}
