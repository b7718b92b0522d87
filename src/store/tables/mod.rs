//! Rows and their columns; Arrow batches; Parquet out and in.

mod batch;
mod boards;
mod census;
mod column;
mod detail;
mod difference;
mod join;
mod meaning;
mod read;
mod rows;
mod runs;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod write;

pub use batch::records_of;
pub(crate) use batch::{BoxedBatches, RowCursor, RowPosition, batch_of_records, with_columns};
pub(crate) use census::{Census, CensusRow};
pub use column::Record;
pub(crate) use column::{ColumnDef, ColumnType, Scalar, batch_of};
pub(crate) use detail::MeasuresRow;
pub use difference::Difference;
pub(crate) use join::Selected;
pub(crate) use meaning::Better;
pub(crate) use read::{FileBatches, TableFile};
pub(crate) use rows::{Rows, RunValues};
pub(crate) use runs::{Origin, RunRow};
pub(crate) use source::TableSource;
pub use table::Table;
pub(crate) use write::{ROW_GROUP, TableWriter};
