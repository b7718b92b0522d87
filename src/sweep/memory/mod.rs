//! The tables of a sweep or of a list of runs, held in memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::sim::sources::Level;
use crate::store::folder::{Runs, shown_runs};
use crate::store::tables::{
    CensusRow, ColumnDef, Record, RowCursor, Selected, Table, TableSource, batch_of, records_of, with_columns,
};
use crate::support::{Error, Remedy, Result, RunOptions, refuse};
use crate::sweep::input::RunSpec;
use crate::sweep::plan::{CheckedPlan, Numbering};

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
    sweep: Option<SweptRuns>,
}

/// The sweep that some tables are of.
#[derive(Clone, Debug)]
pub(crate) struct SweptRuns {
    pub numbering: Arc<Numbering>,
    /// All of its runs, or a shard's.
    pub runs: Vec<Runs>,
}

/// A [`SweptRuns`] as JSON. Its plan and its levels are written as in a folder.
#[derive(Serialize, Deserialize)]
struct SavedPlan {
    plan: Record,
    /// Each one's name and text.
    levels: Vec<(String, String)>,
    runs: Vec<Runs>,
}

impl MemoryTables {
    /// These `tables`, with their `batches`. A table that has none is empty.
    pub(crate) fn new(
        tables: impl Iterator<Item = Table>,
        batches: Vec<(Table, RecordBatch)>,
        sweep: Option<SweptRuns>,
    ) -> Self {
        let mut tables: BTreeMap<_, _> = tables.map(|table| (table, Vec::new())).collect();
        for (table, batch) in batches {
            tables.entry(table).or_default().push(batch);
        }
        for (table, batches) in tables.iter_mut().filter(|(_, batches)| batches.is_empty()) {
            batches.push(RecordBatch::new_empty(table.schema()));
        }
        Self { tables, sweep }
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
    /// If the tables are not a sweep's, or its plan has no such run.
    pub fn run_spec(&self, run_id: u64, options: &RunOptions) -> Result<RunSpec> {
        let Some(SweptRuns { numbering, .. }) = &self.sweep else {
            refuse!("these results are of a list of runs, and keep no scenarios; a run_id is a position in that list")
        };
        let all_runs = 0..numbering.manifest.runs;
        if !all_runs.contains(&run_id) {
            refuse!("the sweep has no run {run_id}; its run_id goes from {}", shown_runs(&all_runs));
        }
        RunSpec::numbered(numbering, run_id, None, &options.stop)
    }

    /// All that [`from_parts`](Self::from_parts) takes besides the batches, for sending the tables to another process.
    #[doc(hidden)]
    pub fn plan_to_json(&self) -> Json {
        let saved = self.sweep.as_ref().map(|SweptRuns { numbering, runs }| SavedPlan {
            plan: Record::clone(&numbering.manifest.plan),
            levels: numbering.plan.levels.iter().map(|level| (level.name.to_string(), level.text.clone())).collect(),
            runs: runs.clone(),
        });
        serde_json::json!(saved)
    }

    /// Puts tables together again from their [`plan_to_json`](Self::plan_to_json) and all their batches.
    ///
    /// # Errors
    /// If the plan is damaged, a row is of none of its runs, or `measures` does not pair up with `runs`.
    #[doc(hidden)]
    pub fn from_parts(plan: &Json, batches: impl IntoIterator<Item = (Table, RecordBatch)>) -> Result<Self> {
        let saved = Option::<SavedPlan>::deserialize(plan);
        let saved = saved.map_err(|cause| Error::unreadable("the plan of these tables is damaged", cause))?;
        let sweep = saved.map(SavedPlan::into_sweep).transpose()?;
        let tables = Self::new([Table::Runs, Table::Census].into_iter(), batches.into_iter().collect(), sweep);
        if !tables.is_consistent() {
            refuse!("these batches are not the tables of their plan");
        }
        Ok(tables)
    }

    pub(crate) fn sweep(&self) -> Option<&SweptRuns> {
        self.sweep.as_ref()
    }

    pub(crate) fn census(&self) -> Vec<CensusRow> {
        self.tables[&Table::Census].iter().flat_map(records_of).map(|row| CensusRow::from_record(&row)).collect()
    }

    /// Whether each row is of one of the plan's runs or combinations, and `measures` and `boards` pair up with `runs`.
    fn is_consistent(&self) -> bool {
        let lengths = |table| Some(self.tables.get(&table)?.iter().map(RecordBatch::num_rows).collect::<Vec<_>>());
        let is_below = |table: Table, column: &str, end: u64| {
            self.tables[&table].iter().all(|batch| {
                let numbers = batch.column_by_name(column).and_then(|array| array.as_primitive_opt::<Int64Type>());
                numbers.is_some_and(|numbers| {
                    numbers.iter().all(|number| number.is_some_and(|number| (number as u64) < end))
                })
            })
        };
        let is_of = |SweptRuns { numbering, runs }: &SweptRuns| {
            runs.iter().all(|runs| runs.start < runs.end && runs.end <= numbering.manifest.runs)
                && is_below(Table::Runs, "run_id", numbering.manifest.runs)
                && is_below(Table::Census, "combination", numbering.combinations().into())
        };
        Table::BESIDE_RUNS.into_iter().filter_map(lengths).all(|beside| Some(beside) == lengths(Table::Runs))
            && self.sweep.as_ref().is_none_or(is_of)
    }
}

impl SavedPlan {
    fn into_sweep(self) -> Result<SweptRuns> {
        let mut levels = HashMap::new();
        for (name, text) in self.levels {
            let level = Arc::new(Level::parse(&name, text)?);
            levels.insert(name, level);
        }
        let plan = CheckedPlan::from_record(&self.plan, |copy| levels.get(&copy.name).cloned())?;
        Ok(SweptRuns { numbering: Numbering::new(plan).into(), runs: self.runs })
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
        self.tables.sweep.as_ref().map(|sweep| sweep.runs.clone()).unwrap_or_default()
    }

    fn run_rows(&self) -> u64 {
        self.tables.tables[&Table::Runs].iter().map(|batch| batch.num_rows() as u64).sum()
    }

    fn options(&self) -> &RunOptions {
        self.options
    }
}
