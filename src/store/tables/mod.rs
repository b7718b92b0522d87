//! Rows and their columns; Arrow batches; Parquet out and in.

mod batch;
mod census;
mod column;
mod detail;
mod difference;
mod meaning;
mod read;
mod rows;
mod runs;
mod table;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use batch::BatchColumn;
pub use batch::records_of;
pub(crate) use census::{Census, CensusRow};
pub use column::Record;
pub(crate) use column::{ColumnDef, ColumnType, Scalar};
pub(crate) use detail::MeasuresRow;
pub use difference::Difference;
pub(crate) use meaning::Better;
pub(crate) use read::{Cursor, TableFile};
pub(crate) use rows::Rows;
pub(crate) use runs::{Origin, RunRow};
pub use table::Table;
pub(crate) use write::{ROW_GROUP, TableWriter};
