//! What a program can read of a [`Folder`]: its status, its rows, and SQL for them.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::folder::{CheckedFolder, Folder, open_table, read_contents, read_part, warn_about};
use super::sql::{joined_query, views};
use super::tables::{BoxedBatches, Selected, Table};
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
        self.table_queries().map(views)
    }

    /// The name and the query of each of those views, and of one more, `joined`, with the [`joined_schema`](Self::joined_schema).
    ///
    /// # Errors
    /// As [`views`](Self::views).
    #[doc(hidden)]
    pub fn view_queries(&self) -> Result<Vec<(&'static str, String)>> {
        let mut queries = self.table_queries()?;
        queries.push(("joined", joined_query(&self.tables())));
        Ok(queries)
    }

    fn table_queries(&self) -> Result<Vec<(&'static str, String)>> {
        let contents = read_contents(self, &self.manifest.all_runs())?;
        for fault in &contents.faults {
            self.options.warn(format_args!("{fault}, so its part is left out"));
        }
        warn_about(self, &contents);
        Ok(Sql::new(self, &contents)?.queries())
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
        self.read(Selected::all(table))
    }

    /// The same with only these columns, of which no others are read. Those of `runs` can have any of its
    /// [`joined_schema`](Self::joined_schema) beside them, which are null for a run that their table still lacks.
    ///
    /// ```
    /// use cellsweep::{Folder, RunOptions, Table};
    ///
    /// let folder = Folder::open("data/format-1", &RunOptions::new())?;
    /// let batch = folder.select(Table::Runs, &["total_score", "seed"])?.next().unwrap()?;
    /// assert_eq!(batch.num_columns(), 2);
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if there is no such column.
    pub fn select(&self, table: Table, columns: &[impl AsRef<str>]) -> Result<FolderBatches> {
        self.check_has(table)?;
        let all = if table == Table::Runs { Selected::joined(&self.tables()) } else { Selected::all(table) };
        self.read(all.only(columns)?)
    }

    fn read(&self, selected: Selected) -> Result<FolderBatches> {
        let contents = CheckedFolder::new(self)?.contents;
        let batches = selected.read(|table, columns| {
            let folder = self.clone();
            let of_part = move |part| -> BoxedBatches {
                match read_part(&folder, &part, table, columns.clone(), None) {
                    Ok(batches) => Box::new(batches),
                    Err(error) => Box::new(std::iter::once(Err(error))),
                }
            };
            Ok(Box::new(contents.parts_with(table).into_iter().flat_map(of_part)))
        })?;
        Ok(FolderBatches(Some(batches)))
    }

    /// Checks the folder, and returns how many rows a table has.
    ///
    /// # Errors
    /// If the folder lacks the table or is damaged.
    pub fn row_count(&self, table: Table) -> Result<u64> {
        self.check_has(table)?;
        let parts = CheckedFolder::new(self)?.contents.parts_with(table);
        parts.iter().map(|part| Ok(open_table(self, part, table)?.row_count())).sum()
    }

    /// The columns of a table, without reading any of its files.
    ///
    /// # Errors
    /// If the folder lacks the table.
    pub fn schema(&self, table: Table) -> Result<SchemaRef> {
        self.check_has(table).map(|()| table.schema())
    }

    /// The columns of `runs`, followed by those of `measures` and `boards` if it has them.
    pub fn joined_schema(&self) -> SchemaRef {
        Selected::joined(&self.tables()).schema()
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
pub struct FolderBatches(Option<BoxedBatches>);

impl Iterator for FolderBatches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.0.as_mut()?.next()?;
        if batch.is_err() {
            self.0 = None;
        }
        Some(batch)
    }
}
