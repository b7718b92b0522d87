//! Takes tables in memory apart and puts them together again, for sending them to another process.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{KeptInput, ListedRuns, MemoryOrigin, MemoryTables, SweptRuns};
use crate::sim::parameters::Choices;
use crate::sim::sources::Level;
use crate::store::folder::{Manifest, Purpose, Runs};
use crate::store::tables::{Record, Table};
use crate::support::{Error, Result, RunOptions, refuse};
use crate::sweep::plan::{CheckedPlan, Numbering};

/// A [`MemoryOrigin`] as JSON. Its plan is written as in a folder.
#[derive(Serialize, Deserialize)]
enum SavedOrigin {
    /// Each level has its name and its text.
    Sweep {
        plan: Record,
        levels: Vec<(String, String)>,
        runs: Vec<Runs>,
    },
    List {
        plan: Record,
        specs: Vec<Record>,
    },
}

impl MemoryTables {
    /// All that [`from_parts`](Self::from_parts) takes besides the batches.
    ///
    /// # Errors
    /// If the work is stopped.
    #[doc(hidden)]
    pub fn plan_to_json(&self, options: &RunOptions) -> Result<Json> {
        let plan = Record::clone(&self.manifest().plan);
        Ok(serde_json::json!(match &self.origin {
            MemoryOrigin::Sweep(SweptRuns { numbering, runs }) => {
                let levels = numbering.plan.levels.iter().map(|level| (level.name.to_string(), level.text.clone()));
                SavedOrigin::Sweep { plan, levels: levels.collect(), runs: runs.clone() }
            }
            MemoryOrigin::List(list) => {
                let record = |(): &mut (), at| list.spec(at, options).map(|spec| spec.to_record());
                let specs = options.map_in_parallel((0..list.runs.len()).collect(), || (), record)?;
                SavedOrigin::List { plan, specs: specs.into_iter().collect::<Result<_>>()? }
            }
        }))
    }

    /// Puts tables together again from their [`plan_to_json`](Self::plan_to_json) and all their batches.
    ///
    /// # Errors
    /// If the plan is damaged, a row is of none of its runs, or `measures` does not pair up with `runs`.
    #[doc(hidden)]
    pub fn from_parts(plan: &Json, batches: impl IntoIterator<Item = (Table, RecordBatch)>) -> Result<Self> {
        let saved = SavedOrigin::deserialize(plan);
        let saved = saved.map_err(|cause| Error::unreadable("the plan of these tables is damaged", cause))?;
        let batches: Vec<_> = batches.into_iter().collect();
        let origin = saved.restored(batches.iter().map(|&(table, _)| table))?;
        let tables = Self::new([Table::Runs, Table::Census].into_iter(), batches, origin);
        if !tables.is_consistent() {
            refuse!("these batches are not the tables of their plan");
        }
        Ok(tables)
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
                && is_below(Table::Census, "combination", numbering.combinations().into())
        };
        Table::BESIDE_RUNS.into_iter().filter_map(lengths).all(|beside| Some(beside) == lengths(Table::Runs))
            && self.tables.iter().all(|(table, batches)| batches.iter().all(|batch| batch.schema() == table.schema()))
            && is_below(Table::Runs, "run_id", self.manifest().runs)
            && self.sweep().is_none_or(is_of)
    }
}

impl SavedOrigin {
    fn restored(self, tables: impl Iterator<Item = Table>) -> Result<MemoryOrigin> {
        match self {
            Self::Sweep { plan, levels: texts, runs } => {
                let mut levels = HashMap::new();
                for (name, text) in texts {
                    let level = Arc::new(Level::parse(&name, text)?);
                    levels.insert(name, level);
                }
                let plan = CheckedPlan::from_record(&plan, |copy| levels.get(&copy.name).cloned())?;
                Ok(MemoryOrigin::Sweep(SweptRuns { numbering: Numbering::new(plan).into(), runs }))
            }
            Self::List { plan, specs } => Ok(MemoryOrigin::List(Arc::new(ListedRuns {
                manifest: Manifest::new(Purpose::Run, specs.len() as u64, tables.collect(), plan),
                runs: specs.into_iter().map(KeptInput::Sent).collect(),
                changes: Choices::new().variation()?,
            }))),
        }
    }
}
