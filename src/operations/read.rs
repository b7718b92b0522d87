//! Reading a folder: its status, its rows, and SQL for it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use serde_json::{Value as Json, json};

use crate::error::{Remedy, Result, refuse};
use crate::folder::{Fault, Folder, Part, Purpose, run_count};
use crate::query::{CheckedFolder, Sql};
use crate::tables::{Cursor, Table, row_count};
use crate::text::shown_path;

/// What is done in a folder, and what is wrong there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FolderStatus {
    /// The operation that wrote it.
    pub purpose: Purpose,
    /// The tables that it has.
    pub tables: Vec<Table>,
    /// The version of its format.
    pub format_version: u64,
    /// The version of cellsweep that began it.
    pub cellsweep_version: String,
    /// How often it has been extended.
    pub extensions: usize,
    /// The runs of its plan.
    pub runs: u64,
    /// Of those, the ones that all its tables have.
    pub done: u64,
    /// The others, by `run_id`.
    pub missing_runs: Vec<Range<u64>>,
    /// Of the others, how many have been made, and only lack their rows in tables that an extension has added.
    pub unfilled: u64,
    /// The rows in `runs`.
    pub kept: u64,
    /// The parts that are whole.
    pub parts: usize,
    /// The size of their tables.
    pub bytes: u64,
    /// The runs on which processes are at work.
    pub running: Vec<Range<u64>>,
    /// The files that are missing, damaged or changed.
    pub damaged: Vec<Damage>,
    /// What lies among its tables and scenarios, but is no part of them.
    pub strays: Vec<PathBuf>,
}

impl FolderStatus {
    /// Whether no run is missing and no file damaged.
    pub fn is_finished(&self) -> bool {
        self.done == self.runs && self.damaged.is_empty()
    }

    /// The object that `cellsweep status --json` prints.
    pub fn to_json(&self) -> Json {
        let ranges = |ranges: &[Range<u64>]| {
            ranges.iter().map(|runs| json!({ "first": runs.start, "last": runs.end - 1 })).collect::<Json>()
        };
        json!({
            "command": self.purpose,
            "format_version": self.format_version,
            "finished": self.is_finished(),
            "runs": self.runs,
            "done": self.done,
            "missing": self.runs - self.done,
            "unfilled": self.unfilled,
            "extensions": self.extensions,
            "kept": self.kept,
            "parts": self.parts,
            "bytes": self.bytes,
            "tables": self.tables.iter().map(|table| table.name()).collect::<Json>(),
            "missing_runs": ranges(&self.missing_runs),
            "running": ranges(&self.running),
            "damaged": self.damaged.iter().map(Damage::to_json).collect::<Json>(),
            "stray": self.strays.iter().map(|path| path.to_string_lossy()).collect::<Json>(),
        })
    }
}

/// A file that is not as it was written. It displays as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Damage {
    /// The file.
    pub file: PathBuf,
    /// What is wrong with it, such as "is missing".
    pub problem: &'static str,
}

impl Damage {
    /// Its fields as an object.
    pub fn to_json(&self) -> Json {
        json!({ "file": self.file.to_string_lossy(), "problem": self.problem })
    }

    pub(super) fn of(fault: &Fault) -> Self {
        Self { file: fault.file.clone(), problem: fault.problem }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", shown_path(&self.file), self.problem)
    }
}

impl Folder {
    /// Checks every file.
    ///
    /// # Errors
    /// If a file cannot be read, or belongs to another plan.
    pub fn status(&self) -> Result<FolderStatus> {
        let all_runs = self.manifest.all_runs();
        let contents = self.contents(&all_runs)?;
        let scenario_faults = self.scenario_faults(&contents.parts)?;
        let faults = contents.faults.iter().chain(&scenario_faults);
        let missing_runs = contents.missing_runs(&all_runs);
        Ok(FolderStatus {
            purpose: self.purpose(),
            tables: self.tables(),
            format_version: self.manifest.format_version,
            cellsweep_version: self.manifest.cellsweep_version.clone(),
            extensions: self.manifest.segments.len() - 1,
            runs: self.manifest.runs,
            done: self.manifest.runs - run_count(&missing_runs),
            unfilled: run_count(&missing_runs) - contents.not_made(&all_runs),
            missing_runs,
            kept: contents.parts.iter().map(|part| part.rows).sum(),
            parts: contents.all_parts().count(),
            bytes: contents.all_parts().map(Part::bytes).sum(),
            damaged: faults.map(Damage::of).collect(),
            strays: contents.strays.iter().map(|(path, _)| path.clone()).collect(),
            running: contents.claims,
        })
    }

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
        self.batches(table)?.parts.map(|part| row_count(&self.file(part.id(), table))).sum()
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
