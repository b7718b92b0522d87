//! What a sweep tells its caller before it starts.

use super::{Numbering, Session};
use crate::engine::{Engine, NOT_COMPACT, Wanted, check_lanes};
use crate::error::Remedy;
use crate::folder::{PartId, Runs, TableSet, run_count};
use crate::options::{Progress, RunOptions, SweepStart};
use crate::tables::Table;
use crate::text::{counted, shown_bytes};

/// A table with more rows than this gets a warning.
const VERY_MANY_ROWS: u128 = 10_000_000;
/// The bytes for a row in `cells` and in `ticks`, as measured on `dense`.
const CELL_ROW_BYTES: u128 = 16;
const TICK_ROW_BYTES: u128 = 8;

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
        let mut cells = 0;
        let mut ticks = 0;
        let mut unfit = None;
        for stretch in runs.iter().flat_map(|runs| self.stretches(runs.clone())) {
            let parameters = self.parameters(stretch.combination);
            let count = u128::from(stretch.runs.end - stretch.runs.start);
            cells += count * u128::from(parameters.recipe.cells);
            ticks += count * u128::from(parameters.ticks);
            unfit = unfit.or_else(|| match self.level(stretch.combination) {
                Some(level) => level.scenario.cell_template().is_none().then(|| NOT_COMPACT.to_owned()),
                None => check_lanes(&parameters.job(Wanted::TALLY)).err(),
            });
        }
        if let Some(reason) = unfit.filter(|_| options.engine_choice().engine == Engine::Lanes) {
            options.warn(format_args!("lanes cannot hold a board where {reason}; scalar runs those"));
        }
        for (table, rows, bytes) in [(Table::Cells, cells, CELL_ROW_BYTES), (Table::Ticks, ticks, TICK_ROW_BYTES)] {
            if self.manifest.has(table) && rows > VERY_MANY_ROWS {
                let keeps_all = self.plan.keep.keeps_all();
                let up_to = if keeps_all { "" } else { "up to " };
                let size = format!("{up_to}{}, roughly {}", counted(rows, "row"), shown_bytes(rows * bytes));
                let message = format!("the {} table will be very large: {size}", table.name());
                options.advise(message, keeps_all.then_some(Remedy::KeepStable));
            }
        }
    }
}
