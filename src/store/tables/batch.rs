//! Reads values back out of Arrow batches.

use arrow_array::cast::AsArray;
use arrow_array::{Array, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};

use super::{Datum, Heading, Record};

/// One column of a batch.
pub(crate) enum BatchColumn<'a> {
    /// The batch lacks it, so every row has this value.
    Absent(Datum<'static>),
    Whole(&'a Int64Array),
    Real(&'a Float64Array),
    Switch(&'a BooleanArray),
    Text(&'a StringArray),
}

impl<'a> BatchColumn<'a> {
    /// A batch that is older than the column reads as an older file does.
    pub(crate) fn new(batch: &'a RecordBatch, heading: &Heading) -> Self {
        batch.column_by_name(heading.name).map_or(Self::Absent(heading.in_older_files), |array| Self::of(array))
    }

    fn of(array: &'a dyn Array) -> Self {
        (array.as_primitive_opt().map(Self::Whole))
            .or_else(|| array.as_primitive_opt().map(Self::Real))
            .or_else(|| array.as_boolean_opt().map(Self::Switch))
            .or_else(|| array.as_string_opt().map(Self::Text))
            .unwrap_or(Self::Absent(Datum::Null))
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Datum<'a> {
        match *self {
            Self::Absent(datum) => datum,
            Self::Whole(values) if values.is_valid(row) => Datum::Whole(values.value(row)),
            Self::Real(values) if values.is_valid(row) => Datum::Real(values.value(row)),
            Self::Switch(values) if values.is_valid(row) => Datum::Switch(values.value(row)),
            Self::Text(values) if values.is_valid(row) => Datum::Text(values.value(row)),
            _ => Datum::Null,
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
