//! A folder whose rows can be read.

use super::{Contents, Folder, Purpose, Runs, joined, part_records, read_contents, table_cursor, warn_about};
use crate::store::tables::{ColumnDef, Record, RowCursor, RowPosition, Table, TableSource};
use crate::support::{Remedy, Result, RunOptions, refuse};

/// A folder whose parts have been checked, so that its rows can be read.
pub(crate) struct CheckedFolder<'a> {
    pub folder: &'a Folder,
    pub contents: Contents,
}

impl<'a> CheckedFolder<'a> {
    /// Refuses a damaged folder, and warns of what is missing or stray.
    pub(crate) fn new(folder: &'a Folder) -> Result<Self> {
        let contents = read_contents(folder, &folder.manifest.all_runs())?;
        if let Some(fault) = contents.faults.first() {
            let is_sweep = folder.manifest.purpose == Purpose::Sweep;
            refuse!(if is_sweep { Remedy::Resume(folder.plan_file()) } else { Remedy::Remake } => "{fault}");
        }
        warn_about(folder, &contents);
        Ok(Self { folder, contents })
    }

    /// The row of `runs` that has this `run_id`.
    pub(crate) fn run_record(&self, run_id: u64) -> Result<Option<Record>> {
        let mut runs = self.cursor(Table::Runs, Table::Runs.run_id_and(&[]))?;
        if !runs.seek(run_id)? {
            return Ok(None);
        }
        let RowPosition { part, row } = runs.position;
        part_records(self.folder, &self.contents.parts[part], Table::Runs, Some(&[row]))?.next().transpose()
    }
}

impl TableSource for CheckedFolder<'_> {
    fn cursor(&self, table: Table, columns: Vec<&'static ColumnDef>) -> Result<RowCursor> {
        let column = columns.iter().map(|def| def.name).find(|&name| name != "run_id").unwrap_or("run_id");
        self.folder.check_has_column(table, column)?;
        table_cursor(self.folder, self.contents.parts_with(table), table, columns)
    }

    fn runs_with(&self, table: Table) -> Vec<Runs> {
        joined(self.contents.parts_with(table).into_iter().map(|part| part.runs).collect())
    }

    fn run_rows(&self) -> u64 {
        self.contents.parts.iter().map(|part| part.rows).sum()
    }

    fn options(&self) -> &RunOptions {
        &self.folder.options
    }
}
