//! Reads one table of a folder from end to end, across its parts.

use super::{Folder, Part};
use crate::store::tables::{ColumnDef, Cursor, Scalar, Table};
use crate::support::Result;

/// Where a row of a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowPosition {
    /// Among the parts that have the table.
    pub part: usize,
    pub row: usize,
}

/// A cursor over all files of a table, in the order of `run_id`. Its first column is `run_id`.
pub(crate) struct TableReader {
    folder: Folder,
    table: Table,
    defs: Vec<&'static ColumnDef>,
    parts: Vec<Part>,
    /// On the present row; `None` after the last.
    cursor: Option<Cursor>,
    pub position: RowPosition,
}

impl TableReader {
    /// Stands on the first row. `parts` are those that have the table, and `columns` follow `run_id`.
    pub(crate) fn new(folder: &Folder, parts: Vec<Part>, table: Table, columns: &[&'static ColumnDef]) -> Result<Self> {
        let defs = [&table.defs_named(&["run_id"]), columns].concat();
        let position = RowPosition { part: 0, row: 0 };
        let mut reader = Self { folder: folder.clone(), table, defs, parts, cursor: None, position };
        reader.open_from(0)?;
        Ok(reader)
    }

    /// The present row's; `None` after the last row.
    #[inline]
    pub(crate) fn run_id(&self) -> Option<u64> {
        self.get(0).as_i64().map(i64::cast_unsigned)
    }

    #[inline]
    pub(crate) fn get(&self, column: usize) -> Scalar<'_> {
        match &self.cursor {
            Some(cursor) => cursor.get(column),
            None => Scalar::Null,
        }
    }

    #[inline]
    pub(crate) fn advance(&mut self) -> Result<()> {
        self.position.row += 1;
        let has_row = self.cursor.as_mut().map_or(Ok(false), Cursor::advance)?;
        if has_row { Ok(()) } else { self.open_from(self.position.part + 1) }
    }

    /// Passes the rows of earlier runs, and returns whether the present row is then of this one.
    #[inline]
    pub(crate) fn seek(&mut self, run_id: u64) -> Result<bool> {
        loop {
            match self.run_id() {
                Some(present) if present < run_id => self.advance()?,
                present => return Ok(present == Some(run_id)),
            }
        }
    }

    /// Moves to the first row in this part or a later one.
    fn open_from(&mut self, first_part: usize) -> Result<()> {
        self.cursor = None;
        for (at, part) in self.parts.iter().enumerate().skip(first_part) {
            let mut cursor = self.folder.cursor(part, self.table, self.defs.clone(), None)?;
            if cursor.advance()? {
                self.cursor = Some(cursor);
                self.position = RowPosition { part: at, row: 0 };
                break;
            }
        }
        Ok(())
    }
}
