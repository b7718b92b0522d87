//! Reads values back out of Arrow batches.

use arrow_array::cast::AsArray;
use arrow_array::{Array, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};

use super::{ColumnDef, Record, Scalar};

/// One column of a batch.
pub(crate) enum BatchColumn<'a> {
    /// The batch lacks it, so every row has this value.
    Absent(Scalar<'static>),
    Int64(&'a Int64Array),
    Float64(&'a Float64Array),
    Bool(&'a BooleanArray),
    Text(&'a StringArray),
}

impl<'a> BatchColumn<'a> {
    /// A batch that is older than the column reads as an older file does.
    pub(crate) fn new(batch: &'a RecordBatch, def: &ColumnDef) -> Self {
        batch.column_by_name(def.name).map_or(Self::Absent(def.in_older_files), |array| Self::of(array))
    }

    fn of(array: &'a dyn Array) -> Self {
        (array.as_primitive_opt().map(Self::Int64))
            .or_else(|| array.as_primitive_opt().map(Self::Float64))
            .or_else(|| array.as_boolean_opt().map(Self::Bool))
            .or_else(|| array.as_string_opt().map(Self::Text))
            .unwrap_or(Self::Absent(Scalar::Null))
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Scalar<'a> {
        match *self {
            Self::Absent(scalar) => scalar,
            Self::Int64(values) if values.is_valid(row) => Scalar::Int64(values.value(row)),
            Self::Float64(values) if values.is_valid(row) => Scalar::Float64(values.value(row)),
            Self::Bool(values) if values.is_valid(row) => Scalar::Bool(values.value(row)),
            Self::Text(values) if values.is_valid(row) => Scalar::Text(values.value(row)),
            _ => Scalar::Null,
        }
    }
}

/// The rows of a batch from any of cellsweep's tables, as JSON objects.
pub fn records_of(batch: &RecordBatch) -> impl Iterator<Item = Record> {
    let names = batch.schema_ref().fields().iter().map(|field| field.name());
    let columns: Vec<_> = names.zip(batch.columns().iter().map(|array| BatchColumn::of(array))).collect();
    (0..batch.num_rows())
        .map(move |row| columns.iter().map(|&(name, ref column)| (name.clone(), column.get(row).into())).collect())
}
