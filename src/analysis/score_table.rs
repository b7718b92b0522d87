//! A score's terms for every run: as Arrow batches, or as a view for DuckDB.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::Schema;

use super::scan::scan_values;
use crate::formula::{Field, Formula, Score};
use crate::store::folder::{CheckedFolder, Folder};
use crate::store::tables::{Scalar, TableSource};
use crate::support::{Error, Result, RunOptions};
use crate::sweep::{MemoryRows, MemoryTables, Results};

const BATCH_ROWS: usize = 65_536;

impl Score {
    /// Returns `run_id` and each term's value for every run of a folder. There is at least one batch.
    ///
    /// # Errors
    /// If the folder lacks a table that a term needs, or is damaged.
    pub fn tabulate(&self, folder: &Folder) -> Result<Vec<RecordBatch>> {
        self.batches(&CheckedFolder::new(folder)?)
    }

    /// The same for tables in memory.
    ///
    /// # Errors
    /// If they lack a table that a term needs, or the work is stopped.
    pub fn tabulate_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<Vec<RecordBatch>> {
        self.batches(&MemoryRows { tables, options })
    }

    /// The folder's [views](Folder::views), and if there are terms, one named `scores` with the rows of [`tabulate`](Self::tabulate).
    ///
    /// # Errors
    /// Also if the folder lacks a table that a term needs.
    pub fn views(&self, folder: &Folder) -> Result<String> {
        if self.formulas().is_empty() {
            return folder.views();
        }
        self.check_tables_of(folder)?;
        Ok(format!("{}CREATE OR REPLACE VIEW scores AS\n{};\n", folder.views()?, self.to_sql()))
    }

    /// Refuses a folder in which some term could have no value.
    pub(crate) fn check_tables_of(&self, folder: &Folder) -> Result<()> {
        self.fields().try_for_each(|field| folder.check_has_column(field.table, field.def.name))
    }

    /// The same for any results.
    pub(crate) fn check_tables_in(&self, results: &Results<'_>) -> Result<()> {
        match results {
            Results::Folder(checked) => self.check_tables_of(checked.folder),
            Results::Memory(rows) => self.fields().try_for_each(|field| rows.tables.batches(field.table).map(drop)),
        }
    }

    fn batches(&self, source: &dyn TableSource) -> Result<Vec<RecordBatch>> {
        let formulas = [&[Formula::from(Field::named("run_id")?)], self.formulas()].concat();
        let field = |formula: &Formula| arrow_schema::Field::new(formula.key(), formula.kind().data_type(), true);
        let schema = Arc::new(Schema::new(formulas.iter().map(field).collect::<Vec<_>>()));
        // Row by row.
        let mut values: Vec<Scalar<'static>> = Vec::new();
        let batch = |values: &[Scalar<'_>]| {
            let column = |(at, formula): (usize, &Formula)| {
                formula.kind().array(values.iter().skip(at).step_by(formulas.len()).copied())
            };
            let arrays = formulas.iter().enumerate().map(column).collect();
            RecordBatch::try_new(schema.clone(), arrays).map_err(|cause| Error::system("cannot make a table", cause))
        };
        let mut batches = Vec::new();
        scan_values(source, &formulas, &mut |row| {
            if values.len() == BATCH_ROWS * formulas.len() {
                batches.push(batch(&values)?);
                values.clear();
            }
            values.extend(row);
            Ok(())
        })?;
        batches.push(batch(&values)?);
        Ok(batches)
    }
}
