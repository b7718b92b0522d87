//! Reads a Parquet file row by row, in bounded memory.

use std::fs::File;
use std::path::{Path, PathBuf};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowSelection};

use super::{Datum, Record};
use crate::error::{OrCannot, Result};
use crate::stop::Stop;

const BATCH_ROWS: usize = 8_192;

pub(crate) struct Cursor {
    path: PathBuf,
    stop: Stop,
    reader: ParquetRecordBatchReader,
    names: Vec<&'static str>,
    /// The present batch, in the order of `names`.
    columns: Vec<Values>,
    rows: usize,
    row: usize,
}

enum Values {
    /// The file was written before the column existed.
    Missing,
    Whole(Int64Array),
    Real(Float64Array),
    Switch(BooleanArray),
    Text(StringArray),
}

impl Values {
    fn of(array: &ArrayRef) -> Option<Self> {
        (array.as_primitive_opt().cloned().map(Self::Whole))
            .or_else(|| array.as_primitive_opt().cloned().map(Self::Real))
            .or_else(|| array.as_boolean_opt().cloned().map(Self::Switch))
            .or_else(|| array.as_string_opt().cloned().map(Self::Text))
    }
}

impl Cursor {
    /// Stands before the first row. `only` has ascending row numbers.
    pub(crate) fn open(path: &Path, names: Vec<&'static str>, only: Option<&[usize]>, stop: Stop) -> Result<Self> {
        let file = File::open(path).or_cannot("read", path)?;
        let mut builder = ParquetRecordBatchReaderBuilder::try_new(file).or_cannot("read", path)?;
        let columns = names.iter().filter_map(|name| builder.schema().index_of(name).ok());
        let projection = ProjectionMask::roots(builder.parquet_schema(), columns);
        if let Some(only) = only {
            let rows = builder.metadata().file_metadata().num_rows() as usize;
            builder = builder
                .with_row_selection(RowSelection::from_consecutive_ranges(only.iter().map(|&row| row..row + 1), rows));
        }
        let reader = builder.with_projection(projection).with_batch_size(BATCH_ROWS).build().or_cannot("read", path)?;
        Ok(Self { path: path.to_owned(), stop, reader, names, columns: Vec::new(), rows: 0, row: 0 })
    }

    /// For reading in bulk instead.
    pub(crate) fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        self.stop.check()?;
        self.reader.next().transpose().or_cannot("read", &self.path)
    }

    /// Moves to the next row, and returns whether there is one.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        self.row += 1;
        while self.row >= self.rows {
            let Some(batch) = self.next_batch()? else { return Ok(false) };
            let values = |name: &&str| batch.column_by_name(name).and_then(Values::of).unwrap_or(Values::Missing);
            self.columns = self.names.iter().map(values).collect();
            self.rows = batch.num_rows();
            self.row = 0;
        }
        Ok(true)
    }

    #[inline]
    pub(crate) fn get(&self, column: usize) -> Datum<'_> {
        match &self.columns[column] {
            Values::Whole(array) if array.is_valid(self.row) => Datum::Whole(array.value(self.row)),
            Values::Real(array) if array.is_valid(self.row) => Datum::Real(array.value(self.row)),
            Values::Switch(array) if array.is_valid(self.row) => Datum::Switch(array.value(self.row)),
            Values::Text(array) if array.is_valid(self.row) => Datum::Text(array.value(self.row)),
            _ => Datum::Null,
        }
    }

    pub(crate) fn record(&self) -> Record {
        self.names.iter().enumerate().map(|(column, &name)| (name.to_owned(), self.get(column).into())).collect()
    }
}
