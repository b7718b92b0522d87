//! Reads a Parquet file as record batches, in bounded memory.

use std::collections::VecDeque;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, RecordBatchOptions};
use arrow_schema::SchemaRef;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};

use super::column::schema_of;
use super::{ColumnDef, ColumnType, Record, RowCursor, Table, records_of, with_columns};
use crate::support::{OrCannot, Result, Stop};

const BATCH_ROWS: usize = 8_192;

/// An open Parquet file, or a stretch of its rows.
#[derive(Clone)]
pub(crate) struct TableFile {
    path: PathBuf,
    reader: Arc<dyn FileReader>,
    rows: Range<usize>,
}

/// Some rows and columns of a table's file. A column that the file lacks, as it is older than the column, reads as
/// [`ColumnDef::in_older_rows`] says.
pub(crate) struct FileBatches {
    file: TableFile,
    stop: Stop,
    defs: Vec<&'static ColumnDef>,
    /// Those of them that the file has, with any that the others follow from.
    stored: Vec<&'static ColumnDef>,
    schema: SchemaRef,
    /// The rows that are still to be read, by their numbers in the file.
    wanted: VecDeque<Range<usize>>,
    /// The rows of the open row group that its readers have not passed yet, and the number of the next group.
    unread: Range<usize>,
    next_group: usize,
    /// For the open row group, in the order of `stored`.
    readers: Vec<ColumnReader>,
}

/// Which rows are not null; `None` if none is.
type Validity = Option<Vec<bool>>;

/// Reads so many rows after the `skipped` ones, with a value for each.
fn read_values<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    skipped: usize,
    rows: usize,
) -> parquet::errors::Result<(Vec<T::T>, Validity)> {
    let mut values = Vec::with_capacity(rows);
    // A row's level is 1 if it has a value, and 0 for a null.
    let mut levels = Vec::with_capacity(rows);
    reader.skip_records(skipped)?;
    let (_, mut present, _) = reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    if levels.len() != rows {
        return Err(ParquetError::General("a column has fewer rows than its file".into()));
    }
    if present == rows {
        return Ok((values, None));
    }
    // The file stores nothing for a null, so each value is moved out to its row.
    values.resize(rows, T::T::default());
    for row in (0..rows).rev().filter(|&row| levels[row] == 1) {
        present -= 1;
        values.swap(present, row);
    }
    Ok((values, Some(levels.iter().map(|&level| level == 1).collect())))
}

fn read_array(
    reader: &mut ColumnReader,
    def: &ColumnDef,
    skipped: usize,
    rows: usize,
) -> parquet::errors::Result<ArrayRef> {
    Ok(match (reader, def.kind) {
        (ColumnReader::Int64ColumnReader(reader), ColumnType::Int64) => {
            let (values, valid) = read_values(reader, skipped, rows)?;
            Arc::new(Int64Array::new(values.into(), valid.map(Into::into)))
        }
        (ColumnReader::DoubleColumnReader(reader), ColumnType::Float64) => {
            let (values, valid) = read_values(reader, skipped, rows)?;
            Arc::new(Float64Array::new(values.into(), valid.map(Into::into)))
        }
        (ColumnReader::BoolColumnReader(reader), ColumnType::Bool) => {
            let (values, valid) = read_values(reader, skipped, rows)?;
            Arc::new(BooleanArray::new(values.into(), valid.map(Into::into)))
        }
        (ColumnReader::ByteArrayColumnReader(reader), ColumnType::Text) => {
            let (values, valid) = read_values(reader, skipped, rows)?;
            let mut texts = StringBuilder::with_capacity(rows, 0);
            for (row, value) in values.iter().enumerate() {
                if valid.as_ref().is_none_or(|valid| valid[row]) {
                    texts.append_value(value.as_utf8()?)
                } else {
                    texts.append_null()
                }
            }
            Arc::new(texts.finish())
        }
        _ => def.in_older_rows(rows, None),
    })
}

impl TableFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(path, File::open(path).or_cannot("read", path)?)
    }

    /// `content` is the file at `path`, open or in memory.
    pub(crate) fn new(path: &Path, content: impl ChunkReader + 'static) -> Result<Self> {
        let reader = SerializedFileReader::new(content).or_cannot("read", path)?;
        let rows = 0..reader.metadata().file_metadata().num_rows() as usize;
        Ok(Self { path: path.to_owned(), reader: Arc::new(reader), rows })
    }

    pub(crate) fn column_names(&self) -> Vec<String> {
        let columns = self.reader.metadata().file_metadata().schema_descr().columns();
        columns.iter().map(|column| column.name().to_owned()).collect()
    }

    pub(crate) fn row_count(&self) -> u64 {
        self.rows.len() as u64
    }

    /// Just the rows that have one of these `run_id`s, by which they must be sorted.
    pub(crate) fn narrowed_to(self, run_ids: &Range<u64>, stop: Stop) -> Result<Self> {
        let batches = self.clone().batches(Table::Runs.defs_named(&["run_id"]), None, stop);
        let mut cursor = RowCursor::new(std::iter::once(Ok(batches)))?;
        let mut rows = self.rows.start..self.rows.start;
        while let Some(run_id) = cursor.run_id().filter(|&run_id| run_id < run_ids.end) {
            rows.start += usize::from(run_id < run_ids.start);
            rows.end += 1;
            cursor.advance()?;
        }
        Ok(Self { rows, ..self })
    }

    /// With `only`, which has ascending row numbers, it gives just those rows.
    pub(crate) fn batches(self, defs: Vec<&'static ColumnDef>, only: Option<&[usize]>, stop: Stop) -> FileBatches {
        let in_the_file = |rows: &[usize]| self.rows.start + rows[0]..self.rows.start + rows[0] + rows.len();
        let wanted = match only {
            Some(rows) => rows.chunk_by(|a, b| a + 1 == *b).map(in_the_file).collect(),
            None if self.rows.is_empty() => VecDeque::new(),
            None => VecDeque::from([self.rows.clone()]),
        };
        let names = self.column_names();
        let is_stored = |def: &&ColumnDef| names.iter().any(|name| name == def.name);
        let mut stored = defs.clone();
        if defs.iter().any(|def| def.follows_needs() && !is_stored(def)) {
            stored.extend(Table::Runs.defs_named(&["needs"]));
        }
        stored.retain(is_stored);
        let schema = schema_of(&stored);
        FileBatches { file: self, stop, defs, stored, schema, wanted, unread: 0..0, next_group: 0, readers: Vec::new() }
    }
}

/// None come after an error.
impl Iterator for FileBatches {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let wanted = self.wanted.pop_front()?;
        let batch = self.stop.check().and_then(|()| self.read_from(wanted).or_cannot("read", &self.file.path));
        if batch.is_err() {
            self.wanted.clear();
        }
        Some(batch)
    }
}

impl FileBatches {
    /// The same rows one by one.
    pub(crate) fn records(self) -> impl Iterator<Item = Result<Record>> {
        self.flat_map(|batch| -> Box<dyn Iterator<Item = _>> {
            match batch {
                Ok(batch) => Box::new(records_of(&batch).map(Ok)),
                Err(error) => Box::new(std::iter::once(Err(error))),
            }
        })
    }

    /// Reads as many of the first `wanted` rows as one batch and one row group hold, and leaves the others for later.
    fn read_from(&mut self, wanted: Range<usize>) -> parquet::errors::Result<RecordBatch> {
        if wanted.start >= self.unread.end {
            self.open_group_with(wanted.start)?;
        }
        let rows = wanted.start..wanted.end.min(self.unread.end).min(wanted.start + BATCH_ROWS);
        let mut arrays = Vec::new();
        for (reader, def) in self.readers.iter_mut().zip(&self.stored) {
            arrays.push(read_array(reader, def, rows.start - self.unread.start, rows.len())?);
        }
        self.unread.start = rows.end;
        if rows.end < wanted.end {
            self.wanted.push_front(rows.end..wanted.end);
        }
        let options = RecordBatchOptions::new().with_row_count(Some(rows.len()));
        let batch = RecordBatch::try_new_with_options(self.schema.clone(), arrays, &options);
        Ok(with_columns(&batch.expect("the schema and the arrays come from the same definitions"), &self.defs))
    }

    fn open_group_with(&mut self, row: usize) -> parquet::errors::Result<()> {
        let metadata = self.file.reader.metadata();
        while row >= self.unread.end {
            let no_group = || ParquetError::General(format!("it has no row {row}"));
            let rows = metadata.row_groups().get(self.next_group).ok_or_else(no_group)?.num_rows() as usize;
            self.unread = self.unread.end..self.unread.end + rows;
            self.next_group += 1;
        }
        let group = self.file.reader.get_row_group(self.next_group - 1)?;
        let stored = metadata.file_metadata().schema_descr().columns();
        self.readers.clear();
        for def in &self.stored {
            let position = stored.iter().position(|column| column.name() == def.name);
            self.readers.extend(position.map(|position| group.get_column_reader(position)).transpose()?);
        }
        Ok(())
    }
}
