//! Results to be read, whether they are in a folder or in memory.

use std::ops::Range;
use std::sync::Arc;

use super::input::RunSpec;
use super::plan::Numbering;
use super::{MemoryRows, MemoryTables};
use crate::store::folder::{CheckedFolder, Folder, Manifest, Purpose, read_census, run_count};
use crate::store::tables::{CensusRow, ColumnDef, Record, RowCursor, RunRow, Table, TableSource};
use crate::support::{Result, RunOptions};

pub(crate) enum Results<'a> {
    Folder(CheckedFolder<'a>),
    Memory(MemoryRows<'a>),
}

impl<'a> Results<'a> {
    /// Refuses a damaged folder, and warns of what is missing or stray.
    pub(crate) fn in_folder(folder: &'a Folder) -> Result<Self> {
        CheckedFolder::new(folder).map(Self::Folder)
    }

    pub(crate) fn in_memory(tables: &'a MemoryTables, options: &'a RunOptions) -> Self {
        Self::Memory(MemoryRows { tables, options })
    }

    pub(crate) fn folder(&self) -> Option<&'a Folder> {
        if let Self::Folder(checked) = self { Some(checked.folder) } else { None }
    }

    pub(crate) fn manifest(&self) -> &'a Manifest {
        match self {
            Self::Folder(checked) => &checked.folder.manifest,
            Self::Memory(rows) => rows.tables.manifest(),
        }
    }

    /// `None` unless they are a sweep's.
    pub(crate) fn numbering(&self) -> Result<Option<Arc<Numbering>>> {
        match self {
            _ if self.manifest().purpose != Purpose::Sweep => Ok(None),
            Self::Folder(checked) => Ok(Some(Numbering::stored(checked.folder)?.into())),
            Self::Memory(rows) => Ok(rows.tables.sweep().map(|sweep| sweep.numbering.clone())),
        }
    }

    /// One row for each combination.
    pub(crate) fn census(&self) -> Result<Vec<CensusRow>> {
        Ok(CensusRow::by_combination(match self {
            Self::Folder(checked) => read_census(checked.folder, &checked.contents.parts)?,
            Self::Memory(rows) => rows.tables.census(),
        }))
    }

    /// The runs of the plan that any table lacks.
    pub(crate) fn missing(&self) -> u64 {
        match self {
            Self::Folder(checked) => checked.contents.missing(&self.manifest().all_runs()),
            Self::Memory(rows) => self.manifest().runs - run_count(&rows.tables.runs_made()),
        }
    }

    /// What a row of `runs` ran.
    pub(crate) fn spec_of(&self, record: &Record) -> Result<RunSpec> {
        match self {
            Self::Folder(checked) => RunSpec::from_row(checked, record),
            Self::Memory(rows) => rows.tables.run_spec(RunRow::id_of(record), rows.options),
        }
    }

    fn source(&self) -> &dyn TableSource {
        match self {
            Self::Folder(checked) => checked,
            Self::Memory(rows) => rows,
        }
    }
}

impl TableSource for Results<'_> {
    fn cursor(&self, table: Table, columns: Vec<&'static ColumnDef>) -> Result<RowCursor> {
        self.source().cursor(table, columns)
    }

    fn runs_with(&self, table: Table) -> Vec<Range<u64>> {
        self.source().runs_with(table)
    }

    fn run_rows(&self) -> u64 {
        self.source().run_rows()
    }

    fn options(&self) -> &RunOptions {
        self.source().options()
    }
}
