//! Tables to read, wherever they are.

use std::ops::Range;

use super::{ColumnDef, RowCursor, Table};
use crate::support::{Result, RunOptions};

/// The tables of a folder, or those in memory.
pub(crate) trait TableSource {
    /// A cursor on some columns of a table. Refuses a table that is not there.
    fn cursor(&self, table: Table, columns: Vec<&'static ColumnDef>) -> Result<RowCursor>;

    /// The runs that have been made for this table, whether or not they are kept.
    fn runs_with(&self, table: Table) -> Vec<Range<u64>>;

    /// The rows of `runs`.
    fn run_rows(&self) -> u64;

    /// Those of the work that reads it.
    fn options(&self) -> &RunOptions;
}
