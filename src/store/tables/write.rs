//! Writes one Parquet file. Its columns are encoded side by side on the current thread pool.
//!
//! This uses the `parquet` crate's column writers, and not its Arrow writer, which would add a third to the build for
//! types and kernels that flat tables never use.

use std::borrow::Cow;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, RecordBatch, StringArray};
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as PhysicalType, ZstdLevel};
use parquet::column::page::{CompressedPage, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};
use rayon::prelude::*;

use super::{ColumnDef, ColumnType, Table};

/// Rows in a row group. This is DuckDB's own size, which lets it read a file on all cores.
pub(crate) const ROW_GROUP: usize = 122_880;

/// A Parquet file that is being written.
pub(crate) struct TableWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    /// The columns of the open row group, which has `rows` rows.
    columns: Vec<ColumnEncoder>,
    rows: usize,
}

impl TableWriter<Cursor<Vec<u8>>> {
    pub(crate) fn in_memory(table: Table) -> Result<Self> {
        Self::new(Cursor::default(), &table.defs())
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        self.finish().map(Cursor::into_inner)
    }
}

impl<W: Read + Write + Seek + Send> TableWriter<W> {
    /// Batches must have just these columns, in this order.
    pub(crate) fn new(sink: W, defs: &[&ColumnDef]) -> Result<Self> {
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk);
        // Where values count up or stay the same for long, their differences take no room, and less time than a dictionary.
        let is_parameter = |def: &ColumnDef| def.parameter.is_some() && def.kind == ColumnType::Int64;
        for def in defs.iter().filter(|def| ["run_id", "seed"].contains(&def.name) || is_parameter(def)) {
            properties = properties
                .set_column_dictionary_enabled(def.name.into(), false)
                .set_column_encoding(def.name.into(), Encoding::DELTA_BINARY_PACKED);
        }
        let fields = defs.iter().map(|def| parquet_type(def).map(Arc::new)).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("arrow_schema").with_fields(fields).build()?;
        let file = SerializedFileWriter::new(sink, schema.into(), properties.build().into())?;
        Ok(Self { file, columns: Vec::new(), rows: 0 })
    }

    pub(crate) fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let mut written = 0;
        while written < batch.num_rows() {
            if self.rows == 0 {
                let columns = self.file.schema_descr().columns().iter();
                self.columns = columns.map(|column| ColumnEncoder::new(column, self.file.properties())).collect();
            }
            let rows = batch.slice(written, (ROW_GROUP - self.rows).min(batch.num_rows() - written));
            self.columns.par_iter_mut().zip(rows.columns()).try_for_each(|(column, array)| column.write(array))?;
            written += rows.num_rows();
            self.rows += rows.num_rows();
            if self.rows == ROW_GROUP {
                self.close_row_group()?;
            }
        }
        Ok(())
    }

    fn close_row_group(&mut self) -> Result<()> {
        if std::mem::take(&mut self.rows) > 0 {
            let chunks: Vec<_> = std::mem::take(&mut self.columns).into_par_iter().map(ColumnEncoder::close).collect();
            let mut group = self.file.next_row_group()?;
            for chunk in chunks {
                let (pages, description) = chunk?;
                group.append_column(&pages, description)?;
            }
            group.close()?;
        }
        Ok(())
    }

    pub(crate) fn add_metadata(&mut self, key: &str, value: String) {
        self.file.append_key_value_metadata(KeyValue::new(key.to_owned(), value));
    }

    pub(crate) fn finish(mut self) -> Result<W> {
        self.close_row_group()?;
        let columns = self.file.schema_descr().num_columns();
        let mut sink = self.file.into_inner()?;
        mark_columns_as_ordered_by_type(&mut sink, columns)?;
        Ok(sink)
    }
}

fn parquet_type(def: &ColumnDef) -> Result<Type> {
    let (physical, logical) = match def.kind {
        ColumnType::Int64 => (PhysicalType::INT64, None),
        ColumnType::Float64 => (PhysicalType::DOUBLE, None),
        ColumnType::Bool => (PhysicalType::BOOLEAN, None),
        ColumnType::Text => (PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let column = Type::primitive_type_builder(def.name, physical);
    column.with_logical_type(logical).with_repetition(Repetition::OPTIONAL).build()
}

/// One column of a row group. It is encoded and compressed into memory, as a file takes one whole column at a time.
struct ColumnEncoder {
    writer: ColumnWriter<'static>,
    pages: Pages,
}

impl ColumnEncoder {
    fn new(column: &ColumnDescPtr, properties: &WriterPropertiesPtr) -> Self {
        let pages = Pages(Arc::new(Mutex::new(TrackedWrite::new(Vec::new()))));
        Self { writer: get_column_writer(column.clone(), properties.clone(), Box::new(pages.clone())), pages }
    }

    /// Parquet takes the values that are there, and for each row a level: 1 for a value, and 0 for a null.
    fn write(&mut self, array: &ArrayRef) -> Result<()> {
        let levels: Vec<_> =
            array.nulls().map_or_else(|| vec![1; array.len()], |nulls| nulls.iter().map(i16::from).collect());
        let levels = Some(levels.as_slice());
        match &mut self.writer {
            ColumnWriter::Int64ColumnWriter(writer) => writer.write_batch(&numbers::<Int64Type>(array), levels, None),
            ColumnWriter::DoubleColumnWriter(writer) => {
                writer.write_batch(&numbers::<Float64Type>(array), levels, None)
            }
            ColumnWriter::BoolColumnWriter(writer) => {
                writer.write_batch(&array.as_boolean().iter().flatten().collect::<Vec<_>>(), levels, None)
            }
            ColumnWriter::ByteArrayColumnWriter(writer) => writer.write_batch(&texts(array.as_string()), levels, None),
            _ => Err(ParquetError::General("no table has a column of this type".into())),
        }
        .map(drop)
    }

    fn close(self) -> Result<(Bytes, ColumnCloseResult)> {
        let description = self.writer.close()?;
        let pages = std::mem::replace(&mut *self.pages.lock(), TrackedWrite::new(Vec::new()));
        Ok((pages.into_inner()?.into(), description))
    }
}

fn numbers<T: ArrowPrimitiveType>(array: &ArrayRef) -> Cow<'_, [T::Native]> {
    let array = array.as_primitive::<T>();
    if array.null_count() == 0 { Cow::Borrowed(array.values()) } else { array.iter().flatten().collect() }
}

/// The texts share one copy of the array's bytes.
fn texts(array: &StringArray) -> Vec<ByteArray> {
    let bytes = Bytes::copy_from_slice(array.value_data());
    let spans = array.value_offsets().windows(2).enumerate().filter(|&(row, _)| array.is_valid(row));
    spans.map(|(_, span)| bytes.slice(span[0] as usize..span[1] as usize).into()).collect()
}

/// The finished pages of a column. The column's writer owns one handle, and the other reads them once it is closed.
#[derive(Clone)]
struct Pages(Arc<Mutex<TrackedWrite<Vec<u8>>>>);

impl Pages {
    fn lock(&self) -> MutexGuard<'_, TrackedWrite<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PageWriter for Pages {
    fn write_page(&mut self, page: CompressedPage) -> Result<PageWriteSpec> {
        SerializedPageWriter::new(&mut self.lock()).write_page(page)
    }

    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

// A column's order in the footer, in Thrift's compact encoding: the variant, and the ends of two structs.
const ORDERED_BY_TYPE: [u8; 3] = [0x1C, 0, 0];
const IEEE_754_TOTAL_ORDER: [u8; 3] = [0x2C, 0, 0];
/// The orders are the footer's last field. Its end, its length and "PAR1" follow.
const BYTES_AFTER_ORDERS: usize = 9;

/// The `parquet` crate gives doubles a newer order, which Polars 1 cannot read and for which pyarrow drops the
/// statistics, and has no option for it. The two orders differ only in NaN and −0, and no column holds those.
fn mark_columns_as_ordered_by_type(file: &mut (impl Read + Write + Seek), columns: usize) -> Result<()> {
    let mut orders = vec![[0; 3]; columns];
    let start = file.seek(SeekFrom::End(-((3 * columns + BYTES_AFTER_ORDERS) as i64)))?;
    file.read_exact(orders.as_flattened_mut())?;
    if !orders.iter().all(|order| [ORDERED_BY_TYPE, IEEE_754_TOTAL_ORDER].contains(order)) {
        return Err(ParquetError::General("the footer does not end with the columns' orders".into()));
    }
    file.seek(SeekFrom::Start(start))?;
    Ok(file.write_all(&ORDERED_BY_TYPE.repeat(columns))?)
}
