//! Reads a Parquet file row by row, in bounded memory.

use std::collections::VecDeque;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};

use super::column::{batch_of, schema_of};
use super::{ColumnDef, Record, Scalar, Table};
use crate::support::{OrCannot, Result, Stop};

const BATCH_ROWS: usize = 8_192;

/// An open Parquet file, or a stretch of its rows.
#[derive(Clone)]
pub(crate) struct TableFile {
    path: PathBuf,
    reader: Arc<dyn FileReader>,
    rows: Range<usize>,
}

/// A position in a table's file. A column that the file lacks, as it is older than the column, reads as that column's
/// [`ColumnDef::in_older_files`].
pub(crate) struct Cursor {
    file: TableFile,
    stop: Stop,
    defs: Vec<&'static ColumnDef>,
    /// The rows that are still to be read, by their numbers in the file.
    wanted: VecDeque<Range<usize>>,
    /// The rows of the open row group that its readers have not passed yet, and the number of the next group.
    unread: Range<usize>,
    next_group: usize,
    /// The open row group, in the order of `defs`. Each column holds the present batch.
    columns: Vec<ColumnDecoder>,
    /// The size of that batch, and the present row within it.
    rows: usize,
    row: usize,
}

enum ColumnDecoder {
    Absent(Scalar<'static>),
    Int64(TypedDecoder<Int64Type>),
    Float64(TypedDecoder<DoubleType>),
    Bool(TypedDecoder<BoolType>),
    Text(TypedDecoder<ByteArrayType>),
}

/// A column's reader, with the batch that it has read last.
struct TypedDecoder<T: DataType> {
    reader: ColumnReaderImpl<T>,
    /// By row. Its level is 1 if it has a value, and 0 for a null.
    values: Vec<T::T>,
    levels: Vec<i16>,
}

impl<T: DataType> TypedDecoder<T> {
    fn new(reader: ColumnReaderImpl<T>) -> Self {
        Self { reader, values: Vec::new(), levels: Vec::new() }
    }

    fn read(&mut self, skipped: usize, rows: usize) -> parquet::errors::Result<()> {
        self.values.clear();
        self.levels.clear();
        self.reader.skip_records(skipped)?;
        let (_, mut present, levels) =
            self.reader.read_records(rows, Some(&mut self.levels), None, &mut self.values)?;
        if levels != rows || self.levels.len() != rows {
            return Err(ParquetError::General("a column has fewer rows than its file".into()));
        }
        // The file stores nothing for a null, so each value is moved out to its row.
        if present < rows {
            self.values.resize(rows, T::T::default());
            for row in (0..rows).rev().filter(|&row| self.levels[row] == 1) {
                present -= 1;
                self.values.swap(present, row);
            }
        }
        Ok(())
    }

    #[inline]
    fn get(&self, row: usize) -> Option<&T::T> {
        (self.levels[row] == 1).then(|| &self.values[row])
    }
}

impl ColumnDecoder {
    /// A scan calls this for each value, and mostly wants one kind of the result.
    #[inline(always)]
    fn get(&self, row: usize) -> Scalar<'_> {
        match self {
            Self::Absent(scalar) => *scalar,
            Self::Int64(values) => values.get(row).map_or(Scalar::Null, |&number| Scalar::Int64(number)),
            Self::Float64(values) => values.get(row).map_or(Scalar::Null, |&number| Scalar::Float64(number)),
            Self::Bool(values) => values.get(row).map_or(Scalar::Null, |&on| Scalar::Bool(on)),
            Self::Text(values) => {
                values.get(row).and_then(|text| text.as_utf8().ok()).map_or(Scalar::Null, Scalar::Text)
            }
        }
    }

    fn read(&mut self, skipped: usize, rows: usize) -> parquet::errors::Result<()> {
        match self {
            Self::Absent(_) => Ok(()),
            Self::Int64(values) => values.read(skipped, rows),
            Self::Float64(values) => values.read(skipped, rows),
            Self::Bool(values) => values.read(skipped, rows),
            Self::Text(values) => values.read(skipped, rows),
        }
    }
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
        let mut cursor = Cursor::new(self.clone(), Table::Runs.defs_named(&["run_id"]), None, stop);
        let mut rows = self.rows.start..self.rows.start;
        while cursor.advance()? {
            let run_id = cursor.get(0).as_i64().unwrap_or(0).cast_unsigned();
            if run_id >= run_ids.end {
                break;
            }
            rows.start += usize::from(run_id < run_ids.start);
            rows.end += 1;
        }
        Ok(Self { rows, ..self })
    }
}

impl Cursor {
    /// Stands before the first row. With `only`, which has ascending row numbers, it visits just those rows.
    pub(crate) fn new(file: TableFile, defs: Vec<&'static ColumnDef>, only: Option<&[usize]>, stop: Stop) -> Self {
        let in_the_file = |rows: &[usize]| file.rows.start + rows[0]..file.rows.start + rows[0] + rows.len();
        let wanted = match only {
            Some(rows) => rows.chunk_by(|a, b| a + 1 == *b).map(in_the_file).collect(),
            None if file.rows.is_empty() => VecDeque::new(),
            None => VecDeque::from([file.rows.clone()]),
        };
        Self { file, stop, defs, wanted, unread: 0..0, next_group: 0, columns: Vec::new(), rows: 0, row: 0 }
    }

    /// Moves to the next row, and returns whether there is one.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        self.row += 1;
        if self.row < self.rows { Ok(true) } else { self.read_batch() }
    }

    /// The present row's value in a column, by its position among the cursor's defs.
    #[inline]
    pub(crate) fn get(&self, column: usize) -> Scalar<'_> {
        self.columns[column].get(self.row)
    }

    /// The present row.
    pub(crate) fn record(&self) -> Record {
        let names = self.defs.iter().map(|def| def.name.to_owned());
        names.enumerate().map(|(column, name)| (name, self.get(column).into())).collect()
    }

    /// The next rows, for reading in bulk instead of advancing.
    pub(crate) fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        Ok(self.read_batch()?.then(|| {
            let columns = self.defs.iter().zip(&self.columns);
            let arrays = columns.map(|(def, column)| def.array((0..self.rows).map(|row| column.get(row))));
            batch_of(schema_of(&self.defs), arrays.collect())
        }))
    }

    /// Reads the next wanted rows and stands on the first of them, unless there are none.
    fn read_batch(&mut self) -> Result<bool> {
        self.stop.check()?;
        let Some(wanted) = self.wanted.pop_front() else { return Ok(false) };
        let batch = self.read_from(wanted.clone()).or_cannot("read", &self.file.path)?;
        if batch.end < wanted.end {
            self.wanted.push_front(batch.end..wanted.end);
        }
        self.rows = batch.len();
        self.row = 0;
        Ok(true)
    }

    /// Reads as many of the first `wanted` rows as one batch and one row group hold, and returns which those are.
    fn read_from(&mut self, wanted: Range<usize>) -> parquet::errors::Result<Range<usize>> {
        if wanted.start >= self.unread.end {
            self.open_group_with(wanted.start)?;
        }
        let batch = wanted.start..wanted.end.min(self.unread.end).min(wanted.start + BATCH_ROWS);
        self.columns.iter_mut().try_for_each(|column| column.read(batch.start - self.unread.start, batch.len()))?;
        self.unread.start = batch.end;
        Ok(batch)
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
        let column = |def: &&ColumnDef| {
            let position = stored.iter().position(|column| column.name() == def.name);
            Ok(match position.map(|position| group.get_column_reader(position)).transpose()? {
                Some(ColumnReader::Int64ColumnReader(reader)) => ColumnDecoder::Int64(TypedDecoder::new(reader)),
                Some(ColumnReader::DoubleColumnReader(reader)) => ColumnDecoder::Float64(TypedDecoder::new(reader)),
                Some(ColumnReader::BoolColumnReader(reader)) => ColumnDecoder::Bool(TypedDecoder::new(reader)),
                Some(ColumnReader::ByteArrayColumnReader(reader)) => ColumnDecoder::Text(TypedDecoder::new(reader)),
                _ => ColumnDecoder::Absent(def.in_older_files),
            })
        };
        self.columns = self.defs.iter().map(column).collect::<parquet::errors::Result<_>>()?;
        Ok(())
    }
}
