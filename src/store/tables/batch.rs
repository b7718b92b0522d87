//! Reads rows and values out of record batches, whether those come from files or are in memory.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema};

use super::column::{batch_of, schema_of};
use super::{ColumnDef, ColumnType, Record, Scalar};
use crate::support::Result;

/// One column of a batch.
enum BatchColumn {
    Int64(Int64Array),
    Float64(Float64Array),
    Bool(BooleanArray),
    Text(StringArray),
    /// Of a type that no table has.
    Other,
}

impl BatchColumn {
    fn of(array: &ArrayRef) -> Self {
        match array.data_type() {
            DataType::Int64 => Self::Int64(array.as_primitive().clone()),
            DataType::Float64 => Self::Float64(array.as_primitive().clone()),
            DataType::Boolean => Self::Bool(array.as_boolean().clone()),
            DataType::Utf8 => Self::Text(array.as_string().clone()),
            _ => Self::Other,
        }
    }

    /// A scan calls this for each value, and mostly wants one kind of the result.
    #[inline(always)]
    fn get(&self, row: usize) -> Scalar<'_> {
        match self {
            Self::Int64(values) if values.is_valid(row) => Scalar::Int64(values.value(row)),
            Self::Float64(values) if values.is_valid(row) => Scalar::Float64(values.value(row)),
            Self::Bool(values) if values.is_valid(row) => Scalar::Bool(values.value(row)),
            Self::Text(values) if values.is_valid(row) => Scalar::Text(values.value(row)),
            _ => Scalar::Null,
        }
    }
}

/// The rows of a batch from any of cellsweep's tables, as JSON objects.
pub fn records_of(batch: &RecordBatch) -> impl Iterator<Item = Record> + use<> {
    let schema = batch.schema();
    let columns: Vec<_> = batch.columns().iter().map(BatchColumn::of).collect();
    (0..batch.num_rows()).map(move |row| {
        schema
            .fields()
            .iter()
            .zip(&columns)
            .map(|(field, column)| (field.name().clone(), column.get(row).into()))
            .collect()
    })
}

/// The other way round. A column is null in a record that lacks it.
pub(crate) fn batch_of_records(columns: &[(impl AsRef<str>, ColumnType)], records: &[Record]) -> RecordBatch {
    let fields = columns.iter().map(|(name, kind)| Field::new(name.as_ref(), kind.data_type(), true));
    let arrays = columns.iter().map(|(name, kind)| {
        kind.array(records.iter().map(|record| record.get(name.as_ref()).map_or(Scalar::Null, Scalar::from)))
    });
    batch_of(Schema::new(fields.collect::<Vec<_>>()).into(), arrays.collect())
}

/// Some columns of a batch. One that is older than a column reads as an older file does.
pub(crate) fn with_columns(batch: &RecordBatch, defs: &[&ColumnDef]) -> RecordBatch {
    let array = |def: &&ColumnDef| match batch.column_by_name(def.name) {
        Some(array) if *array.data_type() == def.kind.data_type() => array.clone(),
        _ => def.in_older_rows(batch.num_rows(), batch.column_by_name("needs")),
    };
    batch_of(schema_of(defs), defs.iter().map(array).collect())
}

/// Where a row of a table is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowPosition {
    /// Among the parts that have the table.
    pub part: usize,
    pub row: usize,
}

pub(crate) type BoxedBatches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// Goes through the batches of a table's parts row by row. For `run_id` and `seek`, the first column must be `run_id`.
pub(crate) struct RowCursor {
    /// Those that are not begun, each with its number.
    parts: Box<dyn Iterator<Item = (usize, Result<BoxedBatches>)> + Send>,
    batches: BoxedBatches,
    /// The present batch, its length, and the present row within it. After the last row, it has no columns.
    columns: Vec<BatchColumn>,
    rows: usize,
    row: usize,
    pub position: RowPosition,
}

impl RowCursor {
    /// Stands on the first row.
    pub(crate) fn new<Batches: Iterator<Item = Result<RecordBatch>> + Send + 'static>(
        parts: impl Iterator<Item = Result<Batches>> + Send + 'static,
    ) -> Result<Self> {
        let parts = Box::new(parts.map(|part| part.map(|batches| Box::new(batches) as BoxedBatches)).enumerate());
        let batches = Box::new(std::iter::empty());
        let mut cursor =
            Self { parts, batches, columns: Vec::new(), rows: 0, row: 0, position: RowPosition::default() };
        cursor.read_batch()?;
        Ok(cursor)
    }

    /// The present row's value in a column; null after the last row.
    #[inline]
    pub(crate) fn get(&self, column: usize) -> Scalar<'_> {
        self.columns.get(column).map_or(Scalar::Null, |column| column.get(self.row))
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.rows == 0
    }

    /// The present row's; `None` after the last row.
    #[inline]
    pub(crate) fn run_id(&self) -> Option<u64> {
        self.get(0).as_i64().map(i64::cast_unsigned)
    }

    #[inline]
    pub(crate) fn advance(&mut self) -> Result<()> {
        self.row += 1;
        self.position.row += 1;
        if self.row < self.rows { Ok(()) } else { self.read_batch() }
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

    /// Moves to the first row of the next batch that has any.
    fn read_batch(&mut self) -> Result<()> {
        self.columns.clear();
        self.rows = 0;
        self.row = 0;
        while self.rows == 0 {
            if let Some(batch) = self.batches.next().transpose()? {
                self.rows = batch.num_rows();
                if self.rows > 0 {
                    self.columns.extend(batch.columns().iter().map(BatchColumn::of));
                }
            } else if let Some((part, batches)) = self.parts.next() {
                self.batches = batches?;
                self.position = RowPosition { part, row: 0 };
            } else {
                break;
            }
        }
        Ok(())
    }
}
