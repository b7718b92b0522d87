//! The tables of a sweep or of a list of runs, held in memory.

mod origin;
mod parts;
mod saving;

use std::collections::BTreeMap;

use arrow_array::RecordBatch;

pub(crate) use origin::{KeptInput, ListedRuns, MemoryOrigin, SweptRuns};

use crate::store::folder::{Manifest, Runs, shown_runs};
use crate::store::tables::{
    CensusRow, ColumnDef, RowCursor, Selected, Table, TableSource, batch_of, records_of, with_columns,
};
use crate::support::{Remedy, Result, RunOptions, refuse};
use crate::sweep::input::RunSpec;

/// Tables of results as Arrow record batches, from [`Sweep::tabulate`](crate::Sweep::tabulate) or
/// [`RunList::tabulate`](crate::RunList::tabulate). They have the rows that a folder would, and a clone shares those.
///
/// ```
/// use cellsweep::{Effects, Preset, RunOptions, Sweep, Table};
///
/// let options = RunOptions::new();
/// let tables = Sweep::new(20).preset(Preset::Stocked).ticks([50]).start_stock([0, 10]).tabulate(&options)?;
/// assert_eq!(tables.batches(Table::Census)?[0].num_rows(), 2);
/// assert_eq!(tables.run_spec(39, &options)?.title(), "Seed 20");
/// assert_eq!(Effects::new().run_in_memory(&tables, &options)?.best[0].parameters["start_stock"], 10);
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MemoryTables {
    /// Each has at least one batch, which may be empty. Those of `measures` have the same runs as those of `runs`.
    tables: BTreeMap<Table, Vec<RecordBatch>>,
    origin: MemoryOrigin,
}

impl MemoryTables {
    /// These `tables`, with their `batches`. A table that has none is empty.
    pub(crate) fn new(
        tables: impl Iterator<Item = Table>,
        batches: Vec<(Table, RecordBatch)>,
        origin: MemoryOrigin,
    ) -> Self {
        let mut tables: BTreeMap<_, _> = tables.map(|table| (table, Vec::new())).collect();
        for (table, batch) in batches {
            tables.entry(table).or_default().push(batch);
        }
        for (table, batches) in tables.iter_mut().filter(|(_, batches)| batches.is_empty()) {
            batches.push(RecordBatch::new_empty(table.schema()));
        }
        Self { tables, origin }
    }

    /// The tables that there are.
    pub fn tables(&self) -> Vec<Table> {
        self.tables.keys().copied().collect()
    }

    /// A table's rows in the order of `run_id`. There is at least one batch, even if there is no row.
    ///
    /// # Errors
    /// If that table was not asked for.
    pub fn batches(&self, table: Table) -> Result<&[RecordBatch]> {
        match self.tables.get(&table) {
            Some(batches) => Ok(batches),
            None => refuse!(Remedy::AddTable(table.name()) => "these results have no {} table", table.name()),
        }
    }

    /// The rows of `runs`, each with the columns of `measures` and `boards` if there are those tables. Nothing is copied.
    pub fn joined(&self) -> Vec<RecordBatch> {
        let schema = Selected::joined(&self.tables()).schema();
        let beside: Vec<_> = Table::BESIDE_RUNS.iter().filter_map(|table| self.tables.get(table)).collect();
        let join = |(at, runs): (usize, &RecordBatch)| {
            let more = beside.iter().flat_map(|batches| &batches[at].columns()[1..]);
            batch_of(schema.clone(), runs.columns().iter().chain(more).cloned().collect())
        };
        self.tables[&Table::Runs].iter().enumerate().map(join).collect()
    }

    /// What the run with this `run_id` ran. It need not be kept.
    ///
    /// # Errors
    /// If there is no such run.
    pub fn run_spec(&self, run_id: u64, options: &RunOptions) -> Result<RunSpec> {
        let all_runs = 0..self.manifest().runs;
        let whole = if self.sweep().is_some() { "sweep" } else { "list" };
        if all_runs.is_empty() {
            refuse!("the {whole} has no runs");
        }
        if !all_runs.contains(&run_id) {
            refuse!("the {whole} has no run {run_id}; its run_id goes from {}", shown_runs(&all_runs));
        }
        match &self.origin {
            MemoryOrigin::Sweep(SweptRuns { numbering, .. }) => {
                RunSpec::numbered(numbering, run_id, None, &options.stop)
            }
            MemoryOrigin::List(list) => list.spec(run_id as usize, options),
        }
    }

    pub(crate) fn sweep(&self) -> Option<&SweptRuns> {
        if let MemoryOrigin::Sweep(sweep) = &self.origin { Some(sweep) } else { None }
    }

    /// The `plan.json` that their folder would have.
    pub(crate) fn manifest(&self) -> &Manifest {
        match &self.origin {
            MemoryOrigin::Sweep(sweep) => &sweep.numbering.manifest,
            MemoryOrigin::List(list) => &list.manifest,
        }
    }

    /// The runs that have been made, whether or not they are kept.
    pub(crate) fn runs_made(&self) -> Vec<Runs> {
        self.sweep().map_or_else(|| self.manifest().all_runs(), |sweep| sweep.runs.clone())
    }

    pub(crate) fn census(&self) -> Vec<CensusRow> {
        self.tables[&Table::Census].iter().flat_map(records_of).map(|row| CensusRow::from_record(&row)).collect()
    }
}

/// Tables in memory, as some work reads them.
pub(crate) struct MemoryRows<'a> {
    pub tables: &'a MemoryTables,
    pub options: &'a RunOptions,
}

impl TableSource for MemoryRows<'_> {
    fn cursor(&self, table: Table, columns: Vec<&'static ColumnDef>) -> Result<RowCursor> {
        let stop = self.options.stop.clone();
        let batches = self.tables.batches(table)?.to_vec().into_iter();
        let batches = batches.map(move |batch| stop.check().map(|()| with_columns(&batch, &columns)));
        RowCursor::new(std::iter::once(Ok(batches)))
    }

    fn runs_with(&self, _: Table) -> Vec<Runs> {
        self.tables.runs_made()
    }

    fn run_rows(&self) -> u64 {
        self.tables.tables[&Table::Runs].iter().map(|batch| batch.num_rows() as u64).sum()
    }

    fn options(&self) -> &RunOptions {
        self.options
    }
}
