//! Reading a folder: its rows, and SQL for them.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::Sql;
use super::folder::{Folder, Part};
use super::tables::{Cursor, Table};
use crate::analysis::CheckedFolder;
use crate::support::text::shown_path;
use crate::support::{Remedy, Result, refuse};

impl Folder {
    /// SQL that makes a DuckDB view of each table, on just the parts that are whole. It warns of the others.
    ///
    /// # Errors
    /// If a file cannot be read, or DuckDB cannot open a folder of this name.
    pub fn views(&self) -> Result<String> {
        let contents = self.contents(&self.manifest.all_runs())?;
        contents.faults.iter().for_each(|fault| self.options.warn(format_args!("{fault}, so its part is left out")));
        self.warn_about(&contents);
        Ok(Sql::new(self, &contents)?.views())
    }

    /// Hands over a table's rows in the order of `run_id`, a batch at a time. Memory stays bounded.
    ///
    /// # Errors
    /// If the folder lacks the table or is damaged; or the first error that `each` returns.
    pub fn for_each_batch(&self, table: Table, mut each: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        self.batches(table)?.try_for_each(|batch| each(batch?))
    }

    /// Checks the folder, and returns a table's rows in the order of `run_id`. Each batch is only read when it is asked for.
    ///
    /// # Errors
    /// If the folder lacks the table or is damaged.
    pub fn batches(&self, table: Table) -> Result<FolderBatches> {
        self.check_has(table)?;
        let parts = CheckedFolder::new(self)?.contents.parts_with(table).into_iter();
        Ok(FolderBatches { folder: self.clone(), table, parts, cursor: None })
    }

    /// Checks the folder, and returns how many rows a table has.
    ///
    /// # Errors
    /// If the folder lacks the table or is damaged.
    pub fn row_count(&self, table: Table) -> Result<u64> {
        self.batches(table)?.parts.map(|part| Ok(self.open_table(&part, table)?.row_count())).sum()
    }

    /// The columns of a table, without reading any of its files.
    ///
    /// # Errors
    /// If the folder lacks the table.
    pub fn schema(&self, table: Table) -> Result<SchemaRef> {
        self.check_has(table).map(|()| table.schema())
    }

    fn check_has(&self, table: Table) -> Result<()> {
        if !self.manifest.has(table) {
            refuse!(Remedy::AddTable(table.name()) => "{} has no {} table", shown_path(&self.path), table.name());
        }
        Ok(())
    }
}

/// The rows of a folder's table, from [`Folder::batches`]. None come after an error.
#[must_use]
pub struct FolderBatches {
    folder: Folder,
    table: Table,
    /// Those that are not begun.
    parts: std::vec::IntoIter<Part>,
    cursor: Option<Cursor>,
}

impl FolderBatches {
    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            if let Some(batch) = self.cursor.as_mut().map_or(Ok(None), Cursor::next_batch)? {
                return Ok(Some(batch));
            }
            let Some(part) = self.parts.next() else { return Ok(None) };
            self.cursor = Some(self.folder.rows(&part, self.table, None)?);
        }
    }
}

impl Iterator for FolderBatches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.next_batch();
        if batch.is_err() {
            self.parts = Default::default();
            self.cursor = None;
        }
        batch.transpose()
    }
}
