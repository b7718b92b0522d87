//! Writes one Parquet file. Its columns are encoded side by side on the current thread pool.

use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use rayon::prelude::*;

use super::Table;

/// DuckDB's own, which lets it read a file on all cores.
pub(crate) const ROW_GROUP: usize = 122_880;

pub(crate) struct TableWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    factory: ArrowRowGroupWriterFactory,
    /// Of the open row group, which has `rows` rows.
    columns: Vec<ArrowColumnWriter>,
    rows: usize,
}

impl TableWriter<Cursor<Vec<u8>>> {
    pub(crate) fn in_memory(table: Table) -> Result<Self> {
        Self::new(Cursor::default(), table)
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        self.finish().map(Cursor::into_inner)
    }
}

impl<W: Read + Write + Seek + Send> TableWriter<W> {
    pub(crate) fn new(sink: W, table: Table) -> Result<Self> {
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk);
        for counting_up in ["run_id", "seed"] {
            properties = properties
                .set_column_dictionary_enabled(counting_up.into(), false)
                .set_column_encoding(counting_up.into(), Encoding::DELTA_BINARY_PACKED);
        }
        let (file, factory) =
            ArrowWriter::try_new(sink, table.schema(), Some(properties.build()))?.into_serialized_writer()?;
        Ok(Self { file, factory, columns: Vec::new(), rows: 0 })
    }

    pub(crate) fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let mut written = 0;
        while written < batch.num_rows() {
            if self.rows == 0 {
                self.columns = self.factory.create_column_writers(self.file.flushed_row_groups().len())?;
            }
            let rows = batch.slice(written, (ROW_GROUP - self.rows).min(batch.num_rows() - written));
            self.columns.par_iter_mut().enumerate().try_for_each(|(at, column)| {
                compute_leaves(rows.schema_ref().field(at), rows.column(at))?
                    .iter()
                    .try_for_each(|leaf| column.write(leaf))
            })?;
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
            let chunks: Result<Vec<_>> =
                std::mem::take(&mut self.columns).into_par_iter().map(ArrowColumnWriter::close).collect();
            let mut group = self.file.next_row_group()?;
            chunks?.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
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
