//! What a program can read of a [`Folder`]: its status, its rows, and SQL for them.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::folder::{CheckedFolder, Folder, Part, open_table, read_contents, read_part, warn_about};
use super::tables::{FileBatches, Table};
use super::{FolderStatus, Sql};
use crate::support::text::shown_path;
use crate::support::{Remedy, Result, refuse};

impl Folder {
    /// Checks every file.
    ///
    /// # Errors
    /// If a file cannot be read, or belongs to another plan.
    pub fn status(&self) -> Result<FolderStatus> {
        FolderStatus::of(self)
    }

    /// SQL that makes a DuckDB view of each table, on just the parts that are whole. It warns of the others.
    ///
    /// # Errors
    /// If a file cannot be read, or DuckDB cannot open a folder of this name.
    pub fn views(&self) -> Result<String> {
        let contents = read_contents(self, &self.manifest.all_runs())?;
        for fault in &contents.faults {
            self.options.warn(format_args!("{fault}, so its part is left out"));
        }
        warn_about(self, &contents);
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
        Ok(FolderBatches { folder: self.clone(), table, parts, batches: None })
    }

    /// Checks the folder, and returns how many rows a table has.
    ///
    /// # Errors
    /// If the folder lacks the table or is damaged.
    pub fn row_count(&self, table: Table) -> Result<u64> {
        self.batches(table)?.parts.map(|part| Ok(open_table(self, &part, table)?.row_count())).sum()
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
    batches: Option<FileBatches>,
}

impl FolderBatches {
    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            if let Some(batch) = self.batches.as_mut().and_then(Iterator::next).transpose()? {
                return Ok(Some(batch));
            }
            let Some(part) = self.parts.next() else { return Ok(None) };
            self.batches = Some(read_part(&self.folder, &part, self.table, self.table.defs(), None)?);
        }
    }
}

impl Iterator for FolderBatches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.next_batch();
        if batch.is_err() {
            self.parts = Default::default();
            self.batches = None;
        }
        batch.transpose()
    }
}
